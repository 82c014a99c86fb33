#include "harness/verdict/judge.h"

#include <math.h>

const char *verdict_name(verdict v) {
    return verdict_code_names[v];
}

bool verdict_has_tolerance(const results *r) {
    return r->tolerance >= 0 || r->absolute_tolerance >= 0;
}

static double margin_of(double tolerance, double error) {
    if (!(tolerance >= 0 && error >= 0 && isfinite(error)))
        return 0;
    return error == 0 ? INFINITY : tolerance / error;
}

bool verdict_is_absolute(const results *r, const result_row *row) {
    return !(r->tolerance >= 0) || margin_of(r->absolute_tolerance, row->absolute_error) >
                                       margin_of(r->tolerance, row->forward_error);
}

double verdict_margin(const results *r, const result_row *row) {
    if (row->systems_failed > 0)
        return 0;
    return fmax(margin_of(r->tolerance, row->forward_error),
                margin_of(r->absolute_tolerance, row->absolute_error));
}

int64_t verdict_worst_system(const results *r, const result_row *row) {
    bool absolute = row->systems_failed <= 0 && verdict_is_absolute(r, row);
    return absolute ? row->worst_absolute_system : row->worst_system;
}

static bool checked_a_solvable_system(const result_row *row) {
    return row->systems_checked > 0 && row_systems_apart(row) < (double)row->batch;
}

/* The backward error covers every system, and the forward error is never smaller. */
static bool sample_missed_something(const results *r, const result_row *row) {
    return row_is_sampled(row) && row->systems_large_residual > 0 &&
           !(row->backward_error <= r->tolerance);
}

const char *verdict_obstacle(const results *r, const result_row *row) {
    const char *status = text_or(row->status, "no status was recorded");
    if (!verdict_has_tolerance(r))
        return "no tolerance was given";
    if (!row_ran(row))
        return status;
    if (row->systems_failed > 0)
        return NULL;
    if (!checked_a_solvable_system(row))
        return row_is_ok(row) || row->systems_checked > 0 ? "no solvable system was checked"
                                                          : status;
    if (!isfinite(row->forward_error) && !isfinite(row->absolute_error))
        return row_is_ok(row) ? "no error was measured" : status;
    if (!(verdict_margin(r, row) >= 1))
        return NULL;
    if (!row_is_ok(row))
        return status;
    if (sample_missed_something(r, row))
        return "the sample passed, but a residual is large; check every system";
    return NULL;
}

static bool misses(const results *r, const result_row *row) {
    return row && !verdict_obstacle(r, row) && !(verdict_margin(r, row) >= 1);
}

/* By how much else in a build each one changes. Any other flag set comes after them. */
static const char *const ranked[MOST_INVASIVE] = {"precise",   "nofma", "fdividef",
                                                  "noprecdiv", "ftz",   "fastmath"};

size_t verdict_invasiveness(const row_group *g, const result_row *row) {
    size_t rank = 0;
    while (rank < MOST_INVASIVE && !text_is(variant_flag_set(row->variant), ranked[rank]))
        rank++;
    return rank < MOST_INVASIVE || group_baseline(g, row) ? rank : 0;
}

bool verdict_has_flags(const row_group *g, const result_row *row) {
    return verdict_invasiveness(g, row) > 0;
}

variant_name verdict_subject(const row_group *g) {
    const char *chosen = NULL;
    for (size_t i = 0; i < g->count; i++) {
        const char *variant = g->rows[i]->variant;
        if (text_starts(variant, "user-"))
            return (variant_name){"user-precise"};
        bool has_flag_sets =
            verdict_has_flags(g, g->rows[i]) || text_is(variant_flag_set(variant), "precise");
        if (has_flag_sets && row_ran(g->rows[i]) && (!chosen || text_starts(variant, "pcr-")))
            chosen = variant;
    }
    variant_name precise = {0};
    if (chosen)
        (void)snprintf(precise.text, sizeof precise.text, "%.*sprecise",
                       (int)(variant_flag_set(chosen) - chosen), chosen);
    return precise;
}

verdict verdict_of(const results *r, const row_group *g, const result_row *row) {
    if (!row || verdict_obstacle(r, row))
        return INCONCLUSIVE;
    if (!misses(r, row))
        return SAFE;
    /* A solver that comes in one build only is set beside the kernel under judgement. */
    const result_row *precise = group_baseline(g, row);
    if (!precise && !verdict_has_flags(g, row)) {
        const result_row *subject = group_find(g, verdict_subject(g).text);
        precise = row_ran(subject) ? subject : row;
    }
    return misses(r, precise) ? PRECISE_ALSO_FAILS : UNSAFE;
}
