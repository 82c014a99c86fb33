// The time step between two solves, so that a whole batch marches without leaving the card.
#include "device.cuh"

namespace device {
namespace {

constexpr unsigned threads = 256;

// Neighbouring threads take neighbouring addresses, whether those are rows or systems.
template <typename Real>
__global__ void step_rows(pcrbench_job job, pcrbench_step terms, pcrbench_step_part part) {
    const int64_t index = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (index >= job.n * job.batch)
        return;
    const bool by_rows = job.row_stride == 1;
    const int64_t system = by_rows ? index / job.n : index % job.batch;
    const int64_t i = by_rows ? index % job.n : index / job.batch;
    const int64_t first =
        system / job.group_size * job.group_stride + system % job.group_size * job.system_stride;
    PCRBENCH_STEP_ROW(Real, job, terms, part, first, i);
}

} // namespace

const char *step(const pcrbench_job *job, const pcrbench_step *terms, pcrbench_step_part part) {
    TRY_CUDA(launch(job->element_size == sizeof(float) ? step_rows<float> : step_rows<double>,
                    unsigned(job->n * job->batch / threads + 1), threads, 0, card.stream, *job,
                    *terms, part));
    return nullptr;
}

} // namespace device
