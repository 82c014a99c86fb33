// The order in which PCR_PIVOTING eliminates, so that many threads can share the work.
//
// Consecutive rows have unknowns that no other row holds: all but the pair at each end, which is
// the unknown on either side of the cut. Eliminating those leaves two equations, a segment. Two
// neighbouring segments are the only holders of the pair between them, and merge by eliminating it.
// A pivot is dominant or chosen from its whole column, so only a singular matrix has a zero one.
#ifndef KERNELS_LIBPCR_SEGMENT_CUH
#define KERNELS_LIBPCR_SEGMENT_CUH

#include "relation.cuh"

namespace pcr {

// The unknowns are the pair on the left, and then the pair on the right.
struct Segment {
    Relation<4> relations[2];
    Cancellation cancellation; // anywhere on the way here
};

struct Pair {
    Value before, after;
    Cancellation cancellation; // anywhere in the system
};

// What a merge keeps, to find the pair in the middle from those at the ends.
struct Middle {
    Substitution<4> after;
    Substitution<5> before;

    __device__ __forceinline__ Pair between(const Pair &left, const Pair &right) const {
        const Value second =
            substitute<4>(after, {left.before, left.after, right.before, right.after});
        return {substitute<5>(before, {left.before, left.after, right.before, right.after, second}),
                second, left.cancellation};
    }
};

__device__ __forceinline__ Middle merge(Segment &merged, const Segment &left,
                                        const Segment &right) {
    Relation<6> all[4];
#pragma unroll
    for (int r = 0; r < 2; r++) {
        const auto &[of, d, noise] = left.relations[r];
        all[r] = {{of[0], of[1], 0, 0, of[3], of[2]}, d, noise};
    }
#pragma unroll
    for (int r = 0; r < 2; r++) {
        const auto &[of, d, noise] = right.relations[r];
        all[2 + r] = {{0, 0, of[2], of[3], of[1], of[0]}, d, noise};
    }
    Relation<5> three[3];
    Middle middle;
    merged.cancellation = left.cancellation.with(right.cancellation);
    middle.before = eliminate_last<2>(three, merged.cancellation, all);
    middle.after = eliminate_last(merged.relations, merged.cancellation, three);
    return middle;
}

// A whole system has the same pair at both ends: its last unknown and its first. Unless it is
// periodic, its zero corners keep them apart.
__device__ __forceinline__ Pair close_ends(const Segment &whole) {
    Relation<2> both[2];
    Cancellation cancellation = whole.cancellation;
#pragma unroll
    for (int r = 0; r < 2; r++) {
        const auto &[of, d, noise] = whole.relations[r];
        both[r] = {{of[0] + of[2], of[1] + of[3]}, d, noise};
        cancellation.watch(both[r].of[0], of[0]), cancellation.watch(both[r].of[1], of[1]);
    }
    Relation<1> last[1];
    const Substitution<1> first = eliminate_last(last, cancellation, both);
    const double inverse = AnyPivot::invert(last[0].of[0]);
    const Value before = {last[0].d * inverse, last[0].noise * inverse};
    return {before, substitute<1>(first, {before}), cancellation};
}

} // namespace pcr

#endif
