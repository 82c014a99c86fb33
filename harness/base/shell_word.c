#include "harness/base/shell_word.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:";

static bool is_printable(const char *word) {
    char *printable = text_printable(word);
    bool unchanged = text_is(printable, word);
    free(printable);
    return unchanged;
}

static void write_quoted(FILE *out, const char *word) {
    fputc('\'', out);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", out);
        else
            fputc(*word, out);
    fputc('\'', out);
}

/* Debian's sh has no $'\t', so printf makes the bytes; it would take a leading - for an option.
 * $(...) drops final newlines, so those come from IFS, which starts as space, tab, newline. */
static void write_in_octal(FILE *out, const char *word) {
    size_t end = strlen(word);
    while (end > 0 && word[end - 1] == '\n')
        end--;
    fputs("\"$(printf '", out);
    for (size_t i = 0; i < end; i++)
        if (strchr(plain, word[i]) && (i > 0 || word[i] != '-'))
            fputc(word[i], out);
        else
            fprintf(out, "\\%03o", (unsigned char)word[i]);
    fputs("')", out);
    for (; word[end]; end++)
        fputs("${IFS#??}", out);
    fputc('"', out);
}

void shell_word_write(FILE *out, const char *word) {
    if (*word && word[strspn(word, plain)] == '\0')
        fputs(word, out);
    else if (is_printable(word))
        write_quoted(out, word);
    else
        write_in_octal(out, word);
}
