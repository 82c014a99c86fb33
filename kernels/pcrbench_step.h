/* A time step's arithmetic, for the GPU and the host alike. With x the state, the next right-hand
 * side is
 *
 *     plain        d[i] = self x[i] + left x[i-1] + right x[i+1] + source
 *     increments   d[i] = left (x[i-1] - x[i]) + right (x[i+1] - x[i]) + self x[i] + source
 *
 * In increment form the solver finds the change of x, which is then added to the state. */
#ifndef PCRBENCH_STEP_H
#define PCRBENCH_STEP_H

#include "pcrbench_solver.h"

/* Device memory, each laid out as the job's d. A corner that does not count holds zero. */
typedef struct {
    void *left, *self, *right, *source;
    void *state; /* NULL unless it is the increment form; else the job's x is the state */
} pcrbench_step;

typedef enum { STEP_ADD_SOLUTION, STEP_NEXT_RHS } pcrbench_step_part;

/* One part for row i of the system that starts at `first`. It is compiled without fused
 * multiply-adds, so that every device gives the same bits. */
#define PCRBENCH_STEP_ROW(Real, job, step, part, first, i)                                         \
    do {                                                                                           \
        const int64_t at = (first) + (i) * (job).row_stride;                                       \
        if ((step).state && (part) == STEP_ADD_SOLUTION) {                                         \
            ((Real *)(step).state)[at] += ((const Real *)(job).x)[at];                             \
            break;                                                                                 \
        }                                                                                          \
        const Real *x = (const Real *)((step).state ? (step).state : (job).x);                     \
        const Real base = (step).state ? x[at] : 0;                                                \
        const Real before =                                                                        \
            x[(first) + ((i) > 0 ? (i)-1 : (job).n - 1) * (job).row_stride] - base;                \
        const Real after = x[(i) < (job).n - 1 ? at + (job).row_stride : (first)] - base;          \
        ((Real *)(job).d)[at] =                                                                    \
            ((const Real *)(step).self)[at] * x[at] + ((const Real *)(step).left)[at] * before +   \
            ((const Real *)(step).right)[at] * after + ((const Real *)(step).source)[at];          \
    } while (0)

#endif
