/* make on a machine that has no compiler yet. apt-get is a stand-in, so nothing is installed. */
#include "tests/setup/machine.h"

#include <stdbool.h>
#include <string.h>

/* Its compiler fails until apt-get has installed something. Under $CONFLICT, that takes a removal.
 */
static int new_machine(void **state) {
    (void)state;
    stand_in("sudo", "exec \"$@\"");
    stand_in("new-cc", "[ -e $HERE/installed ] && exec cc \"$@\"; exit 127");
    stand_in("apt-get", "echo \"$@\" >>$HERE/asked; [ $1 = install ] || exit 0\n"
                        "if [ -n \"$CONFLICT\" ]; then\n"
                        "    case \"$*\" in *--no-remove*) exit 100 ;; esac; touch $HERE/removed\n"
                        "fi; touch $HERE/installed");
    return on_machine("cd $HERE && rm -rf asked installed removed out").status;
}

#define MAKE "make CC=new-cc CXX=new-c++ NVCC= "

static void the_first_build_has_the_flags_of_every_later_one(void **state) {
    (void)state;
    assert_int_equal(on_machine(MAKE "$BUILD/host.flags").status, 0);
    assert_contains(file_text(scratch_path("asked")), "g++ libmpfr-dev");
    assert_contains(file_text(scratch_path("out/variants.mk")), "VARIANTS += pcr-fastmath");
    const char *first = file_text(scratch_path("out/host.flags"));
    const bool has_fma = run_command("grep -qw fma /proc/cpuinfo").status == 0;
    assert_int_equal(strstr(first, "-mfma") != NULL, has_fma);
    assert_int_equal(on_machine(MAKE "$BUILD/host.flags").status, 0);
    assert_string_equal(file_text(scratch_path("out/host.flags")), first);
}

static void no_package_is_removed(void **state) {
    (void)state;
    const command_result result = on_machine("CONFLICT=1 " MAKE);
    assert_int_not_equal(result.status, 0);
    assert_contains(result.err, "Missing packages: g++");
    assert_null(file_text(scratch_path("removed")));
}

static void looking_around_installs_nothing(void **state) {
    (void)state;
    assert_contains(on_machine(MAKE "help").out, "`bench`");
    assert_contains(on_machine(MAKE "-n bench").out, "pcrbench bench");
    assert_contains(on_machine(MAKE "-n lint").out, "clang-tidy");
    assert_int_equal(on_machine(MAKE "clean").status, 0);
    assert_null(file_text(scratch_path("asked")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_first_build_has_the_flags_of_every_later_one, new_machine),
        cmocka_unit_test_setup(no_package_is_removed, new_machine),
        cmocka_unit_test_setup(looking_around_installs_nothing, new_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
