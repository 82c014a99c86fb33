/* Choosing among the safe variants. */
#ifndef HARNESS_VERDICT_CHOOSE_H
#define HARNESS_VERDICT_CHOOSE_H

#include "harness/verdict/judge.h"

/* The problems that one recommendation must hold for. */
typedef struct {
    const results *results;
    const row_group *groups;
    size_t count;
} verdict_scope;

typedef struct {
    const result_row *row;   /* in the first problem; NULL if nothing is safe */
    estimate time;           /* summed over the problems; NAN if untimed */
    name_list ties;          /* the other safe variants that are about as fast, or as untimed */
    const result_row *rival; /* what slightly different times would choose instead, or NULL */
} verdict_choice;

/* Sustained where the problem is a time-stepping one, else cold. */
timing_regime verdict_regime(const row_group *g);
estimate verdict_total_time(verdict_scope scope, const char *variant);
/* Among the flag sets of `variant`'s kernel: the least invasive that none clearly beats. */
verdict_choice verdict_choose_flags(verdict_scope scope, const char *variant);
verdict_choice verdict_choose_solver(verdict_scope scope);

#endif
