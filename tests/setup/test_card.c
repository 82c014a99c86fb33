/* The build is for the card that CUDA will use. nvidia-smi and the driver are stand-ins. */
#include "tests/setup/machine.h"

#include <string.h>

#define THREE_KINDS "echo '0, GPU-aa11-0, 7.5\n1, GPU-bb22-1, 8.6\n2, GPU-cc33-2, 12.0'"

/* A driver whose device 0 has this capability, or with 0, one that does not start. */
static void install_driver(int capability) {
    const char *source = scratch_text(
        "driver.c", "int cuInit(unsigned flags) { return CARD ? 0 : 100; }\n"
                    "int cuDeviceGet(int *card, int index) { *card = 40 + index; return 0; }\n"
                    "int cuDeviceGetAttribute(int *value, int which, int card) {\n"
                    "    *value = which == 75 ? CARD / 10 : CARD % 10; return card != 40; }\n");
    assert_int_equal(run_command("cc -shared -fPIC -DCARD=%d %s -o %s", capability, source,
                                 scratch_path("libcuda.so.1"))
                         .status,
                     0);
}

static const char *card_under(const char *setting) {
    char command[128];
    (void)snprintf(command, sizeof command, "%s scripts/card.sh", setting);
    return on_machine(command).out;
}

static void the_first_visible_card_is_taken(void **state) {
    static const char *const cases[][2] = {{"", "sm_75\n"},
                                           {"CUDA_VISIBLE_DEVICES=1", "sm_86\n"},
                                           {"CUDA_VISIBLE_DEVICES=2,0", "sm_120\n"},
                                           {"CUDA_VISIBLE_DEVICES=GPU-bb22-1,0", "sm_86\n"},
                                           {"CUDA_VISIBLE_DEVICES=GPU-cc", "sm_120\n"},
                                           {"CUDA_VISIBLE_DEVICES=", ""},
                                           {"CUDA_VISIBLE_DEVICES=-1,0", ""},
                                           {"CUDA_VISIBLE_DEVICES=3", ""}};
    (void)state;
    stand_in("nvidia-smi", THREE_KINDS);
    install_driver(0);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strcmp(card_under(cases[i][0]), cases[i][1]) != 0)
            fail_msg("'%s' gave '%s'", cases[i][0], card_under(cases[i][0]));
}

static void among_different_cards_the_driver_decides(void **state) {
    (void)state;
    stand_in("nvidia-smi", THREE_KINDS);
    install_driver(120);
    assert_string_equal(card_under(""), "sm_120\n");
    assert_string_equal(card_under("CUDA_VISIBLE_DEVICES=0"), "sm_120\n");
}

static void a_slice_of_equal_cards_has_their_architecture(void **state) {
    (void)state;
    stand_in("nvidia-smi", "echo '0, GPU-aa, 8.0\n1, GPU-bb, 8.0'");
    assert_string_equal(card_under("CUDA_VISIBLE_DEVICES=MIG-dd44"), "sm_80\n");
}

static void a_broken_driver_means_no_card(void **state) {
    (void)state;
    stand_in("nvidia-smi", "echo 'NVIDIA-SMI has failed, driver 535.1'; exit 9");
    assert_string_equal(card_under(""), "");
}

static void make_compiles_for_that_card(void **state) {
    (void)state;
    stand_in("nvidia-smi", THREE_KINDS);
    stand_in("nvcc", "");
    install_driver(0);
    assert_contains(on_machine("CUDA_VISIBLE_DEVICES=1 make -n $BUILD/libpcr.a").out,
                    "-arch=sm_86 ");
    assert_contains(on_machine("make -n CUDA_VISIBLE_DEVICES=2 $BUILD/libpcr.a").out,
                    "-arch=sm_120 ");
    assert_contains(on_machine("make -n ARCH=sm_80 $BUILD/libpcr.a").out, "-arch=sm_80 ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_visible_card_is_taken),
        cmocka_unit_test(among_different_cards_the_driver_decides),
        cmocka_unit_test(a_slice_of_equal_cards_has_their_architecture),
        cmocka_unit_test(a_broken_driver_means_no_card),
        cmocka_unit_test(make_compiles_for_that_card),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
