/* What a report says of a whole program. */
#ifndef HARNESS_ANSWER_REPORT_PROGRAM_H
#define HARNESS_ANSWER_REPORT_PROGRAM_H

#include "harness/answer/report/page.h"
#include "harness/base/phrase.h"
#include "harness/model/results.h"

/* The table of builds, why each is not safe, the kernels' gains, and the notes. A terminal gets
 * only the busiest kernels. */
void section_program(const page *p, const results *r);
/* The part of that which has no times: the noise, the notes and the reasons. */
void section_program_findings(const page *p, const results *r);

/* Why a row is not safe, as a clause with no capital and no full stop; empty if it is safe. */
phrase program_reason_phrase(const result_row *row);
/* "out.txt:3 is 0.51 where precise has 0.5" */
phrase program_worst_phrase(const result_row *row);
/* What to do about it, as sentences that each start with a space; may be empty. */
phrase program_remedy(const result_row *row);

#endif
