// Merges the segments of some systems in pairs, level by level, and then finds the unknowns at
// every cut. All threads of a block call it together, on nodes in shared memory.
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
    // The `segments` nodes lie `spacing` apart. One more takes the pair after them, unless they are
    // a `whole` system, which has the same pair at both ends. They need half as many workers,
    // numbered from 0; a thread that is not needed may have any higher number.
    __device__ MergeTree(Node *first, int spacing, int segments, bool whole, int worker)
        : nodes(first), step(spacing), count(segments), end(whole ? 0 : segments), own(worker) {}

    // Leaves the segment of each `span` nodes, a power of two or all, in the first of them.
    __device__ __forceinline__ void merge_up_to(int span) const {
        __syncthreads();
#pragma unroll 1
        for (int reach = 1; reach < span; reach *= 2)
            for_each_merge(reach, [&](int left, int right) {
                Segment merged;
                at(right).middle = merge(merged, at(left).segment, at(right).segment);
                at(left).segment = merged;
            });
    }

    // Finds the pair at the ends of a whole system, once it is merged.
    __device__ __forceinline__ void close() const {
        if (own == 0) {
            const Pair pair = close_ends(at(0).segment);
            at(0).pair = pair;
        }
    }

    // Finds every pair, from those at the ends of each span.
    __device__ __forceinline__ void split_from(int span) const {
        __syncthreads();
        int top = 1;
        while (top < span)
            top *= 2;
#pragma unroll 1
        for (int reach = top / 2; reach > 0; reach /= 2)
            for_each_merge(reach, [&](int left, int right) {
                const Node &after = at(right + reach < count ? right + reach : end);
                const Pair pair = at(right).middle.between(at(left).pair, after.pair);
                at(right).pair = pair;
            });
    }

  private:
    __device__ Node &at(int segment) const {
        return nodes[segment * step];
    }

    // The first workers take the merges, so that whole warps fall idle as those grow fewer.
    template <typename Visit>
    __device__ __forceinline__ void for_each_merge(int reach, Visit visit) const {
        if ((2 * own + 1) * reach < count)
            visit(2 * own * reach, (2 * own + 1) * reach);
        __syncthreads();
    }

    Node *nodes;
    int step, count, end, own;
};

} // namespace pcr

#endif
