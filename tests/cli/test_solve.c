/* Every case of tests/cases through `pcrbench solve`. */
#include "tests/cli/outcome.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>

#define SOLVE "pcrbench solve --device cpu "

static void assert_solution(command_result result, size_t n, const double *expected,
                            double within) {
    static const char header[] = "system,row,x\n";
    assert_memory_equal(result.out, header, strlen(header));
    const char *line = result.out + strlen(header);
    for (size_t i = 0; i < n; i++) {
        char *end = NULL;
        assert_non_null(strchr(line, ','));
        assert_int_equal(strtol(strchr(line, ',') + 1, &end, 10), i);
        double x = strtod(end + 1, &end);
        if (!(fabs(x - expected[i]) <= within * fabs(expected[i])))
            fail_msg("row %zu is not %.17g in:\n%s", i, expected[i], result.out);
        line = end + 1;
    }
    assert_string_equal(line, "");
}

static void solvable_cases_give_their_answers(void **state) {
    static const struct {
        const char *name;
        size_t n;
        double x[5];
    } cases[] = {{"one-row", 1, {0.5}},          {"two-rows", 2, {1, 2}},
                 {"uneven", 5, {1, 2, 3, 4, 5}}, {"nan-corners", 3, {1, 2, 3}},
                 {"huge-divisor", 1, {1}},       {"subnormal", 1, {1e-9}},
                 {"zero-solution", 3, {0, 0, 0}}};
    static const char *const variants[] = {
        "mpfr", "gsl", "thomas", "pcr-precise", "pcr5n-fastmath", "hybrid-precise", "accurate"};
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        for (size_t k = 0; k < sizeof variants / sizeof *variants; k++)
            assert_solution(
                expect(0, SOLVE "--input " CASES "%s.csv --variant %s", cases[i].name, variants[k]),
                cases[i].n, cases[i].x, 1e-15);
}

static void corners_count_only_if_periodic(void **state) {
    (void)state;
    assert_solution(expect(0, SOLVE "--input " CASES "periodic.csv --variant mpfr --periodic"), 3,
                    (double[]){1, 2, 3}, 0);
    command_result open = expect(0, SOLVE "--input " CASES "periodic.csv --variant mpfr");
    assert_solution(open, 3, (double[]){51.0 / 28, 12.0 / 7, 93.0 / 28}, 0);
    assert_contains(open.err, "--periodic");
    assert_contains(
        expect(2, SOLVE "--input " CASES "periodic.csv --variant thomas --periodic").err,
        "thomas: does not solve periodic systems");
}

static void only_mpfr_solves_what_needs_pivoting(void **state) {
    (void)state;
    assert_solution(expect(0, SOLVE "--input " CASES "zero-diagonal.csv --variant mpfr"), 3,
                    (double[]){1, 2, 3}, 0);
    assert_solution(expect(0, SOLVE "--input " CASES "tiny-pivot.csv --variant mpfr"), 2,
                    (double[]){1, 1}, 0);
    assert_contains(expect(1, SOLVE "--input " CASES "zero-diagonal.csv --variant pcr-precise").err,
                    "system 0: the answer is not finite");
    const char *swapped = scratch_text("swapped.csv", "a,b,c,d\n0,0,1,2\n1,0,0,1\n");
    assert_contains(expect(1, SOLVE "--input %s --variant gsl", swapped).err,
                    "system 0: the solver reports a breakdown");
    assert_contains(
        expect(2, SOLVE "--input " CASES "tiny-pivot.csv --variant gsl --flag-set a=-O0").err,
        "goes with --kernel");
    command_result wrong = expect(1, SOLVE "--input " CASES "tiny-pivot.csv --variant gsl");
    assert_solution(wrong, 2, (double[]){0, 1}, 0);
    assert_contains(wrong.err, "system 0: the answer is wrong");
}

static void fast_math_gives_zero_outside_its_range(void **state) {
    (void)state;
    assert_solution(
        expect(1, SOLVE "--input " CASES "huge-divisor.csv --variant pcr-fdividef --precision f32"),
        1, (double[]){0}, 0);
    assert_solution(
        expect(1, SOLVE "--input " CASES "subnormal.csv --variant pcr-ftz --precision f32"), 1,
        (double[]){0}, 0);
}

static void a_singular_system_is_named_and_spoils_no_other(void **state) {
    (void)state;
    assert_contains(expect(1, SOLVE "--input " CASES "singular.csv --variant mpfr").err,
                    "singular");
    assert_contains(expect(1, SOLVE "--input " CASES "singular.csv --variant pcr-precise").err,
                    "singular");
    const char *file = scratch_text("mixed.csv", "system,a,b,c,d\nsound,0,2,0,1\nflat,0,0,0,1\n");
    command_result mixed = expect(1, SOLVE "--input %s --variant mpfr", file);
    assert_string_equal(mixed.out, "system,row,x\nsound,0,5.0000000000000000e-01\nflat,0,nan\n");
    assert_contains(mixed.err, "system flat: the matrix is singular");
    assert_contains(mixed.err, "1 of 2 systems unsolved");
}

static void labels_keep_their_order_and_stay_text(void **state) {
    (void)state;
    const char *file =
        scratch_text("labels.csv", "system,a,b,c,d\n"
                                   "=1+1,0,1,0,1\n"
                                   "\"x,\"\"y\"\"\",0,1,0,2\n\"x,\"\"y\"\"\",0,1,0,3\n"
                                   "-3,0,1,0,4\n");
    assert_string_equal(
        expect(0, SOLVE "--input %s --variant thomas --precision f32", file).out,
        "system,row,x\n\"'=1+1\",0,1.00000000e+00\n\"x,\"\"y\"\"\",0,2.00000000e+00\n"
        "\"x,\"\"y\"\"\",1,3.00000000e+00\n-3,0,4.00000000e+00\n");
}

static void every_spelling_gives_the_same_answer(void **state) {
    static const char *const files[] = {"fortran.txt", "reordered.csv", "spreadsheet.csv",
                                        "matrix.mtx --rhs tests/cases/spellings/matrix-rhs.mtx"};
    (void)state;
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        assert_solution(
            expect(0, SOLVE "--variant mpfr --input tests/cases/spellings/%s", files[i]), 5,
            (double[]){1, 2, 3, 4, 5}, 0);
}

static void every_bad_file_is_named_with_exit_2(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob("tests/cases/bad/*", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        command_result result =
            expect(2, NO_GPU "pcrbench solve --variant thomas --input %s", files.gl_pathv[i]);
        assert_contains(result.err, files.gl_pathv[i]);
        assert_string_equal(result.out, "");
    }
    globfree(&files);
}

static void digits_read_back_as_the_same_bits(void **state) {
    (void)state;
    const char *file = scratch_text("third.csv", "a,b,c,d\n0,3,0,1\n");
    assert_solution(expect(0, SOLVE "--input %s --variant mpfr", file), 1, (double[]){1.0 / 3}, 0);
    const char *out = expect(0, SOLVE "--input %s --variant mpfr --precision f32", file).out;
    assert_true(strtof(strrchr(out, ',') + 1, NULL) == 1.0f / 3);
}

static void zero_solves_what_is_too_small_for_a_double(void **state) {
    (void)state;
    const char *file = scratch_text("tiny.csv", "a,b,c,d\n0,1e300,0,1e-300\n");
    assert_contains(expect(0, SOLVE "--input %s --variant gsl", file).out, "0,0,0.0");
}

static void steps_feed_each_solution_to_the_next(void **state) {
    (void)state;
    const char *file = scratch_text("half.csv", "a,b,c,d\n0,2,0,1\n");
    assert_solution(expect(0, SOLVE "--input %s --variant mpfr --steps 10", file), 1,
                    (double[]){0x1p-10}, 0);
    assert_solution(expect(0, SOLVE "--input %s --variant thomas --steps 10", file), 1,
                    (double[]){0x1p-10}, 0);
}

static void the_layout_does_not_change_the_answer(void **state) {
    static const char *const layouts[] = {"interleaved", "padded", "middle-axis"};
    (void)state;
    for (int shared = 0; shared < 2; shared++) {
#define THOMAS SOLVE "--variant thomas --family adi --n 37 --batch 70 %s --layout %s"
        const char *option = shared ? "--shared-matrix" : "";
        const char *contiguous = expect(0, THOMAS, option, "contiguous").out;
        for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
            assert_string_equal(expect(0, THOMAS, option, layouts[i]).out, contiguous);
    }
}

static void a_file_shares_its_matrix_only_if_what_counts_agrees(void **state) {
    (void)state;
    const char *file = scratch_text("two.csv", "system,a,b,c,d\n0,0,2,0,1\n1,0,3,0,1\n");
    assert_contains(expect(2, SOLVE "--input %s --variant gsl --shared-matrix", file).err,
                    "the same a, b and c");
    file = scratch_text("corners.csv",
                        "system,a,b,c,d\n0,7,2,1,1\n0,1,2,nan,1\n1,9,2,1,3\n1,1,2,5,1\n");
    assert_string_equal(expect(0, SOLVE "--input %s --variant gsl --shared-matrix", file).out,
                        expect(0, SOLVE "--input %s --variant gsl", file).out);
    assert_contains(
        expect(2, SOLVE "--input %s --variant gsl --shared-matrix --periodic", file).err,
        "the same a, b and c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solvable_cases_give_their_answers),
        cmocka_unit_test(corners_count_only_if_periodic),
        cmocka_unit_test(only_mpfr_solves_what_needs_pivoting),
        cmocka_unit_test(fast_math_gives_zero_outside_its_range),
        cmocka_unit_test(a_singular_system_is_named_and_spoils_no_other),
        cmocka_unit_test(labels_keep_their_order_and_stay_text),
        cmocka_unit_test(every_spelling_gives_the_same_answer),
        cmocka_unit_test(every_bad_file_is_named_with_exit_2),
        cmocka_unit_test(digits_read_back_as_the_same_bits),
        cmocka_unit_test(zero_solves_what_is_too_small_for_a_double),
        cmocka_unit_test(steps_feed_each_solution_to_the_next),
        cmocka_unit_test(the_layout_does_not_change_the_answer),
        cmocka_unit_test(a_file_shares_its_matrix_only_if_what_counts_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
