// Collects the trace of a kernel whose thread i records a, b, c, d of row i, at the start and after
// each step.
#ifndef KERNELS_SOLVERS_TRACED_ROWS_CUH
#define KERNELS_SOLVERS_TRACED_ROWS_CUH

#include "job.cuh"
#include "pcrbench_trace.h"

const char *trace_rows(pcrbench_traced_row *rows, const pcrbench_job &job, int steps,
                       cudaError_t (*solve)(const pcrbench_job &));

#endif
