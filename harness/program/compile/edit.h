/* A change to each file's device code as nvcc compiles it. Host code never sees it. An edit runs
 * in the compiler shim, a process of its own, for each call of nvcc, file and architecture. */
#ifndef HARNESS_PROGRAM_COMPILE_EDIT_H
#define HARNESS_PROGRAM_COMPILE_EDIT_H

#include <stdbool.h>
#include <stdio.h>

typedef enum {
    EDIT_FLAGS,  /* the text is nvcc's arguments, one a line; the edit writes flags to add */
    EDIT_SOURCE, /* preprocessed, with line markers */
    EDIT_TWIN,   /* the same text; what the edit writes is compiled too, and never run */
    EDIT_PTX
} edit_stage;

typedef struct {
    edit_stage stage;
    const char *text;
    const char *argument; /* the recipe's */
    const char *prefix;   /* the user's /a/b.cu is compiled as PREFIX/a/b.cu */
    FILE *notes;          /* comes back as the build's notes, each call's in one piece */
    const char *twin;     /* at EDIT_PTX, the twin's PTX; NULL if there is none */
    const char *twin_in_c, *own_in_c; /* with it, both sides as nvcc lowers them to C */
} edit_input;

/* Writes the changed text to `out`, or returns false to leave it as it is. */
typedef bool edit_function(FILE *out, const edit_input *in);

#endif
