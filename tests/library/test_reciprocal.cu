// PCR_HYBRID's own reciprocal of a float, against the precise division.
#include "reciprocal.cuh"

#include <float.h>

#include "tests/support/device_copy.cuh"

namespace {

constexpr int mantissas = 1 << 23, exponents = 256, threads = 64;

__device__ bool is_right(float number) {
    const float found = pcr::rounded_reciprocal(number), precise = 1 / number;
    if (!isfinite(precise) || !isfinite(number))
        return !isfinite(found);
    const bool is_subnormal = precise != 0 && fabsf(precise) < FLT_MIN;
    return fabsf(found - precise) <= (is_subnormal ? FLT_TRUE_MIN : 0);
}

__global__ void count_wrong(int *wrong, int first_exponent, int mantissa_step) {
    const int exponent = first_exponent + int(blockIdx.x);
    for (int i = int(threadIdx.x) * mantissa_step; i < mantissas; i += threads * mantissa_step) {
        const float number = __int_as_float(exponent * mantissas + i);
        if (!is_right(number) || !is_right(-number))
            atomicAdd(wrong, 1);
    }
}

void check(int first_exponent, int count, int mantissa_step) {
    skip_without_device();
    const DeviceCopy wrong(std::vector<int>{0});
    assert_cuda(launch(count_wrong, unsigned(count), threads, 0, nullptr, wrong.get(),
                       first_exponent, mantissa_step));
    assert_int_equal(wrong.fetch()[0], 0);
}

void every_mantissa_is_rounded_correctly(void **) {
    check(FLT_MAX_EXP - 1, 1, 1);
}

void so_is_every_exponent_with_zero_and_infinity(void **) {
#ifdef PCR_EMULATED
    check(0, exponents, 2039);
#else
    check(0, exponents, 1);
#endif
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(every_mantissa_is_rounded_correctly),
                                cmocka_unit_test(so_is_every_exponent_with_zero_and_infinity)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
