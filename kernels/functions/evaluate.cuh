// The functions as a user writes them. precise.cu and fast.cu differ only in nvcc's flags.
#ifndef KERNELS_FUNCTIONS_EVALUATE_CUH
#define KERNELS_FUNCTIONS_EVALUATE_CUH

#include "pcrbench_functions.h"
#include "portable.cuh"

namespace {

constexpr unsigned threads = 256;
constexpr int calls_a_thread = 1024;

template <function_id Id>
__device__ __forceinline__ float apply(float x, [[maybe_unused]] float y) {
#define FUNCTION(id, expression, ...)                                                              \
    if constexpr (Id == FUNCTION_##id)                                                             \
        return expression;
#include "functions.def"
#undef FUNCTION
    return 0;
}

template <function_id Id, function_sample Sample>
__global__ void evaluate_all(float *results, uint32_t first) {
    const uint32_t i = blockIdx.x * threads + threadIdx.x;
    results[i] = apply<Id>(function_x(first + i), function_y(Sample, first + i));
}

// Each call comes with an addition for the sum, and one for each argument.
template <function_id Id>
__global__ void repeat_calls(float *unused, float step) {
    float x = 0.5F + step * float(threadIdx.x), y = 1 + x, sum = 0;
#pragma unroll 8
    for (int call = 0; call < calls_a_thread; call++) {
        sum += apply<Id>(x, y);
        x += step, y += step;
    }
    if (sum == step)
        *unused = sum;
}

const char *evaluate(float *results, function_id id, argument_range range, cudaStream_t stream) {
    void (*const kernels[])(float *, uint32_t) = {
#define FUNCTION(id, expression, in_double, sample, ...) evaluate_all<FUNCTION_##id, sample>,
#include "functions.def"
#undef FUNCTION
    };
    return message_of(
        launch(kernels[id], range.count / threads, threads, 0, stream, results, range.first));
}

const char *repeat(float *unused, function_id id, cudaStream_t stream) {
    void (*const kernels[])(float *, float) = {
#define FUNCTION(id, ...) repeat_calls<FUNCTION_##id>,
#include "functions.def"
#undef FUNCTION
    };
    constexpr unsigned blocks = FUNCTION_TIMED_CALLS / calls_a_thread / threads;
    return message_of(launch(kernels[id], blocks, threads, 0, stream, unused, 1e-3F));
}

} // namespace

#endif
