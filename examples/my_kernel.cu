// A kernel of your own, as pcrbench takes it: PCR with a unit diagonal, one block a system.
//
//   make advise KERNEL=examples/my_kernel.cu INPUT=systems.csv TOL=1e-5
//
// pcrbench builds this file under each flag set. docs/your-kernel.md describes the interface.
#include <pcrbench_solver.h>

// So that --flag-set fdividef=-DDIVIDE=__fdividef can try the intrinsic in the same run.
#ifndef DIVIDE
#define DIVIDE(dividend, divisor) ((dividend) / (divisor))
#endif

constexpr int max_rows = 1024;

template <typename Real>
__global__ void __launch_bounds__(max_rows) unit_diagonal_pcr(pcrbench_job job) {
    __shared__ Real a[max_rows], c[max_rows], d[max_rows];
    const int n = int(job.n), i = int(threadIdx.x);
    const int64_t at = blockIdx.x * job.n + i;

    // a[0] and c[n-1] may hold anything.
    const Real b = static_cast<Real *>(job.b)[at];
    Real my_a = i > 0 ? DIVIDE(static_cast<Real *>(job.a)[at], b) : 0;
    Real my_c = i < n - 1 ? DIVIDE(static_cast<Real *>(job.c)[at], b) : 0;
    Real my_d = DIVIDE(static_cast<Real *>(job.d)[at], b);

    for (int stride = 1; stride < n; stride *= 2) {
        a[i] = my_a, c[i] = my_c, d[i] = my_d;
        __syncthreads();
        // Where a neighbour lies outside, its coefficient is already zero, so any row will do.
        const int above = i >= stride ? i - stride : i, below = i + stride < n ? i + stride : i;
        const Real pivot = 1 - my_a * c[above] - my_c * a[below];
        my_d = DIVIDE(my_d - my_a * d[above] - my_c * d[below], pivot);
        my_a = DIVIDE(-my_a * a[above], pivot);
        my_c = DIVIDE(-my_c * c[below], pivot);
        __syncthreads();
    }
    static_cast<Real *>(job.x)[at] = my_d;
}

// Optional: a job that the kernel cannot take then gets a row that says why.
const char *pcrbench_refusal(const pcrbench_job *job) {
    if (job->row_stride != 1 || job->system_stride != job->n || job->periodic || job->shared_matrix)
        return "needs contiguous, non-periodic systems with a matrix each";
    return job->n > max_rows ? "one thread a row, so n is at most 1024" : nullptr;
}

const char *pcrbench_solve(const pcrbench_job *job) {
    auto kernel = job->element_size == 4 ? unit_diagonal_pcr<float> : unit_diagonal_pcr<double>;
#ifdef PCR_EMULATED // only for the project's linter, which cannot read <<<...>>>
    const cudaLaunchConfig_t config = {unsigned(job->batch), unsigned(job->n), 0, job->stream};
    cudaLaunchKernelEx(&config, kernel, *job);
#else
    kernel<<<unsigned(job->batch), unsigned(job->n), 0, job->stream>>>(*job);
#endif
    const cudaError_t error = cudaGetLastError();
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}
