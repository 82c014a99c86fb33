/* Finds the functions, variables and instructions of a PTX text, past its comments, strings and
 * directives. */
#ifndef HARNESS_PROGRAM_PTX_PTX_H
#define HARNESS_PROGRAM_PTX_PTX_H

#include <stdbool.h>
#include <stdio.h>

enum { PTX_MOST_OPERANDS = 8 };

typedef struct {
    const char *start;
    int length;
} ptx_span;

typedef struct {
    ptx_span whole;  /* from the guard to the semicolon */
    ptx_span guard;  /* "@%p1", or empty */
    ptx_span opcode; /* "div.rn.f32" */
    ptx_span operands[PTX_MOST_OPERANDS];
    int operand_count;
} ptx_instruction;

typedef struct {
    bool is_kernel;
    ptx_span name, parameters;
    ptx_span body; /* between its braces */
} ptx_function;

/* Each of these finds the next one from `*text` on, and moves `*text` past it. */

/* A word, a string, or one other character; empty at the end. */
ptx_span ptx_next_token(const char **text);
/* An instruction that has a dot in its opcode, or a call. An operand may be an address, a vector or
 * a list, with its brackets. */
bool ptx_next_statement(ptx_instruction *found, const char **text);
/* One of those whose operands are all plain registers or constants. */
bool ptx_next_instruction(ptx_instruction *found, const char **text);
/* A function or kernel that is defined there. */
bool ptx_next_function(ptx_function *found, const char **text);
/* The name of a variable in global or constant memory. */
bool ptx_next_variable(ptx_span *name, const char **text);

/* Writes the directives that open a unit, after which declarations may come, and returns the rest.
 */
const char *ptx_copy_header(FILE *out, const char *ptx);

/* The words of a vector, a list or an address, or the one of a plain operand. Returns their count.
 */
int ptx_elements(ptx_span *words, int most, ptx_span operand);

bool ptx_equal(ptx_span one, ptx_span other);
bool ptx_is(ptx_span span, const char *text);
/* Whether an opcode has this part, such as ".f32", anywhere. */
bool ptx_has(ptx_span opcode, const char *part);
/* If the span starts with this part of an opcode, such as "div" or ".rn", takes it off. */
bool ptx_take(ptx_span *opcode, const char *part);

/* For printf's "%.*s". */
#define PTX_SPAN(span) (span).length, (span).start

/* Writes code in which ~ stands for a prefix that no register of the program has. */
void ptx_emit(FILE *out, const char *code);

#endif
