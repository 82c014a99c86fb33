/* MPFR's answers for the systems of one problem: worked out once, and shared by all solvers. */
#ifndef HARNESS_MEASURE_TRUTH_H
#define HARNESS_MEASURE_TRUTH_H

#include "harness/problem/problem.h"
#include "reference/reference.h"

/* 1, 2, 5, 10, 20, 50 ... up to LIMIT_STEPS. */
enum { TRUTH_MAX_CHECKPOINTS = 24 };
#define TRUTH_LONGEST_WITH_CONDITION (INT64_C(1) << 20)

typedef struct {
    int64_t system;
    reference_solution first;    /* of one solve */
    reference_solution *states;  /* at each checkpoint; NULL unless the system is marched */
    double input_rounding_error; /* after the last step; NAN if no input was rounded */
} truth_entry;

typedef struct {
    const problem *problem;
    int64_t checkpoints[TRUTH_MAX_CHECKPOINTS]; /* the last is the number of steps */
    size_t checkpoint_count;
    truth_entry *entries; /* the sample in rising order, then systems that a solver made suspect */
    int64_t sample_size, count;
    int64_t *entry_of; /* for each system; -1 if it has none */
} truth;

/* `sample` systems, or all if there are no more: one from each equal part of the batch, by the
 * seed, with the first and the last among them. Clear the truth even on failure. */
bool truth_init(truth *t, const problem *p, int64_t sample, int64_t steps, uint64_t seed,
                failure *why);
void truth_clear(truth *t);

/* The least that such a truth holds. It has no MPFR number: those last for one system's solve. */
double truth_bytes(int64_t n, int64_t batch, int64_t sample, int64_t steps);

/* Adds systems that have no entry yet, for their first solve only. */
bool truth_add(truth *t, const int64_t *systems, int64_t count, failure *why);

int64_t truth_steps(const truth *t);
/* The solution after the last step, or after the first for a system that is not marched. */
const reference_solution *truth_end_state(const truth *t, const truth_entry *entry);
reference_system truth_system(const problem *p, int64_t system);
/* One system after its last step, without a condition number, and apart from any truth. */
void truth_solve_alone(reference_solution *end_state, const problem *p, int64_t system,
                       int64_t steps);

#endif
