#include "tests/input/reading.h"

#include <math.h>

#define COORDINATE "%%MatrixMarket matrix coordinate real general\n"
#define ARRAY "%%MatrixMarket matrix array real general\n"
#define MATRIX "tests/cases/spellings/matrix.mtx"

static input_request with_rhs(const char *text) {
    input_request request = file_request(MATRIX);
    request.rhs_path = scratch_text("rhs.txt", text);
    return request;
}

static void the_cases_read_right(void **state) {
    (void)state;
    input_request request = file_request(MATRIX);
    request.rhs_path = "tests/cases/spellings/matrix-rhs.mtx";
    assert_uneven(request);
    assert_refused(file_request("tests/cases/bad/claims-too-much.mtx"),
                   "claims-too-much.mtx: line 2: the header claims 90000000000 rows");
    assert_refused(file_request("tests/cases/bad/not-tridiagonal.mtx"),
                   "not-tridiagonal.mtx: line 7: the matrix is not tridiagonal");
}

static void every_storage_gives_its_matrix(void **state) {
    (void)state;
    static const struct {
        const char *text;
        double diagonals[3][3];
    } cases[] = {
        {ARRAY "3 3\n1\n2\n3\n4\n5\n6\n7\n8\n9\n", {{7, 2, 6}, {1, 5, 9}, {4, 8, 3}}},
        {"%%MatrixMarket matrix array integer symmetric\n3 3\n1\n2\n3\n4\n5\n6\n",
         {{3, 2, 5}, {1, 4, 6}, {2, 5, 3}}},
        {"%%MatrixMarket matrix coordinate unsigned-integer general\n3 3 1\n2 2 7\n",
         {{0, 0, 0}, {0, 7, 0}, {0, 0, 0}}},
        {"%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n",
         {{-2, 1, 3}, {0, 0, 0}, {-1, -3, 2}}},
        {"%%MatrixMarket matrix coordinate real symmetric\r\n3 3 3\r\n2 1 1D0\r\n2 3 2\r\n3 3 4",
         {{0, 1, 2}, {0, 0, 4}, {1, 2, 0}}},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        input_request request = text_request(cases[i].text);
        request.periodic = true;
        input_systems systems = must_read(request);
        for (int array = ARRAY_A; array <= ARRAY_C; array++)
            for (int row = 0; row < 3; row++)
                assert_element(systems.problems, array, row, cases[i].diagonals[array][row]);
        input_clear(&systems);
    }
    assert_notice(text_request(cases[0].text), "--periodic");
}

static void right_hand_sides_come_in_several_forms(void **state) {
    (void)state;
    assert_uneven(with_rhs("d\n7\n5.5\n16.5\n40\n18\n"));
    assert_uneven(with_rhs(COORDINATE "5 1 5\n5 1 18\n1 1 7\n2 1 5.5\n3 1 16.5\n4 1 40\n"));
    input_systems systems = must_read(with_rhs(ARRAY "5 2\n1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"));
    assert_int_equal(systems.problems->batch, 2);
    assert_element(systems.problems, ARRAY_D, 6, 7);
    assert_element(systems.problems, ARRAY_B, 6, 5.5);
    input_clear(&systems);

    assert_refused(with_rhs("1\n2\n"), "rhs.txt: it has 2 values, but the matrix needs");
    assert_refused(with_rhs("1\n2\n3\n4\n5\n6\n"), "it has 6 values");
    assert_refused(with_rhs(COORDINATE "5 99999999999 1\n1 1 1\n"), "must be a general array");
    input_request request = with_rhs("1\n");
    request.path = "tests/cases/solve/one-row.csv";
    assert_refused(request, "--rhs goes with a Matrix Market file");
}

static void a_text_right_hand_side_is_one_column(void **state) {
    (void)state;
    assert_uneven(with_rhs("sep=;\nStep 400, column 12\n\nd;\n7;\n5,5;\n16,5;\n40;\n18;\n;\n"));
    assert_uneven(with_rhs(" 7.0 ,\n 5.5 ,\n16.5 ,\n40.0 ,\n18.0\n"));
    assert_uneven(with_rhs("7,00\n5,50\n16,50\n40,00\n18,00\n"));
    assert_refused(with_rhs(",d\n0,7\n1,5\n2,16\n3,0\n4,18\n"),
                   "line 2: '0,7' may be one value or two columns");
    assert_refused(with_rhs("1,7\n2,1e-05\n3,0\n4,4\n5,18\n"), "one value or two columns");
    assert_uneven(with_rhs("7,0\n5,5\n16,5\n40,0\n18,0\n"));
    assert_refused(with_rhs(",d\n0,7.0\n1,5.5\n"), "line 2: expected one value a line");
    assert_refused(with_rhs("d\nabout 7\n5.5\n16.5\n40\n18\n"),
                   "it has 4 values after the heading in line 2");
    assert_refused(with_rhs("d\n7x\n5.5\n"), "line 2: the value '7x' is not a number");
}

static double seeded_value(uint64_t seed) {
    input_request request = file_request(MATRIX);
    request.seed = seed;
    input_systems systems = must_read(request);
    double value = element_get(systems.problems->arrays[ARRAY_D], PRECISION_F64, 4);
    input_clear(&systems);
    return value;
}

static void a_missing_right_hand_side_is_seeded_and_announced(void **state) {
    (void)state;
    assert_notice(file_request(MATRIX), "no --rhs, so the right-hand side is random");
    double value = seeded_value(1);
    assert_true(fabs(value) < 1 && value == seeded_value(1) && value != seeded_value(2));
    input_request zeros = {.path = MATRIX, .rhs_is_zero = true};
    input_systems systems = must_read(zeros);
    assert_null(systems.notices);
    assert_element(systems.problems, ARRAY_D, 4, 0);
    input_clear(&systems);
    assert_true(value != seeded_value(1 + (UINT64_C(1) << 40)));
}

static void faults_name_line_and_cause(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"%%MatrixMarket matrix coordinate complex general\n", "line 1: the values are 'complex'"},
        {"%%MatrixMarket matrix coordinate real hermitian\n", "line 1: the symmetry"},
        {COORDINATE, "ends before the line of sizes"},
        {COORDINATE "-2 -2 1\n1 1 1\n", "line 2: expected the numbers"},
        {COORDINATE "99999999999999999999 1 1\n", "line 2: expected the numbers"},
        {COORDINATE "2 3 1\n1 1 1\n", "line 2: the matrix is 2 x 3, not square"},
        {COORDINATE "2 2 9000000000\n1 1 1\n", "line 2: the header claims 9000000000 entries"},
        {ARRAY "200000000 200000000\n1\n", "more than a file of"},
        {COORDINATE "200000000 200000000 1\n1 1 1\n", "200000000 rows for only 1 entries"},
        {COORDINATE "2 2 2\n1 1 1\n", "line 2: the header claims 2 entries, but the file ends"},
        {COORDINATE "2 2 1\n1 1 1\n2 2 1\n", "line 4: more than the 1 entries"},
        {COORDINATE "2 2 1\n0 0 1\n", "line 3: (0, 0) is no place"},
        {COORDINATE "2 2 1\n1 1\n", "line 3: 2 fields"},
        {COORDINATE "2 2 1\n1 1 x\n", "line 3: the value 'x' is not a number"},
        {COORDINATE "2 2 2\n1 1 1\n1 1 1\n", "line 4: row 1, column 1 is given twice"},
        {COORDINATE "4 4 1\n1 3 1e-60\n", "line 3: the matrix is not tridiagonal"},
        {COORDINATE "1 1 1\n1 1 1e60\n", "line 3: the value '1e60' overflows f32"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        input_request request = text_request(cases[i][0]);
        request.precision = PRECISION_F32;
        assert_refused(request, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cases_read_right),
        cmocka_unit_test(every_storage_gives_its_matrix),
        cmocka_unit_test(right_hand_sides_come_in_several_forms),
        cmocka_unit_test(a_text_right_hand_side_is_one_column),
        cmocka_unit_test(a_missing_right_hand_side_is_seeded_and_announced),
        cmocka_unit_test(faults_name_line_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
