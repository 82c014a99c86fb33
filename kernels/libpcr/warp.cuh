// What the threads of a warp decide together.
#ifndef KERNELS_LIBPCR_WARP_CUH
#define KERNELS_LIBPCR_WARP_CUH

#include "portable.cuh"

namespace pcr {

constexpr int warp_size = 32;

// A condition that every thread of the warp shares. Told so, the compiler goes on using its uniform
// registers after a branch on it, which saves an addition at each read of the tile.
__device__ __forceinline__ bool uniform(bool condition) {
    return __any_sync(~0u, condition);
}

__device__ __forceinline__ bool is_first_warp() {
    return uniform(threadIdx.x < warp_size);
}

} // namespace pcr

#endif
