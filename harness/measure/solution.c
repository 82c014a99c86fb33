#include "harness/measure/solution.h"

#include "harness/measure/march.h"

#include <math.h>

/* Zeros miss all of a solution that is too small for a double, but no answer comes closer. */
static bool has_no_right_digit(const reference_error *error) {
    return !(error->forward < 1) && error->absolute != 0;
}

/* A nearly singular system may leave a small residual and still no digit right, and later steps may
 * overflow. A measurement shows both in its errors; here they must fail the system. */
static void judge_end_state(inspection *in, const truth *t) {
    const problem *p = t->problem;
#pragma omp parallel for
    for (int64_t system = 0; system < p->batch; system++) {
        system_report *report = &in->systems[system];
        if (report->finding == FINDING_SOLVED && report->compared &&
            has_no_right_digit(&in->errors[t->entry_of[system]]))
            report->finding = FINDING_WRONG;
        for (int64_t i = 0; i < p->n && report->finding == FINDING_SOLVED; i++)
            if (!isfinite(element_get(in->x, p->precision, system * p->n + i)))
                report->finding = FINDING_NOT_FINITE;
    }
}

bool solution_by_solver(solution *s, truth *t, const solver *with, layout order, bool shared_matrix,
                        int64_t steps, failure *why) {
    s->problem = t->problem;
    if (!inspection_init(&s->inspection, s->problem, why))
        return false;
    stage staged;
    failure cause;
    bool ok = stage_init(&staged, with->device, s->problem, order, shared_matrix, &cause) &&
              stage_admit(&staged, with, &cause) &&
              inspection_run(&s->inspection, t, &staged, with, &cause) &&
              march_advance(s->inspection.x, &staged, s->problem, with, steps - 1, &cause);
    stage_clear(&staged);
    if (!ok)
        return fail(why, cause.status, "%s: %s", with->variant.name, cause.message);
    judge_end_state(&s->inspection, t);
    return true;
}

/* Returns false if memory ran out. */
static bool solve_exactly(inspection *in, const problem *p, int64_t system, int64_t steps) {
    reference_solution exact = {0};
    truth_solve_alone(&exact, p, system, steps);
    reference_outcome outcome = exact.outcome;
    in->systems[system] = (system_report){.finding = finding_of_outcome(outcome)};
    in->flags[system] = 0;
    for (int64_t i = 0; i < p->n; i++) {
        double x = outcome == REFERENCE_SOLVED
                       ? reference_rounded(&exact, i, precision_size(p->precision))
                       : NAN;
        element_set(in->x, p->precision, system * p->n + i, x);
        if (isinf(x))
            in->systems[system].finding = FINDING_NOT_FINITE;
    }
    reference_solution_clear(&exact);
    return outcome != REFERENCE_NO_MEMORY;
}

bool solution_by_reference(solution *s, const problem *p, int64_t steps, failure *why) {
    s->problem = p;
    if (!inspection_init(&s->inspection, p, why))
        return false;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok)
    for (int64_t system = 0; system < p->batch; system++)
        ok = ok && solve_exactly(&s->inspection, p, system, steps);
    return ok || fail(why, EXIT_BAD_INPUT, "%s: out of memory for the reference", p->name);
}
