/* The whole of judge on host programs. */
#include "tests/cli/outcome.h"

#define JUDGE "pcrbench judge --device cpu --rounds 1 --flag-set fast=-ffast-math "
#define COMPILE "--build 'gcc -O2 {flags} host.c -o host' "
#define MAKEFILE "host: host.o\n\tgcc $^ -o $@\nhost.o: host.c\n\tgcc -O2 $(FLAGS) -c $<\n"

/* Starts in a new folder with host.c, host.f90 and a Makefile. */
static command_result in_project(int status, const char *commands) {
    static int projects;
    return expect(
        status,
        "p='%s/my project %d'; mkdir \"$p\" && cp tests/program/programs/host.* %s \"$p\" "
        "&& cd \"$p\" && %s",
        scratch_path(""), projects++, scratch_text("Makefile", MAKEFILE), commands);
}

static void says(int status, const char *commands, const char *words) {
    command_result result = in_project(status, commands);
    assert_contains(status == 2 ? result.err : result.out, words);
}

static void a_flag_is_held_to_the_tolerance(void **state) {
    (void)state;
    in_project(1, JUDGE COMPILE "--run ./host --flag-set o3=-O3 --tol 1e-8 --out ../out");
    const results *r = results_in("out");
    const result_row *fast = row_in(r, "program-fast", 0);
    assert_int_equal(r->row_count, 3);
    assert_string_equal(row_in(r, "program-o3", 0)->verdict, "safe");
    assert_string_equal(fast->verdict, "unsafe");
    assert_string_equal(fast->baseline, "program-precise");
    assert_string_equal(fast->worst_place, "line 2 of the output");
    assert_string_equal(fast->worst_value, "16777216");
    assert_true(fast->forward_error > 1.19e-7 && fast->forward_error < 1.2e-7);
    assert_true(fast->time_ms > 0 && fast->other_compiler && !(fast->rounding_noise >= 0));
    assert_contains(file_text(scratch_path("out/report.md")), "16777218");
    expect(0, "pcrbench compare %s %s", scratch_path("out"), scratch_path("out"));
    in_project(0, JUDGE COMPILE "--run ./host --tol 1e-6 --require program-fast --out ../loose");
    assert_contains(
        expect(1, "pcrbench compare %s %s", scratch_path("loose"), scratch_path("out")).out,
        "no longer safe");
}

static void each_file_has_its_own_scale(void **state) {
    (void)state;
    says(1, JUDGE COMPILE "--run './host > log' --output log --output small.bin:f32 --tol 1e-3",
         "small.bin[0] is 0 where precise has");
}

static void fortran_is_judged_against_a_reference(void **state) {
    (void)state;
    says(1,
         "echo 1 > truth && " JUDGE "--build 'gfortran -O2 {flags} host.f90' --run ./a.out "
         "--output whole.bin:f64 --reference truth --tol 1e-8",
         "is 0 where the reference has 1");
}

static void a_run_that_breaks_is_unsafe(void **state) {
    (void)state;
    says(1, JUDGE COMPILE "--run 'exec ./host crash' --tol 1", "the run fails (Aborted)");
    says(1, JUDGE COMPILE "--run './host hang' --tol 1", "had not ended");
    says(1, "echo 1.000 > small.bin; " JUDGE COMPILE "--run './host silent' --output small.bin:f32",
         "no readable small.bin");
    says(1, JUDGE COMPILE "--run ./host --ignore 'sum|took' --tol 1e-3", "no number");
}

#define SNAPSHOT "find .. -path '../*/*' -printf '%p %s %T@\\n' | sort"
/* Judges between two listings of all the projects, which must agree. */
#define UNTOUCHED(judging)                                                                         \
    SNAPSHOT " > ../before; " judging "; s=$?; " SNAPSHOT " | cmp - ../before || s=99; exit $s"

static void a_built_tree_is_built_again_and_left_alone(void **state) {
    (void)state;
    says(1,
         "make -s && head -c 2000000 /dev/zero > large && ln -s \"$PWD/small.bin\" link && ./host "
         "&& " UNTOUCHED(
             JUDGE "--build \"make -C '$PWD' FLAGS='{flags}'\" --tol 1e-8 "
                   "--run './host && mkdir new && echo >> large && echo > link && rm Makefile'"),
         "is 16777216 where precise has 16777218");
}

static void a_configured_cmake_folder_is_built_in_the_copy(void **state) {
    (void)state;
    says(1,
         "printf 'cmake_minimum_required(VERSION 3.18)\\nproject(p C)\\nadd_executable(host "
         "host.c)' "
         "> CMakeLists.txt && cmake -B build && make -s -C build && " UNTOUCHED(
             JUDGE "--build \"cmake -DCMAKE_C_FLAGS='-O2 {flags}' build && make -C build\" "
                   "--run build/host --tol 1e-8"),
         "is 16777216 where precise has 16777218");
}

static void files_outside_the_folder_are_read_but_not_changed(void **state) {
    (void)state;
    says(2,
         "mkdir ../kept && echo 1 > ../kept/state && " UNTOUCHED(
             JUDGE COMPILE "--run 'cat ../kept/state && ./host > ../kept/state'"),
         "kept/state is not part of the copy");
    says(2, "mkdir ../last && " UNTOUCHED(JUDGE COMPILE "--run 'mv ../kept/../last ../kept/moved'"),
         "last is not part of the copy");
    says(2, "echo mine > results.csv && " JUDGE COMPILE "--run ./host --output results.csv --out .",
         "would replace your results.csv");
}

static void a_program_that_cannot_be_watched_gets_no_links(void **state) {
    (void)state;
    says(1,
         "head -c 2000000 /dev/zero > small.bin && " UNTOUCHED(
             JUDGE "--build 'gcc -O2 -static {flags} host.c' --run ./a.out --tol 1e-8"),
         "inconclusive");
    says(1,
         "head -c 2000000 /dev/zero > small.bin && echo 'LD_PRELOAD= ./host' > job && " UNTOUCHED(
             JUDGE COMPILE "--run 'sh job' --output small.bin:f32 --tol 1e-8"),
         "inconclusive");
}

static void a_stale_build_is_never_safe(void **state) {
    (void)state;
    says(1, JUDGE "--build 'make UNUSED={flags}' --run ./host --tol 1",
         "gave the flags to no compiler");
    says(1, "make -s && " JUDGE "--build 'gcc {flags} host.c -o other' --run ./host --tol 1",
         "the program that ran was not built again");
    says(1,
         "make -s && touch empty.c && " JUDGE
         "--build 'gcc {flags} empty.c host.o' --run ./a.out --tol 1",
         "host.o was not built again");
    says(1, JUDGE "--build 'gcc -Ofast {flags} host.c' --run ./a.out --tol 1",
         "already has -Ofast");
    says(1,
         JUDGE
         "--flag-set precise=-O2 --build 'gcc -ffast-math {flags} host.c' --run ./a.out --tol 1",
         "already has -ffast-math");
    says(1, JUDGE "--flag-set o=-Ofast --build 'gcc {flags} host.c -O3' --run ./a.out --tol 1",
         "a later flag undid them");
    says(1,
         "touch empty.c && " JUDGE
         "--build 'gcc -c {flags} empty.c && gcc empty.o host.c' --run ./a.out --tol 1",
         "such as host.c, was compiled without");
    says(1,
         "make -s && ar r libhost.a host.o && touch empty.c && " JUDGE
         "--build 'gcc {flags} empty.c -L. -lhost' --run ./a.out --tol 1",
         "libhost.a was not built again");
    says(1,
         "make -s && " JUDGE "--build 'gcc {flags} host.c' --run './a.out > log && ./host' --tol 1",
         "host was not built again");
}

static void results_that_were_not_compared_are_named(void **state) {
    (void)state;
    says(1, JUDGE COMPILE "--run './host > u.dat; echo dt = 0.1000000' --tol 1e-3",
         "also wrote u.dat");
}

static void bad_input_gets_its_cause(void **state) {
    (void)state;
    says(2, "echo 'int x = ;' >> host.c; " JUDGE COMPILE "--run ./host", "expected expression");
    says(2, JUDGE COMPILE "--run ./absent", "absent: not found");
    says(2, JUDGE COMPILE "--run ./host --output small.bin:f32 --reference host.f90", "must match");
    says(2, JUDGE COMPILE "--run ./host --output /elsewhere/x", "must lie in the current folder");
    says(2, JUDGE "--build make --run ./host", "needs {flags}");
    says(2, JUDGE COMPILE "--run ./host --ignore '('", "no regular expression");
    says(2, JUDGE COMPILE "--run ./host --require program-fastmath", "no such variant");
    says(2, "pcrbench judge absent.cu", "absent.cu: No such file");
    in_project(3, NO_GPU "pcrbench judge host.c");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flag_is_held_to_the_tolerance),
        cmocka_unit_test(each_file_has_its_own_scale),
        cmocka_unit_test(fortran_is_judged_against_a_reference),
        cmocka_unit_test(a_run_that_breaks_is_unsafe),
        cmocka_unit_test(a_built_tree_is_built_again_and_left_alone),
        cmocka_unit_test(a_configured_cmake_folder_is_built_in_the_copy),
        cmocka_unit_test(files_outside_the_folder_are_read_but_not_changed),
        cmocka_unit_test(a_program_that_cannot_be_watched_gets_no_links),
        cmocka_unit_test(results_that_were_not_compared_are_named),
        cmocka_unit_test(a_stale_build_is_never_safe),
        cmocka_unit_test(bad_input_gets_its_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
