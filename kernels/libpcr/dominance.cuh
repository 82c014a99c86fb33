// Rows that are dominant by 2^-15 of their diagonal bound the scaled condition number by 2^16, so a
// system of them needs no bound on its errors.
#ifndef KERNELS_LIBPCR_DOMINANCE_CUH
#define KERNELS_LIBPCR_DOMINANCE_CUH

#include "reduction.cuh"

namespace pcr {

constexpr double dominance_margin = 0x1p-15;

// Whether every row so far is dominant.
template <typename Real>
struct Dominance {
    int least_margin = INT32_MAX; // its leading bits

    template <typename Number = double, typename RowsOf>
    __device__ __forceinline__ Row<Number> watch(const RowsOf &rows, int i) {
        const Row<Real> row = rows.at(i);
        const Real margin =
            fma(fabs(row.b), Real(1 - dominance_margin), -fabs(row.a)) - fabs(row.c);
        if (i >= rows.absent) {
            keep_conditional();
            least_margin = smaller(least_margin, leading_bits(margin));
        }
        return {row.a, row.b, row.c, row.d};
    }
    __device__ bool holds() const { return least_margin > 0; }
};

// The shifts that make a thread's rows of a shared matrix dominant, and their pivots moderate.
template <typename Real>
class DominantShifts {
    static constexpr Real moderate = Real(0x1p100);
    Real from = -moderate, up_to = moderate; // with a positive diagonal, and with a negative one

  public:
    template <typename RowsOf>
    __device__ DominantShifts(const RowsOf &rows, int count) {
#pragma unroll 1
        for (int i = larger(rows.absent, 0); i < count; i++) {
            const Row<Real> row = rows.at(i);
            const Real beside = fabs(row.a) + fabs(row.c), all = beside + fabs(row.b);
            const Real needed = all < moderate
                                    ? fma(all, Real(dominance_margin), beside) + 1 / moderate
                                    : Real(INFINITY);
            from = fmax(from, needed - row.b), up_to = fmin(up_to, -needed - row.b);
        }
    }
    __device__ bool has(Real shift) const {
        return (shift >= from || shift <= up_to) && fabs(shift) < moderate;
    }
};

} // namespace pcr

#endif
