// Picks the grain and the tile for a shape, within the limits of the current card. The choice
// depends on the shape alone, never on the data or its alignment, so answers repeat bit for bit.
#ifndef KERNELS_LIBPCR_PLANNER_CUH
#define KERNELS_LIBPCR_PLANNER_CUH

#include "candidates.cuh"

namespace pcr {

struct Planner {
    Card card;
    pcr_shape shape;
    const Builds &builds;
    int element_size;
    bool rhs_only;
    size_t (*shared_bytes)(const Plan &);

    template <typename Visit>
    void for_each_team(Visit visit) const {
        for (int index = 0; index < builds.count(); index++) {
            const Grain &grain = builds.grains[index];
            const int n = int(shape.n), team_size = int(ceil_div(n, grain.rows));
            const TileSize size = {n, 1, team_size, element_size, runs_go_across(shape), rhs_only};
            if (n <= grain.longest)
                visit(Plan{index, {grain.rows}, size}, grain.most_threads);
        }
    }

    // TMA saves instructions, but threads are faster on all five arrays unless the runs are short.
    static bool prefers_boxes(const TileSize &size) { return size.rhs_only || size.sectors() == 1; }

    double cost_of(const Plan &plan, const Filling &filling, int conflicts) const {
        const Tuning &tuned = *card.tuning;
        const Grain &grain = builds.grains[plan.grain];
        // block_start bytes of d cross memory as the card starts a block.
        const double start = filling.cached || rhs_only ? 0 : tuned.block_start / element_size;
        return soft_maximum(memory_time(tuned, plan, filling),
                            arithmetic_time(tuned, plan, grain, tuned.*builds.effort, filling),
                            start / plan.size.elements(), tuned.bank_turn * conflicts);
    }
};

template <typename Method>
size_t shared_bytes(const TileSize &size, bool summarising) {
    return size.bytes() + Method::shared_bytes(size, summarising);
}

// A tile of part of the systems: a line across them, or a block of four warps along one.
template <typename Method>
Plan plan_long_systems(const Card &card, const pcr_shape &shape) {
    constexpr int element_size = int(sizeof(typename Method::Stored));
    constexpr Grain grain = Method::builds.grains[0];
    const bool across = runs_go_across(shape);
    const int systems =
        across ? int(std::min<int64_t>(line_bytes / element_size, shape.systems)) : 1;
    const int64_t threads_in_system = ceil_div(shape.n, grain.rows);
    for (int threads = std::min(across ? 256 : 128, card.threads);; threads /= 2) {
        const int team_size =
            int(ceil_div(threads_in_system, ceil_div(threads_in_system, threads / systems)));
        const int rows = int(std::min<int64_t>(shape.n, int64_t(team_size) * grain.rows));
        const Plan plan = {0, {grain.rows}, {rows, systems, team_size, element_size, across}};
        if (threads == warp_size || card.blocks_with(shared_bytes<Method>(plan.size, true)) > 0)
            return plan;
    }
}

template <typename Method>
Planner planner_for(const Card &card, const pcr_shape &shape) {
    const auto bytes = [](const Plan &plan) { return shared_bytes<Method>(plan.size, false); };
    return {card, shape, Method::builds, sizeof(typename Method::Stored), false, bytes};
}

template <typename Method>
Plan plan_for(const Card &card, const pcr_shape &shape) {
    const std::optional<Plan> whole = cheapest(planner_for<Method>(card, shape));
    return whole ? *whole : plan_long_systems<Method>(card, shape);
}

} // namespace pcr

#endif
