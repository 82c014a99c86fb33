/* Numbers and names in the words that every table, verdict and plot uses. */
#ifndef HARNESS_REPORT_PHRASE_H
#define HARNESS_REPORT_PHRASE_H

#include "harness/results/query.h"

/* Returned by value: `phrase_error(x).text` lasts to the end of its statement. */
typedef struct {
    char text[640];
} phrase;

phrase phrase_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Appends, after `separator` unless the phrase is empty. */
void phrase_add(phrase *p, const char *separator, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* At most `limit` bytes of a name: its end, which tells files apart. */
phrase phrase_name(const char *name, size_t limit);

/* Each gives "-" for what was not measured. */
phrase phrase_count(int64_t count);                     /* 57,600 */
phrase phrase_counted(int64_t count, const char *noun); /* 1 system, 2 systems */
phrase phrase_bytes(int64_t bytes);                     /* 1.50 MiB */
phrase phrase_number(double value);                     /* three digits */
phrase phrase_error(double error);                      /* 2.4e-07 */
phrase phrase_percent(double fraction);                 /* 99% */
phrase phrase_fraction(double fraction);                /* 99.97%; 100% only for 1 */
phrase phrase_ratio(double ratio);                      /* 1.45x */
phrase phrase_margin(double margin);                    /* 26.9x under */
phrase phrase_speedup(estimate speedup);                /* 1.45x (1.44-1.47) */

/* n times the batch: "16.8 million". */
phrase phrase_total_rows(const result_row *row);
/* The forward error, or "failed" or "refused". */
phrase phrase_row_error(const result_row *row);
/* "dominant, f32, n = 512, 3,000 systems, contiguous" */
phrase phrase_problem(const result_row *row);
/* How many systems MPFR checked, and how many stand apart. */
phrase phrase_checked(const result_row *row);
/* "1e-05 relative or 0.001 absolute" */
phrase phrase_tolerance(const results *r);
/* The card, or that there was none. */
phrase phrase_device(const results *r);
const char *precision_word(const result_row *row);

#endif
