/* Files in memory: a draft before it replaces anything, and what another process writes. */
#ifndef HARNESS_BASE_DRAFT_H
#define HARNESS_BASE_DRAFT_H

#include "harness/base/replace.h"

#include <stdio.h>

/* `content` must stay in place until the stream is closed. Its bytes are then to be freed. */
FILE *draft_open(file_content *content, const char *name);
void draft_close(FILE *draft);

/* An empty file with no name, for a process's stream; -1, with errno, on failure. */
int draft_descriptor(void);
/* All of an open file, to be freed. A zero byte follows, which `size` does not count. */
file_content draft_read(int descriptor);

#endif
