// PCR_ACCURATE. Its guarantees hold only under nvcc's default arithmetic.
#include "accurate.cuh"
#include "levels.cuh"

namespace pcr {

template <typename Real>
using AccurateLevel = Level<Accurate<Real>>;

pcr_status run_accurate(size_t *workspace_needed, const Request &request) {
    return run_in_precision<AccurateLevel>(workspace_needed, request);
}

} // namespace pcr
