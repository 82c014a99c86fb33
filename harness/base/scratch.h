/* One temporary folder for the whole program, removed when it exits or a signal ends it. */
#ifndef HARNESS_BASE_SCRATCH_H
#define HARNESS_BASE_SCRATCH_H

#include "harness/base/failure.h"

/* $TMPDIR, or /tmp. */
const char *scratch_parent(void);
/* Made under $TMPDIR at the first call. The path is absolute; NULL on failure. */
const char *scratch_folder(failure *why);
/* A signal handler may call it. */
void scratch_remove(void);

#endif
