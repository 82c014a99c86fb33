#include "harness/base/text.h"

#include <csv.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *text_or(const char *text, const char *otherwise) {
    return text ? text : otherwise;
}

int text_order(const char *left, const char *right) {
    return strcmp(text_or(left, ""), text_or(right, ""));
}

bool text_is(const char *text, const char *expected) {
    return text_order(text, expected) == 0;
}

bool text_starts(const char *text, const char *prefix) {
    return strncmp(text_or(text, ""), prefix, strlen(prefix)) == 0;
}

char *text_format(const char *format, va_list arguments) {
    char *text = NULL;
    return allocated(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_of(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format(format, arguments);
    va_end(arguments);
    return text;
}

void text_set(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *replacement = text_format(format, arguments);
    va_end(arguments);
    free(*text);
    *text = replacement;
}

char *text_as_utf8(const char *text) {
    json_t *valid = json_string(text);
    if (valid) {
        json_decref(valid);
        return allocated(strdup(text));
    }
    char *spelled = allocated(calloc(strlen(text) + 1, 4)), *end = spelled;
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        end += sprintf(end, *byte < 128 ? "%c" : "\\x%02X", *byte);
    return spelled;
}

char *text_printable(const char *text) {
    char *copy = text_as_utf8(text);
    for (unsigned char *byte = (unsigned char *)copy; *byte; byte++)
        if (*byte < ' ' || *byte == 127)
            *byte = ' ';
    return copy;
}

/* A spreadsheet takes a cell that starts with = + - or @ for a formula, even inside quotes. */
void text_write_csv(FILE *out, const char *text) {
    char first = text[strspn(text, " \t\r\n")], *end = NULL;
    (void)strtod(text, &end);
    bool is_number = !*end && !strpbrk(text, "xXnN"); /* C's -0x1, -inf and -nan are not */
    bool like_formula = first && strchr("=+-@", first) && !is_number;
    if (!like_formula && !strpbrk(text, ",\"\r\n")) {
        (void)fputs(text, out);
        return;
    }
    char *cell = text_of("%s%s", like_formula ? "'" : "", text);
    (void)csv_fwrite(out, cell, strlen(cell));
    free(cell);
}
