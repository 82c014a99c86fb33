/* What a full disk, an unwritable folder and Ctrl-C leave behind. */
#include "tests/cli/outcome.h"

/* Each writes to --out. */
static const char *const writers[] = {
    "pcrbench bench --device cpu --family adi --variants thomas",
    "pcrbench advise --device cpu --family adi --variants thomas --tol 0.01",
    "pcrbench explain --device cpu --family adi --variant pcr-precise"};
enum { WRITER_COUNT = sizeof writers / sizeof *writers };

/* What is in the folder, byte for byte. */
static const char *contents(const char *folder) {
    return expect(0, "cd %s && ls -A && cksum *", folder).out;
}

static const char *folder_with_results(const char *name) {
    for (size_t i = 0; i < WRITER_COUNT; i++)
        expect(0, NO_PLOTS "%s --n 8 --batch 2 --out %s", writers[i], scratch_path(name));
    return scratch_path(name);
}

static void an_unwritable_folder_is_refused_before_the_run(void **state) {
    (void)state;
    const char *file = scratch_text("file", "mine");
    for (size_t i = 0; i < WRITER_COUNT; i++)
        assert_contains(
            expect(2, "%s --n 8 --batch 2 --steps 1e7 --out %s/below", writers[i], file).err, file);
    assert_contains(
        expect(2, "pcrbench plot %s --plots %s/below", folder_with_results("to-draw"), file).err,
        file);
    assert_string_equal(file_text(file), "mine");
}

static void a_full_disk_leaves_earlier_results_whole(void **state) {
    (void)state;
    const char *folder = folder_with_results("full"), *before = contents(folder);
    for (size_t i = 0; i < WRITER_COUNT; i++) {
        assert_contains(expect(2, "ulimit -f 4; %s --n 6,7,8,9 --batch 2 --out %s >/dev/null",
                               writers[i], folder)
                            .err,
                        folder);
        assert_string_equal(contents(folder), before);
    }
}

static void a_picture_that_does_not_fit_leaves_the_earlier_one(void **state) {
    (void)state;
    if (run_command("command -v gnuplot").status != 0)
        skip();
#define DRAWN "pcrbench bench --device cpu --variants thomas --family adi --n 8 --batch 2 --out %s"
    const char *folder = scratch_path("drawn");
    expect(0, DRAWN " && cp %s/accuracy.png %s.png", folder, folder, folder);
    assert_contains(expect(2, "ulimit -f 20; " DRAWN " >/dev/null", folder).err, "accuracy.png");
    assert_contains(expect(2, "ulimit -f 20; pcrbench plot %s", folder).err, ".png");
    expect(0, "cmp %s/accuracy.png %s.png", folder, folder);
    assert_contains(
        expect(2,
               "ulimit -f 20; pcrbench explain --device cpu --variant pcr-ftz --input " CASES
               "one-row.csv --out %s",
               folder)
            .err,
        "explain.png");
}

static void output_that_is_lost_gives_exit_2(void **state) {
    static const char *const commands[] = {
        "pcrbench --version", "pcrbench bench --help", "pcrbench list",
        "pcrbench solve --variant mpfr --input " CASES "uneven.csv", BENCH "--n 8 --batch 2"};
    (void)state;
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_contains(expect(2, "%s >/dev/full", commands[i]).err, "standard output");
        assert_contains(expect(2, "%s >&-", commands[i]).err, "standard output");
    }
    expect(2, BENCH "--n 8 --batch 2 --out %s >&- 2>&-", scratch_path("closed"));
    assert_int_equal(results_in("closed")->row_count, 2);
}

static void ctrl_c_leaves_earlier_results_whole(void **state) {
    (void)state;
    const char *folder = folder_with_results("stopped"), *before = contents(folder);
    for (size_t i = 0; i < WRITER_COUNT; i++) {
        expect(130,
               "timeout --preserve-status -s INT 0.5 env --default-signal=INT %s --n 64 --batch 2 "
               "--steps 1e7 --out %s",
               writers[i], folder);
        assert_string_equal(contents(folder), before);
    }
}

static void ctrl_c_among_the_plots_leaves_the_earlier_ones_and_says_so(void **state) {
    (void)state;
    expect(0, "chmod +x %s", scratch_text("gnuplot", "#!/bin/sh\nkill -INT $PPID; echo picture\n"));
    const char *folder = folder_with_results("half-drawn");
    const char *picture = scratch_text("half-drawn/accuracy.png", "earlier");
    const char *before = contents(folder);
#define INTERRUPTED "env --default-signal=INT PATH=%s:$PCRBENCH_HOME "
    expect(130, INTERRUPTED "pcrbench plot %s", scratch_path(""), folder);
    assert_string_equal(contents(folder), before);

    assert_contains(
        expect(130, INTERRUPTED "%s --n 9 --batch 2 --out %s", scratch_path(""), writers[0], folder)
            .err,
        "no plots: interrupted\npcrbench: draw them later");
    assert_int_equal(results_in("half-drawn")->rows->n, 9);
    assert_string_equal(file_text(picture), "earlier");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unwritable_folder_is_refused_before_the_run),
        cmocka_unit_test(a_full_disk_leaves_earlier_results_whole),
        cmocka_unit_test(a_picture_that_does_not_fit_leaves_the_earlier_one),
        cmocka_unit_test(output_that_is_lost_gives_exit_2),
        cmocka_unit_test(ctrl_c_leaves_earlier_results_whole),
        cmocka_unit_test(ctrl_c_among_the_plots_leaves_the_earlier_ones_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
