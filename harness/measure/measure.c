#include "harness/measure/measure.h"

#include "harness/measure/march.h"
#include "harness/measure/summary.h"
#include "harness/solver/trial.h"

#include <stdlib.h>

/* Of one trial solve, which may be a first attempt at a kernel on a large problem. */
static const double hang_seconds = 20, hang_seconds_a_row = 1e-6;

/* The problem in hand. Its solvers and its rows are in the same order. */
typedef struct {
    measurement *measurement;
    truth *truth;
    const measure_plan *plan;
    size_t count;
    solver *solvers;
    result_row *rows;
    trial_mishap *mishaps;
    inspection inspection;
    /* Of those that passed on one device. */
    const solver **passed;
    timing *timings;
} sitting;

static void announce(const sitting *s, const char *activity, const char *subject) {
    if (s->measurement->progress)
        s->measurement->progress(activity, subject);
}

static void label_row(result_row *row, const sitting *s, const solver *with) {
    const problem *p = s->truth->problem;
    row_set_variant(row, &with->variant);
    row->purpose = s->plan->purpose;
    row->regime = s->plan->regime;
    row->timed_batch = p->batch;
    text_set(&row->precision, "%s", precision_name(p->precision));
    text_set(&row->family, "%s", p->name);
    text_set(&row->layout, "%s", layout_name(s->plan->order));
    text_set(&row->device, "%s", with->device->is_gpu ? "gpu" : "cpu");
    if (s->plan->study)
        text_set(&row->study, "%s", s->plan->study);
    if (s->plan->problem_options)
        text_set(&row->problem_options, "%s", s->plan->problem_options);
    row->n = p->n;
    row->batch = p->batch;
    row->periodic = p->periodic;
    row->shared_matrix = s->plan->shared_matrix;
    row->parameter = s->plan->parameter;
    row->steps = truth_steps(s->truth);
    row->modelled = with->modelled;
    row->problem = s->measurement->problems_measured;
}

static void record_timing(result_row *row, const timing *own, const timing *ceiling) {
    row->time_ms = own->cold.median;
    row->time_low_ms = own->cold.low;
    row->time_high_ms = own->cold.high;
    row->time_samples = own->cold.samples > 0 ? (int64_t)own->cold.samples : -1;
    row->ceiling_ms = ceiling->cold.median;
    row->sustained_ms = own->sustained.median;
    row->sustained_low_ms = own->sustained.low;
    row->sustained_high_ms = own->sustained.high;
    row->sustained_solves = own->sustained.samples > 0 ? own->sustained_solves : -1;
    row->sustained_ceiling_ms = ceiling->sustained.median;
}

/* Sets *answered if the solver is fit to be timed. */
static bool check_solver(bool *answered, sitting *s, stage *staged, size_t index, failure *why) {
    const solver *with = &s->solvers[index];
    result_row *row = &s->rows[index];
    *answered = false;
    if (s->mishaps[index].status) {
        row_set_status(row, s->mishaps[index].status, s->mishaps[index].text);
        return true;
    }
    if (!stage_admit(staged, with, why)) {
        row_set_status(row, STATUS_REFUSED, why->message);
        return why->status != EXIT_NO_GPU;
    }

    announce(s, "checking", with->variant.name);
    row->ran = true;
    row->workspace_bytes = (int64_t)stage_job(staged, with).workspace_bytes;
    if (!inspection_run(&s->inspection, s->truth, staged, with, why) ||
        (row->steps > 1 && !march_sample(&s->inspection, s->truth, with, s->plan->order,
                                         s->plan->shared_matrix, why))) {
        failure cause = *why;
        row_set_status(row, STATUS_GAVE_UP, cause.message);
        return cause.status == EXIT_NEGATIVE ||
               fail(why, cause.status, "%s: %s", with->variant.name, cause.message);
    }
    /* The time of a kernel that leaves work undone would flatter it. */
    *answered = true;
    for (int64_t system = 0; system < row->batch && *answered; system++)
        *answered = s->inspection.systems[system].finding != FINDING_UNWRITTEN;
    return summary_of_inspection(row, &s->inspection, s->truth, why);
}

static bool measure_staged(sitting *s, stage *staged, failure *why) {
    size_t timed = 0;
    for (size_t i = 0; i < s->count; i++) {
        bool answered = false;
        if (s->solvers[i].device == staged->device && !check_solver(&answered, s, staged, i, why))
            return false;
        if (answered && !s->solvers[i].modelled)
            s->passed[timed++] = &s->solvers[i];
    }
    timing_plan plan = s->plan->timing;
    if (timed == 0 || plan.regimes == TIMING_NONE)
        return true;
    /* Thousands of solves in a row would take the CPU minutes. */
    if (!staged->device->is_gpu)
        plan.solves = 0;
    announce(s, "timing on", staged->device->card.name);
    if (!timing_run(s->timings, &s->measurement->clocks, staged, s->passed, timed, &plan, why))
        return false;
    for (size_t i = 0; i < timed; i++)
        record_timing(&s->rows[s->passed[i] - s->solvers], &s->timings[i], &s->timings[timed]);
    return true;
}

static bool measure_on_each_device(sitting *s, failure *why) {
    for (size_t i = 0; i < s->count; i++) {
        if (s->rows[i].status)
            continue;
        stage staged;
        bool ok = stage_init(&staged, s->solvers[i].device, s->truth->problem, s->plan->order,
                             s->plan->shared_matrix, why) &&
                  measure_staged(s, &staged, why);
        stage_clear(&staged);
        if (!ok)
            return false;
    }
    return true;
}

static bool record_problem(const sitting *s, failure *why) {
    problem_summary summary;
    if (!summary_of_problem(&summary, s->truth, why))
        return false;
    for (result_row *row = s->rows; row < s->rows + s->count; row++) {
        row->condition = summary.condition;
        row->condition_median = summary.condition_median;
        row->input_rounding_error = summary.input_rounding_error;
        row->largest_diagonal = summary.largest_diagonal;
        row->smallest_magnitude = summary.smallest_magnitude;
        row->smallest_solution = summary.smallest_solution;
    }
    return true;
}

static bool seat_solvers(sitting *s, failure *why) {
    const measurement *m = s->measurement;
    s->solvers = calloc(m->solver_count, sizeof *s->solvers);
    s->mishaps = calloc(m->solver_count, sizeof *s->mishaps);
    s->passed = calloc(m->solver_count, sizeof(const solver *));
    s->timings = calloc(m->solver_count + 1, sizeof *s->timings);
    bool ok = s->solvers && s->mishaps && s->passed && s->timings;
    for (size_t i = 0; ok && i < m->solver_count; i++) {
        if (s->plan->without_gsl && m->solvers[i].variant.kind == VARIANT_GSL)
            continue;
        label_row(results_add_row(m->results), s, &m->solvers[i]);
        s->solvers[s->count++] = m->solvers[i];
    }
    if (!ok) {
        fail(why, EXIT_BAD_INPUT, "out of memory");
        return false;
    }
    s->rows = s->count ? m->results->rows + m->results->row_count - s->count : NULL;
    return true;
}

bool measure_problem(measurement *m, truth *t, const measure_plan *plan, failure *why) {
    const problem *p = t->problem;
    sitting s = {.measurement = m, .truth = t, .plan = plan};
    trial_request trial = {p, plan->order, plan->shared_matrix,
                           hang_seconds + hang_seconds_a_row * (double)(p->n * p->batch)};
    bool ok = seat_solvers(&s, why) &&
              (m->without_trial || trial_run(s.mishaps, s.solvers, s.count, &trial, why)) &&
              inspection_init(&s.inspection, p, why) && measure_on_each_device(&s, why) &&
              (s.count == 0 || record_problem(&s, why));
    m->problems_measured++;
    inspection_clear(&s.inspection);
    free(s.solvers);
    free(s.mishaps);
    free(s.passed);
    free(s.timings);
    return ok;
}
