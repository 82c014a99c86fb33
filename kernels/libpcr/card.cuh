// The limits of the current card.
#ifndef KERNELS_LIBPCR_CARD_CUH
#define KERNELS_LIBPCR_CARD_CUH

#include "pcr.h"
#include "portable.cuh"
#include "tuning.cuh"

namespace pcr {

struct Card {
    int threads, shared_bytes, cache_bytes, multiprocessors, generation;
    const Tuning *tuning = tunings.each;

    cudaError_t read() {
        int device = 0;
        cudaError_t error = cudaGetDevice(&device);
        const auto ask = [&](int &value, cudaDeviceAttr attribute) {
            error = error ? error : cudaDeviceGetAttribute(&value, attribute, device);
        };
        ask(threads, cudaDevAttrMaxThreadsPerBlock);
        ask(shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin);
        ask(cache_bytes, cudaDevAttrL2CacheSize);
        ask(multiprocessors, cudaDevAttrMultiProcessorCount);
        ask(generation, cudaDevAttrComputeCapabilityMajor);
        return find_tuning(), error;
    }

    void find_tuning() {
        for (const Tuning &tuned : tunings.each)
            if (tuned.card.multiprocessors == multiprocessors &&
                tuned.card.cache_bytes == cache_bytes)
                tuning = &tuned;
    }

    // It is slow to start.
    bool suits_tma(const pcr_shape &shape) const { return generation >= 9 && is_filled_by(shape); }

    // How many blocks of that much shared memory a multiprocessor holds. Each costs it 1 KiB more.
    int blocks_with(size_t bytes) const {
        constexpr size_t reserved = 1024;
        return int((size_t(shared_bytes) + reserved) / (bytes + reserved));
    }

    static int64_t rows_in(const pcr_shape &shape) {
        return shape.n * shape.systems * shape.groups;
    }

    bool is_filled_by(const pcr_shape &shape) const {
        constexpr int64_t rows_on_multiprocessor = 4096;
        return rows_in(shape) >= rows_on_multiprocessor * multiprocessors;
    }

    // Whether all the arrays of a solve fit the L2 cache.
    bool caches(const pcr_shape &shape, int element_size) const {
        return rows_in(shape) <= cache_bytes / ((shape.shared_matrix ? 2 : 5) * element_size);
    }
};

} // namespace pcr

#endif
