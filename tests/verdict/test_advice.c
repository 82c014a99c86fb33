#include "harness/report/report.h"
#include "tests/support/made_up_rows.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

static results r;

/* Returns the row of pcr-precise. */
static result_row *start(double milliseconds, double error) {
    results_clear(&r);
    r.tolerance = 1e-5;
    return made_up_row(&r, "pcr-precise", milliseconds, error);
}

static const char *advice(void) {
    return words_of(verdict_print, &r);
}

static void the_fastest_safe_flags_are_given_to_paste(void **state) {
    (void)state;
    start(2, 1e-7);
    made_up_row(&r, "pcr-fastmath", 0.5, 1e-3);
    made_up_row(&r, "pcr-noprecdiv", 1, 2e-7);
    made_up_row(&r, "hybrid-fastmath", 0.1, 1e-7);
    made_up_row(&r, "hybrid-precise", 0.102, 1e-7);
    const char *text = advice();
    assert_contains(text, "pcr-noprecdiv safe 2.0e-07 50.0x under 7 2.00x (1.96-2.04)");
    assert_contains(text, "pcr-fastmath unsafe 1.0e-03 100x over 7");
    assert_contains(text, "hybrid-fastmath safe 1.0e-07 100x under 7 20.0x (19.60-20.40)");
    assert_contains(text, "Recommended flags: those of pcr-noprecdiv.");
    assert_contains(text, "Fastest safe solver: hybrid-precise,");
    assert_contains(text, "-gpu=fastmath emits is unverified");
    text = printed_by(verdict_print, &r);
    assert_contains(text, "\n    -prec-div=false\n");
    assert_contains(
        text, "\n    pcrbench explain --input 'my file.csv' --variant pcr-fastmath --system 7\n");
}

static void noise_does_not_change_the_advice(void **state) {
    (void)state;
    for (int percent = -3; percent <= 3; percent++) {
        start(2, 0);
        made_up_row(&r, "pcr-fastmath", 1 + percent / 100.0, 0);
        made_up_row(&r, "pcr-fdividef", 1, 0);
        assert_contains(advice(), "write the kernel's divisions as: __fdividef(a, b)");
        start(1, 0);
        made_up_row(&r, "pcr-fastmath", 1 + percent / 100.0, 0);
        assert_contains(advice(), "stay precise");
    }
    start(0.003, 0);
    made_up_row(&r, "pcr-fastmath", 0.002, 0);
    assert_contains(advice(), "stay precise");
    start(NAN, 0)->modelled = true;
    made_up_row(&r, "pcr-fastmath", NAN, 0);
    assert_contains(advice(), "stay precise (pcr-precise). Nothing was timed");
    assert_contains(advice(), "Accurate enough too: pcr-fastmath.");
    assert_contains(advice(), "This verdict is modelled");
}

static void sustain(int64_t solves) {
    for (result_row *row = r.rows; row < r.rows + r.row_count; row++) {
        row->steps = 2;
        row->sustained_ms = row->time_ms;
        row->sustained_solves = solves;
    }
}

static void a_mean_of_many_solves_resolves_a_microsecond(void **state) {
    (void)state;
    start(0.0110, 0);
    made_up_row(&r, "pcr-fastmath", 0.0098, 0);
    assert_contains(advice(), "stay precise");
    assert_contains(advice(), "About as fast, and safe: pcr-fastmath (0.00980 ms)");
    sustain(3000);
    assert_contains(advice(), "Fastest safe solver: pcr-fastmath");
    start(0.0030, 0);
    made_up_row(&r, "pcr-fastmath", 0.0025, 0);
    sustain(3000);
    assert_contains(advice(), "stay precise");
}

static void a_wider_change_must_earn_its_place(void **state) {
    (void)state;
    for (int percent = 3; percent <= 8; percent++) {
        start(1.45, 0);
        made_up_row(&r, "pcr-fastmath", 1, 0);
        made_up_row(&r, "pcr-noprecdiv", 1 + percent / 100.0, 0);
        sustain(3000);
        assert_contains(advice(), "those of pcr-noprecdiv");
        assert_null(strstr(advice(), "close call"));
    }
    r.rows[2].sustained_ms = 1.095;
    assert_contains(advice(), "close call: another run may choose pcr-fastmath");

    start(1.08, 0);
    made_up_row(&r, "pcr-ftz", 1.04, 0);
    made_up_row(&r, "pcr-fastmath", 1, 0);
    sustain(3000);
    assert_contains(advice(), "those of pcr-fastmath");
}

static void a_new_flag_set_is_judged_like_the_others(void **state) {
    (void)state;
    start(2, 0);
    text_set(&made_up_row(&r, "pcr-novel", 1, 0)->flags, "-DONE -novel=1");
    made_up_row(&r, "new-solver", 1.02, 0);
    assert_contains(printed_by(verdict_print, &r), "\n    -novel=1\n");
    assert_contains(advice(), "Fastest safe solver: new-solver");
    made_up_failure(r.rows);
    assert_contains(advice(), "Safe here: new-solver.");
}

static void many_problems_are_judged_by_the_worst(void **state) {
    (void)state;
    results_clear(&r);
    r.tolerance = 1e-5;
    for (int n = 1; n <= 30; n++) {
        made_up_row(&r, "pcr-precise", 2, n * 1e-7);
        made_up_row(&r, "pcr-fastmath", 1, n == 17 ? 1e-3 : 0);
        for (result_row *row = r.rows + r.row_count - 2; row < r.rows + r.row_count; row++)
            row->problem = row->n = n;
    }
    assert_contains(advice(),
                    "pcr-precise safe 30 30 3.33x under 7 pcr-fastmath unsafe 29 17 100x over 7");
    assert_contains(advice(), "f32, n = 17, 100 systems");
    assert_null(strstr(advice(), "n = 16"));
    assert_contains(advice(), "stay precise");
}

static void the_users_kernel_is_the_one_advised_on(void **state) {
    (void)state;
    start(2, 0);
    made_up_row(&r, "pcr-fastmath", 1, 0);
    made_up_row(&r, "user-precise", 8, 0);
    made_up_row(&r, "user-fastmath", 2, 1);
    made_up_row(&r, "user-ftz", 4, 0);
    assert_contains(advice(), "those of user-ftz. It is safe here and takes 4.00 ms, 2.00x");
    assert_null(strstr(advice(), "pcrbench explain"));
    made_up_failure(&r.rows[2]);
    assert_contains(advice(), "The kernel itself is at fault");
    assert_contains(advice(), "this pass may be luck");
}

static void one_recommendation_holds_for_all_problems(void **state) {
    (void)state;
    start(2, 0);
    made_up_row(&r, "pcr-fastmath", 1, 0);
    made_up_row(&r, "pcr-precise", 2, 0)->problem = 1;
    made_up_row(&r, "pcr-fastmath", 1, 1)->problem = 1;
    assert_contains(advice(), "stay precise");
    made_up_refusal(&r.rows[2]);
    made_up_refusal(&r.rows[3]);
    assert_contains(
        advice(),
        "takes 1 of them, and the flags are for those. Recommended flags: those of pcr-fastmath");
}

static void a_precise_failure_gets_its_cause(void **state) {
    (void)state;
    made_up_failure(start(1, 0));
    made_up_row(&r, "cusparse-pivot", 9, 0);
    assert_contains(advice(),
                    "The matrix is at fault: this kernel does not pivot, and breaks down");
    assert_contains(advice(), "Safe here: cusparse-pivot.");
    assert_contains(advice(), "Recommended flags: none.");
    r.rows->largest_diagonal = 1e38;
    assert_contains(advice(), "near the end of float's range");

    start(1, 1)->residual_ratio = 1e7;
    assert_contains(advice(), "does not pivot, and is unstable");

    start(1, 1e-3)->condition = 1e5;
    r.rows->residual_ratio = 1e4;
    r.rows->smallest_magnitude = 1e-40;
    assert_contains(
        advice(),
        "100,000 magnifies. What would help: double (--precision f64), or the solver accurate.");
    made_up_row(&r, "accurate", 1, 1e-4);
    assert_contains(advice(), "What would help: double (--precision f64).");

    start(1, 1)->condition = 1e15;
    assert_contains(advice(), "too large even for double");
    start(1, 1e-7);
    r.tolerance = 1e-9;
    assert_contains(advice(), "below one rounding of float");

    results_clear(&r);
    made_up_suite(&r, "workloads");
    r.tolerance = 5e-7;
    assert_contains(advice(), "rounding adds up over 100 steps");
    r.rows->drift.points[0].value = 1e-6;
    r.rows->forward_error = 1e-3;
    assert_contains(advice(), "ordinary rounding, and it adds up over 100 steps");
    made_up_failure(r.rows);
    assert_contains(advice(), "leaves float's range within 100 steps");
}

static void the_data_is_described_apart(void **state) {
    (void)state;
    result_row *row = start(1, 1e-7);
    row->largest_diagonal = 0x1p127;
    row->smallest_magnitude = 0x1p-116;
    row->input_rounding_error = 1e-3;
    row->systems_singular = 2;
    row->systems_not_finite = 3;
    assert_contains(advice(), "a factor of 2.00 ABOVE 2^126");
    assert_contains(advice(), "a factor of 1,024 above 2^-126");
    assert_contains(advice(), "moves the solution by 1.0e-03, which is MORE than the tolerance");
    assert_contains(advice(), "2 singular, 3 with NaN or infinity");
}

static void the_standard_suite_closes_on_the_engineers_case(void **state) {
    (void)state;
    results_clear(&r);
    made_up_suite(&r, "standard");
    assert_true(strstr(advice(), "Verdict at 1e-05 relative: made-up, f32, n = 512") != NULL);
    assert_contains(advice(), "In double, 10 of the 10 variants that ran are safe, and the flags "
                              "to use are those of pcr-precise.");
    assert_null(strstr(advice(), "2,048"));
    assert_contains(
        advice(),
        "at 1e-05 relative: a flag broke made-up (f32); precise also fails on made-up (f64).");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fastest_safe_flags_are_given_to_paste),
        cmocka_unit_test(noise_does_not_change_the_advice),
        cmocka_unit_test(a_mean_of_many_solves_resolves_a_microsecond),
        cmocka_unit_test(a_wider_change_must_earn_its_place),
        cmocka_unit_test(a_new_flag_set_is_judged_like_the_others),
        cmocka_unit_test(many_problems_are_judged_by_the_worst),
        cmocka_unit_test(the_users_kernel_is_the_one_advised_on),
        cmocka_unit_test(one_recommendation_holds_for_all_problems),
        cmocka_unit_test(a_precise_failure_gets_its_cause),
        cmocka_unit_test(the_data_is_described_apart),
        cmocka_unit_test(the_standard_suite_closes_on_the_engineers_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
