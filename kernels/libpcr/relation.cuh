// One step of Gaussian elimination with scaled partial pivoting, among a few equations.
//
// A singular matrix seldom gives a pivot of exactly zero, so two signs of it are followed. Noise
// shows a matrix that is singular to working precision, but also one that is only badly scaled.
// Cancellation is common too, but no pivot can vanish without it. Without it, noise still spoils
// an unknown that is not far larger than d.
#ifndef KERNELS_LIBPCR_RELATION_CUH
#define KERNELS_LIBPCR_RELATION_CUH

#include "equation.cuh"
#include "magnitude.cuh"
#include "reciprocal.cuh"

namespace pcr {

// The sum of of[k] times unknown k is d. `noise` is the rounding that its coefficients may hold.
template <int Count>
struct Relation {
    double of[Count], d, noise;
};

// A pivot's relation over the pivot, which gives the eliminated unknown from the others.
template <int Count>
using Substitution = Relation<Count>;

// An unknown, and its share of error. A share of 1 leaves nothing.
struct Value {
    double x, noise;
};

template <int Count>
__device__ __forceinline__ Relation<Count> either(bool first, const Relation<Count> &one,
                                                  const Relation<Count> &other) {
    Relation<Count> chosen = {{}, first ? one.d : other.d, first ? one.noise : other.noise};
#pragma unroll
    for (int k = 0; k < Count; k++)
        chosen.of[k] = first ? one.of[k] : other.of[k];
    return chosen;
}

// Whether any sum so far is under half of its first term. Only such a sum magnifies the relative
// error of the other, and many mild ones do as much as one that is total. Signs are gathered faster
// than comparisons.
struct Cancellation {
    int signs;
    unsigned largest_d; // over its row's noise, as a difference of magnitudes plus 2^31

    __device__ void note_d(const Relation<3> &row) {
        const unsigned size =
            (unsigned(leading_bits(row.d)) | 1u << 31) - unsigned(leading_bits(row.noise));
        largest_d = size > largest_d ? size : largest_d;
    }
    __device__ Cancellation with(Cancellation other) const {
        return {signs | other.signs, largest_d > other.largest_d ? largest_d : other.largest_d};
    }
    __device__ int exponent_of_d() const { return int(largest_d >> exponent_shift) - 2048; }

    __device__ void watch(double sum, double term) {
        signs |= __double2hiint(fma(fabs(term), -0.5, fabs(sum)));
    }
    // term - factor * other
    __device__ double subtract(double term, double factor, double other) {
        const double difference = fma(-factor, other, term);
        watch(difference, term);
        return difference;
    }
    __device__ bool was_seen() const { return signs < 0; }
};

// Along a Laplacian the pivots tie. Always taking the one that comes from further left would march
// away from a Neumann wall, and the noise would seem to grow without bound. So that one's other
// coefficients count for this much more.
constexpr double handicap = 3;

// A coefficient against the sum of its relation's others, as they now stand. By its size alone, the
// fill of a skew matrix would grow with every row.
__device__ __forceinline__ int merit_as_pivot(double pivot, double rest) {
    return magnitude(pivot) == 0 ? INT32_MIN : magnitude(pivot) - leading_bits(rest);
}

template <int Count>
__device__ __forceinline__ int merit_as_pivot(const Relation<Count> &relation, bool handicapped) {
    double rest = fabs(relation.of[0]);
#pragma unroll
    for (int k = 1; k < Count - 1; k++)
        rest += fabs(relation.of[k]);
    return merit_as_pivot(relation.of[Count - 1], handicapped ? handicap * rest : rest);
}

// Eliminates the last unknown of `given`, which leaves one relation fewer in `left`.
template <int Handicapped = 0, int Count, int Rows>
__device__ __forceinline__ Substitution<Count - 1>
eliminate_last(Relation<Count - 1> (&left)[Rows - 1], Cancellation &cancellation,
               const Relation<Count> (&given)[Rows]) {
    constexpr int last = Count - 1;
    Relation<Count> pivot = given[0], others[Rows - 1];
    int best = merit_as_pivot(pivot, Handicapped > 0);
#pragma unroll
    for (int r = 1; r < Rows; r++) {
        const int merit = merit_as_pivot(given[r], Handicapped > r);
        others[r - 1] = either(merit > best, pivot, given[r]);
        pivot = either(merit > best, given[r], pivot);
        best = max(best, merit);
    }

    const double inverse = AnyPivot::invert(pivot.of[last]);
    Substitution<last> solved = {{}, pivot.d * inverse, pivot.noise * fabs(inverse)};
#pragma unroll
    for (int k = 0; k < last; k++)
        solved.of[k] = pivot.of[k] * inverse;
#pragma unroll
    for (int r = 0; r < Rows - 1; r++) {
        const double factor = others[r].of[last];
#pragma unroll
        for (int k = 0; k < last; k++)
            left[r].of[k] = cancellation.subtract(others[r].of[k], factor, solved.of[k]);
        left[r].d = fma(-factor, solved.d, others[r].d);
        left[r].noise = fma(fabs(factor), solved.noise, others[r].noise);
    }
    return solved;
}

// The noise takes whichever sign makes it grow, as in LINPACK's estimate of a condition number.
template <int Count>
__device__ __forceinline__ Value substitute(const Substitution<Count> &solved,
                                            const Value (&known)[Count]) {
    double x = solved.d, noise = 0;
#pragma unroll
    for (int k = 0; k < Count; k++) {
        x = fma(-solved.of[k], known[k].x, x);
        noise = fma(-solved.of[k], known[k].noise, noise);
    }
    return {x, noise + copysign(solved.noise, noise)};
}

} // namespace pcr

#endif
