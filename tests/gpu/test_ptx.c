/* Each variant's PTX holds the division that its flags should give. Needs nvcc, but no card. */
#include "harness/base/home.h"
#include "harness/build/variant.h"
#include "tests/support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The distinct instructions that match, in order, with a space after each. */
static const char *instructions_in(const char *ptx, const char *pattern, bool distinct) {
    char *path = home_path(ptx);
    bool built = file_text(path) != NULL;
    command_result found = run_command("grep -oE '%s' '%s' | %s | tr '\\n' ' '", pattern, path,
                                       distinct ? "LC_ALL=C sort -u" : "cat");
    free(path);
    if (!built)
        skip();
    return found.out;
}

static const char *ptx_of(const char *name) {
    static char path[128];
    /* These two link libpcr, and hold no kernel themselves. */
    if (strcmp(name, "hybrid-precise") == 0)
        return "gpu/kernels/libpcr/hybrid.ptx";
    if (strcmp(name, "accurate") == 0)
        return "gpu/kernels/libpcr/accurate.ptx";
    (void)snprintf(path, sizeof path, "variants/%s.ptx", name);
    return path;
}

static const char *expected_division(const variant *v) {
    if (strncmp(v->name, "cusparse", 8) == 0 || strcmp(v->name, "accurate") == 0)
        return "";
    bool fast = strstr(v->flags, "-use_fast_math"), flushed = strstr(v->flags, "-ftz=true");
    if (fast)
        return "div.approx.ftz.f32 ";
    /* Its a / b always has a = 1, which the compiler sees only in a precise division. */
    if (strcmp(v->name, "hybrid-precise") == 0)
        return "rcp.rn.f32 ";
    if (strstr(v->flags, "-DUSE_FDIVIDEF"))
        return flushed ? "div.approx.ftz.f32 " : "div.approx.f32 ";
    if (strstr(v->flags, "-prec-div=false"))
        return flushed ? "div.full.ftz.f32 " : "div.full.f32 ";
    return flushed ? "div.rn.ftz.f32 " : "div.rn.f32 ";
}

static void float_division_follows_the_flags(void **state) {
    (void)state;
    for (size_t i = 0; i < variant_count(); i++) {
        const variant *v = variant_at(i);
        if (!variant_is_kernel(v))
            continue;
        const char *found = instructions_in(ptx_of(v->name), "(div|rcp)[a-z.]*f32", true);
        if (strcmp(found, expected_division(v)) != 0)
            fail_msg("%s divides with '%s', not '%s'", v->name, found, expected_division(v));
    }
}

static void only_fmad_changes_double_code(void **state) {
    static const char *const arithmetic = "(div|rcp|mul|add|sub|fma)[a-z.]*f64";
    (void)state;
    const char *precise = instructions_in(ptx_of("pcr-precise"), arithmetic, false);
    assert_contains(precise, "div.rn.f64");
    for (size_t i = 0; i < variant_count(); i++) {
        const variant *v = variant_at(i);
        if (strncmp(v->name, "pcr-", 4) != 0)
            continue;
        bool same = strcmp(instructions_in(ptx_of(v->name), arithmetic, false), precise) == 0;
        if (same == (strstr(v->flags, "-fmad=false") != NULL))
            fail_msg("%s: its double code is %s", v->name, same ? "unchanged" : "changed");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(float_division_follows_the_flags),
                                       cmocka_unit_test(only_fmad_changes_double_code)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
