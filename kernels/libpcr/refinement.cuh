// One step of iterative refinement from a nearly exact residual, and the error that it finds.
// Sizes are binary exponents, taken over a thread's own rows and their two neighbours: an entry is
// judged against those around it, not against the largest of its system.
#ifndef KERNELS_LIBPCR_REFINEMENT_CUH
#define KERNELS_LIBPCR_REFINEMENT_CUH

#include "reduction.cuh"
#include "tile.cuh"
#include "twofold.cuh"

namespace pcr {

// d - a * left - b * x - c * right, to nearly a double's precision however much cancels.
__device__ __forceinline__ double residual_of(const Row<double> &row, double left, double x,
                                              double right) {
    const Twofold rest = row.d - exact_product(row.b, x) - exact_product(row.a, left);
    return __dadd_rn(fma(-row.c, right, rest.value), rest.error);
}

// The same in 16 operations, not 21, and about three bits less exact, which floats can spare. The
// terms are added to a number that is far larger, so each sum is within a factor of two of the
// last, and their difference is exactly what the sum took in.
__device__ __forceinline__ double quick_residual_of(const Row<double> &row, double left, double x,
                                                    double right) {
    constexpr double margin = 4;
    const double size = fma(fabs(row.a), fabs(left), fma(fabs(row.b), fabs(x), fabs(row.d)));
    const double with_d = fma(margin, size, row.d), with_b = fma(-row.b, x, with_d),
                 with_a = fma(-row.a, left, with_b);
    const double lost_of_d = fma(margin, size, -with_d) + row.d,
                 lost_of_b = fma(-row.b, x, with_d - with_b),
                 lost_of_a = fma(-row.a, left, with_b - with_a);
    return fma(-row.c, right, fma(-margin, size, with_a)) + (lost_of_d + lost_of_b + lost_of_a);
}

template <int Rows>
__device__ __forceinline__ int largest_of(const Unknowns<double, Rows> &unknowns) {
    int largest = magnitude(unknowns.before);
#pragma unroll
    for (double x : unknowns.x)
        largest = max(largest, magnitude(x));
    return largest;
}

// In a tight grain, the unknowns wait in the tile while the correction takes their registers: in
// place of d, or for floats, of b and d.
__device__ __forceinline__ void park(const OwnRows<double> &rows, int i, double x) {
    rows.replace(array_d, i, x);
}
__device__ __forceinline__ void park(const OwnRows<float> &rows, int i, double x) {
    rows.replace(array_b, i, __double2hiint(x));
    rows.replace(array_d, i, unsigned(__double_as_longlong(x)));
}
__device__ __forceinline__ double parked(const OwnRows<double> &rows, int i) {
    return rows.read<double>(array_d, i);
}
__device__ __forceinline__ double parked(const OwnRows<float> &rows, int i) {
    return __longlong_as_double(static_cast<long long>(
        uint64_t(rows.read<unsigned>(array_b, i)) << 32 | rows.read<unsigned>(array_d, i)));
}

// Brings those back for another correction. It must follow a barrier.
template <bool Tight, typename Real>
__device__ __forceinline__ void restore_rows(const Tile<Real> &tile) {
    if constexpr (Tight)
        tile.load_again(sizeof(Real) == sizeof(float));
}

// Returns the error that the unknowns had, relative to their size, and removes it if `applies`.
// `reduction` finds the correction.
template <bool Tight, bool Whole, int Rows, typename Reduction, template <typename> class RowsOf,
          typename Real, typename Sweep = FreshSweep>
__device__ __forceinline__ int
correct(Unknowns<double, Rows> &now, bool applies, Team<double> &team, Reduction reduction,
        const RowsOf<Real> &rows, Ends<double> ends, Sweep sweep = {}) {
    constexpr bool is_float = sizeof(Real) == sizeof(float);
    // Nothing is claimed for entries below this: subnormal floats, or doubles near underflow.
    constexpr int smallest_entry = is_float ? -126 : -900;
    constexpr int last = Rows - 1;
    const bool is_ring = ends.kind == EndKind::periodic;
    team.publish_value(first_unknown(now.x, rows.absent, is_ring));
    const double after = team.is_last() && !is_ring ? 0 : team.value_of(team.next());
    const int size = max(exponent_of(max(largest_of(now), magnitude(after))), smallest_entry);

    // A residual over its diagonal counts as error too, since zero counts as 2^-1023, and more may
    // be lost to underflow. In part of a system, which has no Doubted bound, it also shows an
    // elimination too unstable to find the correction. This is the least diagonal over its
    // residual: ptxas 13.0 can drop the sign of a negated operand of max.
    int explained = INT32_MAX;
    const bool last_is_given = !Whole && team.is_last();
    const auto residual_row = [&](int i) {
        Row<double> row = rows.template at<double>(i);
        if constexpr (Tight)
            park(rows, i, now.x[i]);
        const double left = i > 0 ? now.x[i - 1] : now.before,
                     right = i < last ? now.x[i + 1] : after;
        row.d = is_float ? quick_residual_of(row, left, now.x[i], right)
                         : residual_of(row, left, now.x[i], right);
        row.d = i == last && last_is_given ? 0 : row.d;
        explained = min(explained, magnitude(row.b) - (Whole ? 0 : magnitude(row.d)));
        return row;
    };
    const Unknowns<double, Rows> correction =
        reduction.solve(ends, rows.absent, residual_row, sweep);
    if constexpr (Tight) {
        const RowsOf<Real> waiting = rows.afresh();
#pragma unroll
        for (int i = 0; i < Rows; i++) {
            const double x = parked(waiting, i);
            now.x[i] = i >= waiting.absent ? x : now.before;
        }
    }
    if (applies) {
        now.before += correction.before;
#pragma unroll
        for (int i = 0; i < Rows; i++)
            now.x[i] += correction.x[i];
    }
    const int unexplained = -explained >> exponent_shift;
    return max(exponent_of(largest_of(correction)), unexplained) - size;
}

} // namespace pcr

#endif
