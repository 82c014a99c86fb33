/* What a report says of the results of `pcrbench precision`. */
#ifndef HARNESS_ANSWER_REPORT_PRECISION_H
#define HARNESS_ANSWER_REPORT_PRECISION_H

#include "harness/answer/report/page.h"
#include "harness/base/phrase.h"
#include "harness/model/results.h"

/* The row program-mixed of such results; NULL for all others. */
const result_row *precision_mix(const results *r);

/* These take such results. */
void section_precision(const page *p, const results *r);
phrase precision_sentence(const results *r);

#endif
