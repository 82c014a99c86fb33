// Textbook parallel cyclic reduction: one block a system, one thread a row. Each step removes a
// row's neighbours at distance `stride` and doubles it. This is the kernel that people write first,
// and so the one on which compiler flags and shared-memory layout are measured.
// `pcrbench explain` runs a Traced copy of it; the timed one holds no trace.
#include "job.cuh"
#include "pcr_trace_sink.cuh"
#include "traced_rows.cuh"

namespace {

constexpr int max_rows = 1024;

template <typename Real, int Capacity, bool Traced>
__global__ void __launch_bounds__(Capacity)
    textbook_pcr(int n, int64_t system_stride, Arrays<Real> global) {
#ifdef ONE_ARRAY
    Real *a = dynamic_shared<Real>(), *b = a + n, *c = b + n, *d = c + n, *x = d + n;
#else
    __shared__ Real a[Capacity], b[Capacity], c[Capacity], d[Capacity], x[Capacity];
#endif
    const int i = int(threadIdx.x);
    const int64_t at = blockIdx.x * system_stride + i;
    a[i] = i > 0 ? global.a[at] : 0;
    b[i] = global.b[at];
    c[i] = i < n - 1 ? global.c[at] : 0;
    d[i] = global.d[at];
    __syncthreads();
    if constexpr (Traced)
        PCR_TRACE("row", a[i], b[i], c[i], d[i]);

    for (int stride = 1; stride < n; stride *= 2) {
        const int above = i - stride, below = i + stride;
        Real new_a = 0, new_b = b[i], new_c = 0, new_d = d[i];
        if (above >= 0) {
            Real factor = divide(a[i], b[above]);
            new_a = -factor * a[above];
            new_b -= factor * c[above];
            new_d -= factor * d[above];
        }
        if (below < n) {
            Real factor = divide(c[i], b[below]);
            new_c = -factor * c[below];
            new_b -= factor * a[below];
            new_d -= factor * d[below];
        }
        __syncthreads();
        a[i] = new_a, b[i] = new_b, c[i] = new_c, d[i] = new_d;
        __syncthreads();
        if constexpr (Traced)
            PCR_TRACE("row", a[i], b[i], c[i], d[i]);
    }
    x[i] = divide(d[i], b[i]);
    global.x[at] = x[i];
}

// The five arrays fit n as a user's would, so that both layouts leave room for as many blocks.
template <typename Real, int Capacity = max_rows, bool Traced = false>
cudaError_t solve(const pcrbench_job &job) {
    if constexpr (Capacity > 32 && !Traced)
        if (job.n <= Capacity / 2)
            return solve<Real, Capacity / 2>(job);
#ifdef ONE_ARRAY
    size_t shared_bytes = 5 * size_t(job.n) * sizeof(Real);
#else
    size_t shared_bytes = 0;
#endif
    return launch(textbook_pcr<Real, Capacity, Traced>, unsigned(job.batch), unsigned(job.n),
                  shared_bytes, job.stream, int(job.n), job.system_stride, Arrays<Real>(job));
}

} // namespace

const char *pcrbench_refusal(const pcrbench_job *job) {
    if (job->n > max_rows)
        return "one thread a row, so n is at most 1024";
    if (job->row_stride != 1 || job->group_size != job->batch)
        return "needs contiguous systems";
    if (job->periodic)
        return "does not solve periodic systems";
    if (job->shared_matrix)
        return "needs a matrix for each system";
    return job->batch > INT32_MAX ? "one block a system, so under 2^31 systems" : nullptr;
}

const char *pcrbench_solve(const pcrbench_job *job) {
    return message_of(
        in_job_precision(*job, [&](auto zero) { return solve<decltype(zero)>(*job); }));
}

const char *pcrbench_trace(const pcrbench_job *job, int steps, pcrbench_traced_row *rows) {
    return trace_rows(rows, *job, steps, [](const pcrbench_job &traced) {
        return in_job_precision(
            traced, [&](auto zero) { return solve<decltype(zero), max_rows, true>(traced); });
    });
}
