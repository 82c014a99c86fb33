// Rows that are dominant by 2^-15 of their diagonal bound the scaled condition number by 2^16, so a
// system of them needs no bound on its errors.
#ifndef KERNELS_LIBPCR_DOMINANCE_CUH
#define KERNELS_LIBPCR_DOMINANCE_CUH

#include "reduction.cuh"

namespace pcr {

// Whether every row so far is dominant.
template <typename Real>
struct Dominance {
    int least_margin = INT32_MAX; // its leading bits

    template <typename Number = double, typename RowsOf>
    __device__ __forceinline__ Row<Number> watch(const RowsOf &rows, int i) {
        const Row<Real> row = rows.at(i);
        const Real margin = fma(fabs(row.b), Real(1 - 0x1p-15), -fabs(row.a)) - fabs(row.c);
        if (i >= rows.absent) {
            keep_conditional();
            least_margin = smaller(least_margin, leading_bits(margin));
        }
        return {row.a, row.b, row.c, row.d};
    }
    __device__ bool holds() const { return least_margin > 0; }
};

} // namespace pcr

#endif
