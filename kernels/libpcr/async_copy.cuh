// The memory instructions of newer cards, and what older ones and the emulator do in their place.
#ifndef KERNELS_LIBPCR_ASYNC_COPY_CUH
#define KERNELS_LIBPCR_ASYNC_COPY_CUH

#include "portable.cuh"

namespace pcr {

// The cache fetches so many bytes around it, which serves the neighbouring blocks.
template <typename Unit, int Fetched = 64>
__device__ __forceinline__ void copy_to_shared(void *to, const void *from) {
#if __CUDA_ARCH__ >= 800
    const unsigned address = unsigned(__cvta_generic_to_shared(to));
    if constexpr (sizeof(Unit) == 16)
        asm volatile("cp.async.cg.shared.global.L2::%2B [%0], [%1], 16;" ::"r"(address), "l"(from),
                     "n"(Fetched));
    else
        asm volatile("cp.async.ca.shared.global.L2::%2B [%0], [%1], %3;" ::"r"(address), "l"(from),
                     "n"(Fetched), "n"(sizeof(Unit)));
#else
    *static_cast<Unit *>(to) = *static_cast<const Unit *>(from);
#endif
}

__device__ __forceinline__ void end_group_of_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Awaits all but so many of the newest groups.
template <int Newest = 0>
__device__ __forceinline__ void await_copies() {
    if constexpr (Newest == 0)
        end_group_of_copies();
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_group %0;" ::"n"(Newest) : "memory");
#endif
    __syncthreads();
}

__device__ __forceinline__ void prefetch_line([[maybe_unused]] const void *address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// Asks for the whole 16-byte vectors within the range.
__device__ __forceinline__ void prefetch_range([[maybe_unused]] const void *start,
                                               [[maybe_unused]] int bytes) {
#if __CUDA_ARCH__ >= 900
    if (bytes >= 32)
        asm volatile(
            "cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"((size_t(start) + 15) & ~size_t(15)),
            "r"((bytes - 15) & ~15));
#endif
}

} // namespace pcr

#endif
