/* pcrbench precision, from start to end, on runs that were recorded on a card. */
#include "tests/precision/cases.h"

static phrase replaying(const char *name) {
    return phrase_of(
        "tar -xJf $top/tests/recordings/%s.tar.xz && PCRBENCH_REPLAY=$PWD/%s " NO_PLOTS, name,
        name);
}

static void replay(void **state) {
    const precision_case *c = *state;
    check_precision_case(c, replaying(c->name).text);
}

static void the_curve_falls_to_the_mix_and_is_drawn(void **state) {
    (void)state;
    check_precision_case(&precision_cases[1], replaying(precision_cases[1].name).text);
    const results *r = results_in(precision_cases[1].name);
    const result_row *mixed = row_in(r, "program-mixed", 0);
    const struct series_point *curve = mixed->error_by_kept.points;
    assert_int_equal(mixed->error_by_kept.count, 3);
    assert_true(curve[0].value == row_in(r, "program-float", 0)->forward_error);
    assert_true(curve[0].value > curve[1].value && curve[1].value > r->tolerance);
    assert_true(curve[2].value == mixed->forward_error && curve[2].value < r->tolerance);
    assert_true(r->line_count == 50 && r->array_count > 0 && r->output_count == 1);
    expect(0,
           "cd %s && grep -q '^# Float will do for 48' report.md && pcrbench plot . && "
           "grep -q 'lines in double' precision.svg",
           scratch_path(precision_cases[1].name));
}

static void options_that_cannot_work_are_refused(void **state) {
    (void)state;
    static const char *const refusals[][2] = {
        {"x.cu --require program-float", "needs a tolerance"},
        {"x.cu --tol 1 --require program-fastmath", "the variants are"},
        {"--run a --candidate float=b", "choose another name"},
        {"--build 'cc {flags}' --run a --device cpu", "device code"}};
    for (size_t i = 0; i < COUNT(refusals); i++)
        assert_contains(expect(2, "pcrbench precision %s", refusals[i][0]).err, refusals[i][1]);
    expect(3, NO_GPU "pcrbench precision tests/cases/precision/clean.cu");
}

int main(void) {
    struct CMUnitTest tests[PRECISION_CASE_COUNT + 2] = {
        cmocka_unit_test(the_curve_falls_to_the_mix_and_is_drawn),
        cmocka_unit_test(options_that_cannot_work_are_refused)};
    size_t count = 2;
    for (const precision_case *c = precision_cases; c < precision_cases + PRECISION_CASE_COUNT; c++)
        if (!c->is_large)
            tests[count++] = (struct CMUnitTest){c->name, replay, .initial_state = (void *)c};
    return _cmocka_run_group_tests("tests", tests, count, NULL, NULL);
}
