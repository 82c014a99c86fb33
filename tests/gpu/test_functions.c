/* `pcrbench functions` on a real card. */
#include "tests/gpu/card.h"

static void it_finds_the_known_faults_of_fast_math(void **state) {
    (void)state;
    gpu_or_skip();
    const command_result ran = run_command("pcrbench functions --out %s", scratch_path("out"));
    assert_int_equal(ran.status, 0);
    assert_contains(ran.out, "|x| from 1.18e-38 to 8.51e+37");
    assert_contains(ran.out, "x from -87.3 to 88.7");
    const char *csv = file_text(scratch_path("out/functions.csv"));
    assert_contains(csv, ",0,3.40282347e+38,false,0.5,"); /* the precise square root */
    assert_contains(file_text(scratch_path("out/functions.md")), "NaN");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_finds_the_known_faults_of_fast_math)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
