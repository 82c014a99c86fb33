#include "tests/reference/exact.h"

#include <float.h>
#include <stdlib.h>

static void check_entry(const small_system *s, const reference_solution *solution, int i,
                        const mpq_t x) {
    expect_of(s, reference_rounded(solution, i, 8) == exact_rounded(x, 8));
    expect_of(s, reference_rounded(solution, i, 4) == exact_rounded(x, 4));
    if (!isfinite(solution->high[i]))
        return;
    mpq_t rest;
    mpq_init(rest);
    mpq_set(rest, x);
    add_double(rest, -solution->high[i]);
    add_double(rest, -solution->low[i]);
    double missing = fabs(mpq_get_d(rest));
    mpq_clear(rest);
    expect_of(s, missing <= 0x1p-66 * fabs(solution->high[i]) + DBL_TRUE_MIN);
}

/* Returns whether the system is singular. */
static bool check_against_rationals(const small_system *s) {
    exact_solution exact;
    exact_init(&exact, s);
    reference_system system = view_of(s);
    reference_solution solution;
    reference_solve(&solution, &system, false);
    expect_of(s, solution.outcome == (exact.singular ? REFERENCE_SINGULAR : REFERENCE_SOLVED));
    for (int i = 0; i < s->n && !exact.singular; i++)
        check_entry(s, &solution, i, exact.solved[i][s->n]);
    reference_solution_clear(&solution);
    exact_clear(&exact);
    return exact.singular;
}

static int count_singular(entry_source *entry, int most_rows, int trials) {
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    int singular = 0;
    for (int trial = 0; trial < trials; trial++) {
        small_system s = random_system(rng, entry, most_rows);
        singular += check_against_rationals(&s);
    }
    gsl_rng_free(rng);
    return singular;
}

static void agrees_with_rationals_without_dominance(void **state) {
    (void)state;
    assert_int_equal(count_singular(uniform_entry, MOST_ROWS, 300), 0);
}

static void agrees_with_rationals_on_small_integers(void **state) {
    (void)state;
    assert_in_range(count_singular(small_integer_entry, 9, 2000), 100, 1000);
}

static void agrees_with_rationals_where_terms_are_absorbed(void **state) {
    (void)state;
    assert_in_range(count_singular(sparse_bits_entry, 6, 4000), 100, 2000);
}

static void agrees_with_rationals_over_the_whole_range(void **state) {
    (void)state;
    assert_in_range(count_singular(whole_range_entry, 6, 300), 0, 3);
}

/* The first unknown is first + second + third, reached through thirds that no precision holds. */
static void check_sum(double first, double second, double third, size_t size, double expected) {
    small_system s = {3, false, {0}, {3, 3, 3}, {-3, -3}, {3 * first, 3 * second, 3 * third}};
    reference_system system = view_of(&s);
    reference_solution solution;
    reference_solve(&solution, &system, false);
    expect_of(&s, reference_rounded(&solution, 0, size) == expected);
    reference_solution_clear(&solution);
    assert_false(check_against_rationals(&s));
}

static void ties_go_to_even_and_near_ties_do_not(void **state) {
    (void)state;
    check_sum(1, 0x1p-53, 0, 8, 1);
    check_sum(1, 0x3p-53, 0, 8, 1 + 0x1p-51);
    check_sum(1, 0x1p-53, 0x1p-900, 8, 1 + 0x1p-52);
    check_sum(1, 0x3p-53, -0x1p-900, 8, 1 + 0x1p-52);
    check_sum(1, 0x1p-24, 0, 4, 1);
    check_sum(1, 0x3p-24, 0, 4, 1 + 0x1p-22);
    check_sum(1, 0x1p-24, 0x1p-1074, 4, 1 + 0x1p-23);
    check_sum(-1, -0x3p-24, 0x1p-700, 4, -1 - 0x1p-23);
    check_sum(0x1p-150, 0, 0, 4, 0);
    check_sum(0x1p-150, 0x1p-600, 0, 4, 0x1p-149);
}

static void cancellation_leaves_zeros_and_tiny_entries(void **state) {
    (void)state;
    check_sum(-3, 1, 2, 8, 0);
    check_sum(-1, 1, 0x1p-1000, 8, 0x1p-1000);
    check_sum(-0x1p1000, 0x1p1000, 0x5p-1074, 8, 0x5p-1074);
}

static void subnormal_and_overflowing_results_round_once(void **state) {
    (void)state;
    for (int numerator = 1; numerator < 20; numerator++)
        check_against_rationals(&(small_system){1, .b = {6}, .d = {numerator * DBL_TRUE_MIN}});
    check_against_rationals(&(small_system){1, .b = {0.5}, .d = {-DBL_MAX}});
    check_against_rationals(&(small_system){1, .b = {DBL_MAX}, .d = {DBL_TRUE_MIN}});
}

/* In the first, the two runs would swap different rows. In the second, a pivot of one is noise. */
static void two_precisions_do_not_agree_on_a_wrong_answer(void **state) {
    (void)state;
    check_against_rationals(&(small_system){6,
                                            true,
                                            {1, -0x1p-199, -0x1p-23, -2, 0, 0x1p300},
                                            {3, -0x1p-200, 3, 0x1p-200, 2, 0},
                                            {0x1p-23, 2, 0x1p-199, 0x3p-24, 1, 0},
                                            {-3, -1, 3, 0x3p300, 3, -0x1p300}});
    check_against_rationals(&(small_system){6,
                                            true,
                                            {0, -0x1p-200, 0, 0x1p301, -0x1p-52, 1},
                                            {0x1p-200, 0, 0x3p-53, -0x1p-200, -3, 1},
                                            {0x1p-23, 0x1p-199, 0x1p-399, -3, -3, -0x3p-53},
                                            {0x3p300, 2, 2, -0x1p-23, -0x1p-52, -3}});
}

static void a_power_of_two_does_not_pass_for_one(void **state) {
    (void)state;
    for (int exponent = 1; exponent < 130; exponent++)
        assert_false(check_against_rationals(
            &(small_system){2, false, {0, 1}, {ldexp(1, exponent), 1}, {1}, {1, 2}}));
}

/* The rows sum to zero, yet the pivots are fractions that no binary precision holds. */
static void a_long_singular_system_is_told_from_its_neighbour(void **state) {
    (void)state;
    enum { ROWS = 5000 };
    static float a[ROWS], b[ROWS], c[ROWS], d[ROWS] = {1};
    for (int periodic = 0; periodic < 2; periodic++) {
        for (int i = 0; i < ROWS; i++) {
            a[i] = i > 0 || periodic ? (float)(3 + i % 7) : 0;
            c[i] = i < ROWS - 1 || periodic ? (float)(3 + (i + 3) % 7) : 0;
            b[i] = -a[i] - c[i];
        }
        reference_system system = {ROWS, sizeof(float), periodic, a, b, c, d};
        reference_solution solution;
        reference_solve(&solution, &system, true);
        assert_int_equal(solution.outcome, REFERENCE_SINGULAR);
        assert_true(solution.condition == INFINITY);
        assert_true(isnan(reference_rounded(&solution, 0, sizeof(float))));
        reference_solution_clear(&solution);

        b[ROWS / 2] = nextafterf(b[ROWS / 2], 0);
        reference_solve(&solution, &system, true);
        assert_int_equal(solution.outcome, REFERENCE_SOLVED);
        assert_true(solution.condition > 1e10 && isfinite(solution.condition));
        reference_solution_clear(&solution);
    }
}

static void every_input_that_counts_must_be_finite(void **state) {
    (void)state;
    for (int periodic = 0; periodic < 2; periodic++) {
        for (int entry = 0; entry < 12; entry++) {
            small_system s = {3, periodic, {1, 1, 1}, {4, 4, 4}, {1, 1, 1}, {1, 2, 3}};
            double *arrays[] = {s.a, s.b, s.c, s.d};
            arrays[entry / 3][entry % 3] = entry % 2 ? INFINITY : NAN;
            bool ignored = !periodic && (!isfinite(s.a[0]) || !isfinite(s.c[2]));
            reference_system system = view_of(&s);
            reference_solution solution;
            reference_solve(&solution, &system, true);
            expect_of(&s, solution.outcome == (ignored ? REFERENCE_SOLVED : REFERENCE_NOT_FINITE));
            expect_of(&s, ignored == (solution.condition < 3));
            reference_solution_clear(&solution);
        }
    }
}

/* The range is widened for each solve, which is safe only where MPFR keeps one for each thread. */
static void the_exponent_range_is_the_threads_own_and_is_put_back(void **state) {
    (void)state;
    assert_true(mpfr_buildopt_tls_p());
    mpfr_exp_t lowest = mpfr_get_emin(), highest = mpfr_get_emax();
    mpfr_set_emin(-10);
    mpfr_set_emax(10);
    small_system s = {2, false, {0, 0}, {0x1p-300, 0x1p300}, {0, 0}, {1, 1}};
    reference_system system = view_of(&s);
    reference_solution solution;
    reference_solve(&solution, &system, true);
    bool put_back = mpfr_get_emin() == -10 && mpfr_get_emax() == 10;
    mpfr_set_emin(lowest);
    mpfr_set_emax(highest);
    assert_true(put_back && solution.high[0] == 0x1p300 && solution.condition == 0x1p600);
    reference_solution_clear(&solution);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_rationals_without_dominance),
        cmocka_unit_test(agrees_with_rationals_on_small_integers),
        cmocka_unit_test(agrees_with_rationals_where_terms_are_absorbed),
        cmocka_unit_test(agrees_with_rationals_over_the_whole_range),
        cmocka_unit_test(ties_go_to_even_and_near_ties_do_not),
        cmocka_unit_test(cancellation_leaves_zeros_and_tiny_entries),
        cmocka_unit_test(subnormal_and_overflowing_results_round_once),
        cmocka_unit_test(two_precisions_do_not_agree_on_a_wrong_answer),
        cmocka_unit_test(a_power_of_two_does_not_pass_for_one),
        cmocka_unit_test(a_long_singular_system_is_told_from_its_neighbour),
        cmocka_unit_test(every_input_that_counts_must_be_finite),
        cmocka_unit_test(the_exponent_range_is_the_threads_own_and_is_put_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
