/* Judging one row against the run's tolerances. */
#ifndef HARNESS_VERDICT_JUDGE_H
#define HARNESS_VERDICT_JUDGE_H

#include "harness/results/query.h"

typedef verdict_code verdict;

const char *verdict_name(verdict v);
bool verdict_has_tolerance(const results *r);
verdict verdict_of(const results *r, const row_group *g, const result_row *row);
/* Why the row cannot be judged, or NULL if it can. */
const char *verdict_obstacle(const results *r, const result_row *row);
/* Tolerance over error, the better of the two kinds: at least 1 passes, and 0 is a failed solve. */
double verdict_margin(const results *r, const result_row *row);
/* Whether the absolute tolerance is the one that gives the margin. */
bool verdict_is_absolute(const results *r, const result_row *row);
/* The system that sets the margin; -1 if there is none. */
int64_t verdict_worst_system(const results *r, const result_row *row);

enum { MOST_INVASIVE = 6 };
/* 0 for a precise build and for a solver that has one build only, up to MOST_INVASIVE for a flag
 * set that was added. */
size_t verdict_invasiveness(const row_group *g, const result_row *row);
/* Whether the row is a kernel's build with other flags than the precise ones. */
bool verdict_has_flags(const row_group *g, const result_row *row);

typedef struct {
    char text[256];
} variant_name;

/* "user-precise" if the problem has the user's kernel, else "pcr-precise", else any kernel's
 * precise build. Its row may be missing. Empty if no kernel with flag sets ran. */
variant_name verdict_subject(const row_group *g);

#endif
