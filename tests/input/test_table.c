#include "tests/input/reading.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MIDDLE "0.5,5.5,-2,5.5\n-1.25,6,0.25,16.5\n2,7.25,1,40\n"
#define ROWS "0,4,1.5,7\n" MIDDLE "0.75,3,0,18\n"
#define WORDS "0 4 1.5 7\n0.5 5.5 -2 5.5\n-1.25 6 0.25 16.5\n2 7.25 1 40\n0.75 3 0 18\n"

static void the_cases_read_right(void **state) {
    (void)state;
    assert_uneven(file_request("tests/cases/solve/uneven.csv"));
    assert_uneven(file_request("tests/cases/spellings/fortran.txt"));
    assert_uneven(file_request("tests/cases/spellings/reordered.csv"));
    assert_uneven(file_request("tests/cases/spellings/spreadsheet.csv"));
    assert_refused(file_request("tests/cases/bad/cut-short.csv"),
                   "cut-short.csv: line 4: 2 fields");
    assert_refused(file_request("tests/cases/bad/header-only.csv"),
                   "header-only.csv: there is a header but no rows");
    assert_refused(file_request("tests/cases/bad/not-a-number.csv"),
                   "not-a-number.csv: line 3: the value of b, '4x', is not a number");
}

static void other_spellings_read_the_same(void **state) {
    (void)state;
    static const char *const spellings[] = {
        ROWS,
        "# a b c d\n" ROWS,
        "#a,b,c,d\n" WORDS,
        "# columns: a b c d\n" WORDS "# done\n",
        " n = 5\n 5\n" WORDS,
        "sep=,\nLower, Diag, Upper, RHS [K]\n" ROWS,
        "dl,d,du,b\n" ROWS,
        " a,b,c,d\n" WORDS,
        "a b c d\n" ROWS,
        " a b c d\n0 0 4 1.5 7\n1 .5 5.5 -2 5.5\n2 -1.25 6 .25 16.5\n3 2 7.25 1 40\n4 .75 3 0 18\n",
        "a(i)\t\tb(i)\t\tc(i)\t\td(i)\n" WORDS,
        "a,b,c,d\r0,4,1.5,7\r0.5,5.5,-2,5.5\r-1.25,6,.25,16.5\r\r2,7.25,1,40\r.75,3,0,18",
        "a,b,c,d\n#N/A,4,1.5,7\n" MIDDLE "a,b,c,d\n0.75,3,NA,18,,\n",
        "#N/A,4,1.5,7\n" MIDDLE "0.75,3,,18\n",
        "\t4\t1,5\t7\n0,5\t5,5\t-2\t5,5\n-1,25\t6\t0,25\t16,5\n2\t7,25\t1\t40\n0,75\t3\t\t18\n",
        "\"a\",\"b\",\"c\",\"d\",note\n0,4,\"1.5\",7,\"two,\nlines\"\n.5,5.5,-2,5.5,\n"
        "-1.25,6,.25,16.5,\n2,7.25,1,40,\n.75,3,0,18,\n",
        /* Fields that touch, and garbage in the corners. */
        "***** 4.00 1.50 7.00\n 0.50 5.50-2.00 5.50\n-1.25 6.00 0.25 16.5\n"
        " 2.00 7.25 1.00 40.0\n 0.75 3.00***** 18.0\n",
        "+0.0+4.0+1.5+7.0\n+.5+5.5-2.+5.5\n-1.25+6.0+.25+1.65E+01\n2 7.25 1 40\n.75 3 0 18\n",
        "system a b c d z\n1.0+0.5 0 4 1.5 7 -1.0+2.0j\n1.0+0.5 .5 5.5 -2 5.5 0\n"
        "1.0+0.5 -1.25 6 .25 16.5 0\n1.0+0.5 2 7.25 1 40 0\n1.0+0.5 .75 3 0 18 0\n",
        /* List-directed output that wraps. */
        "  0.000000000000000E+000   4.00000000000000        1.50000000000000     \n"
        "   7.00000000000000     \n0.5 5.5 -2 5.5\n-1.25 6 .25 16.5\n2 7.25 1 40\n.75 3 0 18\n",
    };
    for (size_t i = 0; i < COUNT(spellings); i++)
        assert_uneven(text_request(spellings[i]));
}

static void repeat_counts_expand(void **state) {
    (void)state;
    static const char *const spellings[] = {" 0.0 3*2.5\n 2*1. 2*0.0\n",
                                            " 0.,  3*2.5\n 2*1.,  2*0.\n"};
    for (size_t i = 0; i < COUNT(spellings); i++) {
        input_systems systems = must_read(text_request(spellings[i]));
        assert_element(systems.problems, ARRAY_D, 0, 2.5);
        assert_element(systems.problems, ARRAY_B, 1, 1);
        assert_element(systems.problems, ARRAY_C, 1, 0);
        input_clear(&systems);
    }
}

static void faults_name_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "the file is empty"},
        {"words only\n", "neither the header"},
        {"0 4 1 6\n1 ******** 1 12\n", "line 2: the value of b is asterisks"},
        {"0 4 1 6\n1 **************** 12\n", "line 2: a value is asterisks"},
        {"a,b,c,d\n0,4,1,6\n,4,0,12\n", "line 3: the value of a is missing"},
        {"a,b,c,d\r\n0,4,1,5,6\r\n", "line 2: 5 fields where the header has 4"},
        {"a,b,c,d\n0,4,1,\"6\n1,4,0,1\n", "line 2: a quote opens"},
        {"a,b,c,d,B\n0,4,0,6,1\n", "line 1: two columns are named b"},
        {"w,x,y,z\n" ROWS, "line 1: 'w,x,y,z' is neither"},
        {"b,c,d\n4,1,6\n", "line 1: 'b,c,d' is neither"},
        {"0,4x,1y,6z\n" MIDDLE, "line 1:"},
        {"#DIV/0!,4,1,6\n" MIDDLE, "line 1: the value of a, '#DIV/0!'"},
        {"0,1,2,3\n" ROWS, "pandas"},
        {"1 0 4 1 6\n2 1 4 0 6\n", "line 1: 5 values and no header"},
        {"a\tb\tc\td\n0\t1,234\t0\t1\n", "line 2: the comma in '1,234' may mark"},
        {"a;b;c;d\n0;1.234;0;1,5\n", "use one decimal mark"},
        {"a,b,c,d\n0,\"1,234.5\",0,1\n", "thousands separators"},
        {"0 4 1 6\n999999999*1\n", "line 2: 999999999 fields"},
        {"\xff\xfe"
         "a",
         "UTF-16"},
        {"PK\x03\x04", "the archive is damaged or cut short"},
        {"\x89HDF\r\n", "HDF5 or NetCDF; save its arrays as .npy"},
        {"CDF\x02", "NetCDF"},
        {"MATLAB 5.0 MAT-file, Platform: posix", "a MAT-file"},
        {"a,b,c,d\n0 4 1\n", "line 2: 1 field where the header has 4"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_refused(text_request(cases[i][0]), cases[i][1]);
    assert_refused(file_request(scratch_path("absent.csv")), "absent.csv: cannot open it");
    assert_refused(file_request(scratch_file("zero.csv", "a,b,c,d\n\0", 9)), "not UTF-8 text");
}

static void corners_follow_the_periodic_flag(void **state) {
    (void)state;
    input_request request = file_request("tests/cases/solve/periodic.csv");
    assert_notice(request, "--periodic");
    request.periodic = true;
    input_systems systems = must_read(request);
    assert_true(systems.problems->periodic);
    assert_element(systems.problems, ARRAY_A, 0, 1);
    assert_null(systems.notices);
    input_clear(&systems);

    systems = must_read(file_request("tests/cases/solve/nan-corners.csv"));
    assert_null(systems.notices);
    input_clear(&systems);
    request.path = "tests/cases/spellings/reordered.csv";
    assert_refused(request, "line 2: the value of a is missing, and --periodic needs it");
    request = text_request("a,b,c,d\n1,4,1,1\n1,4,1,NA\n1,4,1,1\n");
    request.periodic = true;
    failure why;
    assert_false(input_read(&(input_systems){0}, &request, &why));
    assert_contains(why.message, "the value of d is missing");
    assert_null(strstr(why.message, "--periodic"));
}

static void assumptions_are_announced(void **state) {
    (void)state;
    assert_notice(text_request("a,b,c,d,x,k\n0,4,0,2,0.5,1\n"), "columns not used: 'x', 'k'");
    assert_notice(text_request("step four\n" ROWS), "up to line 1 is taken as a title");
    assert_notice(text_request("0,4,1.5,7\n" MIDDLE), "each line is taken as one row");
}

static void a_pipe_reads_like_a_file(void **state) {
    (void)state;
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], ROWS, strlen(ROWS)), strlen(ROWS));
    close(ends[1]);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    assert_uneven(file_request(path));
    close(ends[0]);
}

/* Opening /dev/stdin would start the file again. */
static void a_dash_reads_on_from_where_standard_input_stands(void **state) {
    (void)state;
    int kept = dup(STDIN_FILENO), file = open(scratch_text("in", "9,9,9,9\n" ROWS), O_RDONLY);
    assert_int_equal(lseek(file, 8, SEEK_SET), 8);
    assert_int_equal(dup2(file, STDIN_FILENO), STDIN_FILENO);
    assert_uneven(file_request("-"));
    assert_int_equal(lseek(file, 8, SEEK_SET), 8);
    assert_refused((input_request){.path = "-", .raw = "f32", .n = 1}, "must be a file");
    dup2(kept, STDIN_FILENO);
    close(kept);
    close(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cases_read_right),
        cmocka_unit_test(other_spellings_read_the_same),
        cmocka_unit_test(repeat_counts_expand),
        cmocka_unit_test(faults_name_line_and_cause),
        cmocka_unit_test(corners_follow_the_periodic_flag),
        cmocka_unit_test(assumptions_are_announced),
        cmocka_unit_test(a_pipe_reads_like_a_file),
        cmocka_unit_test(a_dash_reads_on_from_where_standard_input_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
