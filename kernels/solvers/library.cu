// libpcr as users link it: PCR_HYBRID, unless -DACCURATE or -DPIVOTING names another method.
#include "job.cuh"
#include "pcr.h"

namespace {

#if defined(ACCURATE)
constexpr pcr_method method = PCR_ACCURATE;
#elif defined(PIVOTING)
constexpr pcr_method method = PCR_PIVOTING;
#else
constexpr pcr_method method = PCR_HYBRID;
#endif

pcr_shape shape_of(const pcrbench_job &job) {
    return {job.n,
            job.row_stride,
            job.group_size,
            job.system_stride,
            job.batch / job.group_size,
            job.group_stride,
            job.periodic,
            job.shared_matrix};
}

const char *message_of(pcr_status status) {
    return status == PCR_OK ? nullptr : pcr_status_message(status);
}

pcr_status size_workspace(size_t *bytes, const pcrbench_job &job) {
    const pcr_shape shape = shape_of(job);
    return (job.element_size == sizeof(float) ? pcr_workspace_f32
                                              : pcr_workspace_f64)(bytes, method, &shape);
}

template <typename Real, typename Solve>
pcr_status solve_with(Solve solve, const pcrbench_job &job) {
    const pcr_shape shape = shape_of(job);
    const Arrays<Real> arrays(job);
    return solve(method, &shape, arrays.a, arrays.b, arrays.c, arrays.d, arrays.x,
                 job.system_status, job.workspace, job.workspace_bytes, job.stream);
}

} // namespace

const char *pcrbench_refusal(const pcrbench_job *job) {
    size_t bytes = 0;
    return message_of(size_workspace(&bytes, *job));
}

size_t pcrbench_workspace(const pcrbench_job *job) {
    size_t bytes = 0;
    size_workspace(&bytes, *job);
    return bytes;
}

const char *pcrbench_solve(const pcrbench_job *job) {
    return message_of(job->element_size == sizeof(float) ? solve_with<float>(pcr_solve_f32, *job)
                                                         : solve_with<double>(pcr_solve_f64, *job));
}
