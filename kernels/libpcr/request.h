// What the public functions hand to a method, once their arguments are known to be sound.
#ifndef KERNELS_LIBPCR_REQUEST_H
#define KERNELS_LIBPCR_REQUEST_H

#include "pcr.h"

namespace pcr {

struct Plan;

struct Request {
    pcr_shape shape; // of real systems: a complex one is two neighbours
    size_t element_size;
    const void *a, *b, *c, *d;
    void *x; // null asks only for the size of the workspace
    int32_t *system_status;
    void *workspace;
    size_t workspace_bytes;
    pcr_stream stream;
    const void *shifts = nullptr;
    int64_t pinned = PCR_NO_PIN;
    bool is_complex = false;
    const Plan *plan = nullptr; // in place of the planner's, for `make tune`
};

pcr_status run_hybrid(size_t *workspace_needed, const Request &request);
pcr_status run_accurate(size_t *workspace_needed, const Request &request);
pcr_status run_pivoting(size_t *workspace_needed, const Request &request);
constexpr decltype(&run_hybrid) methods[] = {run_hybrid, run_accurate, run_pivoting};

} // namespace pcr

#endif
