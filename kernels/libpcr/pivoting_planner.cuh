// Picks the tile for PCR_PIVOTING. Its threads keep their rows in shared memory, so they may have
// any odd number, and it is mostly that memory which limits how many run at once.
#ifndef KERNELS_LIBPCR_PIVOTING_PLANNER_CUH
#define KERNELS_LIBPCR_PIVOTING_PLANNER_CUH

#include "candidates.cuh"
#include "merge_tree.cuh"

#include <utility>

namespace pcr {

// Where a tile keeps its threads' nodes, so that a warp's do not meet in a few banks. Across the
// systems they lie as the threads do. Along them, both a team's threads and the same position of
// neighbouring systems lie an odd number of nodes apart.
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

    // The cheapest tile of whole systems, or if none fits, a tile of part of them.
    Plan choose() const {
        const std::optional<Plan> whole = cheapest(*this);
        return whole ? *whole : split_systems();
    }

    template <typename Visit>
    void for_each_team(Visit visit) const {
        // Short strips help only while the card has room to spare, and each candidate takes time.
        const int fewest_rows = card.is_filled_by(shape) ? 17 : 5;
        for (int rows = fewest_rows, last_team = 0; rows <= most_rows; rows += 2)
            if (const int team_size = Share{rows, 1}.threads_for(int(shape.n));
                std::exchange(last_team, team_size) != team_size)
                visit(tile_of(int(shape.n), 1, team_size), most_threads);
    }

    static bool prefers_boxes(const TileSize & /*size*/) { return true; }

    size_t shared_bytes(const Plan &plan) const {
        const NodeGrid grid(plan.size, plan.size.rows < shape.n);
        return plan.size.bytes() + size_t(grid.count) * sizeof(Node);
    }

    double cost_of(const Plan &plan, const Filling &filling, int conflicts) const {
        return soft_maximum(memory_time(*card.tuning, plan, filling),
                            arithmetic_time(plan, conflicts, filling));
    }

    Card card;
    pcr_shape shape;

  private:
    // A segment needs two rows, so the first thread takes one to spare.
    Plan tile_of(int rows, int systems, int team_size) const {
        const Share share = {std::max(int(ceil_div(rows - 1, team_size)) | 1, 3), 1};
        return {0, share, {rows, systems, share.threads_for(rows), element_size, across}};
    }

    // It counts steps of a thread's sweep: the work, and the block's waits, which others may fill.
    // Here an Effort's level is one merge, and its thread is the wait for one step.
    double arithmetic_time(const Plan &plan, int conflicts, const Filling &filling) const {
        const Tuning &tuned = *card.tuning;
        const Effort &effort =
            element_size == sizeof(float) ? tuned.pivoting_f32 : tuned.pivoting_f64;
        const TileSize &size = plan.size;
        const double steps = plan.share.rows * (1 + tuned.bank_conflict * (conflicts - 1));
        int merges = 0;
        for (int level = 0; level < size.levels(); level++)
            merges += round_up(((size.team_size + (1 << level) - 1) >> (level + 1)) * size.systems,
                               warp_size);
        const double work = steps * size.threads() + effort.level * merges;
        return effort.row * (work + effort.thread * steps / filling.blocks) / size.elements() *
               (1 + (filling.at_once ? 0 : effort.lone_block / filling.blocks)) *
               hindrance(tuned, plan, filling);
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
            if (rows_in_thread < 9 || card.blocks_with(shared_bytes(plan)) > 1)
                return plan;
        }
    }

    int element_size;
    bool across;
};

} // namespace pcr

#endif
