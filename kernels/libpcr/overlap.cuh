// From compute capability 9.0 on, a kernel may start while the one before it in its stream ends,
// which hides much of a short solve's launch.
#ifndef KERNELS_LIBPCR_OVERLAP_CUH
#define KERNELS_LIBPCR_OVERLAP_CUH

#include "portable.cuh"

#include <algorithm>

namespace pcr {

// Every kernel calls this before it touches global memory.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents; griddepcontrol.wait;" ::: "memory");
#endif
}

#if CUDART_VERSION >= 12030
// Code for an older card may run on a newer one, and would not wait. Graphs need CUDA 12.3.
inline bool may_overlap() {
    static const int driver = [] {
        int version = 0;
        return cudaDriverGetVersion(&version), version;
    }();
    return std::min({__CUDA_ARCH_LIST__}) >= 900 && driver >= 12030;
}
#endif

template <typename... Parameters, typename... Arguments>
cudaError_t launch_overlapping(void (*kernel)(Parameters...), int64_t blocks, int threads,
                               size_t shared_bytes, cudaStream_t stream,
                               const Arguments &...arguments) {
    auto config = launch_config(unsigned(blocks), unsigned(threads), shared_bytes, stream);
#if CUDART_VERSION >= 12030
    cudaLaunchAttribute overlap = {cudaLaunchAttributeProgrammaticStreamSerialization, {}, {}};
    overlap.val.programmaticStreamSerializationAllowed = 1;
    config.attrs = &overlap, config.numAttrs = may_overlap();
#endif
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

} // namespace pcr

#endif
