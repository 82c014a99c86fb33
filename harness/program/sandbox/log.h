/* What was logged inside one build or run. */
#ifndef HARNESS_PROGRAM_SANDBOX_LOG_H
#define HARNESS_PROGRAM_SANDBOX_LOG_H

#include "harness/base/process.h"
#include "harness/program/preload/protocol.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *text;
    char **lines; /* in strcmp's order; none comes twice */
    size_t count;
} event_log;

/* Both take a job's folder. */
void log_read(event_log *log, const char *folder);
void log_write(const char *folder, log_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void log_clear(event_log *log);

/* The fields of the next line of a kind, or NULL. `*position` starts at 0. */
const char *log_next(const event_log *log, log_kind kind, size_t *position);
const char *log_first(const event_log *log, log_kind kind);
size_t log_count(const event_log *log, log_kind kind);

typedef struct {
    int64_t calls;
    double ms;
    char process[64], *symbol; /* the latter is to be freed */
    const char *name;          /* as C++ spells it */
} logged_kernel;

bool log_next_kernel(logged_kernel *kernel, const event_log *log, size_t *position);

typedef struct {
    uint64_t image, part; /* the same, but for a fat binary that was linked into the image */
    const char *file;     /* that held it; "" if the build made that file */
} logged_image;

bool log_next_image(logged_image *image, const event_log *log, size_t *position);

/* `project` may be NULL. */
process_end log_ending(const event_log *log, const char **project);

#endif
