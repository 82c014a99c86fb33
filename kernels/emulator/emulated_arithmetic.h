// CUDA's arithmetic intrinsics, and a model of what nvcc's flags do to a float division.
// The Makefile turns each flag into a MODEL_ macro.
#ifndef KERNELS_EMULATOR_EMULATED_ARITHMETIC_H
#define KERNELS_EMULATOR_EMULATED_ARITHMETIC_H

#include "reciprocal_division.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

namespace emulator {

#ifdef MODEL_FTZ
constexpr bool flushes_subnormals = true;
#else
constexpr bool flushes_subnormals = false;
#endif

static inline float divide(float dividend, float divisor) {
#if defined(MODEL_DIV_APPROX)
    return divide_approx(dividend, divisor);
#elif defined(MODEL_DIV_FULL)
    return divide_full(dividend, divisor);
#else
    return dividend / divisor;
#endif
}

} // namespace emulator

inline float __fdividef(float dividend, float divisor) {
    return emulator::divide_approx(dividend, divisor);
}
inline double __dmul_rn(double left, double right) {
    return emulator::rounded(left * right);
}
inline double __dadd_rn(double left, double right) {
    return emulator::rounded(left) + emulator::rounded(right);
}
inline double __dsub_rn(double left, double right) {
    return emulator::rounded(left) - emulator::rounded(right);
}
inline float __int_as_float(int bits) {
    return emulator::same_bits<float>(bits);
}

inline uint32_t __float_as_uint(float value) {
    return emulator::same_bits<uint32_t>(value);
}
inline float __uint_as_float(uint32_t bits) {
    return emulator::same_bits<float>(bits);
}
inline long long __double_as_longlong(double value) {
    return emulator::same_bits<long long>(value);
}
inline double __longlong_as_double(long long bits) {
    return emulator::same_bits<double>(bits);
}
inline int __double2hiint(double value) {
    return int(__double_as_longlong(value) >> 32);
}
inline unsigned __umulhi(unsigned left, unsigned right) {
    return unsigned(uint64_t(left) * right >> 32);
}
inline int __clzll(long long bits) {
    return bits ? __builtin_clzll((unsigned long long)bits) : 64;
}

#endif
