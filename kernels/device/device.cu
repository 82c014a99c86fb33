// Opens the card, moves memory, and gathers the interface.
#include "device.cuh"

#include <stdio.h>

namespace device {

device_card card;

const char *describe_error(cudaError_t error, const char *call, const char *file, int line) {
    static char message[512];
    // The usual result of building on a cluster's login node, which has no card to ask.
    if (error == cudaErrorNoKernelImageForDevice)
        (void)snprintf(message, sizeof message,
                       "this build has no kernels for the %s; build again with make ARCH=sm_%d",
                       card.name, card.compute_capability);
    else
        (void)snprintf(message, sizeof message, "%s (%s:%d: %s)", cudaGetErrorString(error), file,
                       line, call);
    // Otherwise the next solver would find this error and take it for its own.
    cudaGetLastError();
    return message;
}

namespace {

// Of several, as -arch=all gives, the card runs the newest that is no newer than itself.
int compiled_architecture() {
    constexpr int ascending[] = {__CUDA_ARCH_LIST__};
    int chosen = ascending[0] / 10;
    for (const int listed : ascending)
        if (listed / 10 <= card.compute_capability)
            chosen = listed / 10;
    return chosen;
}

const char *open(device_card *opened) {
    int count = 0;
    if (cudaError_t error = cudaGetDeviceCount(&count))
        return error == cudaErrorInsufficientDriver
                   ? "no NVIDIA driver, or one too old for this CUDA"
                   : cudaGetErrorString(error);
    if (!card.stream) {
        cudaDeviceProp properties;
        char pci_bus_id[32];
        TRY_CUDA(cudaGetDeviceProperties(&properties, 0));
        TRY_CUDA(cudaRuntimeGetVersion(&card.cuda_runtime));
        TRY_CUDA(cudaDeviceGetPCIBusId(pci_bus_id, sizeof pci_bus_id, 0));
        // A blocking stream, so that a user's kernel on the default stream is still timed whole.
        TRY_CUDA(cudaStreamCreate(&card.stream));
        (void)snprintf(card.name, sizeof card.name, "%s", properties.name);
        card.compute_capability = 10 * properties.major + properties.minor;
        (void)snprintf(card.architecture, sizeof card.architecture, "sm_%d",
                       compiled_architecture());
        card.multiprocessors = properties.multiProcessorCount;
        card.memory_bytes = properties.totalGlobalMem;
        card.l2_bytes = size_t(properties.l2CacheSize);
        open_management_library(pci_bus_id);
    }
    *opened = card;
    return nullptr;
}

const char *free_memory(size_t *bytes) {
    size_t total = 0;
    // The first flush allocates its buffer, which is then not free for a problem.
    if (const char *error = flush_cache())
        return error;
    TRY_CUDA(cudaMemGetInfo(bytes, &total));
    return nullptr;
}

const char *allocate(void **memory, size_t bytes) {
    TRY_CUDA(cudaMalloc(memory, bytes));
    return nullptr;
}

void release(void *memory) {
    cudaFree(memory);
}

const char *wait() {
    TRY_CUDA(cudaDeviceSynchronize());
    TRY_CUDA(cudaGetLastError());
    return nullptr;
}

const char *upload(void *to, const void *from, size_t bytes) {
    TRY_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, card.stream));
    return wait();
}

const char *download(void *to, const void *from, size_t bytes) {
    TRY_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, card.stream));
    return wait();
}

const char *copy(void *to, const void *from, size_t bytes) {
    TRY_CUDA(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, card.stream));
    return nullptr;
}

const char *fill(void *to, int byte, size_t bytes) {
    TRY_CUDA(cudaMemsetAsync(to, byte, bytes, card.stream));
    return nullptr;
}

} // namespace
} // namespace device

using namespace device;
const device_interface pcrbench_device = {
    open,   read_clocks, free_memory, allocate, release, upload, download, copy,          fill,
    differ, wait,        flush_cache, hold,     resume,  mark,   elapsed,  stream_arrays, step};
