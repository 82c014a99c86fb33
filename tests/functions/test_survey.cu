// The card's screen, over the emulator too, and what the host makes of its findings.
#include "kernels/functions/screen.cu" // NOLINT(bugprone-suspicious-include)

extern "C" {
#include "harness/functions/survey.h"
}

#include "tests/support/device_copy.cuh"

namespace {

uint32_t bits_of(float x) {
    uint32_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

void the_screen_finds_planted_errors(void **) {
    skip_without_device();
    const argument_range range = {bits_of(4), 2 * FUNCTION_SLICE};
    std::vector<float> results(range.count);
    for (uint32_t i = 0; i < range.count; i++)
        results[i] = sqrtf(function_x(range.first + i));
    results[0] = 2 + 3 * 0x1p-22F;
    results[FUNCTION_SLICE + 700] = 0;
    results[FUNCTION_SLICE + 900] = NAN;

    const function_rules rules = catalogue_rules(FUNCTION_SQRT, MODE_FAST);
    const DeviceCopy<float> on_card(results);
    const DeviceCopy<function_findings> slices({function_no_findings(), function_no_findings()});
    assert_null(pcrbench_screen_function(slices.get(), on_card.get(), &rules, range, nullptr));
    const std::vector<function_findings> found = slices.fetch();
    assert_true(found[0].worst[ERROR_ULPS].error == 3);
    assert_int_equal(found[0].worst[ERROR_ULPS].argument, range.first);
    assert_true(found[0].first_distrusted > found[0].last_distrusted);
    assert_true(isinf(found[1].worst[ERROR_BOUNDED].error));
    assert_int_equal(found[1].first_distrusted, range.first + FUNCTION_SLICE + 700);
    assert_int_equal(found[1].last_distrusted, range.first + FUNCTION_SLICE + 900);
}

void mpfr_computes_each_function_that_the_screen_does(void **) {
    const double x = 0.7, y = 1.9;
#define FUNCTION(id, expression, in_double, ...)                                                   \
    assert_true(fabs(catalogue_truth(FUNCTION_##id, x, y) / (in_double)-1) < 1e-15);
#include "kernels/functions/functions.def"
#undef FUNCTION
}

// Findings in which only these arguments were tried.
struct Planted {
    function_rules rules;
    std::vector<function_findings> slices{SURVEY_SLICES, function_no_findings()};
    function_summary summary{};
    failure why{};

    Planted(function_id id, std::initializer_list<std::pair<float, float>> results)
        : rules(catalogue_rules(id, MODE_FAST)) {
        for (const auto &[x, result] : results) {
            const function_findings one =
                function_judge(&rules, bits_of(x), result, catalogue_truth(id, x, 0));
            function_merge(&slices[bits_of(x) / FUNCTION_SLICE], &one);
        }
    }
    bool summarise() { return survey_summarise(&summary, slices.data(), &rules, &why); }
};

void a_trusted_range_ends_just_short_of_the_first_bad_result(void **) {
    Planted sine(FUNCTION_SIN, {{3, sinf(3)}, {100, 0}, {1e9F, 0}, {-90, 0}});
    assert_true(sine.summarise());
    assert_true(sine.summary.trusted.low == nextafterf(-90, 0));
    assert_true(sine.summary.trusted.high == nextafterf(100, 0));
    assert_true(sine.summary.worst[ERROR_BOUNDED].argument == bits_of(3));

    Planted reciprocal(FUNCTION_RECIPROCAL, {{0, 0}, {-0.0F, 0}, {1e37F, 0}, {-1e37F, 0}});
    assert_true(reciprocal.summarise());
    assert_true(reciprocal.summary.trusted.mirrored);
    assert_true(reciprocal.summary.trusted.low == FLT_TRUE_MIN);
    assert_true(reciprocal.summary.trusted.high == nextafterf(1e37F, 0));
}

void an_error_that_mpfr_does_not_confirm_is_a_failure(void **) {
    Planted sine(FUNCTION_SIN, {{131071, -0.57F}});
    sine.slices[bits_of(131071) / FUNCTION_SLICE].worst[ERROR_ULPS].error *= 1.001;
    assert_false(sine.summarise());
    assert_contains(sine.why.message, "sinf(x) at x = 131071");
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_screen_finds_planted_errors),
        cmocka_unit_test(mpfr_computes_each_function_that_the_screen_does),
        cmocka_unit_test(a_trusted_range_ends_just_short_of_the_first_bad_result),
        cmocka_unit_test(an_error_that_mpfr_does_not_confirm_is_a_failure),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
