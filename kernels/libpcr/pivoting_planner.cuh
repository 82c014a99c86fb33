// Picks the tile for PCR_PIVOTING. Its threads keep their rows in shared memory, so they may have
// any odd number, and it is mostly that memory which limits how many run at once.
#ifndef KERNELS_LIBPCR_PIVOTING_PLANNER_CUH
#define KERNELS_LIBPCR_PIVOTING_PLANNER_CUH

#include "merge_tree.cuh"
#include "planner.cuh"

namespace pcr {

// Where a tile keeps its threads' nodes. Both the threads of a team and the same position of
// neighbouring systems must lie an odd number of nodes apart, or they would meet in a few banks.
struct NodeGrid {
    int position_step, system_step, count;

    // Part of a system has one more position, for the pair after it.
    NodeGrid(const TileSize &size, bool is_long) {
        const int positions = size.team_size + is_long;
        const bool by_system = !size.across && size.systems % 2 == 0;
        position_step = by_system ? 1 : size.systems;
        system_step = by_system ? positions | 1 : 1;
        count = (by_system ? system_step : positions) * size.systems;
    }
};

class PivotingPlanner {
  public:
    static constexpr int most_threads = 512, most_rows = 33;

    PivotingPlanner(const Card &limits, const pcr_shape &systems, int bytes)
        : card(limits), shape(systems), element_size(bytes), across(runs_go_across(shape)) {}

    size_t shared_bytes(const TileSize &size) const {
        return size.bytes() + size_t(NodeGrid(size, size.rows < shape.n).count) * sizeof(Node);
    }

    // The cheapest tile of whole systems, or if none fits, a tile of part of them.
    Plan choose() const {
        if (const std::optional<Plan> quick = plan_for_few_rows())
            return *quick;
        Plan best = {};
        double least = INFINITY;
        for (int rows_in_thread = 17; rows_in_thread <= most_rows; rows_in_thread += 2) {
            const int team_size = Share{rows_in_thread, 1}.threads_for(int(shape.n));
            for (int step = 0; step < tile_widths; step++) {
                const int systems = systems_to_try(shape, element_size, team_size, step);
                if (int64_t(team_size) * systems > std::min(most_threads, card.threads))
                    continue;
                const Plan plan = with_room_for_boxes(
                    card, tile_of(int(shape.n), systems, team_size),
                    [&](const Plan &boxed) { return shared_bytes(boxed.size); });
                if (const double cost = cost_of(plan); cost < least)
                    best = plan, least = cost;
            }
        }
        return least < INFINITY ? best : split_systems();
    }

  private:
    // A segment needs two rows, so the first thread takes one to spare.
    Plan tile_of(int rows, int systems, int team_size) const {
        const Share share = {std::max(int(ceil_div(rows - 1, team_size)) | 1, 3), 1};
        return {0, share, {rows, systems, share.threads_for(rows), element_size, across}};
    }

    // So few rows take as long as one thread does, and a level of its tree costs about five rows.
    std::optional<Plan> plan_for_few_rows() const {
        constexpr int rows_on_multiprocessor = 1024, rows_in_thread = 9, most_in_team = 128;
        const int team_size = Share{rows_in_thread, 1}.threads_for(int(shape.n));
        if (across || team_size > most_in_team ||
            Card::rows_in(shape) > int64_t(rows_on_multiprocessor) * card.multiprocessors)
            return std::nullopt;
        const Plan plan =
            tile_of(int(shape.n), systems_to_try(shape, element_size, team_size, 0), team_size);
        return cost_of(plan) < INFINITY ? std::optional(plan) : std::nullopt;
    }

    // The time for each row, in units of one step of a thread's sweep. The constants are fitted to
    // every candidate's time on an H100, and only rank the candidates.
    double cost_of(const Plan &plan) const {
        // The work of each thread that takes part, and the block's waits, which others may fill.
        constexpr double merge = 3.7, start = 7.9, step_wait = 250, level_wait = 3000;
        constexpr double lone_block = 0.72, one_sector = 0.2, split_sector = 0.7;
        const TileSize &size = plan.size;
        const int blocks = resident_blocks(card, plan, most_threads, shared_bytes(size));
        if (blocks == 0)
            return INFINITY;

        double work = (plan.share.rows + start) * size.threads(),
               wait = step_wait * plan.share.rows;
        for (int reach = 1; reach < size.team_size; reach *= 2) {
            const int merges = (size.team_size + reach - 1) / (2 * reach) * size.systems;
            work += merge * round_up(merges, warp_size), wait += level_wait;
        }
        const double sectors = size.sectors(), split = share_of_split_runs(shape, element_size);
        const double narrow = across ? (one_sector / sectors + split_sector * split) / sectors : 0;
        return (work + wait / blocks) * (1 + lone_block / blocks + narrow) /
               (size.rows * size.systems);
    }

    Plan split_systems() const {
        const int systems =
            across ? int(std::min<int64_t>(2 * sector_bytes / element_size, shape.systems)) : 1;
        const int team_size = (across ? 2 * warp_size : warp_size) / systems;
        // A warp with the most rows of doubles would leave room for too few others.
        const int longest = element_size == sizeof(double) && !across ? 25 : most_rows;
        for (int rows_in_thread = longest;; rows_in_thread = rows_in_thread / 2 + 1) {
            int rows = int(std::min<int64_t>(shape.n, team_size * rows_in_thread));
            while (shape.n % rows == 1)
                rows--;
            const Plan plan = tile_of(rows, systems, team_size);
            if (rows_in_thread < 9 || card.blocks_with(shared_bytes(plan.size)) > 1)
                return plan;
        }
    }

    const Card &card;
    const pcr_shape &shape;
    int element_size;
    bool across;
};

} // namespace pcr

#endif
