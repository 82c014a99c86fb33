/* Verdicts in brief, where a table for each problem would bury the answer. */
#ifndef HARNESS_REPORT_OVERVIEW_H
#define HARNESS_REPORT_OVERVIEW_H

#include "harness/report/page.h"
#include "harness/verdict/choose.h"

/* A line a variant, with its worst verdict. Returns the problem that is hardest on the kernel
 * under judgement. */
const row_group *overview_print(const page *p, verdict_scope scope);
/* One problem in a sentence. */
void overview_print_sentence(const page *p, const results *r, const row_group *g);
void overview_print_hard_families(const page *p, const results *r);

#endif
