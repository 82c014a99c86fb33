/* pcrbench precision on a real card; the first test needs only nvcc. An argument chooses tests by a
 * glob. With $RECORDINGS, the runs are saved in that folder. */
#include "harness/program/precision/tally.h"
#include "tests/gpu/card.h"
#include "tests/precision/cases.h"
#include "tests/precision/surveyed.h"

static void every_edit_assembles(void **state) {
    (void)state;
    const char *nvcc = nvcc_or_skip();
    expect(0, "%s -arch=sm_80 -lineinfo -ptx tests/cases/precision/forms.cu -o %s", nvcc,
           scratch_path("forms.ptx"));
    const char *ptx = file_text(scratch_path("forms.ptx"));
    survey s = survey_of(ptx);
    bool *all = memset(allocated(malloc(s.part_count)), true, s.part_count);
    size_t unknown = 0;
    for (size_t i = 0; i < s.step_count; i++) {
        unknown += s.steps[i].kind == STEP_UNKNOWN;
        s.steps[i].tally = (step_tally){1, .bits.cancelled = s.steps[i].kind == STEP_SUM ? 9 : 0};
    }
    assert_int_equal(unknown, 1); /* the matrix instruction */
    for (rounding_kind kind = ROUND_TO_FLOAT; kind <= AMPLIFY_TERMS + 1; kind++) {
        char *code = kind > AMPLIFY_TERMS
                         ? edited_by(tally_write, ptx, &s)
                         : edited_by(rounding_write, ptx, &(rounding){&s, kind, all, 6});
        assert_contains(code, "{ .reg");
        expect(0, "%s -arch=sm_80 -cubin %s -o /dev/null", nvcc, scratch_text("edited.ptx", code));
        free(code);
    }
    free(all), survey_clear(&s);
}

static void gets_its_answer(void **state) {
    const precision_case *c = *state;
    const char *recordings = getenv("RECORDINGS");
    gpu_or_skip();
    if ((recordings && c->is_large) ||
        (c->needs && run_command("%s %s", among_precision_cases().text, c->needs).status != 0))
        skip();
    printf("%s\n",
           check_precision_case(
               c, recordings ? phrase_of("PCRBENCH_RECORD=%s/%s", recordings, c->name).text : ""));
}

int main(int count, char **arguments) {
    if (count > 1)
        cmocka_set_test_filter(arguments[1]);
    struct CMUnitTest tests[PRECISION_CASE_COUNT + 1] = {cmocka_unit_test(every_edit_assembles)};
    for (size_t i = 0; i < PRECISION_CASE_COUNT; i++)
        tests[i + 1] = (struct CMUnitTest){precision_cases[i].name, gets_its_answer,
                                           .initial_state = (void *)&precision_cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
