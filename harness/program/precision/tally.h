/* One run that counts how often each step runs, and catches the values that float would spoil. It
 * computes what the precise build does. */
#ifndef HARNESS_PROGRAM_PRECISION_TALLY_H
#define HARNESS_PROGRAM_PRECISION_TALLY_H

#include "harness/program/judge/judgement.h"
#include "harness/program/precision/survey.h"

/* Counts up to this are exact. Beyond it, one turn in 1,024 is looked at. */
enum { TALLY_EXACT_TURNS = 1 << 20 };
/* A sum that loses fewer bits than this on average is unremarkable. */
enum { TALLY_TELLING_BITS = 4 };

/* Fills in each step's tally. `is_counted` is false if the run did not bring them back. */
bool tally_take(bool *is_counted, survey *s, judgement *j, failure *why);
/* A unit_edit, whose context is the survey. */
void tally_write(FILE *out, const char *ptx, void *context);

/* A sum of turns, with two digits if it may be an estimate. */
int64_t tally_as_count(uint64_t turns);

/* The bits that a sum loses on average: of its terms by cancellation, and of its smaller term. */
double tally_cancelled(const step *s);
double tally_swamped(const step *s);

static inline bool tally_cancels(const step *s) {
    return tally_cancelled(s) >= TALLY_TELLING_BITS;
}

/* A value there that is too large for a float, or else too small; or NAN. */
double tally_out_of_range(const step *s);

#endif
