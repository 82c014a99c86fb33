/* Other users of the card, as a pretended card lists them around the timed runs of a command. */
#include "harness/program/judge/judgement.h"
#include "tests/support/testing.h"

#include <limits.h>

static int looks, first_busy, last_busy;

static const char *read_clocks(device_clocks *clocks) {
    looks++;
    *clocks = (device_clocks){.processes = looks >= first_busy && looks <= last_busy};
    return NULL;
}

static void say_nothing(const char *activity, const char *subject) {
    (void)activity, (void)subject;
}

/* Times three runs, while the card lists a process from one look to another. */
static bool is_found_shared(int first, int last) {
    const program_request request = {.run = "echo 1",
                                     .card = &(device_interface){.read_clocks = read_clocks}};
    judgement j;
    failure why;
    looks = 0, first_busy = first, last_busy = last;
    assert_true(judgement_open(&j, &request, (program_recipe){.name = "precise", .flags = ""},
                               say_nothing, &why));
    assert_true(judgement_build(&j, &why));
    for (int run = 0; run < 3; run++)
        assert_true(judgement_time(&j, j.precise, &why));
    const bool is_shared = j.card_shared;
    judgement_clear(&j);
    return is_shared;
}

static void an_idle_card_is_asked_once_before_and_once_after_each_run(void **state) {
    (void)state;
    assert_false(is_found_shared(INT_MAX, INT_MAX));
    assert_int_equal(looks, 6);
}

static void a_user_who_comes_after_the_first_run_or_during_the_last_is_seen(void **state) {
    (void)state;
    assert_true(is_found_shared(3, 40));
    assert_true(is_found_shared(6, INT_MAX));
}

static void a_run_that_is_still_listed_as_it_ends_is_no_other_user(void **state) {
    (void)state;
    assert_false(is_found_shared(2, 4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_idle_card_is_asked_once_before_and_once_after_each_run),
        cmocka_unit_test(a_user_who_comes_after_the_first_run_or_during_the_last_is_seen),
        cmocka_unit_test(a_run_that_is_still_listed_as_it_ends_is_no_other_user)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
