/* From findings for each system to the fields of one row. */
#ifndef HARNESS_MEASURE_SUMMARY_H
#define HARNESS_MEASURE_SUMMARY_H

#include "harness/measure/inspection.h"
#include "harness/results/results.h"

/* The status, the counts of systems, the errors and the drift. */
bool summary_of_inspection(result_row *row, const inspection *in, const truth *t, failure *why);

/* What holds for every solver of a problem. */
typedef struct {
    double condition, condition_median, input_rounding_error;
    double largest_diagonal, smallest_magnitude, smallest_solution;
} problem_summary;

bool summary_of_problem(problem_summary *summary, const truth *t, failure *why);

#endif
