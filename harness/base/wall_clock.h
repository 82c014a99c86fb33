/* Seconds since a fixed moment, on a clock that never steps back. */
#ifndef HARNESS_BASE_WALL_CLOCK_H
#define HARNESS_BASE_WALL_CLOCK_H

#include <time.h>

static inline double wall_clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
