/* The edits that change how chosen parts of a program round. */
#ifndef HARNESS_PROGRAM_PRECISION_ROUNDING_H
#define HARNESS_PROGRAM_PRECISION_ROUNDING_H

#include "harness/program/precision/survey.h"

typedef enum {
    ROUND_TO_FLOAT,  /* the operands and results of operations on doubles, and the folded constants
                      */
    AMPLIFY_RESULTS, /* each float's rounding error counts `gain` times */
    AMPLIFY_TERMS /* the terms of float sums that cancel are rounded `gain` times more coarsely */
} rounding_kind;

typedef struct {
    const survey *survey;
    rounding_kind kind;
    const bool *chosen; /* for each part */
    int gain_bits;      /* the gain is 2 to this power */
} rounding;

/* A unit_edit, whose context is a rounding. */
void rounding_write(FILE *out, const char *ptx, void *context);

/* Copies one unit. `write` may put code in place of a step, and returns whether it did. Between the
 * steps, the parts `in_float` take float's constants; it may be NULL. */
typedef bool step_writer(FILE *out, const step *at, const void *context);
void rounding_replace_steps(FILE *out, const char *ptx, const survey *s, const bool *in_float,
                            const char *declarations, step_writer *write, const void *context);

#endif
