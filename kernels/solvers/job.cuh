// What the built-in solvers share in reading a pcrbench_job.
#ifndef KERNELS_SOLVERS_JOB_CUH
#define KERNELS_SOLVERS_JOB_CUH

#include "pcrbench_solver.h"
#include "portable.cuh"

template <typename Real>
struct Arrays {
    const Real *a, *b, *c, *d;
    Real *x;

    __host__ __device__ explicit Arrays(const pcrbench_job &job)
        : a(static_cast<Real *>(job.a)), b(static_cast<Real *>(job.b)),
          c(static_cast<Real *>(job.c)), d(static_cast<Real *>(job.d)),
          x(static_cast<Real *>(job.x)) {}
};

static __host__ __device__ inline int64_t first_row(const pcrbench_job &job, int64_t system) {
    if (job.group_size == job.batch)
        return system * job.system_stride;
    return system / job.group_size * job.group_stride + system % job.group_size * job.system_stride;
}

// Calls solve(0.0f) or solve(0.0), whose argument only names the type.
template <typename Solve>
static auto in_job_precision(const pcrbench_job &job, Solve solve) {
    model_flush_to_zero(size_t(job.element_size));
    return job.element_size == sizeof(float) ? solve(0.0f) : solve(0.0);
}

#endif
