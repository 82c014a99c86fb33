// The tiles of whole systems that a planner chooses from. It has a card and a shape, and offers:
//
//   for_each_team(visit)               calls visit(a plan for one system, the most threads)
//   prefers_boxes(size)                whether TMA should move runs across the systems
//   shared_bytes(plan)                 of a block
//   cost_of(plan, filling, conflicts)  of a row, when so many threads meet in a bank
#ifndef KERNELS_LIBPCR_CANDIDATES_CUH
#define KERNELS_LIBPCR_CANDIDATES_CUH

#include "tile_cost.cuh"

#include <optional>

namespace pcr {

// How many systems a tile may have: enough to fill one to twelve warps, or across the systems, runs
// of a sector or more. Shorter runs would waste more than a second pass costs.
constexpr int tile_widths = 7;
inline int systems_to_try(const pcr_shape &shape, const TileSize &size, int step) {
    constexpr int sectors[tile_widths] = {1, 2, 3, 4, 6, 8, 16};
    constexpr int warps[tile_widths] = {1, 2, 3, 4, 6, 8, 12};
    const int multiple = size.rhs_only ? sharing_abreast : 1;
    const int across = sectors[step] * sector_bytes / size.element_size;
    const int along = warps[step] * warp_size / size.team_size / multiple * multiple;
    return int(std::clamp<int64_t>(size.across ? across : along, 1, shape.systems));
}

// How many such blocks a multiprocessor holds at once.
inline int resident_blocks(const Card &card, const Plan &plan, int most_threads, size_t bytes) {
    return std::min(most_threads / plan.size.threads(), card.blocks_with(bytes));
}

// Calls visit(plan, filling).
template <typename Planner, typename Visit>
void for_each_candidate(const Planner &planner, Visit visit) {
    const Card &card = planner.card;
    const pcr_shape &shape = planner.shape;
    const auto offer = [&](Plan plan, int most_threads) {
        const TileSize &size = plan.size;
        const int blocks = resident_blocks(card, plan, most_threads, planner.shared_bytes(plan));
        if (blocks == 0)
            return false;
        const Filling filling = filling_of(card, shape, size, blocks);
        if (!(size.boxed && size.across) && !size.rhs_only && !filling.cached) {
            if (!size.skew) // whose vectors give the cache enough requests already
                plan.prefetch = Prefetch::chosen, visit(plan, filling);
            plan.prefetch = Prefetch::declined;
        }
        return visit(plan, filling), true;
    };
    planner.for_each_team([&](Plan plan, int most_threads) {
        TileSize &size = plan.size;
        for (int step = 0, last = 0; step < tile_widths; step++, last = size.systems) {
            size.systems = systems_to_try(shape, size, step), size.skew = 0;
            if (size.systems == last ||
                int64_t(size.team_size) * size.systems > std::min(card.threads, most_threads))
                continue;
            size.boxed = size.suits_boxes(shape) && (!size.across || planner.prefers_boxes(size));
            plan.by_tma =
                card.suits_tma(shape) && (size.boxed || !(size.across || size.is_spread()));
            // Threads rival TMA only on five arrays, along the systems or in runs of one sector.
            const bool has_rival = !size.rhs_only && (!size.across || size.sectors() == 1);
            if (plan.by_tma && offer(plan, most_threads) && !has_rival)
                continue;
            size.boxed = plan.by_tma = false, offer(plan, most_threads);
            size.skew = skew_for(shape, size);
            if (size.skew && size.sectors() > 1 && shape.systems > 3 * int64_t(size.systems))
                offer(plan, most_threads);
        }
    });
}

// Returns nothing if no tile fits.
template <typename Planner>
std::optional<Plan> cheapest(const Planner &planner) {
    std::optional<Plan> best;
    double least = INFINITY;
    for_each_candidate(planner, [&](const Plan &plan, const Filling &filling) {
        if (planner.cost_of(plan, filling, 1) >= least) // conflicts are slow to count
            return;
        if (const double cost = planner.cost_of(plan, filling, bank_conflicts(plan)); cost < least)
            best = plan, least = cost;
    });
    return best;
}

} // namespace pcr

#endif
