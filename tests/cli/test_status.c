/* Systems whose answers are finite and far from right. */
#include "tests/cli/outcome.h"

static void assert_flagged(const char *name, const char *variant, const char *precision) {
    run_command(NO_PLOTS "pcrbench bench --device cpu --input tests/cases/status/%s.csv "
                         "--variants %s --precision %s --out %s",
                name, variant, precision, scratch_path(name));
    assert_int_equal(row_in(results_in(name), variant, 0)->systems_flagged, 1);
}

static void the_solver_flags_them(void **state) {
    (void)state;
    assert_flagged("advection", "hybrid-precise", "f32");
    assert_flagged("small-diagonal", "hybrid-precise", "f32");
    assert_flagged("toeplitz", "pivoting", "f64");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_solver_flags_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
