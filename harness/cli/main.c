#include "harness/base/host_memory.h"
#include "harness/base/interrupt.h"
#include "harness/cli/command.h"
#include "harness/program/compile/shim.h"
#include "harness/program/precision/twin.h"
#include "harness/program/sandbox/sandbox.h"
#include "harness/solver/run/trial.h"
#include "pcr.h"

#include <argp.h>
#include <errno.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

const char *argp_program_version = "pcrbench " PCR_VERSION;

typedef struct {
    const char *name, *title;
    bool (*run)(int argc, char **argv, failure *why);
} command;

static const command commands[] = {
#define COMMAND(name, summary) {#name, "pcrbench " #name, command_##name},
#include "harness/cli/commands.def"
#undef COMMAND
};

static const struct argp_option help_lines[] = {{.doc = "Commands:", .group = 1},
#define COMMAND(word, summary)                                                                     \
    {.name = #word, .flags = OPTION_DOC | OPTION_NO_USAGE, .doc = (summary)},
#include "harness/cli/commands.def"
#undef COMMAND
                                                {0}};

typedef struct {
    const command *command;
    int position;
} choice;

static error_t parse(int key, char *argument, struct argp_state *state) {
    choice *chosen = state->input;
    if (key == ARGP_KEY_NO_ARGS)
        argp_state_help(state, stderr, ARGP_HELP_STD_HELP | ARGP_HELP_EXIT_ERR);
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(commands[i].name, argument) == 0)
            *chosen = (choice){&commands[i], state->next - 1};
    if (!chosen->command)
        argp_error(state, "there is no command '%s'", argument);
    state->next = state->argc;
    return 0;
}

/* Each thread reserves addresses for a stack and a heap. If they run out, as under `ulimit -v`,
 * OpenMP exits with status 1, which would read as a verdict. */
static void fit_threads_to_address_space(void) {
    size_t most = host_address_space() / ((size_t)256 << 20) + 1;
    if (most < (size_t)omp_get_max_threads())
        omp_set_num_threads((int)most);
}

/* At exit, since argp ends the program itself after --help and --version. */
static void check_standard_output(void) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    say("cannot write to standard output: %s", strerror(errno));
    _exit(EXIT_BAD_INPUT);
}

int main(int argc, char **argv) {
    static const struct argp parser = {
        .options = help_lines,
        .parser = parse,
        .args_doc = "COMMAND [OPTION...]",
        .doc = "May you turn on fast math for your GPU code, and what does it buy?\v"
               "`pcrbench COMMAND --help' describes a command.\n"
               "Exit status: 0 done; 1 the answer is no; 2 bad usage or input; 3 no GPU, or a CUDA "
               "failure."};
    if (argc == 2 && strcmp(argv[1], TRIAL_COMMAND) == 0)
        return trial_serve();
    if (argc > 2 && strcmp(argv[1], SHIM_COMMAND) == 0)
        return shim_serve(argv + 2, twin_edit);
    if (argc > 5 && strcmp(argv[1], SANDBOX_COMMAND) == 0)
        return sandbox_serve(argv + 2);
    argp_err_exit_status = EXIT_BAD_INPUT;
    interrupt_watch();
    (void)atexit(check_standard_output);
    fit_threads_to_address_space();

    choice chosen = {0};
    if (argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &chosen) != 0 || !chosen.command)
        return EXIT_BAD_INPUT;
    argv[chosen.position] = (char *)chosen.command->title;
    failure why = {0};
    bool done = chosen.command->run(argc - chosen.position, argv + chosen.position, &why);
    say_progress_done();
    (void)fflush(stdout);
    if (!done && *why.message)
        say("%s", why.message);
    return done ? EXIT_DONE : (int)why.status;
}
