// When PCR_ACCURATE may stop, and whether it then vouches for a system. All sizes are exponents.
#ifndef KERNELS_LIBPCR_VOUCHING_CUH
#define KERNELS_LIBPCR_VOUCHING_CUH

#include "passes.cuh"
#include "poll.cuh"
#include "refinement.cuh"

#include <float.h>

namespace pcr {

template <typename Real>
struct Vouching {
    static constexpr bool is_float = sizeof(Real) == sizeof(float);

    // The error left must lie 13 bits below the last stored one. After a correction, it is that
    // correction times the rate at which errors shrink.
    static constexpr int error_allowed = -(is_float ? FLT_MANT_DIG : DBL_MANT_DIG) - 13;
    static constexpr int slowest_rate = -10, most_corrections = 4;
    // A Doubted bound takes every rounding at its worst, and rates are lower than it by this much.
    static constexpr int pessimism = 3;

    static __device__ __forceinline__ bool settles(int rate, int error) {
        return rate <= slowest_rate && rate + error <= error_allowed;
    }

    // Takes the values, and returns the bound on their errors over the system's largest unknown.
    template <int Rows>
    static __device__ __forceinline__ int separate(Unknowns<double, Rows> &values,
                                                   const Unknowns<Doubted, Rows> &doubted) {
        int doubt = magnitude(doubted.before.doubt);
        values.before = doubted.before.value;
#pragma unroll
        for (int i = Rows - 1; i >= 0; i--) {
            values.x[i] = doubted.x[i].value;
            doubt = max(doubt, magnitude(doubted.x[i].doubt));
        }
        return exponent_of(doubt) - Doubted::rounding_exponent - DBL_MANT_DIG;
    }

    // Makes the first solve of whole systems as good as it must be. correct(applies) returns the
    // error that it found, and restore() comes between two of those.
    template <int Rows, typename Correct, typename Restore>
    static __device__ __forceinline__ void refine(Answer<double, Rows> &answer, int bound,
                                                  bool dominant, Poll &poll, Correct correct,
                                                  Restore restore) {
        bool applies = true;
        answer.vouched = true;
        if constexpr (is_float) {
            const int own = largest_of(answer.unknowns);
            const Poll::Survey system = poll.survey({own, !dominant});
            const int error = bound + exponent_of(system.largest) - exponent_of(own);
            if (!poll.vote(system.weak && error > error_allowed))
                return;
            applies = poll.system_goes_on();
        }
        for (int count = 1, rate = bound - pessimism;; count++) {
            const int error = correct(applies);
            rate = max(rate, error);
            if (applies)
                answer.vouched = settles(rate, error);
            if (count == most_corrections || !poll.vote(!answer.vouched && rate <= slowest_rate))
                return;
            applies = poll.system_goes_on();
            restore();
        }
    }
};

} // namespace pcr

#endif
