// How long a row takes in a tile, in units of the memory ceiling. `make tune` fits the constants.
#ifndef KERNELS_LIBPCR_TILE_COST_CUH
#define KERNELS_LIBPCR_TILE_COST_CUH

#include "builds.cuh"
#include "card.cuh"
#include "tiling.cuh"

#include <math.h>

namespace pcr {

// How a batch fills the card.
struct Filling {
    double blocks;          // on a multiprocessor at once, on average
    double imbalance = 1;   // the rows of the busiest multiprocessor's tiles, over the mean
    double rows = INFINITY; // that mean
    bool cached = false;
    double split_runs = 0;
    bool splits_vectors = false;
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
            skew_for(shape, size) > 0,
            busiest <= most_blocks};
}

inline double arithmetic_time(const Tuning &tuned, const Plan &plan, const Grain &grain,
                              const Effort &effort, const Filling &filling) {
    const TileSize &size = plan.size;
    // A tight grain parks its unknowns, which adds to each row.
    const double thread = grain.rows * (grain.tight ? 1 + tuned.parking : 1) + effort.thread +
                          effort.level * size.levels();
    // With hiding_warps, half of the time goes to waiting.
    const double warps = filling.blocks * size.threads() / warp_size;
    const double waiting =
        tuned.hiding_warps / warps + (filling.at_once ? 0 : effort.lone_block / filling.blocks);
    // Four schedulers share the warps, and a part of the time that some of them idle is lost.
    constexpr double schedulers = 4;
    const double idling =
        filling.at_once ? 0 : tuned.uneven * (ceil(warps / schedulers) * schedulers / warps - 1);
    // A multiprocessor could solve matrix_row rows while a thread copies one of a shared matrix.
    const double copying =
        size.rhs_only ? tuned.matrix_row * size.rows / size.threads() / filling.rows : 0;
    const double unfetched = plan.prefetch == Prefetch::declined ? effort.unfetched : 0;
    const double slowdown = (1 + waiting) * (1 + unfetched) * (1 + idling) * filling.imbalance;
    return effort.row * thread * size.threads() / size.elements() * slowdown + copying;
}

inline double memory_time(const Tuning &tuned, const Plan &plan, int rows_in_registers,
                          const Filling &filling) {
    const TileSize &size = plan.size;
    // Runs across the systems cost more the shorter they are, if they split lines or sectors, and
    // if they come word by word.
    const double sectors = size.sectors();
    const double split_sector = size.rhs_only ? tuned.split_sector_of_d : tuned.split_sector;
    const double single_words = size.rhs_only ? tuned.single_words_of_d : tuned.single_words;
    const double runs = !size.across ? 0
                                     : tuned.one_sector / (sectors * sqrt(sectors)) +
                                           (size.sectors() % 3 == 0 ? tuned.split_line : 0) +
                                           split_sector / sectors * filling.split_runs;
    const double words = filling.splits_vectors && !size.skew ? single_words : 0;
    // Memory rests while a lone block computes, and while a thread sweeps a row in its registers.
    // Starting on a tile takes as long as `start` more bytes of d.
    const double start = size.rhs_only ? tuned.start_of_d : tuned.start;
    const double resting = tuned.lone_block / filling.blocks +
                           tuned.rest_in_sweep * rows_in_registers +
                           start / size.element_size / size.elements();
    // A prefetch joins short runs, but every line then passes the cache twice.
    const double fetching = (plan.prefetch == Prefetch::chosen ? tuned.prefetching : 0) +
                            (plan.prefetch == Prefetch::declined ? tuned.unfetched_runs * runs : 0);
    return (1 + runs + words + resting + fetching) * (filling.cached ? tuned.from_cache : 1);
}

// A soft maximum of some times that overlap, to the fourth power, which ranks them just as well.
template <typename... Times>
double soft_maximum(Times... times) {
    return ((times * times * times * times) + ...);
}

} // namespace pcr

#endif
