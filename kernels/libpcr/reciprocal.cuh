// One over a pivot. The compiler's own precise division branches to a slow path, and that keeps it
// from overlapping one row's work with the next.
#ifndef KERNELS_LIBPCR_RECIPROCAL_CUH
#define KERNELS_LIBPCR_RECIPROCAL_CUH

#include "magnitude.cuh"

namespace pcr {

// Right to about 20 bits. Subnormals, given or due, count as zero.
__device__ __forceinline__ double rough_reciprocal(double number) {
#ifdef PCR_EMULATED
    return emulator::reciprocal_approx(number);
#else
    double rough;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(rough) : "d"(number));
    return rough;
#endif
}

__device__ __forceinline__ float rough_reciprocal(float number) {
#ifdef PCR_EMULATED
    return emulator::reciprocal_approx(number);
#else
    float rough;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(rough) : "f"(number));
    return rough;
#endif
}

// Brings any float but zero and infinity into the range of rough_reciprocal.
__device__ __forceinline__ float moderating_scale(float number) {
#ifdef PCR_EMULATED
    return fabsf(number) < 2 ? 0x1p65f : 0x1p-63f;
#else
    float scale; // (~number & 2.0f) | 0x1p-63f is that in one instruction
    asm("lop3.b32 %0, %1, 0x40000000, 0x20000000, 0xAE;" : "=f"(scale) : "f"(number));
    return scale;
#endif
}

// The bits of rounded_reciprocal, where `rough` is finite and not zero.
__device__ __forceinline__ float polish_reciprocal(float number, [[maybe_unused]] float rough) {
#ifdef PCR_DIVISION_FOLLOWS_FLAGS
    return divide(1.0f, number);
#else
    return fmaf(rough, fmaf(-number, rough, 1), rough);
#endif
}

__device__ __forceinline__ double polish_reciprocal(double number, double rough) {
    const double error = fma(-number, rough, 1.0);
    return fma(rough, fma(error, error, error), rough);
}

// The same bits as 1 / number, except that a subnormal may be one off, and an infinity may be NaN.
// An infinite number gives NaN too: zero would hide a pivot that has overflowed from every check.
__device__ __forceinline__ float rounded_reciprocal(float number) {
    const float scale = moderating_scale(number);
    return polish_reciprocal(number, scale * rough_reciprocal(scale * number));
}

// Each gives a double to within an ulp. The wider ranges cost more, since the rough value must be
// taken of a pivot scaled into its own. Below its range, and for infinity, each gives NaN.

// From 2^-1024 to the largest double, as division does. It takes every float too.
struct AnyPivot {
    static __device__ __forceinline__ float invert(float pivot) {
        return rounded_reciprocal(pivot);
    }
    static __device__ __forceinline__ double invert(double pivot) {
        const double scale = __double2hiint(pivot) & at_least_two ? 0.25 : 4;
        return polish_reciprocal(pivot, scale * rough_reciprocal(scale * pivot));
    }
};

// From 2^-1020 to the largest double, or from 2^-124 to the largest float.
struct NormalPivot {
    template <typename Real>
    static __device__ __forceinline__ Real invert(Real pivot) {
        return polish_reciprocal(pivot, Real(0.25) * rough_reciprocal(Real(0.25) * pivot));
    }
};

// From 2^-1022 to 2^1022, and zero above that, which the pivots of float data stay far below.
struct ModeratePivot {
    static __device__ __forceinline__ double invert(double pivot) {
        return polish_reciprocal(pivot, rough_reciprocal(pivot));
    }
};

} // namespace pcr

#endif
