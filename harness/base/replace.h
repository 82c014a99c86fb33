/* Replaces files so that a full disk or a signal leaves the earlier ones whole, and no litter. */
#ifndef HARNESS_BASE_REPLACE_H
#define HARNESS_BASE_REPLACE_H

#include "harness/base/failure.h"

#include <stddef.h>

typedef struct {
    const char *name;
    char *bytes;
    size_t size;
} file_content;

/* No file is renamed into place until all are on disk. */
bool replace_files(const char *folder, const file_content *files, size_t count, failure *why);

/* Creates the folder with its parents and proves it writable, so that a long run cannot end with
 * nowhere to go. */
bool replace_prepare_folder(const char *folder, failure *why);

/* Waits until no other run is writing there. Closing the descriptor lets the next one in. */
int replace_lock_folder(const char *folder);

#endif
