/* The kernels of `pcrbench functions`, in gpu/functions.so. Argument number i is the float whose
 * bits are i. A call queues its work, and returns NULL or a message. */
#ifndef KERNELS_FUNCTIONS_PCRBENCH_FUNCTIONS_H
#define KERNELS_FUNCTIONS_PCRBENCH_FUNCTIONS_H

#include "function_errors.h"
#include "pcrbench_solver.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FUNCTION_SLICE = 1 << 16,      /* arguments that share one function_findings */
    FUNCTION_TIMED_CALLS = 1 << 30 /* in one `repeat` */
};

/* Both are multiples of FUNCTION_SLICE. */
typedef struct {
    uint32_t first, count;
} argument_range;

typedef struct {
    const char *(*evaluate)(float *results, function_id id, argument_range range,
                            struct CUstream_st *stream);
    /* Calls it on arguments near 1, without touching memory. */
    const char *(*repeat)(float *unused, function_id id, struct CUstream_st *stream);
} function_build;

PCRBENCH_EXPORT extern const function_build pcrbench_precise_functions, pcrbench_fast_functions;

/* Sets results beside the function in double, and writes the findings of each slice. */
typedef const char *function_screen(function_findings *slices, const float *results,
                                    const function_rules *rules, argument_range range,
                                    struct CUstream_st *stream);
PCRBENCH_EXPORT function_screen pcrbench_screen_function;

#ifdef __cplusplus
}
#endif

#endif
