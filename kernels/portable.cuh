// The few things that nvcc and the CPU emulator must spell differently.
#ifndef KERNELS_PORTABLE_CUH
#define KERNELS_PORTABLE_CUH

#include <cuda_runtime.h>

static inline const char *message_of(cudaError_t error) {
    return error == cudaSuccess ? nullptr : cudaGetErrorString(error);
}

static inline cudaLaunchConfig_t launch_config(dim3 grid, dim3 block, size_t shared_bytes,
                                               cudaStream_t stream) {
    cudaLaunchConfig_t config = {};
    config.gridDim = grid;
    config.blockDim = block;
    config.dynamicSmemBytes = shared_bytes;
    config.stream = stream;
    return config;
}

// In place of <<<...>>>, which only nvcc reads. Reports this launch's error and no earlier one.
template <typename... Parameters, typename... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, size_t shared_bytes,
                   cudaStream_t stream, const Arguments &...arguments) {
    const cudaLaunchConfig_t config = launch_config(grid, block, shared_bytes, stream);
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

template <typename T>
__device__ __forceinline__ T *dynamic_shared() {
#ifdef PCR_EMULATED
    return static_cast<T *>(emulator::dynamic_shared_memory());
#else
    extern __shared__ __align__(128) unsigned char dynamic_shared_bytes[];
    return reinterpret_cast<T *>(dynamic_shared_bytes);
#endif
}

// The division under study: plain a / b, which nvcc's flags rewrite and the emulator models.
static __device__ __forceinline__ float divide(float dividend, float divisor) {
#if defined(USE_FDIVIDEF)
    return __fdividef(dividend, divisor);
#elif defined(PCR_EMULATED)
    return emulator::divide(dividend, divisor);
#else
    return dividend / divisor;
#endif
}

static __device__ __forceinline__ double divide(double dividend, double divisor) {
    return dividend / divisor;
}

// Call before launching kernels on elements of this size.
static inline void model_flush_to_zero([[maybe_unused]] size_t element_size) {
#ifdef PCR_EMULATED
    emulator::flush_requested = emulator::flushes_subnormals && element_size == sizeof(float);
#endif
}

#endif
