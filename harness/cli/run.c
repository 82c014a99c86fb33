#include "harness/cli/run.h"

#include "commit.h"
#include "harness/base/draft.h"
#include "harness/base/interrupt.h"
#include "harness/base/replace.h"
#include "harness/base/shell_word.h"
#include "harness/base/wall_clock.h"
#include "harness/cli/command.h"
#include "harness/measure/machine.h"
#include "harness/report/report.h"
#include "pcr.h"

#include <stdlib.h>

static void record_command(results *r, int argc, char **argv) {
    file_content command;
    FILE *out = draft_open(&command, NULL);
    fputs(argv[0], out);
    for (int i = 1; i < argc; i++) {
        fputc(' ', out);
        shell_word_write(out, argv[i]);
    }
    draft_close(out);
    r->command = command.bytes;
}

void run_init(run *r, run_options *options, int argc, char **argv) {
    *r = (run){.options = options, .started = wall_clock_seconds()};
    results_init(&r->results);
    record_command(&r->results, argc, argv);
}

void run_clear(run *r) {
    user_kernel_clear(&r->kernel);
    task_list_clear(&r->tasks);
    results_clear(&r->results);
}

bool run_choose_variants(run *r, failure *why) {
    const run_options *o = r->options;
    if (!user_kernel_init(&r->kernel, &o->flag_sets, why))
        return false;
    lineup_request request = {o->variants, o->required, o->kernel ? &r->kernel : NULL,
                              run_options_ask_for_verdict(o)};
    return lineup_choose(&r->lineup, &request, why);
}

bool run_plan_problem(run *r, const problem_defaults *defaults, bool needs_gpu, failure *why) {
    problem_options *o = &r->options->problem;
    if (!problem_options_add_tasks(&r->tasks, o, defaults, why))
        return false;
    r->where = problem_options_open_device(&r->gpu, o, needs_gpu, why);
    return r->where != NULL;
}

static bool build_kernel(run *r, failure *why) {
    say("building %s under %zu flag sets", r->options->kernel, r->kernel.count);
    bool built =
        user_kernel_build(&r->kernel, r->options->kernel, r->where->card.compute_capability, why);
    if (r->kernel.compiler_output)
        fputs(r->kernel.compiler_output, stderr);
    return built;
}

void run_record(run *r, const clock_record *clocks) {
    results *out = &r->results;
    char date[32];
    time_t now = time(NULL);
    (void)strftime(date, sizeof date, "%Y-%m-%dT%H:%M:%SZ", gmtime(&now));
    text_set(&out->version, "%s", PCR_VERSION);
    text_set(&out->commit, "%s", PCRBENCH_COMMIT);
    text_set(&out->date, "%s", date);
    out->seed = (int64_t)r->options->problem.input.seed;
    out->seconds = wall_clock_seconds() - r->started;
    out->tolerance = r->options->tolerance;
    out->absolute_tolerance = r->options->absolute_tolerance;
    machine_record(out, r->where, clocks);
}

bool run_measure(run *r, failure *why) {
    const run_options *o = r->options;
    solver solvers[VARIANT_LIMIT];
    measurement m = {.results = &r->results,
                     .solvers = solvers,
                     .without_trial = o->no_trial,
                     .progress = say_progress};
    if (!task_list_check_device(&r->tasks, r->where, why) ||
        (o->out && !replace_prepare_folder(o->out, why)) ||
        (o->plots && !replace_prepare_folder(o->plots, why)) ||
        (o->kernel && !build_kernel(r, why)) ||
        !lineup_load(solvers, &m.solver_count, &r->lineup, r->where, why) ||
        !task_list_run(&r->tasks, &m, r->where, why))
        return false;
    if (r->results.row_count == 0)
        say("nothing was measured: this suite leaves out gsl, so name a kernel in --variants");
    run_record(r, &m.clocks);
    if (run_options_ask_for_verdict(o))
        verdict_assign(&r->results);
    return true;
}

static void say_how_to_draw(const char *folder, const failure *why) {
    say("no plots: %s", why->message);
    if (!folder)
        return;
    fprintf(stderr, "pcrbench: draw them later with: pcrbench plot %s", *folder == '-' ? "./" : "");
    shell_word_write(stderr, folder);
    fputc('\n', stderr);
}

/* Interrupted among the plots, it still says that they were not drawn. */
bool run_save(const run *r, failure *why) {
    const char *out = r->options->out, *plots = r->options->plots ? r->options->plots : out;
    failure of_plots;
    interrupt_defer();
    bool written = !out || report_write_folder(&r->results, out, why);
    bool undrawn = written && plots && !report_draw_plots(&r->results, plots, &of_plots);
    if (written && out)
        say("the results are in %s", out);
    if (undrawn)
        say_how_to_draw(out, &of_plots);
    interrupt_allow();
    if (undrawn && !of_plots.lacks_tool)
        return fail(why, of_plots.status, "the plots in %s are not all up to date", plots);
    return written;
}
