// The model of approximate division, against an H100's recorded results and against the card at
// hand.
#include "kernels/emulator/reciprocal_division.h"

#include <random>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "tests/support/device_copy.cuh"

using namespace emulator;

namespace {

constexpr uint32_t mantissas = 1 << 23, bits_of_one = 0x3F800000;

struct Division {
    uint32_t dividend, divisor;
    uint32_t approx, approx_ftz, full, full_ftz;
};

// As the emulator's threads do, the model flushes by the processor's own mode.
uint32_t model(float (*divide)(float, float), bool flush, uint32_t dividend, uint32_t divisor) {
#ifdef __SSE__
    const unsigned mode = _mm_getcsr();
    _mm_setcsr(flush ? mode | 0x8040 : mode);
    volatile float left = same_bits<float>(dividend), right = same_bits<float>(divisor);
    volatile float quotient = divide(left, right);
    _mm_setcsr(mode);
    return quotient == quotient ? same_bits<uint32_t, float>(quotient) : INT32_MAX;
#else
    skip();
    return 0;
#endif
}

void check(const Division &card) {
    if (card.approx != model(divide_approx, false, card.dividend, card.divisor) ||
        card.approx_ftz != model(divide_approx, true, card.dividend, card.divisor) ||
        card.full != model(divide_full, false, card.dividend, card.divisor) ||
        card.full_ftz != model(divide_full, true, card.dividend, card.divisor))
        fail_msg("the model of %08X / %08X is wrong", card.dividend, card.divisor);
}

void every_mantissa_has_the_recorded_reciprocal(void **) {
    uint64_t checksum = 0, above = 0, below = 0;
    for (uint32_t i = 0; i < mantissas; i++) {
        const uint32_t approximate = reciprocal_bits<23>(bits_of_one + i);
        const uint32_t correct = same_bits<uint32_t>(1 / same_bits<float>(bits_of_one + i));
        checksum += uint64_t(approximate) * (2 * i + 1);
        above += approximate == correct + 1, below += approximate == correct - 1;
    }
    assert_int_equal(above, 733799);
    assert_int_equal(below, 374723);
    assert_int_equal(checksum, 0x46F42047E2DDDF03);
}

void the_edges_of_the_range_give_the_recorded_quotients(void **) {
    constexpr Division recorded[] = {
        {0x800002DC, 0x00275983, 0xB994D1D1, 0x7FFFFFFF, 0xB994D1D1, 0x7FFFFFFF},
        {0x80000059, 0x64000001, 0x80000000, 0x80000000, 0x80000000, 0x80000000},
        {0x802F0225, 0x3FCEC3B5, 0x801D19E1, 0x80000000, 0x801D19E1, 0x80000000},
        {0x80000010, 0x8F2FB24B, 0x273A80E4, 0x00000000, 0x273A80E4, 0x00000000},
        {0x00000001, 0x7F005E00, 0x00000000, 0x00000000, 0x00000000, 0x00000000},
        {0x0986989F, 0x007FFFFF, 0x488698A0, 0x7F800000, 0x488698A0, 0x7F800000},
        {0xBF800003, 0x002A8A65, 0xFF4091AD, 0xFF800000, 0xFF4091AD, 0xFF800000},
        {0x75800001, 0x80000001, 0xFF800000, 0xFF800000, 0xFF800000, 0xFF800000},
        {0xADFFFFFF, 0xFE000003, 0x00000000, 0x00000000, 0x00000000, 0x00000000},
        {0x01000003, 0x495D7670, 0x00000012, 0x00000000, 0x00000012, 0x00000000},
        {0x01E420B9, 0x40E420BA, 0x00800000, 0x00000000, 0x00800000, 0x00000000},
        {0x027E5ED3, 0x417E5ED1, 0x00800000, 0x00800000, 0x00800000, 0x00800000},
        {0x01000001, 0x40000000, 0x00800001, 0x00800001, 0x00800001, 0x00800001},
        {0xFE000001, 0x3E00018B, 0xFF7FFCEC, 0xFF7FFCEC, 0xFF7FFCEC, 0xFF7FFCEC},
        {0xD100990C, 0x00FFFFFE, 0xFF800000, 0xFF800000, 0xFF800000, 0xFF800000},
        {0x09FFFFFF, 0x7F3B2F91, 0x00000000, 0x00000000, 0x00000000, 0x00000000},
        {0x3FF67F82, 0x7F7FFFFF, 0x00000000, 0x00000000, 0x003D9FE1, 0x00000000},
        {0xFE212183, 0x7F000000, 0x80000000, 0x80000000, 0xBEA12183, 0xBEA12183},
        {0x7F2733C2, 0x007FFFFF, 0x7F800000, 0x7F800000, 0x7F800000, 0x7F800000},
        {0xFEFFFFFF, 0xFE800000, 0x3FFFFFFF, 0x3FFFFFFF, 0x3FFFFFFF, 0x3FFFFFFF},
        {0xFE80001F, 0xBF800001, 0x7E80001E, 0x7E80001E, 0x7E80001E, 0x7E80001E},
        {0xFF0FF481, 0x28001223, 0xFF800000, 0xFF800000, 0xFF800000, 0xFF800000},
        {0xFF000000, 0xFF7FFFFF, 0x00000000, 0x00000000, 0x3F000001, 0x3F000001},
    };
    for (const Division &card : recorded)
        check(card);
}

struct Measured : Division {
    uint32_t reciprocal, reciprocal_ftz;
    double of_double;
};

__global__ void measure([[maybe_unused]] Measured *all) {
#ifdef __CUDA_ARCH__
    Measured &m = all[blockIdx.x * blockDim.x + threadIdx.x];
    const uint32_t a = m.dividend, b = m.divisor;
    asm("div.approx.f32 %0, %1, %2;" : "=r"(m.approx) : "r"(a), "r"(b));
    asm("div.approx.ftz.f32 %0, %1, %2;" : "=r"(m.approx_ftz) : "r"(a), "r"(b));
    asm("div.full.f32 %0, %1, %2;" : "=r"(m.full) : "r"(a), "r"(b));
    asm("div.full.ftz.f32 %0, %1, %2;" : "=r"(m.full_ftz) : "r"(a), "r"(b));
    asm("rcp.approx.f32 %0, %1;" : "=r"(m.reciprocal) : "r"(b));
    asm("rcp.approx.ftz.f32 %0, %1;" : "=r"(m.reciprocal_ftz) : "r"(b));
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(m.of_double) : "d"(__hiloint2double(b, a)));
#endif
}

template <typename Pair>
void compare_with_card(uint32_t count, Pair pair) {
#ifdef PCR_EMULATED
    skip();
#endif
    skip_without_device();
    std::vector<Measured> pairs(count);
    for (uint32_t i = 0; i < count; i++)
        pair(pairs[i], i);
    const DeviceCopy<Measured> on_card(pairs);
    assert_cuda(launch(measure, count / 256, 256, 0, nullptr, on_card.get()));
    for (const Measured &card : on_card.fetch()) {
        check(card);
        assert_int_equal(card.reciprocal, model(divide_full, false, bits_of_one, card.divisor));
        assert_int_equal(card.reciprocal_ftz,
                         model(divide_approx, true, bits_of_one, card.divisor));
        const auto number = same_bits<double>(uint64_t(card.divisor) << 32 | card.dividend);
        assert_int_equal(same_bits<uint64_t>(card.of_double),
                         same_bits<uint64_t>(reciprocal_approx(number)));
    }
}

void the_card_agrees_on_every_mantissa(void **) {
    std::mt19937 random(1);
    compare_with_card(mantissas, [&](Division &pair, uint32_t i) {
        pair.dividend = bits_of_one + uint32_t(random() % mantissas);
        pair.divisor = bits_of_one + i;
    });
}

void the_card_agrees_at_every_pair_of_exponents(void **) {
    std::mt19937 random(2);
    const auto mantissa = [&] {
        const uint32_t choices[] = {0, 1, mantissas - 1, uint32_t(random() % mantissas)};
        return choices[random() % 4];
    };
    compare_with_card(1 << 22, [&](Division &pair, uint32_t i) {
        pair.dividend = i << 23 | mantissa();
        pair.divisor = i >> 9 << 23 | mantissa();
    });
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_mantissa_has_the_recorded_reciprocal),
        cmocka_unit_test(the_edges_of_the_range_give_the_recorded_quotients),
        cmocka_unit_test(the_card_agrees_on_every_mantissa),
        cmocka_unit_test(the_card_agrees_at_every_pair_of_exponents),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
