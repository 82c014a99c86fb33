// The parts of pcrbench_device, and the state that they share.
#ifndef KERNELS_DEVICE_DEVICE_CUH
#define KERNELS_DEVICE_DEVICE_CUH

#include "pcrbench_device.h"
#include "portable.cuh"

namespace device {

extern device_card card;

const char *describe_error(cudaError_t error, const char *call, const char *file, int line);

#define TRY_CUDA(call)                                                                             \
    do {                                                                                           \
        if (cudaError_t error = (call))                                                            \
            return device::describe_error(error, #call, __FILE__, __LINE__);                       \
    } while (0)

// clocks.cu
void open_management_library(const char *pci_bus_id);
const char *read_clocks(device_clocks *clocks);

// memory_kernels.cu
const char *stream_arrays(const pcrbench_job *job);
const char *flush_cache();
const char *differ(int *different, const void *left, const void *right, size_t bytes);

// step.cu
const char *step(const pcrbench_job *job, const pcrbench_step *terms, pcrbench_step_part part);

// stopwatch.cu
const char *hold();
void resume();
const char *mark(size_t index);
const char *elapsed(double *milliseconds, size_t from_mark, size_t to_mark);

} // namespace device

#endif
