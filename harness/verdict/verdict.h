/* The verdicts of a whole run. harness/report puts them into words. */
#ifndef HARNESS_VERDICT_VERDICT_H
#define HARNESS_VERDICT_VERDICT_H

#include "harness/results/results.h"

/* Fills in each row's verdict from the run's tolerances. */
void verdict_assign(results *r);
/* Whether `variant` is safe on every problem; with NULL, the answer behind advise's exit status. */
bool verdict_is_met(const results *r, const char *variant);

#endif
