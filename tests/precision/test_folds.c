/* The float twin, and what is made of its constants. */
#include "harness/program/blame/mix.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/precision.h"
#include "harness/program/precision/twin.h"
#include "tests/cli/outcome.h"
#include "tests/precision/surveyed.h"

#include <math.h>

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n.file 1 \"/x/a.cu\"\n"
#define KERNEL(body) HEADER ".entry k()\n{\n.loc 1 7 0\n" body "\n}\n"

#define DECLARED(real)                                                                             \
    "# 1 \"a.cu\"\nstruct S {\nint n;\nint m;\n" real " a;\n" real                                 \
    " b;};\nstruct S s;\ndouble fixed;\n" real " list[99];\nstruct S f(){\n}"

/* To be freed. */
static char *after_edit(edit_stage stage, const char *text, const char *twin) {
    char *argument = mix_to_text(&(mix){.kind = MIX_UNCHANGED});
    file_content result;
    FILE *out = draft_open(&result, NULL);
    assert_true(twin_edit(out, &(edit_input){stage, text, argument, "", .twin = twin,
                                             DECLARED("float"), DECLARED("double")}));
    draft_close(out);
    free(argument);
    return result.bytes;
}

static void the_users_doubles_become_floats(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"double a = 1e-3 + .5 * 2. - 0x1p+3;",
         "float a = ((float)1e-3) + ((float).5) * ((float)2.) - ((float)0x1p+3);"},
        {"double2 z = make_double2(1, 2);", "float2 z = make_float2(1, 2);"},
        {"y = std::exp(x);", "y = (float)static_cast<double (*)(double)>(::exp)(x);"},
        {"long double doubled = 1.5f + 2.0L + 0xE1 + 1'000 + 3.0_km + v1.e;", NULL},
        {"puts(\"double 1.0\");\n#pragma omp double 1.0", NULL},
        {"real exp(real); a.sin(x); p->log(x); mine::pow(x, 2); vector<T> y0(n); y1 = 0;", NULL}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *form = "# 1 \"/x/a.cu\"\n# 1 \"/x/lib.h\" 1 3\ndouble half = 0.5;\n"
                           "# 2 \"/x/a.cu\" 2\n";
        char *twin = after_edit(EDIT_TWIN, phrase_of("%s%s", form, cases[i][0]).text, NULL);
        assert_string_equal(twin, phrase_of("%s%s", form, text_or(cases[i][1], cases[i][0])).text);
        free(twin);
    }
}

static void a_twin_counts_if_it_compiled_and_stores_no_double(void **state) {
    (void)state;
    static const char *const twins[] = {KERNEL("add.f32 %r, %a, %b;"),
                                        KERNEL("st.global.f64 [%p], %r;"), NULL};
    for (size_t i = 0; i < COUNT(twins); i++) {
        char *ptx = after_edit(EDIT_PTX, KERNEL("add.f64 %r, %a, %b;"), twins[i]),
             *twin = twin_of(ptx, TWIN_PTX);
        survey s = survey_of(ptx);
        assert_string_equal(twin, text_or(twins[i], ""));
        assert_true(s.step_count == 1 && s.steps->has_twin == (i == 0));
        survey_clear(&s), free(twin), free(ptx);
    }
    assert_null(twin_of(KERNEL("add.f64 %r, %a, %b;"), TWIN_PTX));
}

/* "7=0.5 8?" if line 7 has 0.5 in float, and line 8 something unknown. */
static phrase folds_in(const survey *s) {
    phrase words = {""};
    for (size_t i = 0; i < s->folds.count; i++) {
        const fold *f = &s->folds.each[i];
        phrase_add(&words, " ", "%ld%s", s->parts[f->part].line,
                   f->kind == FOLD_UNKNOWN ? "?" : phrase_of("=%.4g", (double)f->value).text);
    }
    return words;
}

#define TENTH "0d3FB999999999999A"
#define TENTH_F "0f3DCCCCCD"
#define TENTH_BYTES "154, 153, 153, 153, 153, 153, 185, 63"

#define EIGHTH_F "0f3E000000"
#define OUT(type, value) " st.global." type " [%out], " value ";"
#define DOUBLES(body) KERNEL(body OUT("f64", "%r"))
#define FLOATS(body) KERNEL(body OUT("f32", "%r"))

static void constants_are_paired_or_called_unknown(void **state) {
    (void)state;
    // clang-format off
    static const char *const cases[][3] = {
        /* rounded, in a register, and a factor that rounds to 1 */
        {DOUBLES("mul.f64 %r, %a, " TENTH ";"), FLOATS("mul.f32 %r, %a, " TENTH_F ";"), ""},
        {DOUBLES("mul.f64 %r, %a, " TENTH ";"), FLOATS("mov.f32 %c, " TENTH_F ";\n.loc 1 9 0\nmul.f32 %r, %c, %a;"), ""},
        {DOUBLES("mul.f64 %r, %a, 0d3FF0000000000001;"), FLOATS("mov.f32 %r, %a;"), ""},
        /* another value; under the other sign; 0; an overflow; as an integer; one of two copies */
        {DOUBLES("mov.f64 %r, 0dBFB999999999999A;"), FLOATS("mov.f32 %r, 0fBE000000;"), "7=-0.125"},
        {DOUBLES("sub.f64 %r, %a, " TENTH ";"), FLOATS("add.f32 %r, %a, 0fBE000000;"), "7=0.125"},
        {DOUBLES("max.f64 %m, %a, 0d0000000000000000; mul.f64 %r, %m, " TENTH ";"),
         FLOATS("max.f32 %m, %a, 0f00000000; mul.f32 %r, %m, 0f00000000;"), "7=0"},
        {DOUBLES("mul.f64 %r, %a, " TENTH ";"), FLOATS("mul.f32 %r, %a, 0f7F800000;"), "7=inf"},
        {DOUBLES("mov.u64 %r, 4591870180066957722;"), FLOATS("mov.u32 %r, 1040187392;"), "7=0.125"},
        {DOUBLES("mul.f64 %m, %a, " TENTH "; fma.rn.f64 %r, %b, " TENTH ", %m;"),
         FLOATS("mul.f32 %m, %a, " TENTH_F "; fma.rn.f32 %r, %b, " EIGHTH_F ", %m;"), "7=0.125"},
        /* one register for what are two values in float; and a value whose sign changes */
        {DOUBLES("mov.f64 %c, " TENTH "; mul.f64 %m, %a, %c; fma.rn.f64 %r, %b, %c, %m;"),
         FLOATS("mul.f32 %m, %a, " TENTH_F "; fma.rn.f32 %r, %b, " EIGHTH_F ", %m;"), "7?"},
        {DOUBLES("mul.f64 %r, %a, " TENTH ";"), FLOATS("mul.f32 %r, %a, 0fBDCCCCCD;"), "7?"},
        /* the compiler's choices: fusing, a branch for a selection, and vectors */
        {DOUBLES("fma.rn.f64 %r, %a, %b, %c;"), FLOATS("mul.f32 %m, %b, %a; add.f32 %r, %c, %m;"), ""},
        {DOUBLES("setp.lt.f64 %p, %a, %b; selp.f64 %r, %c, %d, %p;"),
         FLOATS("setp.geu.f32 %p, %a, %b; mov.f32 %r, %d; @%p bra $L; mov.f32 %r, %c; $L:"), ""},
        {DOUBLES("ld.global.f64 %a, [list]; ld.global.f64 %b, [list+8]; sub.f64 %r, %a, %b;"),
         FLOATS("ld.global.v2.f32 {%a, %b}, [list]; sub.f32 %r, %a, %b;"), ""},
        /* the same element and stride, and the next element */
        {DOUBLES("mad.wide.s32 %q, %i, 24, list; ld.global.f64 %r, [%q+16];"),
         FLOATS("mul.wide.s32 %o, %i, 12; add.s64 %q, list, %o; ld.global.f32 %r, [%q+8];"), ""},
        {DOUBLES("ld.global.f64 %r, [list+8];"), FLOATS("ld.global.f32 %r, [list+8];"), "7?"},
        /* half the offset, in what may be a struct */
        {DOUBLES("ld.global.f64 %r, [%p+16];"), FLOATS("ld.global.f32 %r, [%p+8];"), "7?"},
        /* a member after two integers; another member, twice; and two that change places */
        {DOUBLES("ld.const.f64 %r, [s+16];") ".const .b8 s[24];", FLOATS("ld.const.f32 %r, [s+12];") ".const .b8 s[16];", ""},
        {DOUBLES("ld.const.f64 %r, [s+16];") ".const .b8 s[24];", FLOATS("ld.const.f32 %r, [s+8];") ".const .b8 s[16];", "7?"},
        {DOUBLES("ld.const.f64 %r, [s+8];") ".const .b8 s[24];", FLOATS("ld.const.f32 %r, [s+12];") ".const .b8 s[16];", "7?"},
        {DOUBLES("ld.const.f64 %a, [s+8]; ld.const.f64 %b, [s+16]; sub.f64 %r, %a, %b;") ".const .b8 s[24];",
         FLOATS("ld.const.v2.f32 {%b, %a}, [s+8]; sub.f32 %r, %a, %b;") ".const .b8 s[16];", "7?"},
        /* a double that a library's type keeps in the twin */
        {KERNEL("ld.const.f64 %r, [fixed];" OUT("u32", "%r")), KERNEL("ld.const.f64 %r, [fixed];" OUT("u32", "%r")), "7?"},
        /* a factor for a divisor, another bound, another count of turns, and another variable */
        {DOUBLES("mul.f64 %r, %a, 0d3FD0000000000000;"), FLOATS("div.rn.f32 %r, %a, 0f40800001;"), "7?"},
        {DOUBLES("setp.lt.s32 %p, %i, 999; @%p ret;"), FLOATS("setp.lt.s32 %p, %i, 1000; @%p ret;"), "7?"},
        {DOUBLES("add.f64 %r, %a, %b;"), FLOATS("add.f32 %s, %a, %b; add.f32 %r, %s, %b;"), "7?"},
        {DOUBLES("ld.const.f64 %r, [dx];"), FLOATS("ld.const.f32 %r, [fx];"), "7?"},
        /* an integer with and without a sign: converted each way, divided, shifted and compared */
        {DOUBLES("cvt.rn.f64.s32 %r, %i;"), FLOATS("cvt.rn.f32.s32 %r, %i;"), ""},
        {DOUBLES("cvt.rn.f64.s32 %r, %i;"), FLOATS("cvt.rn.f32.u32 %r, %i;"), "7?"},
        {KERNEL("cvt.rzi.s32.f64 %r, %a;" OUT("u32", "%r")), KERNEL("cvt.rzi.u32.f32 %r, %a;" OUT("u32", "%r")), "7?"},
        {DOUBLES("div.s32 %k, %i, %j; cvt.rn.f64.s32 %r, %k;"), FLOATS("div.u32 %k, %i, %j; cvt.rn.f32.s32 %r, %k;"), "7?"},
        {DOUBLES("shr.s32 %k, %i, %j; cvt.rn.f64.s32 %r, %k;"), FLOATS("shr.u32 %k, %i, %j; cvt.rn.f32.s32 %r, %k;"), "7?"},
        {DOUBLES("setp.lt.s32 %p, %i, %j; @%p ret;"), FLOATS("setp.lt.u32 %p, %i, %j; @%p ret;"), "7?"},
        /* a stride that a loop's first turn does not show */
        {DOUBLES("mov.u64 %q, %p; $L: ld.global.f64 %r, [%q]; add.s64 %q, %q, 8; @%t bra $L;"),
         FLOATS("mov.u64 %q, %p; $L: ld.global.f32 %r, [%q]; add.s64 %q, %q, 8; @%t bra $L;"), "7?"},
        /* initial values: an array whose last float is 0, integers, and a struct */
        {HEADER ".const .f64 c = " TENTH ";", HEADER ".const .f32 c = 0f3E000000;", "0=0.125"},
        {HEADER ".const .b8 c[16] = {" TENTH_BYTES ", " TENTH_BYTES "};", HEADER ".const .b8 c[8] = {205, 204, 204, 61};", "0=0"},
        {HEADER ".global .b8 n[12] = {1, 0, 0, 0, 2, 0, 0, 0, 3};", HEADER ".global .b8 n[12] = {1, 0, 0, 0, 2, 0, 0, 0, 3};", ""},
        {HEADER ".global .b8 t[16] = {3, 0, 0, 0, 0, 0, 0, 0, " TENTH_BYTES "};", HEADER ".global .b8 t[8] = {3, 0, 0, 0, 0, 0, 0, 62};", "0=0.125"},
        {HEADER ".global .u32 n = 2;", HEADER ".global .u32 n = 3;", "0?"},
        {HEADER ".global .b8 s[24] = {3, 0, 0, 0, 4, 0, 0, 0, " TENTH_BYTES "};", HEADER ".global .b8 s[16] = {3, 0, 0, 0, 4, 0, 0, 0, 205, 204, 204, 61};", ""},
        {HEADER ".global .b8 s[24] = {3, 0, 0, 0, 4, 0, 0, 0, " TENTH_BYTES "};", HEADER ".global .b8 s[16] = {3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 62};", "0=0.125"},
        {HEADER ".global .b8 s[16] = {3, 0, 0, 0, 4, 0, 0, 0, " TENTH_BYTES "};", NULL, "0?"}};
    // clang-format on
    for (size_t i = 0; i < COUNT(cases); i++) {
        char *ptx = after_edit(EDIT_PTX, cases[i][0], cases[i][1]);
        survey s = survey_of(ptx);
        if (!text_is(folds_in(&s).text, cases[i][2]))
            fail_msg("'%s' and not '%s' for: %s", folds_in(&s).text, cases[i][2], ptx);
        survey_clear(&s), free(ptx);
    }
}

static void only_a_line_in_float_takes_floats_constants(void **state) {
    (void)state;
    char *ptx =
        after_edit(EDIT_PTX,
                   DOUBLES("mul.f64 %r, %a, " TENTH "; mov.u64 %s, 4591870180066957722;" OUT(
                       "u64", "%s")) ".const .b8 c[8] = {" TENTH_BYTES "};",
                   FLOATS("mul.f32 %r, %a, " EIGHTH_F "; mov.u32 %s, 1040187392;" OUT(
                       "u32", "%s")) ".const .b8 c[4] = {0, 0, 0, 62};");
    survey s = survey_of(ptx);
    assert_int_equal(s.part_count, 3);
    assert_string_equal(s.parts[2].name, "the initial value of c");
    char *line = edited_by(rounding_write, ptx, &(rounding){&s, .chosen = (bool[3]){true}}),
         *data = edited_by(rounding_write, ptx, &(rounding){&s, .chosen = (bool[3]){[2] = true}});
    assert_contains(line, ", 0d3FC0000000000000;"),
        assert_contains(line, "%s, 0x3FC0000000000000;");
    assert_contains(line, "{" TENTH_BYTES "}");
    assert_contains(data, "%a, " TENTH ";"), assert_contains(data, "{0, 0, 0, 0, 0, 0, 192, 63}");
    survey_clear(&s), free(line), free(data), free(ptx);
}

/* With its twin. */
static const char *ptx_from_nvcc(const char *name) {
    char *argument = mix_to_text(&(mix){.kind = MIX_UNCHANGED});
    program_build b = {.recipe = {"precise", "", .edit = argument}};
    const phrase command =
        phrase_of("%s -Werror all-warnings -arch=sm_80 -cubin tests/cases/precision/%s.cu --keep "
                  "--keep-dir %s -o %s",
                  nvcc_or_skip(), name, scratch_path(""), scratch_path("k.cubin"));
    failure why;
    if (!build_make(&b, &(sandbox){0}, command.text, &why))
        fail_msg("%s\n%s", why.message, job_last_words(&b.job, &(sandbox){0}));
    build_clear(&b), free(argument);
    return file_text(scratch_path(phrase_of("%s.ptx", name).text));
}

static phrase folds_under_nvcc(const char *name) {
    survey s = survey_of(ptx_from_nvcc(name));
    const phrase found = folds_in(&s);
    assert_true(s.steps->has_twin);
    survey_clear(&s);
    return found;
}

static void nvcc_shows_each_kind_of_fold_and_none_in_its_math_library(void **state) {
    (void)state;
    nvcc_or_skip();
    assert_string_equal(folds_under_nvcc("folded").text,
                        "21? 0=0.0001 7=3.457e-06 10=3.397e-06 14=inf");
    assert_string_equal(folds_under_nvcc("decided").text, "0? 0? 5? 6? 7? 8? 9? 10? 0=0 11=0 13=3");
    assert_string_equal(folds_under_nvcc("ties").text,
                        "6? 7? 8? 9? 10? 11? 12? 13? 14? 15? 16? 17? 20? 18=0.3 18=0.7");
    assert_string_equal(folds_under_nvcc("hidden").text, "8? 9? 10? 11? 12? 19? 20? 16=2.98e-06");
    assert_string_equal(folds_under_nvcc("functions").text, "");
    assert_string_equal(folds_under_nvcc("idioms").text, "");
}

static void a_kernel_that_was_launched_matters_even_if_it_did_nothing(void **state) {
    (void)state;
    char *ptx = after_edit(EDIT_PTX, DOUBLES("setp.ne.s32 %p, %i, 2; @%p ret;"),
                           FLOATS("setp.ne.s32 %p, %i, 3; @%p ret;"));
    precision_study p = {.survey = survey_of(ptx), .is_counted = true};
    assert_true(precision_may_matter(&p, p.survey.folds.each));
    survey_clear(&p.survey);
    survey_read(&p.survey, &(device_code){&(device_unit){.ptx = ptx}, .count = 1}, &(event_log){0},
                "");
    assert_false(precision_may_matter(&p, p.survey.folds.each));
    survey_clear(&p.survey), free(ptx);
}

static void the_librarys_idioms_are_rounded_in_the_programs_own_code(void **state) {
    (void)state;
    const char *ptx = ptx_from_nvcc("borrowed");
    survey s = survey_of(ptx);
    int rounded = 0;
    EACH_STEP (at, &s)
        for (int k = 1; k < at->instruction.operand_count; k++) {
            const double constant =
                constant_is_real(at->instruction.operands[k])
                    ? fabs((double_word){constant_bits(at->instruction.operands[k])}.value)
                    : 0;
            rounded += at->inputs >> k & 1 && (constant == 0x1.8p52 || constant == 2 * M_PI);
        }
    assert_int_equal(rounded, 3);
    /* It also stores doubles as integers, which ptxas must accept when they are rounded. */
    bool chosen[32];
    char *code = edited_by(rounding_write, ptx,
                           &(rounding){&s, .chosen = memset(chosen, true, sizeof chosen)});
    assert_true(file_write(scratch_path("rounded.ptx"), "w", code, strlen(code)));
    expect(0, "%s -arch=sm_80 -cubin %s -o %s", nvcc_or_skip(), scratch_path("rounded.ptx"),
           scratch_path("k.cubin"));
    survey_clear(&s), free(code);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_users_doubles_become_floats),
        cmocka_unit_test(a_twin_counts_if_it_compiled_and_stores_no_double),
        cmocka_unit_test(constants_are_paired_or_called_unknown),
        cmocka_unit_test(only_a_line_in_float_takes_floats_constants),
        cmocka_unit_test(a_kernel_that_was_launched_matters_even_if_it_did_nothing),
        cmocka_unit_test(the_librarys_idioms_are_rounded_in_the_programs_own_code),
        cmocka_unit_test(nvcc_shows_each_kind_of_fold_and_none_in_its_math_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
