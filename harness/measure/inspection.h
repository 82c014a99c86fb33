/* One solver's answer to a problem, judged system by system. */
#ifndef HARNESS_MEASURE_INSPECTION_H
#define HARNESS_MEASURE_INSPECTION_H

#include "harness/measure/truth.h"
#include "harness/solver/stage.h"

typedef enum {
    FINDING_SOLVED,
    /* The system has no answer, which is no solver's fault. */
    FINDING_SINGULAR,
    FINDING_UNDECIDED,
    FINDING_INPUT_NOT_FINITE,
    /* It has one, and the solver did not give it. */
    FINDING_UNWRITTEN,
    FINDING_NOT_FINITE,
    FINDING_WRONG, /* a large residual, and an error that the condition number does not explain */
    FINDING_COUNT
} finding;

typedef struct {
    finding finding;
    bool compared;          /* with MPFR: it is in the sample, or this solver made it suspect */
    double backward, ratio; /* of the first solve */
} system_report;

typedef struct {
    void *x;        /* in the problem's order */
    int32_t *flags; /* the solver's own, for each system */
    system_report *systems;
    reference_error *errors; /* for each entry of the truth whose system is compared and solvable */
    double drift[TRUTH_MAX_CHECKPOINTS]; /* the worst forward error, if there are several steps */
} inspection;

/* One inspection serves each solver in turn. Clear it even on failure. */
bool inspection_init(inspection *in, const problem *p, failure *why);
void inspection_clear(inspection *in);
/* The least that one holds beside x. */
double inspection_bytes(int64_t batch, int64_t sample);

/* Solves once, and checks every system's residual. Those that look wrong join the truth, up to a
 * limit, so that a singular system is not held against the solver. Fails as stage_solve does. */
bool inspection_run(inspection *in, truth *t, stage *s, const solver *with, failure *why);

/* What the reference's outcome says of a system. */
finding finding_of_outcome(reference_outcome outcome);
bool finding_is_solvable(finding f);
/* LAPACK's tests pass a solver below a ratio of 30. */
bool inspection_has_large_residual(const system_report *report);

#endif
