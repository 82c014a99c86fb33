/* Strings that may be NULL, and their safe spellings for JSON, CSV and a terminal. */
#ifndef HARNESS_BASE_TEXT_H
#define HARNESS_BASE_TEXT_H

#include "harness/base/allocation.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

const char *text_or(const char *text, const char *otherwise);
/* Like strcmp, with NULL as the empty string. */
int text_order(const char *left, const char *right);
bool text_is(const char *text, const char *expected);
bool text_starts(const char *text, const char *prefix);

/* The strings below are to be freed. */
char *text_format(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));
char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
/* Frees what `*text` held, which the arguments may use. */
void text_set(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* A copy. If `text` is not UTF-8, its bytes above 127 are spelled \xNN. */
char *text_as_utf8(const char *text);
/* The same, with a space for each control character. */
char *text_printable(const char *text);

/* One cell of a CSV file, which stays text in a spreadsheet unless it is a number. */
void text_write_csv(FILE *out, const char *text);

#endif
