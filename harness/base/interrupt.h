/* Ctrl-C and its kin end the program at once, but never in the middle of writing a file. */
#ifndef HARNESS_BASE_INTERRUPT_H
#define HARNESS_BASE_INTERRUPT_H

#include <stdbool.h>

/* From here on, a signal also ends our processes and removes the scratch folder, and a write past
 * a file-size limit fails like one to a full disk. */
void interrupt_watch(void);

/* A signal that comes between these two takes effect at the second; of nested pairs, at the
 * outermost. They need no interrupt_watch before them. */
void interrupt_defer(void);
void interrupt_allow(void);
bool interrupt_is_pending(void);

#endif
