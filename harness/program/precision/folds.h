/* Where the compiler makes other constants in float than the nearest floats to those in double. */
#ifndef HARNESS_PROGRAM_PRECISION_FOLDS_H
#define HARNESS_PROGRAM_PRECISION_FOLDS_H

#include "harness/program/blame/places.h"
#include "harness/program/ptx/access.h"

#include <stdint.h>

typedef enum {
    FOLD_OPERAND,
    FOLD_BYTES,  /* eight of a variable's initial value */
    FOLD_UNKNOWN /* the twin differs there, and no one constant stands for that */
} fold_kind;

typedef struct {
    fold_kind kind;
    ptx_span text; /* that spells the double */
    double in_double;
    float value;    /* in float */
    place place;    /* with no file, it goes by its owner */
    ptx_span owner; /* a function or a variable */
    bool is_variable;
    ptx_span body; /* of the function */
    size_t part;   /* the survey's */
} fold;

typedef struct {
    fold *each;
    size_t count, capacity;
} fold_list;

/* Adds those of one unit, in the order of its text. With "" for the twin, every
 * variable with an initial value is unknown. */
void folds_find(fold_list *list, const char *ptx, const char *twin, source_list *sources);

/* Copies PTX, with float's value for each fold whose part is chosen. */
void folds_copy(FILE *out, ptx_span text, const fold_list *list, const bool *chosen);

static inline bool span_lies_in(ptx_span part, ptx_span whole) {
    return (uintptr_t)part.start - (uintptr_t)whole.start < (uintptr_t)whole.length;
}

/* The rest is for the two halves of folds_find. */
typedef struct {
    ptx_module original, twin;
    place_map original_places, twin_places;
} twin_pair;

void folds_find_in_code(fold_list *list, const twin_pair *pair);
void folds_find_in_variables(fold_list *list, const twin_pair *pair);
/* Whether it names a variable whose size in float is neither the same nor half. */
bool folds_is_repacked(ptx_span name, const twin_pair *pair);
void folds_add(fold_list *list, fold f);
/* How far a symbol agrees with one of the twin; more than its length if it does throughout. */
int folds_likeness(ptx_span name, ptx_span twin);

#endif
