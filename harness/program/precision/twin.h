/* No rounding of instructions reaches what the compiler has worked out from constants. So each file
 * is also compiled with float for double. That twin never runs; it shows float's constants. */
#ifndef HARNESS_PROGRAM_PRECISION_TWIN_H
#define HARNESS_PROGRAM_PRECISION_TWIN_H

#include "harness/program/compile/edit.h"

/* edit_mix, but PTX of the kind MIX_UNCHANGED also gains its twin's, as comments. */
edit_function twin_edit;

typedef enum { TWIN_PTX = '^', TWIN_DECLARATIONS = '<', OWN_DECLARATIONS = '>' } twin_text;
/* To be freed; "" if the twin did not compile, and NULL if the PTX never passed twin_edit. */
char *twin_of(const char *ptx, twin_text which);
/* Not if it is missing, or still stores doubles, as it does of a type that a library defines. */
bool twin_is_in_float(const char *twin);

#endif
