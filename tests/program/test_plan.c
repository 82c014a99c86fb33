/* What the watcher is asked to look at, where symbols are shared or differ between builds. */
#include "harness/base/text.h"
#include "harness/program/inject/plan.h"
#include "kernels/watch/symbol.h"
#include "tests/support/testing.h"

#include <sys/stat.h>

#define PRECISE_ID "__nv_static_30__45e56484_4_v_cu_d1b4563f_6401_"
#define FAST_ID "__nv_static_29__0badf00d_4_v_cu_d1b4563f_977_"

/* A kernel `step` that stores a quotient at `target`, which is a parameter or the variable. */
static device_unit unit_of(uint64_t image, const char *variable, const char *target) {
    return (device_unit){
        image, image,
        text_of(".global .align 4 .b8 %s[4];\n"
                ".entry step(.param .u64 a, .param .u64 b)\n{\n"
                "\t%s%s%s;\n"
                "\tdiv.rn.f32 %%f1, %%f2, %%f3;\n\tst.global.f32 [%%rd1], %%f1;\n\tret;\n}\n",
                variable, target ? "ld.param.u64 %rd1, [" : "mov.u64 %rd1, ",
                text_or(target, variable), target ? "]" : "")};
}

static void make(program_plan *p, device_unit *units, size_t count) {
    static char launched[] = "?1\t1\t0.0\tstep\tstep", *lines[] = {launched};
    *launched = LOG_KERNEL;
    plan_make(p, &(device_code){units, .count = count}, &(event_log){.lines = lines, .count = 1});
    while (count > 0)
        free(units[--count].ptx);
}

static void two_kernels_of_one_name_must_write_the_same_places(void **state) {
    (void)state;
    program_plan p;
    make(&p, (device_unit[]){unit_of(1, "t", "a"), unit_of(2, "t", "a")}, 2);
    assert_int_equal(p.head.kernel_count, 1);
    assert_null(p.unseeable);
    plan_clear(&p);
    make(&p, (device_unit[]){unit_of(1, "t", "a"), unit_of(2, "t", "b")}, 2);
    assert_string_equal(text_or(p.unseeable, ""),
                        "one of two different kernels that have the same name");
    plan_clear(&p);
}

static void a_process_that_never_lists_its_kernels_leaves_a_gap(void **state) {
    (void)state;
    static char begun[] = {LOG_TIMING, '\0'}, ended[] = {LOG_TIMED, '\0'},
                *lines[] = {begun, ended, begun};
    program_plan p;
    plan_make(&p, &(device_code){0}, &(event_log){.lines = lines, .count = 2});
    assert_null(p.unseeable);
    plan_make(&p, &(device_code){0}, &(event_log){.lines = lines, .count = 3});
    assert_contains(text_or(p.unseeable, ""), "_exit");
}

static void a_static_variable_has_one_name_in_all_builds_of_its_file(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"table2", "table2"},
        {"_ZN1q2inE", "_ZN1q2inE"},
        {PRECISE_ID "table", "table in v_cu"},
        {FAST_ID "table", "table in v_cu"},
        {"_ZN39_INTERNAL_45e56484_4_v_cu_d1b4563f_64191q2inE", "_ZN1q2inE"},
        {PRECISE_ID "_ZN39_INTERNAL_45e56484_4_v_cu_d1b4563f_640141_GLOBAL__N__45e56484_4_v_cu_"
                    "d1b4563f_64014anonE",
         "_ZN4anonE in v_cu"},
        {"_ZN99_INTERNAL_4", "_ZN"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        char name[WATCH_NAME_BYTES];
        symbol_lasting_name(name, cases[k][0]);
        assert_string_equal(name, cases[k][1]);
    }
}

static void expect_variable(const char *symbol, device_unit *own, size_t count) {
    program_plan p;
    failure why;
    make(&p, (device_unit[]){unit_of(1, PRECISE_ID "table", NULL)}, 1);
    (void)mkdir(scratch_path("run"), 0700);
    assert_true(plan_write(&p, &(watch_request){0}, &(device_code){own, .count = count},
                           scratch_path("run"), &why));
    assert_int_equal(run_command("grep -q %s %s", symbol, scratch_path("run/" WATCH_PLAN)).status,
                     0);
    plan_clear(&p);
    while (count > 0)
        free(own[--count].ptx);
}

static void each_build_is_watched_under_its_own_symbol_if_only_one_fits(void **state) {
    (void)state;
    expect_variable(PRECISE_ID "table", NULL, 0);
    expect_variable(
        FAST_ID "table",
        (device_unit[]){unit_of(1, FAST_ID "table", NULL), unit_of(1, FAST_ID "other", NULL)}, 2);
    expect_variable(
        PRECISE_ID "table",
        (device_unit[]){unit_of(1, FAST_ID "table", NULL), unit_of(2, FAST_ID "table", NULL)}, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_kernels_of_one_name_must_write_the_same_places),
        cmocka_unit_test(a_process_that_never_lists_its_kernels_leaves_a_gap),
        cmocka_unit_test(a_static_variable_has_one_name_in_all_builds_of_its_file),
        cmocka_unit_test(each_build_is_watched_under_its_own_symbol_if_only_one_fits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
