/* How a stage tells its caller what went wrong. Only the command line prints one. */
#ifndef HARNESS_BASE_FAILURE_H
#define HARNESS_BASE_FAILURE_H

#include <stdbool.h>

typedef enum {
    EXIT_DONE = 0,
    EXIT_NEGATIVE = 1, /* the answer is no: unsolved, unsafe, slower */
    EXIT_BAD_INPUT = 2,
    EXIT_NO_GPU = 3
} exit_status;

typedef struct {
    exit_status status;
    bool lacks_tool; /* gnuplot is absent, which spoils no run */
    char message[1024];
} failure;

/* Fills in `why` and returns false, for `return fail(...)`. */
bool fail(failure *why, exit_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
