// Merges the segments of some systems in pairs, level by level, and then finds the unknowns at
// every cut. All threads of a block call it together, on nodes in shared or in global memory.
#ifndef KERNELS_LIBPCR_MERGE_TREE_CUH
#define KERNELS_LIBPCR_MERGE_TREE_CUH

#include "segment.cuh"

namespace pcr {

// A node starts as its segment. Merged into the one before, it keeps the way back to the cut on
// its left, and ends as the pair there. Its 13 words spread neighbours over the banks.
union Node {
    Segment segment;
    Middle middle;
    Pair pair;
};

class MergeTree {
  public:
    // A system's `segments` nodes lie `spacing` apart, and `last` takes the pair after them. It
    // needs half as many workers, numbered from 0; a thread that is not needed may have any higher
    // number.
    __device__ MergeTree(Node *first, Node *last, int spacing, int segments, int worker)
        : nodes(first), end_node(last), step(spacing), count(segments), own(worker) {}

    __device__ Node &at(int segment) const { return nodes[segment * step]; }
    __device__ bool is_leader() const { return own == 0; }

    // Leaves the whole segment in the first node.
    __device__ __forceinline__ void merge_all() const {
        __syncthreads();
#pragma unroll 1
        for (int reach = 1; reach < count; reach *= 2)
            for_each_merge(reach, [&](int left, int right) {
                Segment merged;
                at(right).middle = merge(merged, at(left).segment, at(right).segment);
                at(left).segment = merged;
            });
    }

    // The leader calls ends(first node, last node), which must set their pairs.
    template <typename Ends>
    __device__ __forceinline__ void split_all(Ends ends) const {
        if (is_leader())
            ends(at(0), *end_node);
        __syncthreads();
        int top = 1;
        while (top < count)
            top *= 2;
#pragma unroll 1
        for (int reach = top / 2; reach > 0; reach /= 2)
            for_each_merge(reach, [&](int left, int right) {
                const Node &end = right + reach < count ? at(right + reach) : *end_node;
                const Pair pair = at(right).middle.between(at(left).pair, end.pair);
                at(right).pair = pair;
            });
    }

    // The ends of a whole system.
    static __device__ __forceinline__ void close(Node &first, Node &last) {
        const Pair pair = close_ends(first.segment);
        first.pair = pair, last.pair = pair;
    }

  private:
    // The first workers take the merges, so that whole warps fall idle as those grow fewer.
    template <typename Visit>
    __device__ __forceinline__ void for_each_merge(int reach, Visit visit) const {
        if ((2 * own + 1) * reach < count)
            visit(2 * own * reach, (2 * own + 1) * reach);
        __syncthreads();
    }

    Node *nodes, *end_node;
    int step, count, own;
};

} // namespace pcr

#endif
