#include "harness/program/judge/rows.h"

#include "harness/base/draft.h"
#include "harness/base/shell_word.h"
#include "harness/model/statistics.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLACES = 4 };

typedef double run_measure(const program_run *run, const char *kernel);

static double wall_ms(const program_run *run, const char *kernel) {
    (void)kernel;
    return 1e3 * run->job.end.seconds;
}

/* Too few samples for a 95% interval give their range, and a lone one borrows precise's. */
static median_estimate estimate_of(const judgement *j, const candidate *c, run_measure *measure,
                                   const char *kernel) {
    double ms[MOST_ROUNDS + 1];
    const bool first_compiled = c->timed_count > 1 && log_first(&c->timed[0]->job.log, LOG_UNIT);
    size_t count = 0;
    for (size_t i = first_compiled && measure == wall_ms; i < c->timed_count; i++)
        ms[count++] = measure(c->timed[i], kernel);
    median_estimate e = statistics_estimate(ms, count);
    if (count == 1 && c != j->precise && j->precise->timed_count > 1) {
        const median_estimate spread = estimate_of(j, j->precise, measure, NULL);
        e.low = e.median * spread.low / spread.high;
        e.high = e.median * spread.high / spread.low;
    } else if (isnan(e.low)) {
        e.low = ms[0], e.high = ms[count - 1];
    }
    return e;
}

/* Each process of a run logs its own kernels. */
static void add_kernels(results *r, const char *variant_name, const judgement *j,
                        const candidate *c) {
    const size_t first = r->kernel_count;
    size_t position = 0;
    for (logged_kernel k; log_next_kernel(&k, &c->timed[0]->job.log, &position); free(k.symbol)) {
        size_t i = first;
        while (i < r->kernel_count && !text_is(r->kernels[i].name, k.name))
            i++;
        if (i == r->kernel_count) {
            const median_estimate time = estimate_of(j, c, run_kernel_ms, k.name);
            *results_add_kernel(r) =
                (result_kernel){text_of("%s", variant_name),
                                text_of("%s", k.name),
                                0,
                                time.median,
                                time.low,
                                time.high,
                                j->plan.names.count > 0 && !words_have(&j->plan.names, k.name)};
        }
        r->kernels[i].calls += k.calls;
    }
}

static void add_times(results *r, result_row *row, const judgement *j, const candidate *c) {
    const median_estimate wall = estimate_of(j, c, wall_ms, NULL);
    row->kernels_timed = run_kernel_ms(*j->precise->timed, NULL) > 0;
    const median_estimate time = row->kernels_timed ? estimate_of(j, c, run_kernel_ms, NULL) : wall;
    row->wall_ms = wall.median, row->wall_low_ms = wall.low, row->wall_high_ms = wall.high;
    row->time_ms = time.median, row->time_low_ms = time.low, row->time_high_ms = time.high;
    row->time_samples = (int64_t)time.samples;
    add_kernels(r, row->variant, j, c);
}

static char *text_if_any(phrase words) {
    return *words.text ? text_of("%s", words.text) : NULL;
}

static char *list_of(const spot_list *spots) {
    phrase words = {""};
    for (size_t i = 0; i < spots->count && i < MOST_PLACES; i++)
        phrase_add(&words, ", ", "%s", spot_phrase(spots->each[i]).text);
    if (spots->count > MOST_PLACES)
        phrase_add(&words, " ", "and more");
    return text_if_any(words);
}

static char *ignore_options(const ruling *found, const judgement *j) {
    const spot_list one = {{found->at}, found->at.output != NULL};
    const spot_list *spots =
        found->reason == REASON_VARIES                                             ? &found->varying
        : found->reason == REASON_UNREAD                                           ? &found->unread
        : found->reason == REASON_UNSTEADY || found->reason == REASON_EXTRA_OUTPUT ? &one
                                                                                   : NULL;
    file_content options;
    FILE *out = draft_open(&options, NULL);
    for (size_t i = 0; spots && i < spots->count && i < MOST_SPOTS; i++) {
        char *pattern = spot_pattern(spots->each[i], &j->request->ignored);
        if (pattern) {
            fputs(ftell(out) ? " --ignore " : "--ignore ", out);
            shell_word_write(out, pattern);
        }
        free(pattern);
    }
    draft_close(out);
    if (options.size == 0)
        free(options.bytes);
    return options.size ? options.bytes : NULL;
}

static phrase subject_of(const ruling *found, const judgement *j, const candidate *c) {
    const process_end *end = found->failed_run ? &found->failed_run->end : NULL;
    if (end && end->how == PROCESS_TIMED_OUT)
        return phrase_of("%.0f s", end->seconds);
    if (end)
        return end->how == PROCESS_EXITED ? phrase_of("exit status %d", end->code)
                                          : phrase_of("%s", strsignal(end->code));
    for (const candidate *built = j->precise; built; built = built == c ? NULL : c)
        if (found->reason && found->reason == built->provenance.flaw)
            return built->provenance.subject;
    if (found->reason == REASON_COUNT)
        return phrase_of("%s: %zu for %zu", found->at.output->name, found->affected, found->of);
    if (found->reason == REASON_UNREAD)
        return phrase_of("%s (%s)", found->at.output->name, found->at.output->unreadable);
    for (size_t i = 0;
         found->reason == REASON_UNSEEN && found->unseen_writer && i < j->plan.names.count; i++)
        if (j->plan.kernels[i].key == *found->unseen_writer)
            return phrase_of("what %s writes", phrase_kernel(j->plan.names.words[i]).text);
    if (found->reason == REASON_UNSEEN)
        return phrase_of("%s", found->unseen);
    return found->reason ? spot_phrase(found->at) : (phrase){""};
}

/* With the digits that a float has, or more if it takes more to tell them apart. */
static void set_worst(result_row *row, const ruling *found) {
    const value_pair worst = found->worst;
    if (!found->at.field)
        return;
    const bool differs = worst.value != worst.truth;
    if (differs || found->reason)
        row->worst_place = text_of(
            "%s",
            (differs ? spot_value_phrase(found->at, worst.index) : spot_phrase(found->at)).text);
    for (int digits = 9; differs && digits <= 17 && text_is(row->worst_value, row->worst_truth);
         digits += 8) {
        text_set(&row->worst_value, "%.*g", digits, isnan(worst.value) ? NAN : worst.value);
        text_set(&row->worst_truth, "%.*g", digits, isnan(worst.truth) ? NAN : worst.truth);
    }
    row->noise_ratio = found->excess;
    row->values_affected = (int64_t)found->affected, row->values_in_place = (int64_t)found->of;
    row->on_device = found->at.field->seen != NULL, row->fragile = found->is_fragile;
    row->results_within_noise = found->spares_results;
}

static int by_step(const void *left, const void *right) {
    const int64_t a = ((const struct series_point *)left)->step,
                  b = ((const struct series_point *)right)->step;
    return (a > b) - (a < b);
}

static void set_launches(result_row *row, const ruling *found) {
    row->launches_seen = (int64_t)found->launches,
    row->late_launches = (int64_t)found->late_launches;
    if (found->first.field) {
        row->first_kernel = text_of("%s", phrase_kernel(found->first.field->seen->kernel).text);
        row->first_launch = found->first.field->seen->number;
    }
    if (found->point_count == 0)
        return;
    row->plotted_kernel = text_of("%s", phrase_kernel(found->plotted.field->seen->kernel).text);
    field_SERIES *both[] = {&row->change_by_launch, &row->noise_by_launch};
    for (int k = 0; k < 2; k++) {
        *both[k] = (field_SERIES){allocated(calloc(found->point_count, sizeof *both[k]->points)),
                                  found->point_count};
        for (size_t i = 0; i < found->point_count; i++)
            both[k]->points[i] = (struct series_point){
                found->points[i].launch, k ? found->points[i].noise : found->points[i].change};
        qsort(both[k]->points, both[k]->count, sizeof *both[k]->points, by_step);
    }
}

static void set_status(result_row *row, program_reason reason) {
    if (reason == REASON_CRASH)
        row_set_status(row, STATUS_CRASHED, "the program crashed");
    else if (reason == REASON_HANG)
        row_set_status(row, STATUS_HUNG, "the program did not end");
    else if (reason == REASON_NO_OUTPUT || reason == REASON_COUNT)
        row_set_status(row, STATUS_UNWRITTEN, "its output is not as the precise build's");
    else if (reason == REASON_NOT_FINITE)
        row_set_status(row, STATUS_NOT_FINITE, "its output is not finite");
    else
        row_set_status(row, STATUS_OK, NULL);
}

static void set_figures(result_row *row, const ruling *found, const judgement *j) {
    row->forward_error = isfinite(found->error) ? found->error : NAN;
    row->absolute_error = isfinite(found->absolute_error) ? found->absolute_error : NAN;
    if (j->request->tolerances.entry >= 0 && isfinite(found->error))
        row->entry_error = fmin(found->entry_error, FLT_MAX);
    row->rounding_noise = found->noise, row->run_to_run = found->run_to_run;
    row->values_compared = (int64_t)found->compared,
    row->values_not_finite = (int64_t)found->not_finite;
    row->values_moved = found->moved;
    row->varying_places = list_of(&found->varying), row->coarse_places = list_of(&found->coarse);
    row->unread_file =
        found->unread.count
            ? list_of(&found->unread)
            : text_if_any(phrase_of("%s", text_or(j->precise->timed[0]->observation.left_out, "")));
}

static void add_lines(phrase *words, const event_log *log, log_kind kind) {
    size_t position = 0;
    for (const char *line; (line = log_next(log, kind, &position));)
        phrase_add(words, " ", "%s", line);
}

static void set_flags(result_row *row, const event_log *build, const event_log *run) {
    phrase removed = {""}, forced = {""}, libraries = {""};
    add_lines(&removed, build, LOG_REMOVED), add_lines(&removed, run, LOG_REMOVED),
        add_lines(&forced, run, LOG_FORCED);
    size_t position = 0;
    for (logged_image loaded; log_next_image(&loaded, run, &position);)
        if (!loaded.image)
            phrase_add(&libraries, ", ", "%.*s", (int)strcspn(basename(loaded.file), "."),
                       basename(loaded.file));
    row->removed_flags = text_if_any(removed), row->forced_flags = text_if_any(forced),
    row->libraries = text_if_any(libraries);
}

result_row *program_add_row(results *r, judgement *j, candidate *c, const flag_set *set,
                            const char *program_name, bool card_shared) {
    result_row *row = results_add_row(r);
    const variant build = variant_of("program", ROLE_PROGRAM, set);
    const ruling found = judgement_rule(j, c);
    const event_log *first = &j->precise->timed[0]->job.log;
    row_set_variant(row, &build);
    set_status(row, found.reason);
    row_set_verdict(row, found.verdict);
    row->purpose = PURPOSE_OWN, row->problem = 0, row->regime = COLD;
    row->family = text_of("%s", program_name);
    row->device = text_of("%s", j->request->on_gpu ? "gpu" : "cpu");
    row->other_compiler = !build_used_nvcc(&j->precise->build) && !log_first(first, LOG_UNIT) &&
                          (j->precise->build.recipe.in_command || !j->request->build);
    row->is_command = c->build.recipe.run != NULL;
    row->lacks_ptx = j->code.lacks_ptx && j->plan.names.count == 0;
    row->against_reference = j->request->reference_count > 0;
    row->same_code = c->evidence.is_same_code && !(found.error > 0) && found.verdict != UNSAFE,
    row->card_shared = card_shared;

    row->reason = found.reason, row->chaotic = found.has_grown && found.noise > 0.01;
    row->reason_subject = text_if_any(subject_of(&found, j, c));
    row->ignore_options = ignore_options(&found, j);
    set_figures(row, &found, j), set_worst(row, &found), set_launches(row, &found);
    set_flags(row, &c->build.job.log, first);
    if (c->timed_count > 0 && !found.failed_run && !c->evidence.flaw && !row->same_code &&
        !card_shared)
        add_times(r, row, j, c);
    return row;
}
