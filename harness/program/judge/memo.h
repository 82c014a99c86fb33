/* Deviations that are known already. A ruling is made again after each run, but a timed run adds
 * nothing to the arrays, and going over those takes longer than a short run. */
#ifndef HARNESS_PROGRAM_JUDGE_MEMO_H
#define HARNESS_PROGRAM_JUDGE_MEMO_H

#include "harness/program/judge/deviation.h"

/* It starts as zeros, and knows fields by their address, so it must not outlive them. */
typedef struct {
    void *tree;
} deviation_memo;

/* `memo` may be NULL. Several threads may call it at once. */
deviation memo_deviation(deviation_memo *memo, const field_runs *runs);
void memo_clear(deviation_memo *memo);

#endif
