#include "tests/input/reading.h"

#include <stdio.h>
#include <stdlib.h>

static void sizes_become_problems_with_labels_and_positions(void **state) {
    (void)state;
    input_systems systems = must_read(text_request("system,a,b,c,d\n"
                                                   "\"x, y\",0,1,1,0\n#2,0,2,1,0\n=z,0,3,1,0\n"
                                                   "#2,1,4,0,0\n=z,1,5,1,0\n\"x, y\",1,6,1,0\n"
                                                   "=z,1,7,0,0\n\"x, y\",1,8,0,0\n"));
    assert_int_equal(systems.count, 2);
    const problem *shorter = &systems.problems[0], *longer = &systems.problems[1];
    assert_true(shorter->n == 2 && shorter->batch == 1 && longer->n == 3 && longer->batch == 2);
    assert_string_equal(shorter->labels[0], "#2");
    assert_string_equal(longer->labels[0], "x, y");
    assert_string_equal(longer->labels[1], "=z");
    assert_true(shorter->positions[0] == 1 && longer->positions[0] == 0 &&
                longer->positions[1] == 2);
    assert_element(shorter, ARRAY_B, 1, 4);
    static const double diagonal[] = {1, 6, 8, 3, 5, 7};
    for (int i = 0; i < 6; i++)
        assert_element(longer, ARRAY_B, i, diagonal[i]);
    assert_null(systems.notices);
    input_clear(&systems);
}

static void a_row_column_orders_the_rows(void **state) {
    (void)state;
    assert_uneven(text_request("row a b c d\n3 -1.25 6 0.25 16.5\n5 0.75 3 NA 18\n1.0 NA 4 1.5 7\n"
                               "4 2 7.25 1 40\n2 0.5 5.5 -2 5.5\n"));
    assert_refused(text_request("row,a,b,c,d\n0,0,4,1,1\n2,1,4,0,1\n"),
                   "line 3: row 2 leaves a gap");
    assert_refused(text_request("row,a,b,c,d\n0,0,4,0,1\n0,0,4,0,1\n"),
                   "line 3: row 0 comes twice");
    assert_refused(text_request("row,a,b,c,d\n0.5,0,4,0,1\n"), "line 2: the row, '0.5'");
}

static void n_splits_a_table_and_must_fit_it(void **state) {
    (void)state;
    input_request request = text_request("a,b,c,d\n,1,1,0\n1,2,,0\n,3,1,0\n1,4,,0\n");
    request.n = 2;
    input_systems systems = must_read(request);
    assert_true(systems.problems->n == 2 && systems.problems->batch == 2);
    assert_element(systems.problems, ARRAY_B, 2, 3);
    assert_null(systems.problems->labels);
    input_clear(&systems);
    request.batch = 3;
    assert_refused(request, "systems is 2, but --batch is 3");
    request.n = 3;
    assert_refused(request, "4 rows are not whole systems of --n 3");
    request.path = scratch_text("one.csv", "system,a,b,c,d\nx,0,1,0,1\n");
    assert_refused(request, "a system has 1 rows, but --n is 3");
    request.batch = INT64_MAX;
    assert_refused(request, "--batch is");
    request.n = -1;
    assert_refused(request, "--n is -1");
}

static void stray_labels_are_pointed_out(void **state) {
    (void)state;
    assert_notice(text_request("system,a,b,c,d\nx,0,4,1,1\nx,1,4,0,1\nTotal,1,8,1,2\n"),
                  "'Total' has a single row");
    assert_refused(text_request("system,a,b,c,d\nx,0,4,1,1\n,1,4,0,1\n"),
                   "line 3: the system is missing");
}

static void a_quoted_label_is_no_repeat_count(void **state) {
    (void)state;
    input_systems systems =
        must_read(text_request("system,a,b,c,d\n\"64*64\",2*1.5,0,1\n \"2*3,4\",0,1,0,1\n"));
    assert_string_equal(systems.problems->labels[0], "64*64");
    assert_string_equal(systems.problems->labels[1], "2*3,4");
    assert_element(systems.problems, ARRAY_B, 0, 1.5);
    input_clear(&systems);
    assert_refused(text_request("system,a,b,c,d\n64*64,0,1,0,1\n"), "unless it is in quotes");
}

static void many_scattered_labels_find_their_systems(void **state) {
    (void)state;
    enum { SYSTEMS = 20011, N = 4 };
    const char *path = scratch_path("many.csv");
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    (void)fputs("system,a,b,c,d\n", file);
    for (int row = 0; row < N; row++)
        for (int i = 0; i < SYSTEMS; i++) {
            int system = i * (1 + 1000 * row) % SYSTEMS;
            (void)fprintf(file, "cell %d,0,%d,0,%d\n", system, row, system);
        }
    assert_int_equal(fclose(file), 0);
    input_systems systems = must_read(file_request(path));
    assert_true(systems.count == 1 && systems.problems->batch == SYSTEMS);
    for (int i = 0; i < SYSTEMS * N; i++) {
        int system = i / N;
        assert_element(systems.problems, ARRAY_B, i, i % N);
        assert_element(systems.problems, ARRAY_D, i, system);
    }
    assert_string_equal(systems.problems->labels[SYSTEMS - 1], "cell 20010");
    input_clear(&systems);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_become_problems_with_labels_and_positions),
        cmocka_unit_test(a_row_column_orders_the_rows),
        cmocka_unit_test(n_splits_a_table_and_must_fit_it),
        cmocka_unit_test(stray_labels_are_pointed_out),
        cmocka_unit_test(a_quoted_label_is_no_repeat_count),
        cmocka_unit_test(many_scattered_labels_find_their_systems),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
