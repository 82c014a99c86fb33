/* A build or a problem that does not suit the card. Each test skips without one. */
#include "tests/cli/outcome.h"
#include "tests/gpu/card.h"

#include <stdio.h>

#define BENCH "pcrbench bench --family dominant --variants thomas --precision f64 --n 512 "

static void a_build_for_another_card_names_the_right_one(void **state) {
    (void)state;
    const int present = gpu_or_skip()->card.compute_capability, other = present < 80 ? 90 : 75;
    const char *home = scratch_path("home");
    expect(0, "mkdir -p %s/gpu && cp \"$PCRBENCH_HOME/gpu/thomas.so\" %s/gpu", home, home);
    expect(0,
           "${NVCC:-nvcc} -std=c++17 -shared -Xcompiler -fPIC -arch=compute_%d -code=sm_%d "
           "-Ikernels kernels/device/*.cu -ldl -o %s/gpu/device.so",
           other, other, home);
    char advice[32];
    (void)snprintf(advice, sizeof advice, "make ARCH=sm_%d", present);
    assert_contains(expect(3, "PCRBENCH_HOME=%s " BENCH "--batch 4", home).err, advice);
}

/* Nine arrays of doubles, each an eighth of the card. A small host refuses them first. */
static void a_problem_larger_than_the_card_is_refused(void **state) {
    (void)state;
    const size_t rows = gpu_or_skip()->card.memory_bytes / 8 / sizeof(double);
    const char *message = expect(2, BENCH "--rows %zu", rows).err;
    if (strstr(message, "host memory"))
        skip();
    assert_contains(message, "rows need");
    assert_contains(message, "GiB is free");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_for_another_card_names_the_right_one),
        cmocka_unit_test(a_problem_larger_than_the_card_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
