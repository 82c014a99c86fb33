// Stands in for CUDA's header of the same name, so that a C++ compiler builds the kernels for the
// CPU. It holds only what the project uses. Device memory is host memory, and streams run at once.
#ifndef KERNELS_EMULATOR_CUDA_RUNTIME_H
#define KERNELS_EMULATOR_CUDA_RUNTIME_H

#include "emulated_arithmetic.h"
#include "emulated_threads.h"

#include <stdlib.h>

#define PCR_EMULATED 1
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))
// A host thread runs one block at a time.
#define __shared__ static thread_local

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue, cudaErrorMemoryAllocation };
enum cudaMemcpyKind {
    cudaMemcpyHostToDevice = 1,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice
};
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };
enum cudaDeviceAttr {
    cudaDevAttrMaxThreadsPerBlock,
    cudaDevAttrMaxSharedMemoryPerBlockOptin,
    cudaDevAttrMultiProcessorCount,
    cudaDevAttrL2CacheSize,
    cudaDevAttrComputeCapabilityMajor
};
enum cudaLimit { cudaLimitPrintfFifoSize };
typedef struct CUstream_st *cudaStream_t;

struct cudaDeviceProp {
    char name[256];
};

struct cudaLaunchConfig_t {
    dim3 gridDim, blockDim;
    size_t dynamicSmemBytes;
    cudaStream_t stream;
};

namespace emulator {
// The card that the emulator reports: an H100's limits. A test may set another's.
inline int attributes[] = {1024, 227 * 1024, 132, 50 << 20, 9};
// The CPU flushes doubles too, and -ftz does not: a solver asks for it around float kernels only.
inline thread_local bool flush_requested;
// PTX's %gridid: the same throughout a launch, and larger in a later one.
inline thread_local long long grid_id;
} // namespace emulator

template <typename... Parameters, typename... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
    if (config->gridDim.count() == 0 || config->blockDim.count() == 0 ||
        config->blockDim.count() > size_t(emulator::attributes[cudaDevAttrMaxThreadsPerBlock]) ||
        config->dynamicSmemBytes >
            size_t(emulator::attributes[cudaDevAttrMaxSharedMemoryPerBlockOptin]))
        return cudaErrorInvalidValue;
    auto body = [&, id = emulator::ticks()] {
        emulator::grid_id = id;
        kernel(arguments...);
    };
    emulator::run_grid({config->gridDim, config->blockDim, config->dynamicSmemBytes,
                        emulator::flush_requested, &body,
                        [](void *closure) { (*static_cast<decltype(body) *>(closure))(); }});
    return cudaSuccess;
}

inline const char *cudaGetErrorString(cudaError_t error) {
    const char *messages[] = {"no error", "invalid argument", "out of memory"};
    return messages[error];
}
inline cudaError_t cudaGetLastError() {
    return cudaSuccess;
}
inline cudaError_t cudaDeviceSynchronize() {
    return cudaSuccess;
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t) {
    return cudaSuccess;
}
inline cudaError_t cudaGetDeviceCount(int *count) {
    *count = 1;
    return cudaSuccess;
}
inline cudaError_t cudaGetDevice(int *device) {
    *device = 0;
    return cudaSuccess;
}
inline cudaError_t cudaSetDevice(int device) {
    return device == 0 ? cudaSuccess : cudaErrorInvalidValue;
}
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int) {
    *properties = {"CPU emulator"};
    return cudaSuccess;
}
inline cudaError_t cudaDeviceSetLimit(cudaLimit, size_t) {
    return cudaSuccess;
}
inline cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int) {
    *value = emulator::attributes[attribute];
    return cudaSuccess;
}
template <typename Kernel>
cudaError_t cudaFuncSetAttribute(Kernel, cudaFuncAttribute, int) {
    return cudaSuccess;
}

template <typename T>
cudaError_t cudaMalloc(T **memory, size_t bytes) {
    *memory = static_cast<T *>(malloc(bytes));
    return *memory || bytes == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
}
template <typename T>
cudaError_t cudaMallocHost(T **memory, size_t bytes) {
    return cudaMalloc(memory, bytes);
}
inline cudaError_t cudaFree(void *memory) {
    free(memory);
    return cudaSuccess;
}
inline cudaError_t cudaFreeHost(void *memory) {
    return cudaFree(memory);
}
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind) {
    if (bytes > 0)
        memcpy(to, from, bytes);
    return cudaSuccess;
}
inline cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind kind,
                                   cudaStream_t = nullptr) {
    return cudaMemcpy(to, from, bytes, kind);
}
template <typename T>
cudaError_t cudaMemcpyToSymbol(T &symbol, const void *from, size_t bytes) {
    return cudaMemcpy(&symbol, from, bytes, cudaMemcpyHostToDevice);
}
inline cudaError_t cudaMemset(void *to, int byte, size_t bytes) {
    if (bytes > 0)
        memset(to, byte, bytes);
    return cudaSuccess;
}
inline cudaError_t cudaMemsetAsync(void *to, int byte, size_t bytes, cudaStream_t = nullptr) {
    return cudaMemset(to, byte, bytes);
}

#endif
