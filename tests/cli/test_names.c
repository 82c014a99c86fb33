/* Whatever a file is called, its name stays text, and a printed command finds it again. */
#include "harness/base/shell_word.h"
#include "harness/base/text.h"
#include "tests/cli/outcome.h"

#include <stdlib.h>

static void check_word(const char *word) {
    char *written = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&written, &size);
    shell_word_write(out, word);
    assert_int_equal(fclose(out), 0);
    char *printable = text_printable(written);
    assert_string_equal(printable, written);
    assert_string_equal(expect(0, "set -- %s; [ $# = 1 ] && printf %%s \"$1\"", written).out, word);
    free(printable);
    free(written);
}

static void sh_reads_any_word_back_byte_for_byte(void **state) {
    static const char *const words[] = {
        "",     "plain.csv", "données.csv", "donn\351es.csv", "it's `a` \"$b\"", "~",
        "a\tb", "\n",        "a\n",         "a\n\n\n",        "\na\nb",          "-\t",
        "\t1",  "%s\\n\t",   "\t'\"`$(x)*!"};
    (void)state;
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        check_word(words[i]);
    char all_bytes[256] = "";
    for (int byte = 1; byte < 256; byte++)
        all_bytes[byte - 1] = (char)byte;
    check_word(all_bytes);
}

/* The rest of the line, from `start` on, as a command in the scratch folder. */
static command_result run_line(const char *text, const char *start) {
    assert_contains(text, start);
    const char *line = strstr(text, start);
    return expect(0, "cd %s && " NO_PLOTS "%.*s", scratch_path(""), (int)strcspn(line, "\n"), line);
}

static void printed_commands_find_files_of_any_name(void **state) {
    static const char *const names[] = {"=it's `a` \"b\"_$c", "a\tb", "caf\351", "a\nb\n"};
    (void)state;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        scratch_text(names[i], file_text(CASES "huge-divisor.csv"));
        assert_int_equal(setenv("NAME", names[i], 1), 0);
        command_result advice =
            expect(1,
                   "cd %s && " NO_PLOTS "pcrbench advise --device cpu --tol 1e-5 "
                   "--variants pcr-fastmath --input \"$NAME\" --out named",
                   scratch_path(""));
        assert_contains(run_line(advice.out, "pcrbench explain ").out, "beyond 2^126");
        assert_contains(
            run_line(file_text(scratch_path("named/report.md")), "pcrbench explain ").out,
            "beyond 2^126");
        assert_contains(expect(0, "cd %s && pcrbench solve --variant mpfr %s", scratch_path(""),
                               results_in("named")->rows->problem_options)
                            .out,
                        "0,0,1.00000000e+00");

        command_result explained =
            expect(0,
                   "cd %s && " NO_PLOTS "pcrbench explain --device cpu --variant pcr-fastmath "
                   "--input \"$NAME\" --out \"in/$NAME\"",
                   scratch_path(""));
        assert_contains(run_line(explained.out, "pcrbench explain ").out, "beyond 2^126");
    }
}

static void a_file_s_name_is_no_formula_in_results_csv(void **state) {
    (void)state;
    scratch_text("=1+`a`_\"b\".csv", file_text(CASES "uneven.csv"));
    expect(0,
           "cd %s && " NO_PLOTS
           "pcrbench bench --device cpu --variants thomas --input =1+* --out csv",
           scratch_path(""));
    assert_string_equal(results_in("csv")->rows->family, "=1+`a`_\"b\".csv");
    assert_contains(file_text(scratch_path("csv/results.csv")), ",\"'=1+`a`_\"\"b\"\".csv\",");
}

static void a_folder_is_never_taken_for_an_option(void **state) {
    (void)state;
    assert_contains(expect(0,
                           "cd %s && " NO_PLOTS "pcrbench bench --device cpu --family adi --n 20 "
                           "--batch 6 --variants thomas --out=-q",
                           scratch_path(""))
                        .err,
                    "pcrbench plot ./-q\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sh_reads_any_word_back_byte_for_byte),
        cmocka_unit_test(printed_commands_find_files_of_any_name),
        cmocka_unit_test(a_file_s_name_is_no_formula_in_results_csv),
        cmocka_unit_test(a_folder_is_never_taken_for_an_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
