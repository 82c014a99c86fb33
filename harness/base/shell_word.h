/* One line of printable UTF-8, which no later stage rewrites, and which a POSIX shell reads back as
 * one word of the very bytes given. */
#ifndef HARNESS_BASE_SHELL_WORD_H
#define HARNESS_BASE_SHELL_WORD_H

#include <stdio.h>

void shell_word_write(FILE *out, const char *word);

#endif
