// Finds the worst results of each slice by computing them again in double. It is a kernel of its
// own because fast math would flush a float on its way to double.
#include "pcrbench_functions.h"
#include "portable.cuh"

namespace {

constexpr unsigned threads = 256;

__device__ double in_double(function_id id, double x, double y) {
    switch (id) {
#define FUNCTION(id, expression, truth, ...)                                                       \
    case FUNCTION_##id:                                                                            \
        return truth;
#include "functions.def"
#undef FUNCTION
    default:
        return 0;
    }
}

__global__ void screen(function_findings *slices, const float *results, function_rules rules,
                       uint32_t first) {
    __shared__ function_findings found[threads];
    function_findings own = function_no_findings();
    for (unsigned i = threadIdx.x; i < FUNCTION_SLICE; i += threads) {
        const uint32_t at = blockIdx.x * FUNCTION_SLICE + i, argument = first + at;
        const double truth =
            in_double(rules.id, function_x(argument), function_y(rules.sample, argument));
        const function_findings one = function_judge(&rules, argument, results[at], truth);
        function_merge(&own, &one);
    }
    found[threadIdx.x] = own;
    for (unsigned half = threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            function_merge(&found[threadIdx.x], &found[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        slices[blockIdx.x] = found[0];
}

} // namespace

const char *pcrbench_screen_function(function_findings *slices, const float *results,
                                     const function_rules *rules, argument_range range,
                                     cudaStream_t stream) {
    return message_of(launch(screen, range.count / FUNCTION_SLICE, threads, 0, stream, slices,
                             results, *rules, range.first));
}
