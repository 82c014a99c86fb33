/* The advise command on a real card. Each test skips without one. */
#include "tests/cli/outcome.h"
#include "tests/gpu/card.h"

static void the_card_finds_the_limits_of_fast_math(void **state) {
    (void)state;
    gpu_or_skip();
    check_verdicts_at_the_limits_of_fast_math("gpu");
}

#define ADVISE "pcrbench advise --family dominant --n 100 --batch 50 --tol 1e-5 "

static void the_example_kernel_is_judged(void **state) {
    (void)state;
    gpu_or_skip();
    expect(0, ADVISE "--kernel examples/my_kernel.cu --variants thomas --out %s",
           scratch_path("example"));
    const results *r = results_in("example");
    const result_row *precise = row_in(r, "user-precise", 0), *fast = row_in(r, "user-fastmath", 0);
    assert_string_equal(fast->verdict, "safe");
    assert_string_equal(fast->flags, "-use_fast_math");
    assert_true(fast->time_ms > 0 && fast->rounded_fraction != precise->rounded_fraction);
}

static void a_faulting_kernel_leaves_the_other_rows(void **state) {
    (void)state;
    gpu_or_skip();
    const char *source =
        scratch_text("faulty.cu", "#include <pcrbench_solver.h>\n"
                                  "__global__ void fault(float *x) { *x = 1; }\n"
                                  "const char *pcrbench_solve(const pcrbench_job *job) {\n"
                                  "    fault<<<1, 1, 0, job->stream>>>(nullptr);\n"
                                  "    return nullptr;\n"
                                  "}\n");
    expect(1, ADVISE "--kernel %s --variants user-precise,thomas --out %s", source,
           scratch_path("faulty"));
    const results *r = results_in("faulty");
    assert_contains(row_in(r, "user-precise", 0)->status, "faulted");
    assert_string_equal(row_in(r, "thomas", 0)->verdict, "safe");
    assert_contains(expect(3, ADVISE "--kernel %s --variants user-precise --no-trial", source).err,
                    "user-precise: CUDA failed");
}

static void a_compile_error_is_shown(void **state) {
    (void)state;
    gpu_or_skip();
    const char *source = scratch_text("broken.cu", "int broken = undeclared_name;\n");
    assert_contains(expect(2, ADVISE "--kernel %s", source).err, "broken.cu(1): error");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_card_finds_the_limits_of_fast_math),
        cmocka_unit_test(the_example_kernel_is_judged),
        cmocka_unit_test(a_faulting_kernel_leaves_the_other_rows),
        cmocka_unit_test(a_compile_error_is_shown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
