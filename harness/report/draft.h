/* A file's content, printed into memory before it replaces anything. */
#ifndef HARNESS_REPORT_DRAFT_H
#define HARNESS_REPORT_DRAFT_H

#include "harness/report/replace.h"

#include <stdio.h>

/* `content` must stay in place until the stream is closed. Its bytes are then to be freed. */
FILE *draft_open(file_content *content, const char *name);
void draft_close(FILE *draft);

#endif
