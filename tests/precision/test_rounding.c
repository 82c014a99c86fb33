/* The edits of `precision`, run on the host, and the lines and arrays that they go by. */
#include "harness/program/precision/precision.h"
#include "tests/precision/surveyed.h"
#include "tests/support/ptx_machine.h"

#include <math.h>

#define KERNEL(body)                                                                               \
    ".version 8.0\n.target sm_80\n.address_size 64\n.file 1 \"/x/a.cu\"\n"                         \
    ".entry k(.param .u64 p, .param .u64 q)\n{\n.loc 1 7 0\n" body "\n}\n"

enum { EVERY_PART = -1, ARRAYS = -2 };

/* With one line chosen, or one of the two above. */
static ptx_machine *machine_for(const char *ptx, rounding_kind kind, long line) {
    survey s = survey_of(ptx);
    bool chosen[16] = {false};
    for (size_t i = 0; i < s.part_count; i++)
        chosen[i] =
            line == EVERY_PART || (line == ARRAYS ? s.parts[i].is_array : s.parts[i].line == line);
    for (size_t i = 0; i < s.step_count; i++)
        s.steps[i].tally = (step_tally){1, .bits.cancelled = 9};
    char *code = edited_by(rounding_write, ptx, &(rounding){&s, kind, chosen, 8});
    ptx_machine *m = machine_load(strstr(code, ".entry"));
    free(code), survey_clear(&s);
    return m;
}

static double result_of(ptx_machine *m, bool is_double, double a, double b, double c) {
    machine_set(m, "%a", is_double, a), machine_set(m, "%b", is_double, b),
        machine_set(m, "%c", is_double, c);
    machine_run(m);
    return machine_get(m, "%r", is_double);
}

static void operations_in_double_give_the_bits_of_float(void **state) {
    (void)state;
    static const char *const codes[] = {
        KERNEL("add.f64 %r, %a, %b;"), KERNEL("mul.f64 %r, %a, 0d3FB999999999999A;"),
        KERNEL("div.rn.f64 %r, %a, %b;"), KERNEL("sqrt.rn.f64 %r, %a;"),
        KERNEL("fma.rn.f64 %r, %a, %b, %c;")};
    srand48(1);
    for (size_t k = 0; k < COUNT(codes); k++) {
        ptx_machine *m = machine_for(codes[k], ROUND_TO_FLOAT, EVERY_PART);
        for (int i = 0; i < 2000; i++) { /* well beyond float's range too */
            const double a = exp(200 * drand48() - 100), b = -a * exp(9 * drand48() - 4),
                         c = drand48();
            const float x = (float)a, y = (float)b;
            const float expected[] = {x + y, x * 0.1F, x / y, sqrtf(x), fmaf(x, y, (float)c)};
            const double found = result_of(m, true, a, b, c);
            assert_true(found == expected[k] || (isnan(found) && isnan(expected[k])));
        }
        machine_free(m);
    }
}

static void only_the_chosen_line_is_rounded(void **state) {
    (void)state;
    const char *code = KERNEL(
        "add.f64 %t, %a, %b;\n.loc 1 8 0\nsub.f64 %u, %t, %a;\n.loc 1 9 0\nmul.f64 %r, %u, %c;");
    for (long line = 7; line <= 10; line++) {
        ptx_machine *m = machine_for(code, ROUND_TO_FLOAT, line);
        assert_true(result_of(m, true, 1, 0x1p-40, 0.1) == (line < 9    ? 0
                                                            : line == 9 ? 0x1p-40 * 0.1F
                                                                        : 0x1p-40 * 0.1));
        machine_free(m);
    }
}

static void a_static_kernel_is_not_taken_for_the_math_librarys(void **state) {
    (void)state;
    survey s = survey_of(".func __nv_exp()\n{\nadd.f64 %r, %a, %b;\n}\n"
                         ".entry __nv_static_5__a_cu__Z1kv()\n{\nmul.f64 %r, %a, %b;\n}\n");
    assert_true(s.step_count == 1 && s.steps->kind == STEP_ARITHMETIC);
    survey_clear(&s);
}

static void an_instruction_whose_guard_fails_leaves_its_result_alone(void **state) {
    (void)state;
    ptx_machine *m =
        machine_for(KERNEL("mov.f64 %r, %c; @%p add.f64 %r, %a, %b;"), ROUND_TO_FLOAT, EVERY_PART);
    assert_true(result_of(m, true, 1, 2, 0.1) == 0.1);
    machine_free(m);
}

static void an_array_rounds_what_a_line_in_double_stores(void **state) {
    (void)state;
    const char *code =
        KERNEL("ld.param.u64 %rd1, [p]; add.f64 %t, %a, %b; st.global.f64 [%rd1], %t;\n"
               "mov.f64 %r, %t;");
    ptx_machine *m = machine_for(code, ROUND_TO_FLOAT, ARRAYS);
    assert_true(result_of(m, true, 0.1, 0.2, 0) == (float)(0.1 + 0.2));
    assert_true(machine_get(m, "%rd1", true) == (float)(0.1 + 0.2));
    machine_free(m);
}

/* The compiler has unrolled two additions, and moved the store behind them. */
static void an_element_that_stays_in_a_register_is_rounded_at_each_turn(void **state) {
    (void)state;
#define TWICE "ld.param.u64 %rd1, [p]; add.f64 %t, %a, %b; add.f64 %u, %t, %b;\n"
    static const char *const codes[] = {KERNEL(TWICE "st.global.f64 [%rd1], %u;"),
                                        KERNEL(TWICE "mov.f64 %v, %u; st.global.f64 [%rd1], %v;"),
                                        KERNEL(TWICE ".loc 1 8 0\nst.global.f64 [%rd1], %u;")};
    for (size_t k = 0; k < COUNT(codes); k++) {
        ptx_machine *m = machine_for(codes[k], ROUND_TO_FLOAT, ARRAYS);
        const bool is_a_variable = k == 2;
        result_of(m, true, 1, 0x1.8p-25, 0);
        assert_true(machine_get(m, "%rd1", true) == (is_a_variable ? 1 + 0x1p-23 : 1));
        machine_free(m);
    }
}

static void an_atomic_sum_stalls_as_it_does_in_float(void **state) {
    (void)state;
    ptx_machine *m =
        machine_for(KERNEL("atom.global.add.f64 %r, [%rd1], %a;"), ROUND_TO_FLOAT, EVERY_PART);
    float sum = 1;
    machine_set(m, "%rd1", true, sum);
    for (int i = 0; i < 300; i++) {
        const double term = i < 200 ? 3e-7 : 1e-8;
        assert_true(result_of(m, true, term, 0, 0) == sum);
        sum += (float)term;
    }
    machine_free(m);
}

static void the_idioms_of_the_math_library_still_work(void **state) {
    (void)state;
    ptx_machine *m =
        machine_for(KERNEL("mov.f64 %s, 0d4338000000000000; fma.rn.f64 %t, %a, %b, %s;\n"
                           "mov.b64 {%low, %high}, %t; add.rn.f64 %r, %t, 0dC338000000000000;"),
                    ROUND_TO_FLOAT, EVERY_PART);
    assert_true(result_of(m, true, 4.1, 3, 0) == 12 && *machine_cell(m, "%low") == 12);
    machine_free(m);
    m = machine_for(KERNEL("fma.rn.f64 %t, %a, 0d3FF921FB54442D18, %b;\n"
                           "fma.rn.f64 %r, %a, 0d3C91A62633145C00, %t;"),
                    ROUND_TO_FLOAT, EVERY_PART);
    assert_true(fabs(result_of(m, true, -63662, 100000, 0) - remainder(100000, M_PI_2)) < 1e-7);
    machine_free(m);
}

static void a_gain_multiplies_the_rounding_error_of_its_line(void **state) {
    (void)state;
    const char *code = KERNEL("mul.f32 %r, %a, %b;");
    ptx_machine *chosen = machine_for(code, AMPLIFY_RESULTS, 7),
                *other = machine_for(code, AMPLIFY_RESULTS, 8);
    srand48(2);
    for (int i = 0; i < 200; i++) {
        const float a = (float)(1 + drand48()), b = (float)(1 + drand48()), rounded = a * b;
        const double error = (double)a * b - rounded;
        assert_true(fabs(result_of(chosen, false, a, b, 0) - rounded - 256 * error) <= 0x1p-22);
        assert_true(result_of(other, false, a, b, 0) == rounded);
    }
    machine_free(chosen), machine_free(other);
}

static void the_terms_of_a_difference_lose_their_last_bits(void **state) {
    (void)state;
    ptx_machine *m = machine_for(KERNEL("sub.f32 %r, %a, %b;"), AMPLIFY_TERMS, 7);
    assert_true(result_of(m, false, 1 + 0x17Fp-23, 1, 0) == 0x100p-23);
    machine_free(m);
}

static void what_cannot_or_must_not_be_rounded_is_told_apart(void **state) {
    (void)state;
    survey s = survey_of(KERNEL(
        "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%a, %b}, {%c}, {%d}, {%a, %b};\n"
        "mul.f64 %r, %a, 0d3BF921FB54442D19; cvt.f64.f32 %a, %f;\n"
        "add.f32 %t, %s, %y; sub.f32 %u, %t, %s;") ".func __internal_accurate_pow()\n{\nadd.f64 "
                                                   "%r, %a, %b;\n}\n");
    assert_int_equal(s.step_count, 3);
    assert_true(s.steps[0].kind == STEP_UNKNOWN && !s.steps[1].is_deliberate &&
                s.steps[2].is_deliberate);
    survey_clear(&s);
}

/* GCC calls newlib's functions, in units of their own, and has one register for a pair. */
static void gcc_code_is_rounded_around_its_calls(void **state) {
    (void)state;
    const char *code = KERNEL("ld.param.f64 %c, [p]; st.param.f64 [%out_arg1], %a;\n"
                              "call (%value_in), sin, (%out_arg1); ld.param.f64 %r, [%value_in];\n"
                              "st.v2.f64 [%r9], %pair;");
    survey s = survey_of(code);
    assert_int_equal(s.step_count, 3);
    assert_true(s.steps[0].inputs && !s.steps[0].gives_real && s.steps[1].gives_real);
    assert_string_equal(step_elements(&s.steps[2], 1).each[1], "%pair.y");
    survey_clear(&s);
    s = survey_of(
        "\n.file 2 \"../newlib/libm/math/s_sin.c\"\n.func sin()\n{\nadd.f64 %r, %a, %b;\n}\n");
    assert_int_equal(s.step_count, 0);
    survey_clear(&s);
}

static void arrays_are_named_as_a_user_knows_them(void **state) {
    (void)state;
    survey s = survey_of(
        KERNEL(".shared .b8 _ZZ1kE4tile[64];\nld.param.u64 %rd1, [q]; ld.global.f64 %a, [%rd1];\n"
               "mov.u32 %r1, _ZZ1kE4tile; st.shared.f64 [%r1], %a;\n"
               "ld.global.u64 %rd2, [%rd1+8]; st.f64 [%rd2], %a;"));
    assert_int_equal(s.part_count, 4);
    assert_string_equal(s.parts[1].name, "argument 2 of k");
    assert_string_equal(s.parts[2].name, "shared tile in k");
    assert_string_equal(s.parts[3].name, "the memory that /x/a.cu:7 writes");
    assert_true(s.steps[0].bytes == 8 && s.steps[1].bytes == 0);
    survey_clear(&s);
}

static void the_terms_of_an_inlined_function_are_not_the_users(void **state) {
    (void)state;
    survey s = survey_of(KERNEL("mov.f64 %s, 0d0000000000000000; fma.rn.f64 %x, %a, %b, %s;\n"
                                "mov.f64 %c, 0dBFE62E42FEFA39EF; fma.rn.f64 %t, %k, %c, %x;\n"
                                "sub.f64 %u, %t, %x; fma.rn.f64 %e, %u, %t, %c;\n"
                                "fma.rn.f64 %r, %e, %a, 0dBFF0000000000000;"));
    assert_int_equal(s.step_count, 5);
    for (size_t i = 0; i < s.step_count; i++)
        assert_int_equal(s.steps[i].is_in_library, i > 0 && i < 4);
    survey_clear(&s);
}

static void a_stray_double_gets_its_likely_cause(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"a.cu", "y = 2.0f * x1.e + 1e-3 * z;", "the constant 1e-3 has no f"},
        {"a.cu", "y = x * .5;", "the constant .5 has no f"},
        {"a.cu", "y = M_PI * x;", "the constant M_PI is a double"},
        {"a.cu", "y = h * 1.5e3f; // not 0.1",
         "a variable, a macro or a function there is in double"},
        {"a.f90", "y = 0.5 * x + 1.0d-3 ! not 2d0", "the constant 1.0d-3 is a double"}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *ptx =
            text_of("\n.file 1 \"%s\"\n.entry k()\n{\n.loc 1 1 0\nmul.f64 %%r, %%a, %%b;\n}\n",
                    scratch_text(cases[i][0], cases[i][1]));
        precision_study p = {.survey = survey_of(ptx), .parts = &(part_finding){0}};
        results r;
        results_init(&r);
        precision_describe_line(results_add_line(&r), &p, 0);
        assert_string_equal(r.lines->stray_cause, cases[i][2]);
        results_clear(&r), survey_clear(&p.survey), free(ptx);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_in_double_give_the_bits_of_float),
        cmocka_unit_test(only_the_chosen_line_is_rounded),
        cmocka_unit_test(a_static_kernel_is_not_taken_for_the_math_librarys),
        cmocka_unit_test(an_instruction_whose_guard_fails_leaves_its_result_alone),
        cmocka_unit_test(an_array_rounds_what_a_line_in_double_stores),
        cmocka_unit_test(an_element_that_stays_in_a_register_is_rounded_at_each_turn),
        cmocka_unit_test(an_atomic_sum_stalls_as_it_does_in_float),
        cmocka_unit_test(the_idioms_of_the_math_library_still_work),
        cmocka_unit_test(a_gain_multiplies_the_rounding_error_of_its_line),
        cmocka_unit_test(the_terms_of_a_difference_lose_their_last_bits),
        cmocka_unit_test(what_cannot_or_must_not_be_rounded_is_told_apart),
        cmocka_unit_test(gcc_code_is_rounded_around_its_calls),
        cmocka_unit_test(arrays_are_named_as_a_user_knows_them),
        cmocka_unit_test(the_terms_of_an_inlined_function_are_not_the_users),
        cmocka_unit_test(a_stray_double_gets_its_likely_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
