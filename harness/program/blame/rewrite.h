/* Turns one file's precise device code into a mix: first its preprocessed source, then its PTX.
 *
 * The compiler alone knows which `pow` is the float one. So the source stage renames powf, wherever
 * it is spelled, <cmath> included, to a wrapper that holds both forms and chooses by a made-up
 * instruction. The PTX stage finds the user's line for each instruction, and makes that choice.
 *
 * PTX tells that line reliably only for code that is inlined one call deep. So a library function
 * that only passes its arguments on gets the wrapper's body in place of its call. */
#ifndef HARNESS_PROGRAM_BLAME_REWRITE_H
#define HARNESS_PROGRAM_BLAME_REWRITE_H

#include "harness/program/blame/mix.h"
#include "harness/program/blame/sources.h"

/* Then come a dot, an operation's name, and the operands. */
#define REWRITE_CHOOSE "pcrbench_choose" /* fast?, x, y */
#define REWRITE_SHOW "pcrbench_show"     /* precise result, x, y */

/* Both use the same list of sources. */
void rewrite_source(FILE *out, const char *text, const mix *m, source_list *sources);
/* Lists in `notes`, unless it is NULL, every line that fast math would change; see census.h. */
void rewrite_ptx(FILE *out, FILE *notes, const char *text, const mix *m, source_list *sources);

/* In C++ source: a word, the digits of a number, a literal, or one other character. */
const char *rewrite_past_token(const char *start);

/* wrappers.c */
typedef struct {
    operation_set wrapped;
    mix_kind kind;
} wrapper_set;

wrapper_set wrappers_for(const char *text, mix_kind kind);
/* The wrapped call with this name in C; or OPERATION_COUNT. */
operation_kind wrappers_find(const wrapper_set *set, const char *name, size_t length);
/* Whether the name is of a call that the flag never approximates, though its PTX looks so. Both
 * kinds are renamed to pcrbench_NAME. */
bool wrappers_spare(const char *name, size_t length);
/* An expression that does what the wrapper does. */
void wrappers_write_body(FILE *out, const wrapper_set *set, operation_kind kind,
                         const char *arguments);
/* These go before and after the source. */
void wrappers_declare(FILE *out, const wrapper_set *set);
void wrappers_define(FILE *out, const wrapper_set *set);

#endif
