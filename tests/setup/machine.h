/* A made-up machine: a folder of stand-ins for its commands, which comes first on the PATH. */
#ifndef TESTS_SETUP_MACHINE_H
#define TESTS_SETUP_MACHINE_H

#include "tests/support/testing.h"

#include <stdio.h>

static inline void stand_in(const char *command, const char *script) {
    char text[1024];
    (void)snprintf(text, sizeof text, "#!/bin/sh\n%s\n", script);
    assert_int_equal(run_command("chmod +x %s", scratch_text(command, text)).status, 0);
}

/* Nothing is inherited from the make that runs the tests, and its build is left alone. */
static inline command_result on_machine(const char *command) {
    const char *folder = scratch_path("");
    return run_command("env -i PATH=\"%s:$PATH\" LD_LIBRARY_PATH=%s BUILD=%sout HERE=%s sh -c '%s'",
                       folder, folder, folder, folder, command);
}

#endif
