/* How much precision a program needs. Doubles are rounded to float as the code loads, and the
 * rounding of floats is amplified, a few lines at a time. */
#ifndef HARNESS_PROGRAM_PRECISION_PRECISION_H
#define HARNESS_PROGRAM_PRECISION_PRECISION_H

#include "harness/model/results.h"
#include "harness/program/judge/findings.h"
#include "harness/program/judge/judgement.h"
#include "harness/program/precision/rounding.h"

/* The relative error of one rounding to float. */
#define FLOAT_ROUNDING 0x1p-24

/* What is found of a line or an array. */
typedef struct {
    bool counts;      /* it rounds in the program's own precision, and ran */
    bool is_guilty;   /* it needs double, or it loses the digits */
    bool is_kept;     /* in double; where the loss is spread, also without being guilty */
    bool is_together; /* it does harm only with others */
    bool by_terms;    /* it cancels, and so loses what the lines before it have rounded */
    double error;     /* of the results, from it alone in float; or NAN */
} part_finding;

/* One run with an edit, and the verdict on it. */
typedef struct {
    candidate *candidate;
    ruling ruling;
    finding_list findings;
    double error; /* the worst over the results; infinite if the run failed, NAN if none was seen */
    double absolute_error;
} rounded_run;

typedef struct {
    judgement *judgement;
    survey survey;
    part_finding *parts;
    bool is_counted, in_double, is_chaotic, is_spread;
    size_t lines_not_run, trials;
    rounded_run precise;
    rounded_run in_float, mixed; /* without a candidate if they were not run */
    double stray_change;
    double input_error;    /* if floats that cancel were rounded as they were stored; or NAN */
    double *error_by_kept; /* from no line on */
    size_t curve_points;
} precision_study;

/* For a judgement that has begun. Clear it even on failure. */
bool precision_find(precision_study *p, judgement *j, failure *why);
void precision_clear(precision_study *p);

/* doubles.c: the fewest lines and arrays that must stay double. */
bool doubles_search(precision_study *p, failure *why);
/* floats.c: the lines whose rounding costs the most. */
bool floats_rank(precision_study *p, failure *why);

/* rounded_run.c. Clear one even on failure. */
bool rounded_run_make(rounded_run *t, precision_study *p, rounding edit, failure *why);
/* Rules again on all that its candidate has run. */
void rounded_run_rule(rounded_run *t, precision_study *p);
void rounded_run_clear(rounded_run *t);
/* Whether a finding is a result whose error can be told. */
bool rounded_run_has_result(const rounded_run *t, const finding *f);
/* Its change as a part of its size. */
double precision_error_of(const finding *f);
/* For each part, false; to be freed. */
bool *precision_no_parts(const precision_study *p);
/* Whether its function may have run. The steps that ran tell too little: a bound that differs in
 * float may lead to others, and a constant that is loaded on one line may be used elsewhere. */
bool precision_may_matter(const precision_study *p, const fold *f);
/* The kept lines, the most harmful first; to be freed. */
size_t *precision_ranking(size_t *count, const precision_study *p);

/* record.c: the rows program-precise, -float and -mixed, and the lists. */
void precision_record(results *r, precision_study *p, const char *program_name);
/* charge.c: fills in what `lines` says of one. */
void precision_describe_line(result_line *entry, const precision_study *p, size_t line);
/* Whether a line computes in double among floats. */
bool precision_is_stray(const precision_study *p, size_t line);

#endif
