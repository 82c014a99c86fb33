// PCR_PIVOTING. Each thread reduces its rows to a segment, and a tree merges those of a tile. The
// tiles of a long system hand their segments to one more tree, and are then read a second time.
#include "launcher.cuh"
#include "merge_tree.cuh"
#include "pivoting_planner.cuh"
#include "strip.cuh"

namespace pcr {
namespace {

enum class Pass { whole, summarise, finish };

// `nodes` holds the long systems' own trees, each with a node for every tile and one more.
template <typename Real>
__global__ void __launch_bounds__(PivotingPlanner::most_threads)
    pivot_tiles(Tiling tiling, Arrays<Real> arrays, Outcome outcome, Pass pass, Node *nodes) {
    // Backwards, since the cache still holds the tiles that were summarised last.
    const int block = int(pass == Pass::finish ? gridDim.x - 1 - blockIdx.x : blockIdx.x);
    const Tile<Real> tile(tiling, arrays, block, tiling.share);
    if (pass != Pass::finish)
        outcome.clear(tile);
    tile.load();

    // Neighbouring threads merge for neighbouring systems, whichever way their rows lie.
    Node *const tile_nodes = &shared_at<Node>(tile.free_shared());
    Node *const own = tile_nodes + tile.seat.position * tiling.systems + tile.system;
    int system, worker = tiling.systems_apart.divide(system, int(threadIdx.x));
    Node *const first_node = tile_nodes + system;
    const MergeTree tree(first_node, first_node + tile.team_size * tiling.systems, tiling.systems,
                         tile.team_size, system < tile.system_count() ? worker : tile.team_size);
    const auto coarse = [&] {
        return nodes + (tile.first_system() + system) * (tiling.parts + 1) + tile.part;
    };

    Strip<Real> strip(tile, tiling.share.rows);
    if (tile.active)
        own->segment = strip.reduce();
    tree.merge_all();
    if (pass == Pass::summarise) {
        if (tree.is_leader())
            coarse()->segment = tree.at(0).segment;
        return;
    }
    tree.split_all([&](Node &first, Node &last) {
        if (pass == Pass::whole)
            return MergeTree::close(first, last);
        first.pair = coarse()[0].pair, last.pair = coarse()[1].pair;
    });
    if (tile.active)
        strip.substitute(own->pair, own[tiling.systems].pair);
    outcome.raise(tile, strip.finite, strip.regular);
    tile.store();
}

constexpr int nodes_in_block = 128;

// A block takes a stretch of one system's nodes, of which every `spacing`th is still a segment.
__global__ void __launch_bounds__(nodes_in_block / 2)
    pivot_across_tiles(Node *nodes, int parts, int spacing, Divisor stretches, Pass pass) {
    int stretch, system = stretches.divide(stretch, int(blockIdx.x));
    const int64_t full = int64_t(nodes_in_block) * spacing, first = stretch * full;
    const int covered = int(parts - first < full ? parts - first : full);
    Node *const start = nodes + int64_t(system) * (parts + 1) + first;
    const MergeTree tree(start, start + covered, spacing, (covered - 1) / spacing + 1,
                         int(threadIdx.x));
    if (pass != Pass::finish)
        tree.merge_all();
    if (pass != Pass::summarise)
        tree.split_all([&](Node &first_node, Node &last_node) {
            if (pass == Pass::whole)
                MergeTree::close(first_node, last_node);
        });
}

template <typename Real>
class Pivoting : public Launcher<Real> {
    using Base = Launcher<Real>;
    using Base::is_long, Base::plan, Base::system_count, Base::tiling;

  public:
    Pivoting(const Card &limits, const pcr_shape &shape, const Arrays<Real> &global)
        : Base(limits, shape, global, PivotingPlanner(limits, shape, sizeof(Real)).choose()) {}

    size_t workspace_bytes() const {
        return is_long() ? size_t(system_count() * (tiling.parts + 1)) * sizeof(Node) : 0;
    }

    cudaError_t queue(const Outcome &outcome, char *workspace, cudaStream_t stream) const {
        Node *const nodes = reinterpret_cast<Node *>(workspace);
        const auto queue_pass = [&](Pass pass) {
            return this->launch_tiles(pivot_tiles<Real>, tiling.blocks,
                                      PivotingPlanner::shared_bytes(plan.size), stream, outcome,
                                      pass, nodes);
        };
        if (!is_long())
            return queue_pass(Pass::whole);
        cudaError_t error = queue_pass(Pass::summarise);
        if (!error)
            error = queue_trees(nodes, 1, stream);
        return error ? error : queue_pass(Pass::finish);
    }

  private:
    cudaError_t queue_trees(Node *nodes, int spacing, cudaStream_t stream) const {
        const int64_t stretches = ceil_div(tiling.parts, int64_t(spacing) * nodes_in_block);
        const auto queue_pass = [&](Pass pass) {
            return launch(pivot_across_tiles, unsigned(stretches * system_count()),
                          nodes_in_block / 2, 0, stream, nodes, tiling.parts, spacing,
                          Divisor(stretches), pass);
        };
        if (stretches == 1)
            return queue_pass(Pass::whole);
        cudaError_t error = queue_pass(Pass::summarise);
        if (!error)
            error = queue_trees(nodes, spacing * nodes_in_block, stream);
        return error ? error : queue_pass(Pass::finish);
    }
};

} // namespace

pcr_status run_pivoting(size_t *workspace_needed, const Request &request) {
    return run_in_precision<Pivoting>(workspace_needed, request);
}

} // namespace pcr
