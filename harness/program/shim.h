/* Stands in for nvcc, and for its device compiler cicc, inside a user's build. */
#ifndef HARNESS_PROGRAM_SHIM_H
#define HARNESS_PROGRAM_SHIM_H

#include "harness/preload/protocol.h"

/* `arguments` are the compiler's, from its path on. Returns its exit status. */
int shim_serve(char **arguments);

#endif
