// How long a row takes in a given tile, in units of the memory ceiling. The constants only rank the
// candidates. Most are fitted to every candidate's time on an H100; those for split sectors, for
// the cache and for starting blocks are estimates from a few shapes.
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
    double blocks;        // on a multiprocessor at once, on average
    double imbalance = 1; // the busiest multiprocessor's tiles, over the mean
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
    return {double(busiest) / double(ceil_div(busiest, most_blocks)),
            double(busiest) * card.multiprocessors / double(tiles),
            card.caches(shape, size.element_size), share_of_split_runs(shape, size.element_size),
            busiest <= most_blocks};
}

inline double arithmetic_time(const TileSize &size, const Grain &grain, const Effort &effort,
                              const Filling &filling) {
    constexpr double parking = 0.26;    // what a tight grain adds to a row
    constexpr double hiding_warps = 12; // with this many, half of the time goes to waiting
    const double thread =
        grain.rows * (grain.tight ? 1 + parking : 1) + effort.thread + effort.level * size.levels();
    const double waiting =
        (hiding_warps * warp_size / size.threads() + (filling.at_once ? 0 : effort.lone_block)) /
        filling.blocks;
    return effort.row * thread * size.threads() / (size.rows * size.systems) * (1 + waiting) *
           filling.imbalance;
}

inline double memory_time(const TileSize &size, const Grain &grain, const Filling &filling) {
    // Runs across the systems cost more the shorter they are, or if they split lines or sectors.
    constexpr double one_sector = 0.26, split_line = 0.053, split_sector = 0.3;
    // Memory rests while a lone block computes, and while a thread sweeps a row.
    constexpr double lone_block = 0.031, rest_in_sweep = 0.0019;
    // Starting on a tile takes as long as this many more bytes of d.
    const double start = size.rhs_only ? 230 : 39;
    const double sectors = size.sectors();
    const bool word_by_word = size.sectors() == 1 && filling.split_runs > 0.5;
    const double runs = one_sector / (sectors * sqrt(sectors)) +
                        (size.sectors() % 3 == 0 ? split_line : 0) +
                        (word_by_word ? 1 : split_sector / sectors) * filling.split_runs;
    return 1 + (size.across ? runs : 0) + lone_block / filling.blocks + rest_in_sweep * grain.rows +
           start / (size.rows * size.systems * size.element_size);
}

// A soft maximum of those two and of the time to start the blocks, to the fourth power.
inline double cost_of(const TileSize &size, const Grain &grain, const Effort &effort,
                      const Filling &filling) {
    constexpr double from_cache = 0.3;  // the share of memory's time that is left
    constexpr double block_start = 600; // bytes of d that cross memory as the card starts a block
    const double starting = block_start / (size.rows * size.systems * size.element_size);
    const auto fourth_power = [](double time) { return time * time * time * time; };
    return fourth_power(memory_time(size, grain, filling) * (filling.cached ? from_cache : 1)) +
           fourth_power(arithmetic_time(size, grain, effort, filling)) +
           (filling.cached || size.rhs_only ? 0 : fourth_power(starting));
}

} // namespace pcr

#endif
