// The Tensor Memory Accelerator (TMA), from compute capability 9.0 on. One thread starts and awaits
// the copy of a whole run, or of a box of runs, while the others go on.
#ifndef KERNELS_LIBPCR_TMA_CUH
#define KERNELS_LIBPCR_TMA_CUH

#include "portable.cuh"

#include <stdint.h>

namespace pcr::tma {
struct Corner {
    int element, run, group;
};
} // namespace pcr::tma

#ifdef PCR_EMULATED
#include "emulated_tma.h"
#else
#include <cuda.h>

namespace pcr::tma {

// The card's description of an array, which lets it copy a box by its coordinates.
using Map = CUtensorMap;

// `counts` are of elements, runs and groups, and `strides` of the last two, in bytes. A box has
// `length` elements of so many `runs`.
inline bool describe(Map &map, const void *array, int element_size, const uint64_t (&counts)[3],
                     const uint64_t (&strides)[2], unsigned length, unsigned runs) {
    // Asked of the runtime, so that users need not link the driver.
    static const auto encode = [] {
        void *found = nullptr;
        const char *const name = "cuTensorMapEncodeTiled";
#if CUDART_VERSION >= 12050
        cudaGetDriverEntryPointByVersion(name, &found, 12000, cudaEnableDefault);
#else
        cudaGetDriverEntryPoint(name, &found, cudaEnableDefault);
#endif
        return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(found);
    }();
    const unsigned box[] = {length, runs, 1}, every_element[] = {1, 1, 1};
    // The rest of a line serves the neighbouring blocks, where runs are short.
    return encode && encode(&map,
                            element_size == sizeof(float) ? CU_TENSOR_MAP_DATA_TYPE_FLOAT32
                                                          : CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
                            3, const_cast<void *>(array), counts, strides, box, every_element,
                            CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_NONE,
                            CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
                            CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) == CUDA_SUCCESS;
}

#if __CUDA_ARCH__ >= 900
constexpr bool is_compiled = true;
#define PCR_TMA(...) asm volatile(__VA_ARGS__ : "memory")
#else
constexpr bool is_compiled = false;
#define PCR_TMA(...)
#endif

// Older toolkits know only the second form, for which sm_120 calls into the driver.
#if __CUDA_ARCH__ >= 1000
#define PCR_TO_SHARED ".shared::cta"
#else
#define PCR_TO_SHARED ".shared::cluster"
#endif

__device__ __forceinline__ unsigned address_of(const void *shared) {
    return unsigned(__cvta_generic_to_shared(shared));
}

// `arrival` is a word of shared memory that counts the bytes of some loads, turn after turn from 0.
// racecheck follows its phases, but loses track if it is made anew for each turn.
__device__ __forceinline__ void expect(uint64_t &arrival, int turn, int bytes) {
    if (turn == 0) {
        PCR_TMA("mbarrier.init.shared.b64 [%0], 1;"
                "fence.proxy.async.shared::cta;" ::"r"(address_of(&arrival)));
    }
    PCR_TMA("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(address_of(&arrival)),
            "r"(bytes));
}

__device__ __forceinline__ void await(uint64_t &arrival, int turn) {
    PCR_TMA("{.reg .pred done;"
            "again: mbarrier.try_wait.parity.shared.b64 done, [%0], %1;"
            "@!done bra again;}" ::"r"(address_of(&arrival)),
            "r"(turn & 1));
}

__device__ __forceinline__ void load_run(void *to, const void *from, int bytes, uint64_t &arrival) {
    PCR_TMA("cp.async.bulk" PCR_TO_SHARED ".global.mbarrier::complete_tx::bytes"
            " [%0], [%1], %2, [%3];" ::"r"(address_of(to)),
            "l"(from), "r"(bytes), "r"(address_of(&arrival)));
}

// What lies outside the array arrives as zeros.
__device__ __forceinline__ void load_box(void *to, const Map &map, Corner corner,
                                         uint64_t &arrival) {
    PCR_TMA("cp.async.bulk.tensor.3d" PCR_TO_SHARED ".global.mbarrier::complete_tx::bytes"
            " [%0], [%1, {%2, %3, %4}], [%5];" ::"r"(address_of(to)),
            "l"(&map), "r"(corner.element), "r"(corner.run), "r"(corner.group),
            "r"(address_of(&arrival)));
}

// Every thread calls this after its writes to shared memory, and before the barrier.
__device__ __forceinline__ void show_writes() {
    PCR_TMA("fence.proxy.async.shared::cta;" ::);
}

__device__ __forceinline__ void store_run(void *to, const void *from, int bytes) {
    PCR_TMA("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(to),
            "r"(address_of(from)), "r"(bytes));
}

// What lies outside the array is dropped.
__device__ __forceinline__ void store_box(const Map &map, Corner corner, const void *from) {
    PCR_TMA("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];" ::"l"(
                &map),
            "r"(corner.element), "r"(corner.run), "r"(corner.group), "r"(address_of(from)));
}

// Until the stores no longer need their shared memory.
__device__ __forceinline__ void await_stores() {
    PCR_TMA("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::);
}

#undef PCR_TMA
#undef PCR_TO_SHARED

} // namespace pcr::tma

#endif
#endif
