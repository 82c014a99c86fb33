// How long a row takes in a given tile, in units of the memory ceiling. The constants only rank the
// candidates. All but from_cache are fitted to every candidate's cold time on an H100.
#ifndef KERNELS_LIBPCR_TILE_COST_CUH
#define KERNELS_LIBPCR_TILE_COST_CUH

#include "builds.cuh"
#include "card.cuh"
#include "tiling.cuh"

#include <math.h>
#include <numeric>

namespace pcr {

// How a batch fills the card.
struct Filling {
    double blocks;          // on a multiprocessor at once, on average
    double imbalance = 1;   // the rows of the busiest multiprocessor's tiles, over the mean
    double rows = INFINITY; // that mean
    bool cached = false;
    double split_runs = 0;
    bool at_once = false; // no block waits for another to end
};

// The share of the runs across the systems that start inside a sector, if the first does not.
inline double share_of_split_runs(const pcr_shape &shape, int element_size) {
    const int64_t aligned = std::gcd(shape.row_stride * element_size, int64_t(sector_bytes));
    return runs_go_across(shape) ? 1 - double(aligned) / sector_bytes : 0;
}

inline Filling filling_of(const Card &card, const pcr_shape &shape, const TileSize &size,
                          int most_blocks) {
    const int64_t tiles = ceil_div(shape.systems, size.systems) * shape.groups;
    const int64_t busiest = ceil_div(tiles, card.multiprocessors);
    const double rows = double(Card::rows_in(shape)) / card.multiprocessors;
    return {double(busiest) / double(ceil_div(busiest, most_blocks)),
            double(busiest) * size.rows * size.systems / rows,
            rows,
            card.caches(shape, size.element_size),
            share_of_split_runs(shape, size.element_size),
            busiest <= most_blocks};
}

inline double arithmetic_time(const TileSize &size, const Grain &grain, const Effort &effort,
                              const Filling &filling) {
    constexpr double parking = 0.31;    // what a tight grain adds to a row
    constexpr double hiding_warps = 13; // with this many, half of the time goes to waiting
    // Four schedulers share the warps. This part of the time that some of them idle is lost.
    constexpr double schedulers = 4, uneven = 0.44;
    // A multiprocessor could solve this many rows while a thread copies one of a shared matrix.
    constexpr double matrix_row = 810;
    const double thread =
        grain.rows * (grain.tight ? 1 + parking : 1) + effort.thread + effort.level * size.levels();
    const double warps = filling.blocks * size.threads() / warp_size;
    const double waiting =
        hiding_warps / warps + (filling.at_once ? 0 : effort.lone_block / filling.blocks);
    const double idling =
        filling.at_once ? 0 : uneven * (ceil(warps / schedulers) * schedulers / warps - 1);
    const double copying =
        size.rhs_only ? matrix_row * size.rows / size.threads() / filling.rows : 0;
    return effort.row * thread * size.threads() / (size.rows * size.systems) * (1 + waiting) *
               (1 + idling) * filling.imbalance +
           copying;
}

inline double memory_time(const TileSize &size, int rows_in_registers, const Filling &filling) {
    // Runs across the systems cost more the shorter they are, or if they split lines or sectors.
    constexpr double one_sector = 0.53, split_line = 0.24;
    const double split_sector = size.rhs_only ? 2.7 : 1.2;
    // Memory rests while a lone block computes, and while a thread sweeps a row in its registers.
    constexpr double lone_block = 0.031, rest_in_sweep = 0.0056;
    // Starting on a tile takes as long as this many more bytes of d.
    const double start = size.rhs_only ? 1200 : 39;
    constexpr double from_cache = 0.3; // the share of the time that is left
    const double sectors = size.sectors();
    const double runs = one_sector / (sectors * sqrt(sectors)) +
                        (size.sectors() % 3 == 0 ? split_line : 0) +
                        split_sector / sectors * filling.split_runs;
    const double resting = lone_block / filling.blocks + rest_in_sweep * rows_in_registers +
                           start / (size.rows * size.systems * size.element_size);
    return (1 + (size.across ? runs : 0) + resting) * (filling.cached ? from_cache : 1);
}

// A soft maximum of some times that overlap, to the fourth power, which ranks them just as well.
template <typename... Times>
double soft_maximum(Times... times) {
    return ((times * times * times * times) + ...);
}

inline double cost_of(const TileSize &size, const Grain &grain, const Effort &effort,
                      const Filling &filling) {
    constexpr double block_start = 1100; // bytes of d that cross memory as the card starts a block
    const double starting = filling.cached || size.rhs_only
                                ? 0
                                : block_start / (size.rows * size.systems * size.element_size);
    return soft_maximum(memory_time(size, grain.rows, filling),
                        arithmetic_time(size, grain, effort, filling), starting);
}

} // namespace pcr

#endif
