/* A precise build in which chosen lines, or whole calls of nvcc, are fast. */
#ifndef HARNESS_PROGRAM_BLAME_MIX_H
#define HARNESS_PROGRAM_BLAME_MIX_H

#include "harness/program/blame/operation.h"

typedef enum {
    MIX_AS_FLAG,    /* the lines are compiled as -use_fast_math compiles them */
    MIX_INTRINSICS, /* as if the user had written CUDA's intrinsics on them */
    MIX_FLUSHING,   /* the same, with helpers that flush, where those are faster */
    MIX_COUNTING,   /* they stay precise, and print how often each operation runs */
    MIX_WITNESSING, /* they stay precise, and print where fast math would differ most */
    MIX_UNCHANGED /* the precise code, whose PTX only gains its lines and the kinds of its files */
} mix_kind;

static inline bool mix_follows_advice(mix_kind kind) {
    return kind == MIX_INTRINSICS || kind == MIX_FLUSHING;
}

typedef struct {
    char *file; /* a real path */
    long line;
    operation_set operations;
} mix_line;

/* It owns its strings. A unit is the real paths of the sources in one call of nvcc, with a tab
 * between them. */
typedef struct {
    mix_kind kind;
    mix_line *lines; /* by file and line */
    size_t line_count, line_capacity;
    char **flagged_units; /* which take -use_fast_math itself */
    size_t unit_count, unit_capacity;
} mix;

/* Widens the line's operations if it is there already. */
void mix_add_line(mix *m, const char *file, long line, operation_set chosen);
/* NULL if the line is left as it is. */
const mix_line *mix_find_line(const mix *m, const char *file, long line);
void mix_add_unit(mix *m, const char *unit);
bool mix_has_unit(const mix *m, const char *unit);
void mix_clear(mix *m);

/* The form in which it reaches the compiler shim. The text is to be freed. */
char *mix_to_text(const mix *m);
mix_kind mix_kind_of(const char *text);
void mix_from_text(mix *m, const char *text);

#endif
