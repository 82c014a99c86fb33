/* `pcrbench check`, on solutions from elsewhere. */
#include "tests/cli/outcome.h"

#include <math.h>

#define CHECK NO_GPU NO_PLOTS "pcrbench check "
#define UNEVEN CHECK "--input " CASES "uneven.csv --solution %s "

static void the_exit_status_follows_the_tolerance(void **state) {
    (void)state;
    const char *close = scratch_text("close.txt", "1\n2\n3.0005\n4\n5\n");
    assert_contains(expect(0, UNEVEN "--tol 2e-4 --out %s", close, scratch_path("close")).out,
                    "Yes: ");
    assert_true(fabs(results_in("close")->rows->forward_error - 1e-4) < 1e-12);
    assert_contains(expect(1, UNEVEN "--tol 5e-5 --out %s", close, scratch_path("close")).out,
                    "No: solution gives error 1.0e-04 against your 5e-05.");
    assert_string_equal(results_in("close")->rows->verdict, "unsafe");
    expect(0, UNEVEN "--atol 6e-4", close);
    expect(1, UNEVEN "--entry-tol 1.5e-4", close);
    expect(0, UNEVEN "--entry-tol 1.5e-4 --atol 1e-4", close);
    expect(1, UNEVEN "--atol 10", close);
    expect(1, UNEVEN "--tol 0.5", scratch_text("nan.txt", "1\n2\nnan\n4\n5\n"));
    expect(2, UNEVEN "--tol 0.5", scratch_text("short.txt", "1\n2\n3\n"));
    expect(2, UNEVEN, close);
    expect(0, CHECK "--input " CASES "zero-solution.csv --tol 1e-9 --solution %s",
           scratch_text("zeros.txt", "0\n0\n0\n"));
    expect(1, CHECK "--input " CASES "singular.csv --tol 1e-9 --solution %s",
           scratch_path("zeros.txt"));
}

static void a_constant_is_forgiven_only_on_request(void **state) {
    (void)state;
    const char *shifted = scratch_text("shifted.txt", "8\n9\n10\n11\n12\n");
    expect(1, UNEVEN "--tol 1e-9", shifted);
    expect(0, UNEVEN "--tol 1e-9 --up-to-constant", shifted);
    expect(1, UNEVEN "--tol 1e-9 --up-to-constant",
           scratch_text("flat.txt", "1e30\n1e30\n1e30\n1e30\n1e30\n"));
}

static void it_scores_what_solve_prints_as_advise_does(void **state) {
    static const char *const problems[] = {"--steps 1", "--steps 30 --sample 2",
                                           "--steps 30 --step crank-nicolson"};
    (void)state;
    for (size_t i = 0; i < sizeof problems / sizeof *problems; i++) {
#define OCEAN "--family ocean --n 21 --batch 40 --precision f32 --device cpu %s "
        expect(0, "pcrbench solve " OCEAN "--variant thomas-fastmath >%s", problems[i],
               scratch_path("x.csv"));
        expect(0,
               NO_PLOTS "pcrbench advise " OCEAN "--variants thomas-fastmath --tol 0.01 --out %s",
               problems[i], scratch_path("advised"));
        const result_row advised = *row_in(results_in("advised"), "thomas-fastmath", 0);
        expect(0, CHECK OCEAN "--solution %s --tol 0.01 --out %s", problems[i],
               scratch_path("x.csv"), scratch_path("checked"));
        const result_row *checked = results_in("checked")->rows;
        assert_true(checked->forward_error == advised.forward_error &&
                    checked->worst_system == advised.worst_system);
        assert_true(fabs(checked->total_error / advised.total_error - 1) < 1e-4);
    }
}

static void a_double_solution_of_a_float_problem_keeps_its_digits(void **state) {
    (void)state;
    const double third = 1.0 / 3;
    const float system[] = {0, 3, 0, 1};
    expect(0, CHECK "--input %s --raw f32 --n 1 --solution %s --tol 1e-15",
           scratch_file("system.bin", system, sizeof system),
           scratch_file("x.bin", &third, sizeof third));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_exit_status_follows_the_tolerance),
        cmocka_unit_test(a_constant_is_forgiven_only_on_request),
        cmocka_unit_test(it_scores_what_solve_prints_as_advise_does),
        cmocka_unit_test(a_double_solution_of_a_float_problem_keeps_its_digits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
