#include "harness/measure/summary.h"

#include "harness/base/phrase.h"
#include "harness/measure/statistics.h"

#include <float.h>

#include <math.h>
#include <stdlib.h>

static bool out_of_memory(const truth *t, failure *why) {
    return fail(why, EXIT_BAD_INPUT, "%s: out of memory for the statistics", t->problem->name);
}

static void describe_status(result_row *row, const int64_t *found, int64_t batch) {
    static const struct {
        finding finding;
        row_status code;
        const char *words;
    } faults[] = {{FINDING_UNWRITTEN, STATUS_UNWRITTEN, "output not written"},
                  {FINDING_NOT_FINITE, STATUS_NOT_FINITE, "output not finite"},
                  {FINDING_WRONG, STATUS_WRONG, "wrong answer"}};
    row_set_status(row, STATUS_OK, NULL);
    for (size_t i = 0; i < sizeof faults / sizeof *faults && row->status_code == STATUS_OK; i++)
        if (found[faults[i].finding] > 0)
            row_set_status(row, faults[i].code,
                           phrase_of("%s in %s of %s", faults[i].words,
                                     phrase_count(found[faults[i].finding]).text,
                                     phrase_counted(batch, "system").text)
                               .text);
}

static void count_systems(result_row *row, const inspection *in, const problem *p) {
    int64_t found[FINDING_COUNT] = {0};
    row->systems_checked = row->systems_large_residual = row->systems_flagged = 0;
    for (int64_t system = 0; system < p->batch; system++) {
        const system_report *report = &in->systems[system];
        found[report->finding]++;
        row->systems_checked += report->compared;
        row->systems_flagged += finding_is_solvable(report->finding) && in->flags[system];
        if (report->finding == FINDING_SOLVED || report->finding == FINDING_WRONG)
            row->systems_large_residual += inspection_has_large_residual(report);
        if ((report->finding == FINDING_UNWRITTEN || report->finding == FINDING_NOT_FINITE) &&
            row->worst_system < 0)
            row->worst_system = row->worst_absolute_system = problem_place_in_file(p, system);
    }
    row->systems_singular = found[FINDING_SINGULAR];
    row->systems_undecided = found[FINDING_UNDECIDED];
    row->systems_not_finite = found[FINDING_INPUT_NOT_FINITE];
    row->systems_failed = found[FINDING_UNWRITTEN] + found[FINDING_NOT_FINITE];
    describe_status(row, found, p->batch);
}

/* `worst` starts as NAN. Returns whether `value` took its place. */
static bool keep_worse(double *worst, double value) {
    bool worse = isnan(*worst) || value > *worst;
    if (worse)
        *worst = value;
    return worse;
}

static void summarise_residuals(result_row *row, const inspection *in, int64_t batch,
                                double *values) {
    size_t count = 0;
    for (int64_t system = 0; system < batch; system++) {
        const system_report *report = &in->systems[system];
        if (!finding_is_solvable(report->finding))
            continue;
        keep_worse(&row->backward_error, values[count++] = report->backward);
        keep_worse(&row->residual_ratio, report->ratio);
    }
    row->backward_error_median = statistics_median(values, count);
}

/* Suspects count toward the worst. They stay out of medians and shares, which they would bias. */
static void summarise_errors(result_row *row, const inspection *in, const truth *t,
                             double *values) {
    double *forward = values, *ulps = values + t->sample_size;
    size_t count = 0;
    int64_t rounded = 0;
    for (int64_t k = 0; k < t->count; k++) {
        int64_t system = t->entries[k].system;
        const reference_error *error = &in->errors[k];
        if (!in->systems[system].compared || !finding_is_solvable(in->systems[system].finding))
            continue;
        if (keep_worse(&row->forward_error, error->forward))
            row->worst_system = problem_place_in_file(t->problem, system);
        if (keep_worse(&row->absolute_error, error->absolute))
            row->worst_absolute_system = problem_place_in_file(t->problem, system);
        keep_worse(&row->ulps, error->ulps);
        if (k < t->sample_size) {
            forward[count] = error->forward;
            ulps[count++] = error->ulps;
            rounded += error->correctly_rounded;
        }
    }
    row->forward_error_median = statistics_median(forward, count);
    row->ulps_median = statistics_median(ulps, count);
    if (count > 0)
        row->rounded_fraction = (double)rounded / ((double)count * (double)t->problem->n);
}

static bool copy_drift(result_row *row, const inspection *in, const truth *t) {
    row->drift.points = calloc(t->checkpoint_count, sizeof *row->drift.points);
    for (size_t i = 0; row->drift.points && i < t->checkpoint_count; i++)
        row->drift.points[row->drift.count++] =
            (struct series_point){t->checkpoints[i], in->drift[i]};
    return row->drift.points != NULL;
}

bool summary_of_inspection(result_row *row, const inspection *in, const truth *t, failure *why) {
    double *values = malloc((size_t)(t->problem->batch + t->sample_size) * sizeof *values);
    if (!values)
        return out_of_memory(t, why);
    count_systems(row, in, t->problem);
    if (row->systems_failed == 0) {
        summarise_residuals(row, in, t->problem->batch, values);
        summarise_errors(row, in, t, values);
    }
    free(values);
    return truth_steps(t) == 1 || copy_drift(row, in, t) || out_of_memory(t, why);
}

static void find_input_range(problem_summary *summary, const problem *p) {
    double largest = 0, smallest = INFINITY;
#pragma omp parallel for collapse(2) reduction(max : largest) reduction(min : smallest)
    for (int array = 0; array < ARRAY_COUNT; array++)
        for (int64_t system = 0; system < p->batch; system++) {
            row_span rows = problem_rows_that_count(p, array);
            for (int64_t i = rows.first; i < rows.end; i++) {
                double size = fabs(element_get(p->arrays[array], p->precision, system * p->n + i));
                if (array == ARRAY_B && size > largest && size < INFINITY)
                    largest = size;
                if (size < smallest && size > 0)
                    smallest = size;
            }
        }
    summary->largest_diagonal = largest;
    summary->smallest_magnitude = smallest < INFINITY ? smallest : NAN;
}

/* One that is too small for a double counts as the smallest. */
static double largest_entry(const reference_solution *solution) {
    double largest = solution->nonzero ? DBL_TRUE_MIN : 0;
    for (int64_t i = 0; i < solution->n; i++)
        largest = fmax(largest, fabs(solution->high[i]));
    return largest;
}

bool summary_of_problem(problem_summary *summary, const truth *t, failure *why) {
    *summary = (problem_summary){NAN, NAN, NAN, NAN, NAN, NAN};
    find_input_range(summary, t->problem);
    double *conditions = malloc((size_t)t->sample_size * sizeof *conditions);
    if (!conditions)
        return out_of_memory(t, why);
    size_t count = 0;
    for (int64_t k = 0; k < t->count; k++) {
        const truth_entry *entry = &t->entries[k];
        if (truth_end_state(t, entry)->outcome != REFERENCE_SOLVED)
            continue;
        double solution_size = largest_entry(truth_end_state(t, entry));
        if (solution_size > 0)
            summary->smallest_solution = fmin(summary->smallest_solution, solution_size);
        keep_worse(&summary->input_rounding_error, entry->input_rounding_error);
        keep_worse(&summary->condition, entry->first.condition);
        if (k < t->sample_size && !isnan(entry->first.condition))
            conditions[count++] = entry->first.condition;
    }
    summary->smallest_magnitude = fmin(summary->smallest_magnitude, summary->smallest_solution);
    summary->condition_median = statistics_median(conditions, count);
    free(conditions);
    return true;
}
