// A double with its own rounding error carried beside it. `value` is what plain arithmetic gives,
// and `error` is what it lacks; so their sum has about twice the digits, and their
// ratio shows how far plain arithmetic went astray. Intrinsics keep the compiler from fusing.
#ifndef KERNELS_LIBPCR_TWOFOLD_CUH
#define KERNELS_LIBPCR_TWOFOLD_CUH

#include "magnitude.cuh"
#include "reciprocal.cuh"

namespace pcr {

struct __align__(16) Twofold {
    double value, error;

    Twofold() = default;
    __device__ Twofold(double plain, double lacking = 0) : value(plain), error(lacking) {}
};

__device__ __forceinline__ Twofold exact_product(double left, double right) {
    double product = __dmul_rn(left, right);
    return {product, fma(left, right, -product)};
}

__device__ __forceinline__ Twofold exact_difference(double left, double right) {
    double difference = __dsub_rn(left, right), right_part = __dsub_rn(left, difference);
    double left_part = __dadd_rn(difference, right_part);
    return {difference, __dadd_rn(__dsub_rn(left, left_part), __dsub_rn(right_part, right))};
}

__device__ __forceinline__ Twofold operator-(Twofold number) {
    return {-number.value, -number.error};
}

__device__ __forceinline__ Twofold operator-(double left, Twofold right) {
    Twofold difference = exact_difference(left, right.value);
    return {difference.value, difference.error - right.error};
}

__device__ __forceinline__ Twofold operator-(Twofold left, Twofold right) {
    Twofold difference = left.value - right;
    return {difference.value, difference.error + left.error};
}

__device__ __forceinline__ Twofold operator+(Twofold left, Twofold right) {
    return left - -right;
}

__device__ __forceinline__ Twofold operator*(double left, Twofold right) {
    Twofold product = exact_product(left, right.value);
    return {product.value, fma(left, right.error, product.error)};
}

// The product of the two errors counts: after a small pivot, all the larger terms cancel.
__device__ __forceinline__ Twofold operator*(Twofold left, Twofold right) {
    Twofold product = left.value * right;
    return {product.value, fma(left.error, right.value + right.error, product.error)};
}

// Its error is relative, because the absolute one underflows for a large pivot.
struct TwofoldInverse {
    double value, relative_error;
};

__device__ __forceinline__ Twofold operator*(Twofold left, TwofoldInverse right) {
    Twofold product = right.value * left;
    return {product.value, fma(product.value + product.error, right.relative_error, product.error)};
}

// Notes the largest relative error of any pivot, which is near 1 in a singular system.
struct TwofoldPivot {
    int worst = 0; // as a magnitude

    __device__ __forceinline__ TwofoldInverse invert(Twofold pivot) {
        const double inverse = NormalPivot::invert(pivot.value);
        const double miss = fma(-pivot.error, inverse, fma(-pivot.value, inverse, 1.0));
        // Near underflow, errors are lost; 2^-1023 over the pivot stands in for them.
        worst = max(worst, max(magnitude(miss), magnitude(inverse) - magnitude(1.0)));
        // The first four terms of miss / (1 - miss).
        const double two_terms = fma(miss, miss, miss);
        return {inverse, fma(two_terms, miss * miss, two_terms)};
    }
};

} // namespace pcr

#endif
