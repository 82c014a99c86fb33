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

/* Thomas on one thread a system. It reads interleaved data, and does not say so. */
static const char interleaved_kernel[] =
    "#include <pcrbench_solver.h>\n"
    "#ifndef DIVIDE\n#define DIVIDE(p, q) ((p) / (q))\n#endif\n"
    "__global__ void solve(int n, int m, float *a, float *b, float *c, float *d, float *x) {\n"
    "    int s = blockIdx.x * 32 + threadIdx.x, unused;\n"
    "    if (s >= m) return;\n"
    "    for (int i = s + m; i < n * m; i += m) {\n"
    "        float f = DIVIDE(a[i], b[i - m]);\n"
    "        b[i] -= f * c[i - m], d[i] -= f * d[i - m];\n"
    "    }\n"
    "    for (int i = s + (n - 1) * m; i >= 0; i -= m)\n"
    "        x[i] = DIVIDE(d[i] - (i + m < n * m ? c[i] * x[i + m] : 0), b[i]);\n"
    "}\n"
    "#ifdef DECLARED\nconst char *pcrbench_refusal(const pcrbench_job *) { return nullptr; "
    "}\n#endif\n"
    "const char *pcrbench_solve(const pcrbench_job *j) {\n"
    "    if (j->element_size != 4) return \"float only\";\n"
    "    solve<<<(j->batch + 31) / 32, 32, 0, j->stream>>>(j->n, j->batch, (float *)j->a,\n"
    "        (float *)j->b, (float *)j->c, (float *)j->d, (float *)j->x);\n"
    "    return nullptr;\n"
    "}\n";

static void a_kernel_that_reads_another_layout_is_told_so(void **state) {
    (void)state;
    gpu_or_skip();
    command_result result =
        expect(1, ADVISE "--kernel %s --variants user-precise --out %s",
               scratch_text("columns.cu", interleaved_kernel), scratch_path("columns"));
    assert_int_equal(results_in("columns")->rows->cause, CAUSE_KERNEL);
    assert_contains(result.out, "--layout interleaved");
    assert_null(strstr(result.err, "unused"));
    assert_contains(file_text(scratch_path("columns/compiler.log")), "unused");
}

/* The kernel overwrites b and d, which each step must find whole again. */
static void a_users_own_flag_set_is_marched_and_timed_at_full_size(void **state) {
    (void)state;
    gpu_or_skip();
    expect(0,
           "NVCC_APPEND_FLAGS=-DDECLARED pcrbench advise --family adi --n 40 --batch 64 --steps 50 "
           "--sample 2 --layout interleaved --tol 0.01 --kernel %s "
           "--flag-set quick=-DDIVIDE=__fdividef --variants user-quick --time-batch 20000 --out %s",
           scratch_text("columns.cu", interleaved_kernel), scratch_path("own"));
    const result_row *row = row_in(results_in("own"), "user-quick", 0);
    assert_string_equal(row->flag_set, "quick");
    assert_true(row->entries_changed > 0 && row->systems_screened == 64 &&
                row->forward_error > 1e-7);
    assert_true(row->timed_batch == 20000 && row->time_ms > 0 && !row->underfills_card);
}

static void solve_takes_a_kernel(void **state) {
    (void)state;
    gpu_or_skip();
    assert_contains(expect(0, "pcrbench solve --kernel examples/my_kernel.cu --variant "
                              "user-fastmath --precision f32 --input " CASES "one-row.csv")
                        .out,
                    "0,0,5.00000000e-01");
}

/* Without fused multiply-adds, the card and the model must agree in every bit. */
static void the_card_steps_as_the_host_does(void **state) {
    (void)state;
    gpu_or_skip();
    static const char *const ways[] = {"--layout interleaved",
                                       "--layout middle-axis --step crank-nicolson",
                                       "--layout padded --step crank-nicolson --precision f64"};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
#define MARCH                                                                                      \
    "pcrbench solve --variant thomas-nofma --family black-scholes --n 37 --batch 70 --steps 20 "   \
    "--precision f32 %s --device "
        assert_string_equal(expect(0, MARCH "gpu", ways[i]).out,
                            expect(0, MARCH "cpu", ways[i]).out);
    }
}

static void the_worst_water_column_fails_the_gate(void **state) {
    (void)state;
    gpu_or_skip();
    expect(1,
           NO_PLOTS "pcrbench advise --family ocean --n 115 --batch 57600 --steps 3000 --tol 1e-2 "
                    "--variants pcr-fastmath --require pcr-fastmath --out %s",
           scratch_path("ocean"));
    const results *r = results_in("ocean");
    assert_true(row_in(r, "pcr-fastmath", 0)->forward_error >= 1.6e-2);
    assert_true(row_in(r, "increment-fastmath", 0)->total_error <
                row_in(r, "pcr-precise", 0)->total_error / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_card_finds_the_limits_of_fast_math),
        cmocka_unit_test(the_example_kernel_is_judged),
        cmocka_unit_test(a_faulting_kernel_leaves_the_other_rows),
        cmocka_unit_test(a_compile_error_is_shown),
        cmocka_unit_test(a_kernel_that_reads_another_layout_is_told_so),
        cmocka_unit_test(a_users_own_flag_set_is_marched_and_timed_at_full_size),
        cmocka_unit_test(solve_takes_a_kernel),
        cmocka_unit_test(the_card_steps_as_the_host_does),
        cmocka_unit_test(the_worst_water_column_fails_the_gate),

    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
