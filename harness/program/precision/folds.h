/* Where the compiler makes other constants in float than the nearest floats to those in double. */
#ifndef HARNESS_PROGRAM_PRECISION_FOLDS_H
#define HARNESS_PROGRAM_PRECISION_FOLDS_H

#include "harness/base/phrase.h"
#include "harness/program/blame/places.h"
#include "harness/program/precision/types.h"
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
    bool is_idle;   /* its owner is a kernel that the host did not launch */
    ptx_span body;  /* of the function; empty for a variable */
    size_t part;    /* the survey's */
} fold;

typedef struct {
    fold *each;
    size_t count, capacity;
} fold_list;

typedef struct {
    char *twin_ptx;
    ptx_module original, twin;
    place_map original_places, twin_places;
    declared *original_types, *twin_types;
    const ptx_function *function, *twin_function; /* that are being compared */
} twin_pair;

/* Adds those of one unit, in the order of its text. `pair` must hold up to `original_places`. With
 * "" for the twin, every variable with an initial value is unknown. */
void folds_find(fold_list *list, twin_pair *pair, const char *ptx, source_list *sources);

/* Copies PTX, with float's value for each fold whose part is chosen. */
void folds_copy(FILE *out, ptx_span text, const fold_list *list, const bool *chosen);

static inline bool span_lies_in(ptx_span part, ptx_span whole) {
    return (uintptr_t)part.start - (uintptr_t)whole.start < (uintptr_t)whole.length;
}

/* An empty function if there is none. */
const ptx_function *folds_twin_of(const ptx_module *twin, ptx_span name);
/* A variable's name in the source; "" if the symbol does not tell it. */
phrase folds_plain_name(const char *symbol);

/* The rest is for the parts of folds_find. */
void folds_find_in_code(fold_list *list, twin_pair *pair);
void folds_find_in_variables(fold_list *list, const twin_pair *pair);
/* As in _param_2; empty if the symbol is no function's parameter. */
ptx_span folds_parameter_number(ptx_span symbol);
/* Of what a symbol has in common with its twin's. */
uint64_t folds_symbol_hash(ptx_span symbol);
void folds_add(fold_list *list, fold f);
/* NULL if there is none. */
const fold *folds_at(const fold_list *list, ptx_span text);
/* How far a symbol agrees with one of the twin; more than its length if it does throughout. */
int folds_likeness(ptx_span name, ptx_span twin);

#endif
