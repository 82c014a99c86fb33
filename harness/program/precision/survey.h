/* The places where a program's PTX rounds, with the line and the array that each belongs to. */
#ifndef HARNESS_PROGRAM_PRECISION_SURVEY_H
#define HARNESS_PROGRAM_PRECISION_SURVEY_H

#include "harness/base/phrase.h"
#include "harness/program/inject/device_code.h"
#include "harness/program/precision/folds.h"
#include "harness/program/ptx/access.h"

#define NO_PART SIZE_MAX

typedef enum {
    STEP_SUM,        /* add, sub, fma, or an atomic sum */
    STEP_ARITHMETIC, /* or a comparison, or a call's argument or result */
    STEP_CONVERSION,
    STEP_LOAD,
    STEP_STORE,
    STEP_TRANSFER, /* within a thread or a warp; it makes no line one that rounds */
    STEP_UNKNOWN   /* on doubles, in a way that cannot be rounded, as the matrix units work */
} step_kind;

/* What one run counted at a step. The device writes it, so tally.c relies on its layout. */
typedef struct {
    uint64_t turns;
    uint32_t huge, tiny; /* the high word of a double that float cannot hold; `tiny` inverted */
    struct {
        uint64_t cancelled, swamped; /* summed over the turns */
    } bits;
    double cancelling[2], swamping[2]; /* the two terms of a turn that lost some */
} step_tally;

/* One instruction. */
typedef struct {
    const char *unit; /* the PTX that holds it */
    ptx_instruction instruction;
    step_kind kind;
    word_type type;  /* WORD_DOUBLE, WORD_FLOAT, or 0 for a store of something else */
    unsigned inputs; /* bit k is set if operand k is a real that may be rounded */
    bool gives_real; /* in operand 0 */
    bool is_atomic;
    bool is_in_library; /* it seems part of an inlined math function, so its terms tell nothing */
    bool has_twin;      /* its unit does; see twin.h */
    bool
        is_deliberate; /* a sum that cancels by design: it reduces an argument, or finds an error */
    int bytes;         /* that it moves to or from global memory */
    size_t line, array, function;
    size_t becomes; /* the array whose element its result is; or NO_PART */
    step_tally tally;
} step;

/* A line of the source or an array: something that a user can keep in double, or not. */
typedef struct {
    uint64_t key;
    bool is_array;
    source_file *file; /* NULL if the code has no lines */
    long line;
    char *name;      /* of an array; or of the function or the initial value, if `file` is NULL */
    bool is_written; /* an array */
} part;

typedef struct {
    step *steps; /* in the order of the code */
    part *parts;
    size_t step_count, step_capacity, part_count, part_capacity, function_count;
    source_list sources;
    fold_list folds;
} survey;

/* It points into the code. `run` tells which kernels were launched, and `prefix` is as in edit.h.
 */
void survey_read(survey *s, const device_code *code, const event_log *run, const char *prefix);
void survey_clear(survey *s);
/* FILE:LINE, or else its name. */
phrase survey_place(const part *line);

#define EACH_STEP(at, s)                                                                           \
    for (const step *(at) = (s)->steps; (at) && (at) < (s)->steps + (s)->step_count; (at)++)

/* step.c: reads the instructions of one function, in order. Start with zeros. */
typedef struct {
    ptx_span twin; /* the body of the function's; may be empty */
    void *registers;
    bool follows_call;
    ptx_span last_factor; /* with last_constant, of the latest step if that is a multiply-add */
    double last_constant;
} step_reader;

/* Whether it is a step. `memory` is the type at the address of a load or a store, or 0. `previous`
 * is the latest step of the function, or NULL; this one may show what that is. */
bool step_recognise(step *found, step *previous, step_reader *r, const ptx_instruction *i,
                    word_type memory);
void step_reader_clear(step_reader *r);

/* Whether it computes or converts, and does not only move a value. */
static inline bool step_rounds(const step *s) {
    return s->kind <= STEP_CONVERSION;
}

bool step_rounds_floats(const step *s);

enum { STEP_MOST_ELEMENTS = 4 };
typedef struct {
    char each[STEP_MOST_ELEMENTS][64];
    int count;
} element_list;

/* The registers or constants of an operand: several if it is a vector. */
element_list step_elements(const step *s, int operand);

#endif
