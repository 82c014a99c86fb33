/* Rows grouped by problem, and the quantities that follow from them. */
#ifndef HARNESS_RESULTS_QUERY_H
#define HARNESS_RESULTS_QUERY_H

#include "harness/results/results.h"
#include "harness/results/text.h"

/* The rows of one problem, in the order of the file. */
typedef struct {
    const result_row **rows;
    size_t count;
    const result_row *first; /* speaks for the problem's shape */
} row_group;

/* It points into the results, which must outlive it. */
typedef struct {
    row_group *groups;
    size_t count;
    const result_row **storage;
} selection;

/* NULL texts match anything. The study "" is the user's own problems. */
typedef struct {
    const char *study, *precision, *family;
} row_filter;

void selection_init(selection *s, const results *r, row_filter filter);
void selection_clear(selection *s);

/* NULL if there is none. */
const result_row *group_find(const row_group *g, const char *variant);
/* KERNEL-precise, for a row of KERNEL-FLAGSET. */
const result_row *group_precise(const row_group *g, const result_row *row);
/* The row that reached MPFR for the most systems: it speaks for the problem's data. */
const result_row *group_most_checked(const row_group *g);

/* Distinct names in order of appearance; one line or column each, so there is a limit. */
#define NAME_LIMIT 48
typedef struct {
    const char *names[NAME_LIMIT];
    size_t count;
} name_list;

/* The name's place, adding it if it is new; NAME_LIMIT if there is no room. */
size_t name_list_place(name_list *list, const char *name);
bool name_list_has(const name_list *list, const char *name);
name_list selection_variants(const selection *s);

/* Orders problems by what they are, whatever their number or study. */
int row_order_by_shape(const result_row *left, const result_row *right);

/* What follows the last hyphen of a variant's name, or "". */
const char *variant_flag_set(const char *variant);
bool variant_same_kernel(const char *left, const char *right);

/* These take NULL for a row that is missing. */
bool row_is_ok(const result_row *row);
bool row_ran(const result_row *row);
bool row_is_double(const result_row *row);
/* NAN if a system failed or none was measured. */
double row_error(const result_row *row);

/* Singular, undecided and non-finite systems. */
double row_systems_apart(const result_row *row);
/* Whether some solvable system did not go to MPFR. */
bool row_is_sampled(const result_row *row);

typedef enum { COLD, SUSTAINED } regime;
typedef struct {
    double median, low, high;
} estimate;

const char *regime_name(regime regime);
/* From the least to the most that the two intervals allow. */
estimate estimate_speedup(estimate time, estimate base);

/* In milliseconds. These three are NAN where a time is missing. */
estimate row_time(const result_row *row, regime regime);
estimate row_speedup(const result_row *row, const result_row *baseline, regime regime);
double row_ceiling_share(const result_row *row, regime regime);

/* The least difference between two such times that means anything, in milliseconds. */
double row_time_resolution(const result_row *row, regime regime);
/* Whether the intervals lie apart by more than `margin`, a fraction, plus `noise_ms`. */
bool clearly_faster(estimate fast, estimate slow, double margin, double noise_ms);
/* Runs of one binary on one card differ by a few percent, so a smaller gain is a tie. */
#define TIE_MARGIN 0.05
#define TIMER_NOISE_MS 0.001

#endif
