/* Why a precise build missed the tolerance, and how near the data is to fast math's limits. */
#ifndef HARNESS_REPORT_DIAGNOSIS_H
#define HARNESS_REPORT_DIAGNOSIS_H

#include "harness/report/phrase.h"

/* Whether the kernel, the matrix or the precision is at fault, and what would help. */
phrase diagnosis_of_failure(const results *r, const row_group *g, const result_row *precise);
/* How far the data lies from the range in which fast math fails. */
phrase diagnosis_headroom(const result_row *row);

#endif
