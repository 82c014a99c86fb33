/* `pcrbench explain --kernel`: blame for a user's solver, with MPFR's solution as the truth. */
#ifndef HARNESS_CLI_EXPLAIN_KERNEL_H
#define HARNESS_CLI_EXPLAIN_KERNEL_H

#include "harness/cli/run.h"

/* The run's options name the kernel and the problem, and may leave out the tolerances. */
bool explain_kernel(run *r, failure *why);

#endif
