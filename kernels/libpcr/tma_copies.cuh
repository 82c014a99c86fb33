// Has TMA move a tile, as one run or as boxes. The block's first warp calls these: its
// first thread drives TMA, and a few more take the ragged ends of a run.
#ifndef KERNELS_LIBPCR_TMA_COPIES_CUH
#define KERNELS_LIBPCR_TMA_COPIES_CUH

#include "location.cuh"

namespace pcr {

// It lies beside the filler, before the tile.
template <typename Stored>
__device__ __forceinline__ uint64_t &arrival_of(const Footprint<Stored> &tile) {
    return shared_at<uint64_t>(tile.stage_start + int(sizeof(double)));
}

// Calls visit(shared offset, corner).
template <typename Stored, typename Visit>
__device__ __forceinline__ void for_each_box(const Footprint<Stored> &tile, Visit visit) {
    const Tiling &tiling = tile.tiling;
#pragma unroll 1
    for (int box = 0; box < tiling.boxes; box++) {
        const int run = box * tiling.runs_in_box, system = tile.location.column * tiling.systems;
        visit(tile.first_byte + run * tiling.row_step,
              tma::Corner{tiling.across ? system : 0, tiling.across ? run : system,
                          tile.location.group});
    }
}

template <int First, typename Stored>
__device__ __forceinline__ void start_load_by_tma(const Footprint<Stored> &tile, int turn) {
    constexpr int arrays = array_count - First, size = int(sizeof(Stored));
    const Tiling &tiling = tile.tiling;
    uint64_t &arrival = arrival_of(tile);
    if (tiling.mover == Mover::tma_by_box) {
        if (threadIdx.x != 0)
            return;
        tma::expect(arrival, turn,
                    arrays * tiling.boxes * tiling.runs_in_box * tiling.pitch * size);
        return for_each_box(tile, [&](int offset, tma::Corner corner) {
            tile.arrays.template for_each_input<First>([&](int array, const Stored *) {
                tma::load_box(&tile.entry(array, offset), tile.arrays.maps[array], corner, arrival);
            });
        });
    }
    const Core core = tile.core_of(tile.location.rows * tile.location.systems);
    if (threadIdx.x == 0) {
        tma::expect(arrival, turn, arrays * core.length * size);
        if (core.length > 0)
            tile.arrays.template for_each_input<First>([&](int array, const Stored *input) {
                tma::load_run(&tile.entry(array, tile.first_byte + core.head * size),
                              input + tile.location.origin + core.head, core.length * size,
                              arrival);
            });
    }
    if (const int i = core.ragged_element(int(threadIdx.x)); int(threadIdx.x) < core.ragged)
        tile.template load_unit<First, Stored>(tile.first_byte + i * size,
                                               tile.location.origin + i);
}

template <typename Stored>
__device__ __forceinline__ void store_by_tma(const Footprint<Stored> &tile) {
    constexpr int size = int(sizeof(Stored));
    if (tile.tiling.mover == Mover::tma_by_box) {
        if (threadIdx.x == 0)
            for_each_box(tile, [&](int offset, tma::Corner corner) {
                tma::store_box(tile.arrays.maps[array_count], corner, &tile.entry(array_d, offset));
            });
    } else {
        const Core core = tile.core_of(tile.location.rows * tile.location.systems);
        if (threadIdx.x == 0 && core.length > 0)
            tma::store_run(tile.arrays.x + tile.location.origin + core.head,
                           &tile.entry(array_d, tile.first_byte + core.head * size),
                           core.length * size);
        if (const int i = core.ragged_element(int(threadIdx.x)); int(threadIdx.x) < core.ragged)
            tile.template store_unit<Stored>(tile.first_byte + i * size, tile.location.origin + i);
    }
    if (threadIdx.x == 0)
        tma::await_stores();
}

} // namespace pcr

#endif
