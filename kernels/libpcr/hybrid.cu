// PCR_HYBRID, in a file of its own so that the harness can build it again under other flags.
#include "levels.cuh"
#include "plain.cuh"

namespace pcr {

template <typename Real>
using PlainLevel = Level<Plain<Real>>;

pcr_status run_hybrid(size_t *workspace_needed, const Request &request) {
    return run_in_precision<PlainLevel>(workspace_needed, request);
}

} // namespace pcr
