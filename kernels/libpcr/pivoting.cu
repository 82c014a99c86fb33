// PCR_PIVOTING. Each thread reduces its rows to a segment, and a tree merges those of a tile. The
// tiles of a long system hand their segments to one more tree, and are then read a second time.
#include "launcher.cuh"
#include "merge_tree.cuh"
#include "pivoting_planner.cuh"
#include "strip.cuh"

namespace pcr {
namespace {

enum class Pass { whole, summarise, finish };

// The long systems' own trees. A tile merges only so many segments into each of their nodes, since
// its threads idle during the upper levels of a tree.
struct Forest {
    static constexpr int segments = 16;
    Node *nodes;
    int in_tile, length; // nodes of a full tile, and of a system, which has one more for its end
};

template <typename Real, Pass pass>
__global__ void __launch_bounds__(PivotingPlanner::most_threads)
    pivot_tiles(Tiling tiling, const __grid_constant__ Arrays<Real> arrays, Outcome outcome,
                NodeGrid grid, Forest forest) {
    // Backwards, since the cache still holds the tiles that were summarised last.
    const int block = int(pass == Pass::finish ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
    const Tile<Real> tile(tiling, arrays, block, tiling.share,
                          pass == Pass::whole ? Extent::whole : Extent::any);
    await_earlier_kernels();
    tile.start_loading();
    if (pass != Pass::finish)
        outcome.clear(tile);

    const int position = tile.seat.position;
    const bool heads_node = pass != Pass::whole && tile.active && position % Forest::segments == 0;
    const auto coarse = [&] {
        return forest.nodes + tile.system_in_batch() * (forest.length + 1) +
               tile.part * forest.in_tile + position / Forest::segments;
    };
    if (pass == Pass::finish && heads_node)
        prefetch_line(coarse()), prefetch_line(&coarse()[1].pair.cancellation);
    tile.finish_loading();

    // Neighbouring threads merge for neighbouring systems, whichever way their rows lie.
    Node *const tile_nodes = &shared_at<Node>(tile.free_shared());
    Node *const own = tile_nodes + position * grid.position_step + tile.system * grid.system_step;
    int system, worker = tiling.systems_apart.divide(system, int(threadIdx.x));
    const MergeTree tree(tile_nodes + system * grid.system_step, grid.position_step, tile.team_size,
                         pass == Pass::whole,
                         system < tile.system_count() ? worker : tile.team_size);
    const int span = pass == Pass::whole ? tile.team_size : Forest::segments;

    Strip<Real> strip(tile, tiling.share.rows);
    if (tile.active)
        own->segment = strip.template reduce<pass != Pass::summarise>();
    tree.merge_up_to(span);
    if (pass == Pass::summarise) {
        if (heads_node)
            coarse()->segment = own->segment;
        return;
    }
    if (pass == Pass::whole)
        tree.close();
    if (heads_node)
        own->pair = coarse()->pair;
    const bool is_last = position == tile.team_size - 1;
    Node *const next = own + (pass == Pass::whole && is_last ? -position : 1) * grid.position_step;
    if (pass == Pass::finish && tile.active && is_last)
        next->pair = coarse()[1].pair;
    tree.split_from(span);
    if (tile.active)
        strip.substitute(own->pair, next->pair);
    outcome.raise(tile, strip.finite, strip.regular);
    tile.store();
}

constexpr int nodes_in_block = 256;

// A block takes a stretch of one system's nodes, of which every `spacing`th is still a segment. It
// works on a copy in shared memory, since each level of a tree waits for the one before.
__global__ void __launch_bounds__(nodes_in_block / 2)
    pivot_across_tiles(Forest forest, int spacing, Divisor stretches, Pass pass) {
    await_earlier_kernels();
    int stretch, system = stretches.divide(stretch, int(blockIdx.x));
    const int64_t full = int64_t(nodes_in_block) * spacing, first = stretch * full;
    const int covered = int(forest.length - first < full ? forest.length - first : full);
    Node *const start = forest.nodes + int64_t(system) * (forest.length + 1) + first;
    const int count = (covered - 1) / spacing + 1;
    Node *const copy = dynamic_shared<Node>();
    // Calls visit(the node in the forest, its copy). Node `count` is the end of the stretch.
    const auto for_each_node = [&](int from, int to, auto visit) {
        for (int k = from + int(threadIdx.x); k < to; k += int(blockDim.x))
            visit(start[min(k * spacing, covered)], copy[k]);
    };

    for_each_node(0, count + (pass == Pass::finish), [](Node &far, Node &near) { near = far; });
    const MergeTree tree(copy, 1, count, pass == Pass::whole, int(threadIdx.x));
    if (pass != Pass::finish)
        tree.merge_up_to(count);
    if (pass == Pass::whole)
        tree.close();
    if (pass == Pass::summarise)
        return for_each_node(0, count, [](Node &far, Node &near) { far = near; });
    tree.split_from(count);
    // A coarser tree has given the ends of a stretch, and the neighbours are reading them.
    for_each_node(pass == Pass::finish, count, [](Node &far, Node &near) { far.pair = near.pair; });
    if (pass == Pass::whole && threadIdx.x == 0)
        start[covered].pair = copy->pair;
}

template <typename Real>
class Pivoting : public Launcher<Real> {
    using Base = Launcher<Real>;
    using Base::card, Base::is_long, Base::plan, Base::system_count, Base::tiling;

  public:
    Pivoting(const Card &limits, const pcr_shape &shape, const Arrays<Real> &global,
             const Plan *given)
        : Base(limits, shape, global,
               given ? *given : PivotingPlanner(limits, shape, sizeof(Real)).choose()) {}

    size_t workspace_bytes() const {
        return is_long() ? size_t(system_count() * (forest_at(nullptr).length + 1)) * sizeof(Node)
                         : 0;
    }

    cudaError_t queue(const Outcome &outcome, char *workspace, cudaStream_t stream) const {
        const Forest forest = forest_at(workspace);
        const size_t shared_bytes =
            PivotingPlanner(card, tiling.shape, sizeof(Real)).shared_bytes(plan);
        const auto queue_pass = [&](auto kernel) {
            return this->launch_tiles(kernel, tiling.blocks, shared_bytes, stream, outcome,
                                      NodeGrid(plan.size, is_long()), forest);
        };
        if (!is_long())
            return queue_pass(pivot_tiles<Real, Pass::whole>);
        cudaError_t error = queue_pass(pivot_tiles<Real, Pass::summarise>);
        if (!error)
            error = queue_trees(forest, 1, stream);
        return error ? error : queue_pass(pivot_tiles<Real, Pass::finish>);
    }

  private:
    Forest forest_at(char *workspace) const {
        const auto nodes_for = [&](int rows) {
            return int(ceil_div(tiling.share.threads_for(rows), Forest::segments));
        };
        const int in_tile = nodes_for(tiling.rows);
        return {reinterpret_cast<Node *>(workspace), in_tile,
                (tiling.parts - 1) * in_tile + nodes_for(tiling.row_cut.last)};
    }

    cudaError_t queue_trees(const Forest &forest, int spacing, cudaStream_t stream) const {
        const int64_t stretches = ceil_div(forest.length, int64_t(spacing) * nodes_in_block);
        const int nodes = int(std::min<int64_t>(nodes_in_block, ceil_div(forest.length, spacing)));
        const auto queue_pass = [&](Pass pass) {
            return launch_overlapping(pivot_across_tiles, stretches * system_count(),
                                      round_up((nodes + 1) / 2, warp_size),
                                      size_t(nodes + 1) * sizeof(Node), stream, forest, spacing,
                                      Divisor(stretches), pass);
        };
        if (stretches == 1)
            return queue_pass(Pass::whole);
        cudaError_t error = queue_pass(Pass::summarise);
        if (!error)
            error = queue_trees(forest, spacing * nodes_in_block, stream);
        return error ? error : queue_pass(Pass::finish);
    }
};

} // namespace

pcr_status run_pivoting(size_t *workspace_needed, const Request &request) {
    return run_in_precision<Pivoting>(workspace_needed, request);
}

} // namespace pcr
