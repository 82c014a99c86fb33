/* The variants that a run takes, chosen by name. */
#ifndef HARNESS_CLI_LINEUP_H
#define HARNESS_CLI_LINEUP_H

#include "harness/solver/solver.h"
#include "harness/solver/user_kernel.h"

enum { LINEUP_MAX = 128 };

typedef struct {
    const char *names;       /* comma-separated; NULL for all */
    const char *required;    /* one more name, or NULL */
    const user_kernel *user; /* all of its variants join unless `names` has one; or NULL */
    bool with_baselines;     /* KERNEL-FLAGSET brings KERNEL-precise, which a verdict needs */
} lineup_request;

typedef struct {
    const variant *variants[LINEUP_MAX]; /* in the order of the table, and then the user's */
    size_t count;
    bool by_name;
} lineup;

bool lineup_choose(lineup *l, const lineup_request *request, failure *why);
bool lineup_needs_gpu(const lineup *l);

/* Fills up to LINEUP_MAX solvers. On the CPU, those that need a GPU are left out unless named. */
bool lineup_load(solver *solvers, size_t *count, const lineup *l, const device *where,
                 failure *why);

#endif
