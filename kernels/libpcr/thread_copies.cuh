// How a block's threads share out the copies of any tile, and ask the cache for a later one.
#ifndef KERNELS_LIBPCR_THREAD_COPIES_CUH
#define KERNELS_LIBPCR_THREAD_COPIES_CUH

#include "location.cuh"

namespace pcr {

struct __align__(vector_bytes) Vector {
    unsigned words[4];
};

// Calls visit(index in the run, the run's shared offset, its global index) for this thread's share
// of `count` copies in each run.
template <typename Stored, typename Visit>
__device__ __forceinline__ void in_each_run(const Footprint<Stored> &tile, const Crew &crew,
                                            int count, Visit visit) {
    const Tiling &tiling = tile.tiling;
    const int runs = tiling.single_run ? 1 : tile.location.runs;
    const int pitch = tiling.pitch * Footprint<Stored>::size;
    int index, first_run = crew.lanes.divide(index, int(threadIdx.x));
#pragma unroll 1
    for (; index < count && first_run < crew.runs; index += crew.lanes.value) {
        const int end = tile.first_byte + runs * pitch;
        int64_t at = tile.location.origin + unsigned(first_run) * tiling.run_stride;
#pragma unroll 1
        for (int offset = tile.first_byte + first_run * pitch; offset < end;
             offset += crew.runs * pitch, at += crew.runs * tiling.run_stride)
            visit(index, offset, at);
    }
}

// Calls move(unit, shared offset, global index) for this thread's share of the tile.
template <typename Stored, typename Move>
__device__ __forceinline__ void for_each_unit(const Footprint<Stored> &tile, Move move) {
    constexpr int size = Footprint<Stored>::size, width = Footprint<Stored>::width;
    const Tiling &tiling = tile.tiling;
    const Location &location = tile.location;
    const Core core =
        tile.core_of(tiling.single_run ? location.rows * location.systems : location.length);
    if (tiling.single_run) {
#pragma unroll 1
        for (int i = core.head + int(threadIdx.x) * width; i < core.head + core.length;
             i += int(blockDim.x) * width)
            move(Vector(), tile.first_byte + tiling.with_gaps(i * size),
                 location.origin + unsigned(i));
    } else {
        in_each_run(tile, tiling.vector_crew, int(unsigned(core.length) / width),
                    [&](int index, int offset, int64_t at) {
                        const int i = core.head + index * width;
                        move(Vector(), offset + i * size, at + unsigned(i));
                    });
    }
    if (core.ragged > 0)
        in_each_run(tile, tiling.single_crew, core.ragged, [&](int index, int offset, int64_t at) {
            const int i = core.ragged_element(index);
            move(Stored(), offset + i * size, at + unsigned(i) * tiling.element_stride);
        });
}

// The same for the whole vectors around the runs of a skewed tile, which serve only for loading.
// Returns false if those would reach outside the systems, or into each other.
template <typename Stored, typename Move>
__device__ __forceinline__ bool for_each_skewed_vector(const Footprint<Stored> &tile, Move move) {
    constexpr int size = Footprint<Stored>::size;
    const Tiling &tiling = tile.tiling;
    if (size != sizeof(float) ||
        unsigned(tile.location.column - 1) >= unsigned(tiling.skewed_columns) ||
        (tile.first_byte & tiling.skew_mask))
        return false;
    // Its runs are a multiple of four apart, so a thread has the same place in each.
    const Crew &crew = tiling.skew_crew;
    int lane, run = crew.lanes.divide(lane, int(threadIdx.x));
    const int start = tile.first_byte + run * tiling.row_step;
    const int reach = lane * vector_bytes - (start & (vector_bytes - 1));
    int64_t at = tile.location.origin + unsigned(run) * tiling.run_stride + (reach >> 2);
    if (run < crew.runs && reach < tiling.systems * size) {
#pragma unroll 1
        for (int offset = start + reach; run < tile.location.runs; run += crew.runs,
                 offset += crew.runs * tiling.row_step, at += crew.runs * tiling.run_stride)
            move(Vector(), offset, at);
    }
    return true;
}

// Keeps memory busy while this block computes, even if no other block shares its multiprocessor.
// Only for tiles of whole systems.
template <typename Stored>
__device__ void prefetch_tile(const Tiling &tiling, const Arrays<Stored> &arrays, int block) {
    constexpr int size = int(sizeof(Stored));
    if (tiling.blocks_ahead == 0 || block >= int(tiling.blocks) ||
        (tiling.dense && !is_first_warp()))
        return;
    const Location later(tiling, block, Extent::whole);
    const auto for_each_input = [&](auto fetch) {
        if (!tiling.shape.shared_matrix)
            fetch(arrays.a), fetch(arrays.b), fetch(arrays.c);
        fetch(arrays.d);
    };
    if (tiling.dense) {
        if (threadIdx.x == 0)
            for_each_input([&](const Stored *array) {
                prefetch_range(array + later.origin, later.rows * later.systems * size);
            });
        return;
    }
    // Memory serves a long stretch faster, so neighbouring blocks take whole stretches in turn.
    const int turn = later.column & (tiling.stretch_blocks - 1);
    const int64_t start = later.origin - int64_t(turn) * tiling.systems;
    const int64_t left = tiling.across
                             ? tiling.shape.systems - int64_t(later.column - turn) * tiling.systems
                             : later.rows;
#pragma unroll 1
    for (int k = int(threadIdx.x);; k += int(blockDim.x)) {
        int line;
        const int run = tiling.stretch_lines.divide(line, k) * tiling.stretch_blocks + turn;
        if (run >= later.runs)
            return;
        if (const int i = line * (line_bytes / size); i < left)
            for_each_input([&](const Stored *array) {
                prefetch_line(array + start + unsigned(run) * tiling.run_stride + i);
            });
    }
}

} // namespace pcr

#endif
