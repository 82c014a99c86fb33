/* What bench and advise share: their options, the run itself, and its results folder. */
#ifndef HARNESS_CLI_RUN_H
#define HARNESS_CLI_RUN_H

#include "harness/cli/lineup.h"
#include "harness/cli/problem_options.h"

/* What was not given is 0, NULL or NAN. */
typedef struct {
    problem_options problem;
    const char *variants, *kernel, *out, *plots;
    const char *required; /* set by the command */
    double tolerance, absolute_tolerance;
    flag_set_list flag_sets;
    int64_t solves;
    bool no_trial;
} run_options;

/* A command's only child parser. Its input is a run_options that starts as zeros. */
extern const struct argp_child run_options_parser[];
bool run_options_ask_for_verdict(const run_options *o);
timing_plan run_options_timing(const run_options *o);

typedef struct {
    run_options *options;
    user_kernel kernel;
    lineup lineup;
    task_list tasks;
    device gpu;
    const device *where;
    results results;
    double started;
} run;

/* Takes the command's arguments before they are parsed. A program has one run at a time. */
void run_init(run *r, run_options *options, int argc, char **argv);
void run_clear(run *r);

bool run_choose_variants(run *r, failure *why);
/* Fills in the tasks and the device, for the problem that the options name. */
bool run_plan_problem(run *r, const problem_defaults *defaults, bool needs_gpu, failure *why);
/* Measures the tasks, and assigns verdicts if there is a tolerance. */
bool run_measure(run *r, failure *why);
/* Notes the machine, the date and the tolerances in the results. */
void run_record(run *r, const clock_record *clocks);
/* Writes --out and draws --plots, where they were given. Call it before printing, since a closed
 * pipe on stdout ends the program. */
bool run_save(const run *r, failure *why);

#endif
