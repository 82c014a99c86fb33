// PTX's approximate divisions, as the H100 makes them from its reciprocal. Only a NaN's bits
// differ.
#ifndef KERNELS_EMULATOR_RECIPROCAL_DIVISION_H
#define KERNELS_EMULATOR_RECIPROCAL_DIVISION_H

#include "reciprocal.h"

#include <math.h>
#include <string.h>

namespace emulator {

template <typename To, typename From>
To same_bits(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// Keeps the compiler from fusing the operation that made `value` with the next.
template <typename T>
T rounded(T value) {
    asm("" : "+m"(value));
    return value;
}

// rcp.approx.ftz.f32
inline float reciprocal_approx(float number) {
    return same_bits<float>(reciprocal_bits<23>(same_bits<uint32_t>(number)));
}

// The dividend times the card's reciprocal, with both scaled first.
inline float divide_scaled(float dividend, float divisor, float scale) {
    return rounded(dividend * scale * reciprocal_approx(divisor * scale));
}

// div.approx: the reciprocal of a divisor beyond 2^126 is zero. While the host flushes, this is
// div.approx.ftz, and for a dividend of 1 rcp.approx.ftz.
inline float divide_approx(float dividend, float divisor) {
    return divide_scaled(dividend, divisor, fabsf(divisor) < 0x1p-126f ? 0x1p24f : 1.0f);
}

// div.full, and for a dividend of 1 rcp.approx.
inline float divide_full(float dividend, float divisor) {
    return fabsf(divisor) > 0x1p126f ? divide_scaled(dividend, divisor, 0.25f)
                                     : divide_approx(dividend, divisor);
}

// rcp.approx.ftz.f64, which reads and writes the high word only.
inline double reciprocal_approx(double number) {
    const uint64_t high = reciprocal_bits<20>(uint32_t(same_bits<uint64_t>(number) >> 32));
    return same_bits<double>(high << 32);
}

} // namespace emulator

#endif
