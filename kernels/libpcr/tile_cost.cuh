// How long a row takes in a tile, in arbitrary units. `make tune` fits the constants.
#ifndef KERNELS_LIBPCR_TILE_COST_CUH
#define KERNELS_LIBPCR_TILE_COST_CUH

#include "builds.cuh"
#include "card.cuh"
#include "tiling.cuh"

#include <math.h>

namespace pcr {

// How a batch fills the card.
struct Filling {
    double blocks;        // on a multiprocessor at once, on average
    double imbalance;     // the rows of the busiest multiprocessor's tiles, over the mean
    double rows;          // that mean
    double split_runs;    // the share of the runs across the systems that start inside a sector
    bool by_words;        // those runs split vectors, and the tile has no skew
    bool cached, at_once; // the arrays fit the L2 cache; no block waits for another to end
};

inline Filling filling_of(const Card &card, const pcr_shape &shape, const TileSize &size,
                          int most_blocks) {
    const int64_t tiles = ceil_div(shape.systems, size.systems) * shape.groups;
    const int64_t busiest = ceil_div(tiles, card.multiprocessors);
    const double rows = double(Card::rows_in(shape)) / card.multiprocessors;
    const int64_t aligned = std::gcd(shape.row_stride * size.element_size, int64_t(sector_bytes));
    return {double(busiest) / double(ceil_div(busiest, most_blocks)),
            double(busiest) * size.rows * size.systems / rows,
            rows,
            size.across ? 1 - double(aligned) / sector_bytes : 0,
            skew_for(shape, size) > size.skew,
            card.caches(shape, size.element_size),
            busiest <= most_blocks};
}

// How many threads of the first warp meet in one bank of shared memory as they read a row each.
inline int bank_conflicts(const Plan &plan) {
    const TileSize &size = plan.size;
    const int banks = line_bytes / size.element_size, abreast = size.abreast();
    const int pitch = size.is_spread() ? size.padded_length() : size.rows;
    int readers[warp_size] = {}, most = 1, lane = 0;
    for (int first = 0; !size.across && first < size.systems && lane < banks; first += abreast)
        for (int row = 0; row < size.team_size * plan.share.rows; row += plan.share.rows)
            for (int system = first; system < first + abreast && lane < banks; system++, lane++)
                most = std::max(most, ++readers[(system * pitch + row) & (banks - 1)]);
    return most;
}

// What any kernel's arithmetic loses: to copies by its threads, the more so word by word; to the
// want of a prefetch; to barriers in a large block; and to the busiest multiprocessor.
inline double hindrance(const Tuning &tuned, const Plan &plan, const Filling &filling) {
    const double copies = !plan.by_tma * tuned.by_threads + filling.by_words * tuned.by_words;
    const bool is_near = plan.prefetch == Prefetch::chosen || plan.size.rhs_only || filling.cached;
    const double unfetched = is_near ? 0 : tuned.unfetched;
    return (1 + copies + unfetched + tuned.at_barrier * plan.size.threads()) * filling.imbalance;
}

inline double arithmetic_time(const Tuning &tuned, const Plan &plan, const Grain &grain,
                              const Effort &effort, const Filling &filling) {
    const TileSize &size = plan.size;
    // Tight grains park unknowns, spills wait behind the threads' copies, and rows crowd registers.
    const double cramped = (grain.room == Grain::tight) * tuned.parking +
                           (grain.room == Grain::spills && !plan.by_tma) * tuned.spilling;
    const double thread = grain.rows * (1 + cramped + tuned.crowding * grain.rows) + effort.thread +
                          effort.level * size.levels();
    // With hiding_warps, half of the time goes to waiting.
    const double warps = filling.blocks * size.threads() / warp_size;
    const double waiting =
        tuned.hiding_warps / warps + (filling.at_once ? 0 : effort.lone_block / filling.blocks);
    constexpr double schedulers = 4; // they share the warps, and some of their idle time is lost
    const double idling =
        filling.at_once ? 0 : tuned.uneven * (ceil(warps / schedulers) * schedulers / warps - 1);
    // A multiprocessor could solve matrix_row rows while a thread copies one of a shared matrix.
    const double copying =
        size.rhs_only ? tuned.matrix_row * size.rows / size.threads() / filling.rows : 0;
    const double slowdown = (1 + waiting) * (1 + idling) * hindrance(tuned, plan, filling);
    return effort.row * thread * size.threads() / size.elements() * slowdown + copying;
}

inline double memory_time(const Tuning &tuned, const Plan &plan, const Filling &filling) {
    const TileSize &size = plan.size;
    // Runs across the systems cost more if they are short or split lines or sectors; less by TMA.
    const double sectors = size.sectors();
    const double split_sector = size.rhs_only ? tuned.split_sector_of_d : tuned.split_sector;
    const double splits =
        (size.sectors() % 3 == 0) * tuned.split_line + filling.split_runs * split_sector;
    const double runs = size.across * (tuned.one_sector / sqrt(sectors) + splits) / sectors /
                        (1 + plan.by_tma * tuned.tma_runs);
    // Memory rests while TMA starts on five arrays, and a tile of d alone costs start_of_d bytes.
    const double start = size.rhs_only    ? tuned.start_of_d / size.element_size / size.elements()
                         : filling.cached ? plan.by_tma * tuned.tma_wait_cached
                                          : plan.by_tma * tuned.tma_wait;
    // A prefetch joins short runs and stands in for more blocks, but passes the cache twice.
    const double unfetched = tuned.unfetched_runs * runs + size.is_spread() * tuned.unfetched_gaps +
                             !size.across * tuned.unfetched_alone / filling.blocks;
    const double fetching = (plan.prefetch == Prefetch::chosen) * tuned.prefetching +
                            (plan.prefetch == Prefetch::declined) * unfetched;
    const double copies = filling.by_words * tuned.single_words;
    return (1 + runs + copies + start + fetching) * (filling.cached ? tuned.from_cache : 1);
}

// A soft maximum of some times that overlap, to the fourth power, which ranks them just as well.
template <typename... Times>
double soft_maximum(Times... times) {
    return ((times * times * times * times) + ...);
}

} // namespace pcr

#endif
