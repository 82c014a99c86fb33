/* A study as rows and lists. The verdict on a run is the most that its row can claim; here it is
 * lowered for what the run could not show. */
#include "harness/model/query.h"
#include "harness/program/blame/words.h"
#include "harness/program/judge/rows.h"
#include "harness/program/precision/precision.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_OUTPUTS = 256 };

static const flag_set float_set = {"float", 90, FOR_PROGRAMS, "",
                                   .description = "in float throughout"};
static const flag_set mixed_set = {"mixed", 15, FOR_PROGRAMS, "",
                                   .description = "in double on chosen lines"};

static void set_verdict(result_row *row, verdict_code verdict, program_reason reason) {
    row_set_verdict(row, verdict);
    row->reason = reason;
}

/* Code that may compute in double, and that no edit reaches; empty if there is none. */
static phrase unreached_code(const precision_study *p) {
    const judgement *j = p->judgement;
    phrase words = {""};
    size_t position = 0;
    for (logged_kernel k; log_next_kernel(&k, &j->precise->timed[0]->job.log, &position);
         free(k.symbol))
        if (!words_have(&j->plan.names, k.name))
            words = phrase_of("%s, a kernel from a library or without PTX,",
                              phrase_kernel(k.name).text);
    EACH_STEP (s, &p->survey)
        if (s->kind == STEP_UNKNOWN && (s->tally.turns > 0 || !p->is_counted))
            words = phrase_of("the instruction %.*s", PTX_SPAN(s->instruction.opcode));
    return p->parts || *words.text ? words : phrase_of("this program's kernels");
}

static void allow_for_unreached(result_row *row, const precision_study *p) {
    const phrase unreached = unreached_code(p);
    if (!*unreached.text || row_verdict(row) > INCONCLUSIVE || (!p->parts && row->reason))
        return;
    set_verdict(row, INCONCLUSIVE, REASON_UNREACHED);
    text_set(&row->reason_subject, "%s", unreached.text);
}

/* Why float's constants could not all be tried, and where; or REASON_NONE. */
static program_reason untried_constants(phrase *where, const precision_study *p) {
    EACH_STEP (s, &p->survey)
        if (!s->has_twin && s->type == WORD_DOUBLE && (s->tally.turns > 0 || !p->is_counted)) {
            const part *line = &p->survey.parts[s->line];
            *where = phrase_of("%s", line->file ? blame_short_path(line->file->path) : line->name);
            return REASON_NO_TWIN;
        }
    for (size_t i = 0; i < p->survey.folds.count; i++) {
        const fold *f = &p->survey.folds.each[i];
        if (f->kind == FOLD_UNKNOWN && precision_may_matter(p, f)) {
            *where = survey_place(&p->survey.parts[f->part]);
            return REASON_CONSTANTS;
        }
    }
    return REASON_NONE;
}

/* The mix may leave constants in double, but float throughout may not. */
static void allow_for_constants(result_row *row, const precision_study *p, bool is_throughout) {
    phrase where;
    const program_reason reason = untried_constants(&where, p);
    row->constants_in_float = reason == REASON_NONE;
    if (reason && is_throughout && row_verdict(row) == SAFE) {
        set_verdict(row, INCONCLUSIVE, reason);
        text_set(&row->reason_subject, "%s", where.text);
    }
}

/* Nothing tells a printed count of iterations from a result, so the user must be told that it
 * counts. Standard output is where results belong, and is pointed out only if it is the worst. */
static bool has_failing_print(const rounded_run *t) {
    for (const finding *f = t->findings.each; f < t->findings.each + t->findings.count; f++) {
        const output *o = f->at.output;
        if (f->is_result && f->deviation.change.share > 1 && o->named_by < 0 &&
            (o->origin == FROM_STDERR || (o->origin == FROM_STDOUT && o == t->ruling.at.output)))
            return true;
    }
    return false;
}

static bool is_launch_of_reals(const finding *f) {
    return finding_is(f, SEEN_LAUNCH) && f->is_paired && f->deviation.count > 0 &&
           f->at.field->type.kind == VALUE_REAL;
}

static void add_point(field_SERIES *series, int64_t at, double value) {
    series->points =
        allocated(reallocarray(series->points, series->count + 1, sizeof *series->points));
    size_t place = series->count++;
    for (; place > 0 && series->points[place - 1].step > at; place--)
        series->points[place] = series->points[place - 1];
    series->points[place] = (struct series_point){at, value};
}

/* In float every kernel leaves the noise of double at once. So the curve is of the array that ends
 * with the largest error, among the large ones that are written most often. */
static void trace_launches(result_row *row, const rounded_run *t) {
    const finding *all = t->findings.each, *plotted = NULL;
    double most = 0;
    for (const finding *f = all; f < all + t->findings.count; f++) {
        if (finding_is(f, SEEN_LATE) && f->is_paired && finding_has_digits(f) &&
            f->at.field->type.kind == VALUE_REAL)
            row->late_error = fmax(row->late_error, precision_error_of(f));
        if (!is_launch_of_reals(f) || finding_is_residue(f, &t->findings))
            continue;
        const double size = fmin((double)f->deviation.count, FIELD_CHUNK);
        const double rank =
            (double)f->at.field->seen->number * size + fmin(precision_error_of(f), 0.5);
        if (rank > most)
            most = rank, plotted = f;
    }
    if (!plotted)
        return;
    text_set(&row->plotted_kernel, "%s", phrase_kernel(plotted->at.field->seen->kernel).text);
    row->change_by_launch.count = row->noise_by_launch.count = 0;
    for (const finding *f = all; f < all + t->findings.count; f++)
        if (is_launch_of_reals(f) && f->at.output == plotted->at.output &&
            device_series(f->at.field) == device_series(plotted->at.field)) {
            add_point(&row->change_by_launch, f->at.field->seen->number, precision_error_of(f));
            add_point(&row->noise_by_launch, f->at.field->seen->number,
                      deviation_relative(&f->deviation, f->deviation.licence));
        }
}

static result_row *add_row(results *r, precision_study *p, const rounded_run *t,
                           const flag_set *set, const char *name) {
    result_row *row = program_add_row(r, p->judgement, t->candidate, set, name, false);
    row->about_precision = true, row->in_double = p->in_double, row->chaotic = p->is_chaotic;
    row->same_code = false;
    if (t == &p->precise)
        return row;
    row->forward_error = t->error, row->absolute_error = t->absolute_error;
    if (t->ruling.verdict != row_verdict(row))
        set_verdict(row, t->ruling.verdict, t->ruling.reason);
    /* Without a tolerance, a build is held to the noise of double, which float cannot meet. */
    const bool has_tolerance = tolerances_given(p->judgement->request->tolerances);
    if (row->status_code == STATUS_OK && !isinf(t->error) &&
        (!has_tolerance || (isnan(t->error) && row_verdict(row) == SAFE)))
        set_verdict(row, INCONCLUSIVE, isnan(t->error) ? REASON_NO_RESULT : REASON_NO_TOLERANCE);
    if (p->precise.ruling.verdict != SAFE &&
        (row->reason == REASON_NONE || row->reason == REASON_NO_TOLERANCE || p->is_chaotic)) {
        set_verdict(row, p->precise.ruling.verdict, p->precise.ruling.reason);
        text_set(&row->reason_subject, "%s", text_or(r->rows->reason_subject, "a value"));
    }
    allow_for_unreached(row, p);
    allow_for_constants(row, p, set == &float_set);
    row->printed_number_fails = has_failing_print(t);
    trace_launches(row, t);
    return row;
}

static void add_outputs(results *r, const rounded_run *t, bool is_mixed) {
    for (const finding *f = t->findings.each; f < t->findings.each + t->findings.count; f++) {
        if (!rounded_run_has_result(t, f) ||
            (!is_mixed && f->at.field->columns && precision_error_of(f) == 0))
            continue;
        const phrase name = spot_phrase(f->at);
        size_t i = 0;
        while (i < r->output_count && !text_is(r->outputs[i].name, name.text))
            i++;
        if (i == r->output_count &&
            (is_mixed || (i >= MOST_OUTPUTS && precision_error_of(f) < t->error)))
            continue;
        if (i == r->output_count)
            results_add_output(r)->name = text_of("%s", name.text);
        double *error = is_mixed ? &r->outputs[i].mixed_error : &r->outputs[i].float_error;
        *error = fmax(*error, precision_error_of(f));
    }
}

/* Returns the share of the written bytes that would halve. */
static double add_arrays(results *r, const precision_study *p) {
    double all = 0, halved = 0;
    EACH_STEP (s, &p->survey)
        all += s->kind == STEP_LOAD ? 0 : s->bytes * (double)s->tally.turns;
    for (size_t i = 0; i < p->survey.part_count; i++) {
        if (!p->survey.parts[i].is_array || !p->parts[i].counts)
            continue;
        double bytes = 0;
        EACH_STEP (s, &p->survey)
            bytes += s->array != i || s->kind == STEP_LOAD ? 0 : s->bytes * (double)s->tally.turns;
        *results_add_array(r) =
            (result_array){text_of("%s", p->survey.parts[i].name), p->parts[i].is_kept,
                           p->is_counted ? (int64_t)bytes : -1};
        halved += p->parts[i].is_kept ? 0 : bytes;
    }
    return all > 0 ? halved / all : NAN;
}

static void add_lines(results *r, const precision_study *p) {
    size_t count = 0, *ranking = precision_ranking(&count, p);
    for (size_t i = 0; i < count; i++)
        precision_describe_line(results_add_line(r), p, ranking[i]);
    for (size_t i = 0; i < p->survey.part_count; i++)
        if (!p->survey.parts[i].is_array && !p->parts[i].is_kept &&
            (p->parts[i].counts || precision_is_stray(p, i)))
            precision_describe_line(results_add_line(r), p, i);
    free(ranking);
}

/* For a program in float, the mix is the precise run with an estimate in place of its error. */
static result_row *add_estimate(results *r, precision_study *p, const char *name) {
    const size_t kernels = r->kernel_count;
    result_row *row = add_row(r, p, &p->precise, &mixed_set, name);
    for (; r->kernel_count > kernels; r->kernel_count--)
        free(r->kernels[r->kernel_count - 1].variant), free(r->kernels[r->kernel_count - 1].name);
    row->time_ms = row->time_low_ms = row->time_high_ms = NAN;
    row->change_by_launch.count = row->noise_by_launch.count = 0;
    row->wall_ms = row->wall_low_ms = row->wall_high_ms = NAN;
    row->forward_error =
        p->curve_points > 0 && !p->is_chaotic ? p->error_by_kept[p->curve_points - 1] : NAN;
    allow_for_unreached(row, p);
    if (p->curve_points > 1 || r->rows->reason == REASON_INPUTS)
        set_verdict(row, INCONCLUSIVE, p->curve_points > 1 ? REASON_ESTIMATED : REASON_INPUTS);
    return row;
}

void precision_record(results *r, precision_study *p, const char *name) {
    result_row *precise = add_row(r, p, &p->precise, &flag_sets[FLAG_SET_precise], name);
    if (!p->in_double)
        allow_for_unreached(precise, p);
    precise->input_error = p->input_error;
    if (p->input_error > 0 && tolerances_given(p->judgement->request->tolerances))
        set_verdict(precise, INCONCLUSIVE, REASON_INPUTS);
    const rounded_run *mix = p->mixed.candidate ? &p->mixed : &p->in_float;
    if (p->in_double) {
        add_row(r, p, &p->in_float, &float_set, name);
        add_outputs(r, &p->in_float, false), add_outputs(r, mix, true);
    }
    result_row *mixed =
        p->in_double ? add_row(r, p, mix, &mixed_set, name) : add_estimate(r, p, name);
    if (!p->parts)
        return;
    for (size_t k = 0; k < p->curve_points; k++)
        if (!isnan(p->error_by_kept[k]))
            add_point(&mixed->error_by_kept, (int64_t)k, p->error_by_kept[k]);
    mixed->loss_is_spread = p->is_spread, mixed->stray_change = p->stray_change;
    mixed->lines_not_run = p->is_counted ? (int64_t)p->lines_not_run : -1;
    mixed->halved_share = p->in_double ? add_arrays(r, p) : NAN;
    add_lines(r, p);
}
