// The one reduction behind every shape of PCR_HYBRID and PCR_ACCURATE.
//
// A team of threads holds consecutive rows of one system. Each thread sweeps its own rows, which
// leaves one equation in its last unknown and those of its two neighbours. Parallel cyclic
// reduction then solves for these, and each thread substitutes back.
//
// An open team leaves two unknowns free: the one before its first row, and its own last. Setting
// them equal solves a periodic system; handing them to a coarser system solves a long one.
#ifndef KERNELS_LIBPCR_REDUCTION_CUH
#define KERNELS_LIBPCR_REDUCTION_CUH

#include "reciprocal.cuh"
#include "team.cuh"

namespace pcr {

// Makes the compiler predicate a few operations, where it would do them all and select each word.
__device__ __forceinline__ void keep_conditional() {
    asm volatile("");
}

// A thread's unknowns, and the one before them. Filler rows repeat that one.
template <typename Number, int Rows>
struct Unknowns {
    Number before, x[Rows];
};

// A thread's first unknown that is no filler. Only an open team reads that of a thread with
// fillers.
template <typename Number, int Rows>
__device__ __forceinline__ Number first_unknown(const Number (&x)[Rows], int absent, bool is_open) {
    Number first = x[0];
    if (is_open) {
#pragma unroll
        for (int i = 1; i < Rows; i++)
            first = i <= absent ? x[i] : first;
    }
    return first;
}

// What lies at the ends of a team's rows.
enum class EndKind { closed, periodic, given };

template <typename Number>
struct Ends {
    EndKind kind;
    Number before = Number(0), last = Number(0); // zero unless given
    // Likewise: the team's first unknown and the next team's, as their summaries have them.
    Number first = Number(0), after = Number(0);
};

// An open team's rows, as the coarser system sees them. Every left is the unknown before the team.
template <typename Number, typename Rhs = Number>
struct Summary {
    Equation<Number, Rhs> first; // in the first thread; right: the team's last unknown
    Row<Number, Rhs> last;       // in the last thread; right: the next team's first unknown
};

// Makes the equation of a thread's row i, given one over its pivot.
struct FreshSweep {
    template <typename Number, typename Rhs, typename Inverse>
    __device__ Equation<Number, Rhs> operator()(int /*i*/, const Row<Number, Rhs> &row,
                                                Inverse inverse) const {
        return scaled(row, inverse);
    }
};

// In both public functions, row_at(i) gives the thread's row i, and the first `absent` are fillers.
template <typename Number, int Rows, typename Pivot = AnyPivot, typename Rhs = Number,
          typename Factors = FreshFactors>
class Reduction {
    using Link = Equation<Number, Rhs>;

  public:
    Pivot pivots;

    __device__ explicit Reduction(Team<Number> &threads, Factors source = {})
        : team(threads), factors(source) {}

    template <typename RowAt, typename Sweep = FreshSweep>
    __device__ __forceinline__ Unknowns<Rhs, Rows> solve(Ends<Rhs> ends, int absent, RowAt row_at,
                                                         Sweep &&equation_of = {}) {
        const Segment segment = sweep(absent, row_at, equation_of);
        Row<Number, Rhs> joined;
        const Link link = reduce(joined, segment, ends.kind != EndKind::closed);
        if (ends.kind == EndKind::periodic)
            ends.before = ends.last = close_ring(link, joined);

        Unknowns<Rhs, Rows> unknowns;
        factors.realign();
        Rhs next =
            ends.kind == EndKind::closed ? link.d : evaluate(link, ends.before, ends.last, factors);
        factors.realign();
        team.publish_value(next);
        unknowns.before =
            team.position == 0 ? ends.before : team.template value_of<Rhs>(team.position - 1);
        unknowns.x[Rows - 1] = next;
#pragma unroll
        for (int i = Rows - 2; i >= 0; i--)
            unknowns.x[i] = next =
                evaluate(segment.doubt.give_to(segment.inner[i]), unknowns.before, next, factors);
        return unknowns;
    }

    template <typename RowAt>
    __device__ __forceinline__ Summary<Number, Rhs> summarise(int absent, RowAt row_at) {
        const Segment segment = sweep(absent, row_at, FreshSweep());
        Row<Number, Rhs> joined;
        const Link link = reduce(joined, segment, true);
        publish(link);
        return {reach_further(segment.first, link, factors),
                eliminate_left(segment.last, team.template behind<Rhs>(1), factors)};
    }

  private:
    // A thread's rows after its sweep. Every left is the last unknown of the thread before.
    struct Segment {
        Equation<Number> inner[Rows - 1]; // right: the next unknown
        CommonDoubt<Rhs> doubt;           // of those
        Link first;                       // right: this thread's last unknown
        Row<Number, Rhs> last;            // right: the next thread's first unknown
    };

    __device__ __forceinline__ Link normalise(const Row<Number, Rhs> &row) {
        return scaled(row, factors(pivots.invert(row.b)));
    }

    // Nothing else uses a and c when the factors are replayed, so the compiler drops their work.
    __device__ __forceinline__ void publish(const Link &link) {
        if constexpr (Factors::needs_matrix)
            team.publish(link);
        else
            team.publish_value(link.d);
    }

    template <typename RowAt, typename Sweep>
    __device__ __forceinline__ Segment sweep(int absent, RowAt row_at, Sweep &&equation_of) {
        Segment segment;
        Link previous = equals_left<Number, Rhs>();
        segment.first = equals_right<Number, Rhs>();
#pragma unroll
        for (int i = 0; i < Rows - 1; i++) {
            const Row<Number, Rhs> row = eliminate_left(row_at(i), previous, factors);
            previous = equation_of(i, row, factors(pivots.invert(row.b)));
            segment.inner[i] = segment.doubt.take_from(previous);
            const Number reach = factors(segment.first.c);
            if (i >= absent) {
                keep_conditional();
                segment.first =
                    reach_further(segment.first, previous, [&](Number) { return reach; });
            }
        }
        segment.last = eliminate_left(row_at(Rows - 1), previous, factors);
        return segment;
    }

    // Each thread's last unknown in terms of the team's free unknowns, which are zero unless it is
    // open. `joined` is the thread's last row in terms of its neighbours' last unknowns.
    __device__ __forceinline__ Link reduce(Row<Number, Rhs> &joined, const Segment &segment,
                                           bool open) {
        publish(segment.first);
        joined = eliminate_right(segment.last, team.template of<Rhs>(team.next()), factors);

        const int members = team.size - open;
        Link link = team.position == members ? equals_right<Number, Rhs>() : normalise(joined);
        for (int stride = 1; stride < team.largest_size - open; stride *= 2) {
            factors.realign();
            publish(link);
            Row<Number, Rhs> row = {link.a, Number(1), link.c, link.d};
            row = eliminate_left(row, team.template behind<Rhs>(stride), factors);
            link =
                normalise(eliminate_right(row, team.template ahead<Rhs>(stride, members), factors));
        }
        return link;
    }

    // The last unknown of a periodic system, from its own row.
    __device__ __forceinline__ Rhs close_ring(const Link &link, const Row<Number, Rhs> &joined) {
        publish(link);
        factors.realign();
        Rhs last = Rhs(0);
        if (team.is_last()) {
            Row<Number, Rhs> row =
                eliminate_left(joined, team.template of<Rhs>(team.previous()), factors);
            row = eliminate_right(row, team.template of<Rhs>(0), factors);
            last = row.d * factors(pivots.invert(row.b + row.a + row.c));
        }
        team.publish_value(last);
        return team.template value_of<Rhs>(team.size - 1);
    }

    Team<Number> &team;
    Factors factors;
};

} // namespace pcr

#endif
