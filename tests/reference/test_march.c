#include "tests/reference/exact.h"

/* product = rows * vector */
static void multiply(mpq_t *product, mpq_t rows[][MOST_ROWS + 1], mpq_t *vector, int n) {
    mpq_t term;
    mpq_init(term);
    for (int i = 0; i < n; i++) {
        mpq_set_ui(product[i], 0, 1);
        for (int j = 0; j < n; j++) {
            mpq_mul(term, rows[i][j], vector[j]);
            mpq_add(product[i], product[i], term);
        }
    }
    mpq_clear(term);
}

static void check_march(const small_system *s, bool crank_nicolson) {
    static const int64_t checkpoints[] = {1, 2, 7};
    reference_system system = view_of(s);
    reference_solution solutions[3], *next = solutions;
    reference_step step = {crank_nicolson ? 2 : 1, crank_nicolson ? -1 : 0, system};
    step.terms.d = NULL;
    reference_march(solutions, &system, &step, checkpoints, 3);

    exact_solution exact;
    exact_init(&exact, s);
    mpq_t x[MOST_ROWS], d[MOST_ROWS];
    for (int i = 0; i < s->n; i++) {
        mpq_inits(x[i], d[i], NULL);
        mpq_set_d(d[i], s->d[i]);
    }
    for (int step = 1; step <= checkpoints[2]; step++) {
        multiply(x, exact.solved, d, s->n);
        multiply(d, exact.matrix, x, s->n);
        for (int i = 0; i < s->n; i++) {
            mpq_sub(d[i], x[i], crank_nicolson ? d[i] : x[i]);
            mpq_add(d[i], d[i], x[i]);
        }
        if (step != checkpoints[next - solutions])
            continue;
        expect_of(s, next->outcome == REFERENCE_SOLVED);
        for (int i = 0; i < s->n; i++)
            expect_of(s, next->high[i] == exact_rounded(x[i], sizeof(double)));
        reference_solution_clear(next++);
    }
    for (int i = 0; i < s->n; i++)
        mpq_clears(x[i], d[i], NULL);
    exact_clear(&exact);
}

static void agrees_with_rational_steps(void **state) {
    (void)state;
    gsl_rng *rng = gsl_rng_alloc(gsl_rng_mt19937);
    for (int trial = 0; trial < 80; trial++) {
        small_system s = random_system(rng, uniform_entry, 7);
        check_march(&s, trial % 2);
    }
    gsl_rng_free(rng);
}

static void an_entry_that_symmetry_keeps_at_zero_stays_zero(void **state) {
    (void)state;
    check_march(&(small_system){3, false, {0, -1, -1}, {3, 3, 3}, {-1, -1}, {1, 0, -1}}, true);
}

/* The state (1, -1) shrinks fivefold a step, while noise along (1, 1) does not shrink at all. */
static void precision_rises_where_noise_outgrows_the_state(void **state) {
    (void)state;
    small_system s = {2, false, {0, -2}, {3, 3}, {-2}, {1, -1}};
    reference_system system = view_of(&s);
    reference_solution solution;
    reference_march(&solution, &system, &(reference_step){.own = 1}, (int64_t[]){300}, 1);
    assert_int_equal(solution.outcome, REFERENCE_SOLVED);
    assert_true(fabs(solution.high[0] * pow(5, 300) - 1) < 1e-15);
    assert_true(solution.high[1] == -solution.high[0]);
    reference_solution_clear(&solution);
}

static void every_checkpoint_says_why_there_is_no_answer(void **state) {
    (void)state;
    const small_system systems[] = {{2, false, {0, 3}, {3, 3}, {3}, {1, 1}}, {1, .b = {NAN}}};
    for (int k = 0; k < 2; k++) {
        reference_system system = view_of(&systems[k]);
        reference_solution solutions[2];
        reference_march(solutions, &system, &(reference_step){.own = 1}, (int64_t[]){1, 5}, 2);
        for (int at = 0; at < 2; at++) {
            assert_int_equal(solutions[at].outcome, k ? REFERENCE_NOT_FINITE : REFERENCE_SINGULAR);
            reference_solution_clear(&solutions[at]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_rational_steps),
        cmocka_unit_test(an_entry_that_symmetry_keeps_at_zero_stays_zero),
        cmocka_unit_test(precision_rises_where_noise_outgrows_the_state),
        cmocka_unit_test(every_checkpoint_says_why_there_is_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
