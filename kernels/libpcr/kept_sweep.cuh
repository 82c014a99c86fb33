// What a thread's sweep makes of its rows of the matrix, kept in registers, so that a correction
// need not eliminate again. It takes no more of them than a second elimination would: each inverse
// is used up as the correction's d takes its place.
#ifndef KERNELS_LIBPCR_KEPT_SWEEP_CUH
#define KERNELS_LIBPCR_KEPT_SWEEP_CUH

#include "reduction.cuh"

namespace pcr {

template <int Rows, typename Pivot>
class KeptSweep {
  public:
    // These two stand in for FreshSweep.
    __device__ __forceinline__ auto keeping() {
        return [this](int i, const auto &row, double inverse) {
            const auto equation = scaled(row, inverse);
            kept[i] = {equation.a, equation.c, inverse};
            return equation;
        };
    }
    __device__ __forceinline__ auto reusing() const {
        return [this](int i, const Row<double> &row, double /*not worked out*/) {
            return Equation<double>{kept[i].a, kept[i].c, row.d * kept[i].inverse};
        };
    }

    // Finds the inverses again, for a further correction.
    template <typename RowsOf>
    __device__ __forceinline__ void renew(const RowsOf &rows) {
#pragma unroll
        for (int i = 0; i < Rows - 1; i++) {
            const Row<double> row = rows.template at<double>(i);
            kept[i].inverse =
                Pivot::invert(i > 0 ? less_product(row.b, row.a, kept[i - 1].c) : row.b);
        }
    }

  private:
    struct {
        double a, c, inverse;
    } kept[Rows - 1];
};

// A tight grain has no registers for that.
struct ForgottenSweep {
    __device__ FreshSweep keeping() const { return {}; }
    __device__ FreshSweep reusing() const { return {}; }
    template <typename RowsOf>
    __device__ void renew(const RowsOf &) const {}
};

} // namespace pcr

#endif
