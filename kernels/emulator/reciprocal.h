// The H100's reciprocal unit, bit for bit. A mantissa's first 7 bits choose one of 128 parabolas,
// which is evaluated in integers at the other 16. It is within an ulp of 1 / x, but more often
// above than below, and that bias adds up over time steps.
#ifndef KERNELS_EMULATOR_RECIPROCAL_H
#define KERNELS_EMULATOR_RECIPROCAL_H

#include <stdint.h>

namespace emulator {

constexpr int parabola_count = 128, parabola_width = 1 << 16, parabola_guard_bits = 15;

struct Parabola {
    int64_t start;
    int32_t slope, curvature;

    // offset^2 / 2^17, less every partial product that is worth under 1.
    static constexpr uint32_t rough_square(uint32_t offset) {
        uint32_t sum = 0;
        for (int bit = 9; bit < 16; bit++) {
            const uint32_t with_lower_bits = (offset & ((1U << bit) - 1)) >> (16 - bit);
            sum += (offset >> bit & 1) * (with_lower_bits + (1U << (2 * bit - 17)));
        }
        return sum;
    }

    constexpr int64_t at(uint32_t offset) const {
        return start - int64_t(slope) * offset + int64_t(curvature) * rough_square(offset);
    }
};

// 2^24 / x, for the x in [1, 2) with these 23 bits after the point.
inline uint32_t reciprocal_of_mantissa(uint32_t mantissa) {
    static constexpr Parabola parabolas[parabola_count] = {
#include "reciprocal_parabolas.def"
    };
    const Parabola &parabola = parabolas[mantissa / parabola_width];
    return uint32_t(parabola.at(mantissa % parabola_width) >> parabola_guard_bits);
}

// Subnormals, given or due, count as zero. This serves a float's bits, and a double's high word.
template <int MantissaBits>
uint32_t reciprocal_bits(uint32_t bits) {
    constexpr uint32_t one = 1U << MantissaBits, sign_bit = 1U << 31, infinity = sign_bit - one;
    constexpr int missing = 23 - MantissaBits;
    const uint32_t sign = bits & sign_bit, exponent = bits & infinity, mantissa = bits % one;
    if (exponent == infinity)
        return mantissa ? sign_bit - 1 : sign;
    if (exponent == 0)
        return sign | infinity;
    // The leading bit of the reciprocal is added to the exponent: twice over, if it is exactly 1.
    const int64_t size = int64_t(infinity - 3 * one) - exponent +
                         (reciprocal_of_mantissa(mantissa << missing) >> missing);
    return size < one ? sign : sign | uint32_t(size);
}

} // namespace emulator

#endif
