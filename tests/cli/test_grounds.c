/* The cases of tests/cases/verdict, and others on which a verdict could be false. */
#include "harness/base/phrase.h"
#include "tests/cli/outcome.h"

#include <math.h>
#include <stdlib.h>

#define VERDICT "tests/cases/verdict/"
#define ADVISE "env " NO_PLOTS "pcrbench advise --device cpu "

static const char *said;

/* The results of advise on pcr-fastmath and its precise build. */
static const results *advised(int status, const char *options) {
    said =
        expect(status, ADVISE "--variants pcr-fastmath --out %s %s", scratch_path("out"), options)
            .out;
    return results_in("out");
}

static double last_value(const char *csv) {
    return strtod(strrchr(csv, ',') + 1, NULL);
}

static void the_users_own_step_is_taken(void **state) {
    (void)state;
#define LAYERS "--input " VERDICT "layers.csv --steps 3000 "
#define MIXING LAYERS "--step-matrix " VERDICT "layers-step.csv "
    const char *const solvers[] = {"mpfr", "gsl", "thomas --layout interleaved"};
    for (size_t i = 0; i < 3; i++)
        assert_true(fabs(last_value(expect(0, "pcrbench solve --device cpu " MIXING "--variant %s",
                                           solvers[i])
                                        .out) -
                         356.0 / 52) < 1e-9);
    const result_row *row = advised(0, MIXING "--tol 1e-3")->rows;
    assert_true(row->step_rule == STEP_MATRIX && fabs(row->largest_solution - 6.846154) < 1e-3);
    assert_contains(said, "after 3,000 steps of d = Bx + s");

    assert_int_equal(advised(1, LAYERS "--atol 1e-6")->rows->doubt, DOUBT_ZEROS_PASS);
    assert_contains(said, "Inconclusive");
    assert_int_equal(advised(1, LAYERS "--tol 1e-3")->rows->cause, CAUSE_UNDERFLOW);
    assert_null(strstr(said, "--atol"));
}

/* With b = 4: x = 1/4, then d = 2x - bx = -1/2; or d = 3x + 5. */
static void each_rule_gives_its_second_step(void **state) {
    (void)state;
    const char *file = scratch_text("one.csv", "a,b,c,d\n0,4,0,1\n"),
               *step = scratch_text("step.csv", "a,b,c,d\n0,3,0,5\n");
    for (int exact = 0; exact < 2; exact++) {
#define TWICE "pcrbench solve --device cpu --steps 2 --variant %s --input %s "
        const char *name = exact ? "mpfr" : "pcr-precise";
        assert_true(last_value(expect(0, TWICE "--step copy", name, file).out) == 1.0 / 16);
        assert_true(last_value(expect(0, TWICE "--step crank-nicolson", name, file).out) ==
                    -1.0 / 8);
        assert_true(last_value(expect(0, TWICE "--step-matrix %s", name, file, step).out) ==
                    5.75 / 4);
    }
}

static void a_small_entry_cannot_hide_under_the_norm(void **state) {
    (void)state;
#define TRACER "--input " VERDICT "tracer.csv "
    const result_row *row = row_in(advised(0, TRACER "--tol 1e-5"), "pcr-fastmath", 0);
    assert_true(row->entries_zeroed == 2 && row->entries_changed >= 2 &&
                row->smallest_entry < 1e-20);
    assert_contains(said, "turns 2 to ZERO");
    row = row_in(advised(1, TRACER "--entry-tol 1e-3"), "pcr-fastmath", 0);
    assert_string_equal(row->verdict, "unsafe");
    assert_int_equal(row->cause, CAUSE_FLUSH);
    const results *r = advised(1, TRACER "--entry-tol 1e-3 --atol 1e-17");
    assert_string_equal(r->rows[0].verdict, "safe");
    assert_string_equal(r->rows[1].verdict, "unsafe");
}

static const results *advised_on(int status, const char *rows, const char *options) {
    return advised(status, phrase_of("--input %s %s", scratch_text("own.csv", rows), options).text);
}

static void a_system_that_float_cannot_hold_is_not_passed_over(void **state) {
    (void)state;
    const results *r = advised_on(1,
                                  "system,a,b,c,d\n0,0,3,1,1\n0,1,3,0,1\n"
                                  "1,0,100000001,-1e8,1\n1,-1e8,100000001,0,1\n",
                                  "--tol 1e-5");
    assert_int_equal(r->rows->doubt, DOUBT_ROUNDED_AWAY);
    advised_on(0, "system,a,b,c,d\n0,0,3,1,1\n0,1,3,0,1\n1,0,1,0,1e-50\n1,0,1,0,1e-50\n",
               "--entry-tol 1e-5");
    assert_contains(said, "brings the total to 1.0e+00");
    advised(1, "--family adi --n 64 --batch 4 --steps 300 --entry-tol 1e-5 --variants "
               "pcr-fastmath,accurate");
    assert_contains(said, "no solver");
    assert_null(strstr(said, "Safe here"));
}

static void land_does_not_hide_a_state_that_has_decayed(void **state) {
    (void)state;
    const results *r =
        advised_on(1, "a,b,c,d\n0,1,0,1\n0,5,-1,1\n-1,5,0,1\n", "--steps 40 --atol 1e-6");
    assert_int_equal(r->rows->doubt, DOUBT_ZEROS_PASS);
}

static void a_step_matrix_is_matched_by_its_labels(void **state) {
    (void)state;
#define LABELLED "pcrbench solve --variant mpfr --steps 2 --input %s --step-matrix %s"
    const char *file = scratch_text("two.csv", "system,a,b,c,d\neast,0,1,0,1\nbay,0,1,0,1\n");
    const char *step = scratch_text("step.csv", "system,a,b,c,d\nbay,0,3,0,0\neast,0,5,0,0\n");
    assert_true(last_value(expect(0, LABELLED, file, step).out) == 3);
    step = scratch_text("step.csv", "system,a,b,c,d\nbay,0,3,0,0\nwest,0,5,0,0\n");
    assert_contains(expect(2, LABELLED, file, step).err, "'west' and 'east'");
}

static void a_ring_without_a_diagonal_needs_pivoting(void **state) {
    (void)state;
    const results *r = advised_on(1, "a,b,c,d\n1,0,2,1\n1,0,2,2\n1,0,2,3\n1,0,2,5\n",
                                  "--periodic --tol 1e-5 --variants hybrid-precise");
    assert_int_equal(row_in(r, "hybrid-precise", 0)->cause, CAUSE_PIVOT);
    expect(0, "pcrbench solve --device cpu --periodic --steps 3 --variant pivoting --input %s",
           scratch_path("own.csv"));
}

static void the_last_sentence_agrees_with_the_gate(void **state) {
    (void)state;
    advised(1, "--family dominant --n 64,2000 --batch 3 --tol 1e-5 --require pcr-fastmath");
    assert_contains(said, "Inconclusive: pcr-fastmath, which you require, did not run");
    advised(0, "--family near-overflow --n 64 --batch 3 --tol 1e-5 --require pcr-precise");
    assert_contains(said, "Yes: pcr-precise gives");
}

static void a_zero_mode_is_judged_up_to_a_constant(void **state) {
    (void)state;
#define ZERO_MODE "--input " VERDICT "zero-mode.csv --tol 1e-4 "
    assert_int_equal(advised(1, ZERO_MODE)->rows->doubt, DOUBT_ZERO_MODE);
    assert_contains(said, "--up-to-constant");
    expect(0, ADVISE ZERO_MODE "--up-to-constant --variants thomas");
/* Mode 0 is exactly singular here, and the other modes must keep their constant. */
#define MODES "--family poisson --n 24 --batch 4 --tol 1e-9 "
    const double plain = advised(1, MODES)->rows->forward_error;
    assert_contains(said, "--up-to-constant");
    const result_row *row = advised(1, MODES "--up-to-constant")->rows;
    assert_true(row->systems_singular == 0 && !(row->forward_error < plain));
}

static void each_cause_is_found_on_the_worst_system(void **state) {
    static const struct {
        const char *options;
        size_t row;
        cause_code cause;
    } cases[] = {
        {"--input " VERDICT "penalty-boundary.csv --tol 1e-7", 0, CAUSE_ROUNDING},
        {"--input " VERDICT "zero-pivot-scaled.csv --tol 1e-5", 0, CAUSE_PIVOT},
        {"--input " VERDICT "pivot-beside-scaled.csv --tol 1e-5", 0, CAUSE_PIVOT},
        {"--input " VERDICT "solution-overflows.csv --tol 1e-5", 0, CAUSE_OVERFLOW},
        {"--input " VERDICT "solution-underflows.csv --tol 1e-5", 1, CAUSE_UNDERFLOW},
        {"--input " CASES "zero-diagonal.csv --tol 1e-5", 1, CAUSE_PIVOT},
        {"--input " CASES "huge-divisor.csv --tol 1e-5", 1, CAUSE_DIVISOR_RANGE},
        {"--input " CASES "subnormal.csv --tol 1e-5", 1, CAUSE_FLUSH},
        {"--family near-overflow --n 33 --batch 3 --tol 1e-5", 1, CAUSE_DIVISOR_RANGE},
        {"--family near-underflow --n 33 --batch 3 --tol 1e-5", 1, CAUSE_FLUSH},
        {"--family clement --n 10 --batch 3 --tol 1e-5", 0, CAUSE_PIVOT},
        {"--family adi --parameter 1e5 --n 33 --batch 3 --tol 1e-5", 0, CAUSE_CONDITIONING},
        {"--family dominant --n 33 --batch 3 --tol 1e-9", 0, CAUSE_ROUNDING}};
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (advised(1, cases[i].options)->rows[cases[i].row].cause != cases[i].cause)
            fail_msg("%s is not %s:\n%s", cases[i].options, cause_code_names[cases[i].cause], said);
    assert_true(advised(1, cases[0].options)->rows->error_in_double < 1e-14);
    assert_int_equal(
        advised(0, "--input " VERDICT "penalty-boundary.csv --tol 1e-7 --precision f64")
            ->rows->cause,
        CAUSE_NONE);
}

static void the_whole_batch_decides_whatever_the_sample(void **state) {
    (void)state;
    for (int steps = 1; steps <= 40; steps += 39) {
#define OCEAN                                                                                      \
    "env " NO_PLOTS "pcrbench advise --device cpu --variants thomas --family ocean --n 20 "        \
    "--batch 150 --steps %d --out %s "
        expect(0, OCEAN "--tol 0.01 --check-all", steps, scratch_path("all"));
        const result_row *row = results_in("all")->rows;
        const double worst = row->forward_error, total = row->total_error;
        expect(1, OCEAN "--tol %.9g --sample 2 --require thomas", steps, scratch_path("few"),
               0.99 * worst);
        row = results_in("few")->rows;
        assert_true(row->forward_error == worst && fabs(row->total_error / total - 1) < 1e-4);
        expect(0, OCEAN "--tol %.9g --sample 2 --require thomas", steps, scratch_path("few"),
               1.01 * worst);
    }
    assert_contains(
        expect(
            1, ADVISE
            "--variants thomas --family adi --n 2 --batch 200000 --steps 100 --sample 2 --tol 0.01")
            .out,
        "a sample passes, but");
}

static void the_increment_form_mends_what_no_solver_can(void **state) {
    (void)state;
#define HEAT "--family adi --parameter 500 --n 16 --batch 2 --steps 300 "
    const results *r = advised(1, HEAT "--tol 1e-4");
    const result_row *precise = row_in(r, "pcr-precise", 0),
                     *fast = row_in(r, "increment-fastmath", 0);
    assert_true(precise->input_rounding_error > 1e-4 &&
                fast->total_error < precise->total_error / 30);
    assert_string_equal(fast->verdict, "safe");
    assert_contains(said, "x[i] += solution[i];");
    assert_contains(said, "; the increment form gives");
    r = advised(1, HEAT "--tol 1e-7 --step crank-nicolson");
    assert_true(r->row_count == 2 || row_in(r, "increment-precise", 0)->total_error < 1e-2);
}

/* A float dump has no values from before the rounding, but its row sums betray them. */
static void a_float_dump_is_known_to_conserve(void **state) {
    (void)state;
    enum { N = 16 };
    float arrays[4][N];
    double faces[N + 1] = {0};
    for (int i = 1; i < N; i++)
        faces[i] = 300 + 200 * sin(i);
    for (int i = 0; i < N; i++) {
        arrays[0][i] = (float)-faces[i], arrays[2][i] = (float)-faces[i + 1];
        arrays[1][i] = 1 - arrays[0][i] - arrays[2][i], arrays[3][i] = (float)i;
    }
    expect(1,
           ADVISE "--variants accurate --input %s --raw f32 --n 16 --steps 100 --tol 1e-9 --out %s",
           scratch_file("dump.bin", arrays, sizeof arrays), scratch_path("dump"));
    const result_row *row = results_in("dump")->rows;
    assert_true(row->row_sums_inferred && row->total_error > 20 * row->forward_error);
}

static void solve_tells_how_few_digits_are_right(void **state) {
    (void)state;
#define ROUGH                                                                                      \
    "pcrbench solve --device cpu --variant thomas --precision f32 --family adi --n 8 --batch 1 "   \
    "--parameter "
    assert_string_equal(expect(0, ROUGH "1").err, "");
    assert_contains(expect(0, ROUGH "3e5").err,
                    "fewer than half of the digits are right in 1 system; system 0 has error");
    /* The last pivot is all rounding, and the residual is small all the same. */
    const char *file = scratch_text("close.csv", "a,b,c,d\n0,3,1,0\n1,0.33333334326744080,0,1\n");
    assert_contains(
        expect(1, "pcrbench solve --device cpu --variant pcr-fastmath --precision f32 --input %s",
               file)
            .err,
        "system 0: the answer is");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_users_own_step_is_taken),
        cmocka_unit_test(each_rule_gives_its_second_step),
        cmocka_unit_test(a_small_entry_cannot_hide_under_the_norm),
        cmocka_unit_test(a_system_that_float_cannot_hold_is_not_passed_over),
        cmocka_unit_test(land_does_not_hide_a_state_that_has_decayed),
        cmocka_unit_test(a_step_matrix_is_matched_by_its_labels),
        cmocka_unit_test(a_ring_without_a_diagonal_needs_pivoting),
        cmocka_unit_test(the_last_sentence_agrees_with_the_gate),
        cmocka_unit_test(a_zero_mode_is_judged_up_to_a_constant),
        cmocka_unit_test(each_cause_is_found_on_the_worst_system),
        cmocka_unit_test(the_whole_batch_decides_whatever_the_sample),
        cmocka_unit_test(the_increment_form_mends_what_no_solver_can),
        cmocka_unit_test(a_float_dump_is_known_to_conserve),
        cmocka_unit_test(solve_tells_how_few_digits_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
