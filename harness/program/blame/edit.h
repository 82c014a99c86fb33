/* A mix, as the compiler shim applies it, and as it is applied again to the PTX of such a build. */
#ifndef HARNESS_PROGRAM_BLAME_EDIT_H
#define HARNESS_PROGRAM_BLAME_EDIT_H

#include "harness/program/blame/mix.h"
#include "harness/program/blame/sources.h"
#include "harness/program/compile/edit.h"

/* The argument is a mix's text. */
edit_function edit_mix;

/* These take PTX that edit_mix wrote for a mix of the kind MIX_AS_FLAG. */
void edit_mix_again(FILE *out, const char *ptx, const char *mix_text, const char *prefix);
/* Adds the lines that a kernel's code came from. */
void edit_find_lines(mix *lines, const char *ptx, const char *symbol, const char *prefix);

/* Learns which files are the user's from PTX of the kind MIX_AS_FLAG or MIX_UNCHANGED. */
void edit_read_kinds(source_list *sources, const char *ptx);

#endif
