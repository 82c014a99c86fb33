/* One run of a build: its end, its proof, its times and its numbers. */
#include "harness/base/text.h"
#include "harness/program/file.h"
#include "harness/program/judgement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_sample(time_samples *samples, double ms) {
    if (samples->count < MOST_SAMPLES)
        samples->ms[samples->count++] = ms;
}

static kernel_times *kernel_of(candidate *c, const logged_kernel *logged) {
    for (size_t i = 0; i < c->kernel_count; i++)
        if (text_is(c->kernels[i].symbol, logged->symbol))
            return &c->kernels[i];
    c->kernels = array_grown(c->kernels, &c->kernel_capacity, c->kernel_count, sizeof *c->kernels);
    c->kernels[c->kernel_count] =
        (kernel_times){text_of("%s", logged->symbol), text_of("%s", logged->name),
                       .compiled = log_has(&c->build.log, LOG_ENTRY, logged->symbol)};
    return &c->kernels[c->kernel_count++];
}

/* Each process of a run logs its own kernels. */
static void add_times(candidate *c, const program_run *run) {
    size_t sample = c->wall.count, position = 0;
    if (sample == MOST_SAMPLES)
        return;
    add_sample(&c->wall, 1e3 * run->end.seconds);
    double total = 0;
    for (logged_kernel logged; log_next_kernel(&logged, &run->log, &position);) {
        kernel_times *kernel = kernel_of(c, &logged);
        kernel->calls += sample == 0 ? logged.calls : 0;
        kernel->times.ms[sample] += logged.ms;
        kernel->times.count = sample + 1;
        total += logged.ms;
        free(logged.symbol);
    }
    if (total > 0)
        add_sample(&c->all_kernels, total);
}

static void set_fault(candidate *c, run_fault fault, size_t output, size_t count) {
    if (c->fault != RUN_COMPARED)
        return;
    c->fault = fault;
    c->fault_output = output;
    c->fault_count = count;
}

static bool read_output(output *o, const candidate *c, judgement *j, size_t index, failure *why) {
    const output_name *name = &j->request->outputs[index];
    output_reading reading = {j->request, index, c->build.folder, &j->quantities};
    char *path = build_output_path(&c->build, name);
    bool read = path ? output_read(o, path, name, &reading, why)
                     : fail(why, EXIT_BAD_INPUT, "the run did not write %s in the current folder",
                            name->path);
    free(path);
    return read;
}

static void compare_words(candidate *c, size_t index, const output *first, const output *run) {
    if (!c->reworded[index])
        c->reworded[index] = allocated(calloc(first->line_count + 1, sizeof(bool)));
    for (size_t i = 0; i < first->line_count; i++)
        c->reworded[index][i] |=
            i >= run->line_count || run->lines[i].words != first->lines[i].words;
    c->reworded[index][first->line_count] |= run->line_count > first->line_count;
}

static void compare(candidate *c, const judgement *j, size_t index, const output *run) {
    const output *first = &j->first[index];
    const tolerances *t = &j->request->tolerances;
    if (run->count != first->count) {
        set_fault(c, RUN_OTHER_COUNT, index, run->count);
        return;
    }
    if (!c->from_precise) {
        size_t count = j->quantity_count + 1;
        c->from_precise = allocated(calloc(2 * count, sizeof(deviation)));
        c->from_truth = c->from_precise + (j->request->reference_count ? count : 0);
    }
    compare_words(c, index, first, run);
    deviation_add(c->from_precise, &j->quantities, first, first, run, t);
    if (j->request->reference_count)
        deviation_add(c->from_truth, &j->quantities, first, &j->references[index], run, t);
}

/* Raw values of no stated type are doubles or floats, whichever gives the count. */
static bool read_reference(judgement *j, size_t index, failure *why) {
    output_name name = j->request->references[index];
    output *reference = &j->references[index];
    bool may_be_raw = !name.format && j->request->outputs[index].format, read = false;
    size_t wanted = j->first[index].count, found = 0;
    for (int attempt = 0; attempt < (may_be_raw ? 3 : 1); attempt++, name.format += OUTPUT_F32) {
        quantity_table own = {0};
        output_clear(reference);
        bool parsed = output_read(reference, name.path, &name,
                                  &(output_reading){j->request, index, NULL, &own}, why);
        quantity_table_clear(&own);
        if (parsed && reference->count == wanted)
            return true;
        found = parsed ? reference->count : found;
        read |= parsed;
    }
    return read && fail(why, EXIT_BAD_INPUT,
                        "%s has %zu values, and the precise build gave %zu in %s; they must match "
                        "one for one, and --ignore drops lines from both",
                        name.path, found, wanted,
                        text_or(j->request->outputs[index].path, "standard output"));
}

static bool take_first_outputs(candidate *c, judgement *j, failure *why) {
    const program_request *request = j->request;
    for (size_t i = 0; i < request->output_count; i++) {
        if (!read_output(&j->first[i], c, j, i, why) ||
            (request->reference_count && !read_reference(j, i, why)))
            return false;
        deviation_survey(&j->quantities, &j->first[i],
                         request->reference_count ? &j->references[i] : &j->first[i]);
    }
    j->quantity_count = j->quantities.count;
    for (size_t i = 0; i < request->output_count; i++)
        compare(c, j, i, &j->first[i]);
    return true;
}

static void compare_outputs(candidate *c, judgement *j) {
    for (size_t i = 0; i < j->request->output_count; i++) {
        output run = {0};
        failure unused;
        if (read_output(&run, c, j, i, &unused))
            compare(c, j, i, &run);
        else
            set_fault(c, RUN_NO_OUTPUT, i, 0);
        output_clear(&run);
    }
}

/* Random rounding slows a kernel down by up to eight times. */
static double time_limit(const candidate *c, const judgement *j) {
    if (c == j->candidates[0])
        return INFINITY;
    return 5 + (c->build.recipe.edit ? 30 : 10) * 1e-3 * j->candidates[0]->wall.ms[0];
}

bool candidate_run(candidate *c, judgement *j, failure *why) {
    program_run run;
    if (!build_run(&run, &c->build, j->request, time_limit(c, j), why))
        return false;
    bool is_first = c->runs++ == 0, is_precise = c == j->candidates[0], done = true;
    if (is_first && is_precise)
        j->has_timer &= !log_first(&run.log, LOG_UNTIMED);
    if (is_first)
        c->proof = proof_of(&c->build, &run.log, j->has_timer);

    if (process_succeeded(run.end)) {
        add_times(c, &run);
        if (is_first && is_precise)
            done = take_first_outputs(c, j, why);
        else
            compare_outputs(c, j);
    } else {
        c->end = run.end;
        set_fault(c, run.end.how == PROCESS_TIMED_OUT ? RUN_HUNG : RUN_CRASHED, 0, 0);
        /* A program's own check may fail under random rounding, which its numbers then explain. */
        if (c->build.recipe.edit == EDIT_noise && run.end.how == PROCESS_EXITED) {
            c->fault = RUN_COMPARED;
            compare_outputs(c, j);
        }
        if (is_first && is_precise)
            done = fail(why, EXIT_BAD_INPUT, "the precise build's run ended with %s %d",
                        run.end.how == PROCESS_EXITED ? "exit status" : "signal", run.end.code);
    }
    if (!done)
        j->last_words = build_last_words(&c->build, &run.log);
    log_clear(&run.log);
    return done;
}

void candidate_retire(candidate *c) {
    if (c->build.folder)
        file_remove(c->build.folder);
}

void candidate_clear(candidate *c) {
    build_clear(&c->build);
    for (size_t i = 0; i < c->kernel_count; i++)
        free(c->kernels[i].symbol), free(c->kernels[i].name);
    for (size_t i = 0; i < REQUEST_LIMIT; i++)
        free(c->reworded[i]);
    free(c->kernels), free(c->from_precise), free(c);
}
