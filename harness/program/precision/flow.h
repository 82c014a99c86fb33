/* Fingerprints of what a function computes from what, by random interpretation. They are blind to
 * register names, the order of blocks and of independent instructions, conversions, the width of
 * reals, fused multiply-adds, vectors, and the way that an index is worked out. */
#ifndef HARNESS_PROGRAM_PRECISION_FLOW_H
#define HARNESS_PROGRAM_PRECISION_FLOW_H

#include "harness/program/precision/folds.h"

typedef enum {
    MARK_CONSTANT, /* a use of a real constant; the fingerprint is that of the result */
    MARK_STEP,     /* arithmetic on reals */
    MARK_EFFECT    /* a store, a call or a barrier, with the condition under which it is reached */
} mark_kind;

typedef struct {
    mark_kind kind;
    uint64_t print;
    const char *instruction; /* of a constant, the one that spells it */
    ptx_span constant;
    size_t position; /* in the list as it was made */
} flow_mark;

typedef struct {
    flow_mark *each;
    size_t count, capacity;
} mark_list;

/* A real constant counts as the nearest float, or as its value among `folds`. If that is NULL, only
 * its sign counts. `each` is to be freed. */
mark_list flow_trace(const ptx_function *f, const twin_pair *pair, const fold_list *folds);

#endif
