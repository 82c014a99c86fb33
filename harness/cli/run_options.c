#include "harness/cli/run.h"
#include "harness/cli/values.h"

#include <math.h>
#include <string.h>

enum { LIMIT_SOLVES = 1000000, BUDGET_MS = 100 };
enum {
    KEY_VARIANTS = 0x200,
    KEY_KERNEL,
    KEY_FLAG_SET,
    KEY_NO_TRIAL,
    KEY_TOL,
    KEY_ATOL,
    KEY_SOLVES,
    KEY_OUT,
    KEY_PLOTS
};

// clang-format off
static const struct argp_option options[] = {
    {.doc = "What to measure, and where to put it:", .group = 4},
    {"variants", KEY_VARIANTS, "A,B", 0, "those that `pcrbench list' shows (default all)", 0},
    {"kernel", KEY_KERNEL, "FILE.cu", 0, "your own kernel too, built under each flag set as user-precise, user-fastmath, ...", 0},
    {"flag-set", KEY_FLAG_SET, "NAME=FLAGS", 0, "build that kernel with these flags too, as user-NAME; may be repeated", 0},
    {"no-trial", KEY_NO_TRIAL, NULL, 0, "do not try that kernel in a second process first: for compute-sanitizer", 0},
    {"tol", KEY_TOL, "T", 0, "the relative error that you can accept", 0},
    {"atol", KEY_ATOL, "T", 0, "the absolute error that you can accept", 0},
    {"solves", KEY_SOLVES, "N", 0, "solves back to back for the sustained time (default 4 to 30)", 0},
    {"out", KEY_OUT, "DIR", 0, "write results.json, results.csv and report.md here", 0},
    {"plots", KEY_PLOTS, "DIR", 0, "draw the plots here (default: the --out folder)", 0},
    {0}};

static error_t parse(int key, char *text, struct argp_state *state) {
    run_options *o = state->input;
    switch (key) {
    case ARGP_KEY_INIT: o->tolerance = o->absolute_tolerance = NAN;
                        flag_set_list_init(&o->flag_sets, FOR_USER_KERNELS);
                        state->child_inputs[0] = &o->problem; break;
    case KEY_VARIANTS:  o->variants = value_name(state, "--variants", text); break;
    case KEY_KERNEL:    o->kernel = value_name(state, "--kernel", text); break;
    case KEY_FLAG_SET:  value_flag_set(&o->flag_sets, state, text); break;
    case KEY_NO_TRIAL:  o->no_trial = true; break;
    case KEY_TOL:       o->tolerance = value_tolerance(state, "--tol", text); break;
    case KEY_ATOL:      o->absolute_tolerance = value_tolerance(state, "--atol", text); break;
    case KEY_SOLVES:    o->solves = value_count(state, "--solves", text, 1, LIMIT_SOLVES); break;
    case KEY_OUT:       o->out = value_name(state, "--out", text); break;
    case KEY_PLOTS:     o->plots = value_name(state, "--plots", text); break;
    case ARGP_KEY_END:
        if (o->kernel && o->problem.device == DEVICE_CPU)
            argp_error(state, "--kernel needs a GPU: the CPU model runs only the built-in kernels");
        if (!o->kernel && memchr(o->flag_sets.given, true, o->flag_sets.count))
            argp_error(state, "--flag-set goes with --kernel");
        o->problem.gpu_only = o->kernel != NULL;
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}
// clang-format on

static const struct argp parser = {
    .options = options, .parser = parse, .children = problem_options_parser};
const struct argp_child run_options_parser[] = {{.argp = &parser}, {0}};

bool run_options_ask_for_verdict(const run_options *o) {
    return !isnan(o->tolerance) || !isnan(o->absolute_tolerance);
}

timing_plan run_options_timing(const run_options *o) {
    return (timing_plan){TIMING_COLD_AND_SUSTAINED, o->solves, BUDGET_MS};
}
