/* Files as other programs write them: read right, or refused with the cause. */
#include "tests/input/writing.h"

#include <sys/stat.h>
#include <unistd.h>

#define FOREIGN "tests/cases/foreign/"
#define ROWS "0 4 1.5 7\n0.5 5.5 -2 5.5\n-1.25 6 0.25 16.5\n2 7.25 1 40\n0.75 3 0 18\n"
#define MAIN_FIRST "4 0 1 6\n4 1 1 12\n4 1 0 14\n"

/* (1, 2, 3) solves it. */
static void assert_one_two_three(input_request request) {
    input_systems systems = must_read(request);
    const problem *p = systems.problems;
    assert_true(p->n == 3 && p->batch == 1);
    for (int row = 0; row < 3; row++) {
        double sum = 0;
        for (int array = ARRAY_A; array <= ARRAY_C; array++)
            sum += element_get(p->arrays[array], p->precision, row) * (row + array);
        assert_element(p, ARRAY_D, row, sum);
    }
    input_clear(&systems);
}

static void a_header_in_a_comment_is_followed_or_refused(void **state) {
    (void)state;
    assert_one_two_three(file_request(FOREIGN "comment-header.txt"));
    static const char *const unknown[] = {
        "# aP aW aE Su\n" MAIN_FIRST, "# 1: aP, 2: aW, 3: aE, 4: Su\n" MAIN_FIRST,
        "% diagonale untere obere rechts\n" MAIN_FIRST, "# columns: p,q,s,t\n# ---\n" ROWS,
        "# the upper band, the main one, the lower, and the rhs\n" ROWS};
    for (size_t i = 0; i < COUNT(unknown); i++)
        assert_refused(text_request(unknown[i]), "seems to name the columns");
    assert_uneven(text_request("# written by my solver\n" ROWS));
    assert_uneven(
        text_request("# n = 5 rows\n# subdiagonal, diagonal, superdiagonal and right side\n" ROWS));
}

static void row_names_are_no_column(void **state) {
    (void)state;
    assert_one_two_three(file_request(FOREIGN "row-names.txt"));
    assert_one_two_three(
        text_request("a\tb\tc\td\n1\t0\t4\t1\t6\n2\t1\t4\t1\t12\n3\t1\t4\t0\t14\n"));
    assert_one_two_three(
        text_request("\"a\",\"b\",\"c\",\"d\"\n\"top\",0,4,1,6\n\"7\",1,4,1,12\n\"9\",1,4,0,14\n"));
    assert_refused(text_request("a,b,c,d\n1,4,1,6,5\n1,4,0,9,5\n"),
                   "line 3: the rows have one field more");
}

static void outer_diagonals_are_refused(void **state) {
    (void)state;
    assert_refused(file_request(FOREIGN "pentadiagonal.csv"),
                   "'ds', 'dw', the matrix looks pentadiagonal");
    assert_refused(file_request(FOREIGN "pentadiagonal.npz"), "pentadiagonal, and");
    assert_refused(text_request("a,b,c,d,e,r\n1,-4,7,-4,1,2\n"), "pentadiagonal");
    assert_refused(text_request("ll,a,b,c,uu,d\n1,-4,7,-4,1,2\n"), "pentadiagonal");
    assert_refused(text_request("# west centre east source\n0 3 1 1\n1 3 0 1\n"),
                   "no known header");
    assert_refused(text_request("a,b,c,d,e,f\n1,-4,7,-4,1,2\n"), "pentadiagonal");
    assert_refused(text_request("ww,a,b,c,ee,d\n0,0,7,-4,1,2\n0,-4,7,-4,0,2\n1,-4,7,0,0,3\n"),
                   "pentadiagonal");
    assert_notice(text_request("a,b,c,d,e,mask\n0,4,1,6,9,0\n1,4,1,12,9,0\n1,4,0,14,9,0\n"),
                  "columns not used: 'e', 'mask'");
}

static void corners_betray_banded_storage(void **state) {
    (void)state;
    assert_refused(text_request("a,b,c,d\n1,4,0,8\n3,4,2,15\n0,4,2,18\n"),
                   "SciPy's banded storage");
    assert_notice(text_request("a,b,c,d\n1,4,2,8\n3,4,2,15\n0,4,0,18\n"), "move a down a row");
    assert_refused(save("ab.npy", "<f8", "False", "(3, 5)", (const double *)uneven, 15),
                   "solve_banded");
}

static void numpy_archives_and_integers_are_read(void **state) {
    (void)state;
    assert_uneven(file_request(FOREIGN "uneven.npz"));
    assert_notice(file_request(FOREIGN "uneven.npz"), "not used: 'dt'");
    assert_one_two_three(file_request(FOREIGN "integers.npy"));
    assert_refused(file_request(FOREIGN "solution.npz"), "its arrays are 't', 'x'; name them");
}

static void fortran_records_are_read_however_the_loop_ran(void **state) {
    (void)state;
    double by_row[UNEVEN_N][ARRAY_COUNT];
    for (int i = 0; i < 20; i++)
        by_row[i % UNEVEN_N][i / UNEVEN_N] = uneven[i / UNEVEN_N][i % UNEVEN_N];
    input_request request = save_records("=f8", (const double *)uneven, 20, 20);
    assert_refused(request, "unformatted records with --raw");
    request.raw = "f64";
    request.n = UNEVEN_N;
    assert_uneven(request);
    save_records("=f8", (const double *)by_row, 20, 4);
    assert_uneven(request);
    save_records("=f8", (const double *)uneven, 20, 10);
    assert_refused(request, "2 records do not show where a, b, c and d lie");
    save_records("=f8", (const double *)uneven, 20, 5);
    assert_uneven(request);
    request.raw = "f64be";
    assert_refused(request, "the other byte order; use --raw f64");
    request.raw = "f64";
    assert_int_equal(truncate(request.path, 160), 0);
    assert_refused(request, "break off after 3");

    /* One system of one row in each record; four of them could as well be the four arrays. */
    request.n = 1;
    save_records("=f8", (const double *)by_row, 20, 4);
    input_systems systems = must_read(request);
    assert_element(systems.problems, ARRAY_B, 3, 7.25);
    input_clear(&systems);
    save_records("=f8", (const double *)by_row, 16, 4);
    assert_refused(request, "4 records do not show");
}

static void sizes_may_lead_and_a_record_may_come_in_parts(void **state) {
    (void)state;
    const struct {
        int32_t sizes[4], opens;
        float a, b;
        int32_t between[2];
        float c, d;
        int32_t closes;
    } file = {{8, 1, 1, 8}, -8, 0, 4, {8, 8}, 0, 2, -8};
    input_systems systems = must_read(
        (input_request){.path = scratch_file("fort.10", &file, sizeof file), .raw = "f32", .n = 1});
    assert_element(systems.problems, ARRAY_B, 0, 4);
    assert_element(systems.problems, ARRAY_D, 0, 2);
    input_clear(&systems);
}

static void four_columns_of_text_are_a_system(void **state) {
    (void)state;
    input_request folder = file_request(scratch_path("set"));
    assert_int_equal(mkdir(folder.path, 0700), 0);
    scratch_text("set/a.txt", "lower\nNA\n0.5\n-1.25\n2\n0.75\n");
    scratch_text("set/b.txt", "  4.0  5.5  6.0  7.25  3.0\n");
    scratch_text("set/c.txt", "# upper\n1,5\n-2\n0,25\n1\n");
    scratch_text("set/d.txt", "7\r\n5.5\r\n16.5\r\n40\r\n18\r\n");
    assert_uneven(folder);
    scratch_text("set/c.txt", "1.5x\n-2\n0.25\n1\n0\n");
    assert_refused(folder, "c.txt: line 1: the value '1.5x' is not a number");
    scratch_text("set/c.txt", "1.5\nNA\n0.25\n1\n");
    assert_refused(folder, "row 1: the value of c is missing");
    scratch_text("set/c.txt", "1 1.5\n2 -2\n");
    assert_refused(folder, "c.txt: line 1: expected one value a line");

    static const char *const names[] = {"set/a.txt", "set/b.txt", "set/c.txt", "set/d.txt"};
    for (size_t i = 0; i < COUNT(names); i++)
        scratch_text(names[i], "3\n1\n2\n5\n");
    assert_refused(folder, "first value may be a count");
    folder.n = 2;
    input_systems systems = must_read(folder);
    assert_int_equal(systems.problems->batch, 2);
    assert_element(systems.problems, ARRAY_D, 3, 5);
    input_clear(&systems);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_header_in_a_comment_is_followed_or_refused),
        cmocka_unit_test(row_names_are_no_column),
        cmocka_unit_test(outer_diagonals_are_refused),
        cmocka_unit_test(corners_betray_banded_storage),
        cmocka_unit_test(numpy_archives_and_integers_are_read),
        cmocka_unit_test(fortran_records_are_read_however_the_loop_ran),
        cmocka_unit_test(sizes_may_lead_and_a_record_may_come_in_parts),
        cmocka_unit_test(four_columns_of_text_are_a_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
