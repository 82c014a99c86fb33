#include "harness/base/text.h"
#include "harness/program/blame/rewrite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define BUILTIN "__builtin_"

typedef struct {
    FILE *out;
    const mix *mix;
    wrapper_set wrappers;
    const char *written;     /* all before this has gone out */
    const char *line_start;  /* of the text's line */
    const source_file *file; /* that it came from; NULL before the first marker */
    const mix_line *chosen;  /* the advice for that line, or NULL */
} rewriter;

static bool is_word(char c) {
    return isalnum((unsigned char)c) || c == '_' || c == '$' || c & 0x80;
}

static const char *past_raw_string(const char *quote) {
    const size_t length = strcspn(quote + 1, "(\n");
    for (const char *end = quote; (end = strchr(end + 1, ')'));)
        if (strncmp(end + 1, quote + 1, length) == 0 && end[length + 1] == '"')
            return end + length + 2;
    return quote + 1;
}

const char *rewrite_past_token(const char *start) {
    const char *end = start;
    if (*start == '"' || *start == '\'') {
        for (end++; *end && *end != *start && *end != '\n';)
            end += *end == '\\' && end[1] ? 2 : 1;
        return end + (*end == *start);
    }
    while (is_word(*end) || (*end == '\'' && isdigit((unsigned char)*start)))
        end++;
    if (end > start && *end == '"' && end[-1] == 'R' && end - start <= 3)
        return past_raw_string(end);
    return end > start ? end : start + 1;
}

static bool line_has(const rewriter *r, const char *end, const char *words) {
    return memmem(r->line_start, (size_t)(end - r->line_start), words, strlen(words));
}

/* Where `words` start if they stand just before `at`, but for spaces; else NULL. */
static const char *preceded_by(const rewriter *r, const char *at, const char *words) {
    const size_t length = strlen(words);
    while (at > r->line_start && at[-1] == ' ')
        at--;
    if ((size_t)(at - r->line_start) < length || memcmp(at - length, words, length) != 0)
        return NULL;
    at -= length;
    return is_word(*words) && at > r->line_start && is_word(at[-1]) ? NULL : at;
}

/* The next thing written takes the place of the text from `start` to `end`. */
static FILE *in_place_of(rewriter *r, const char *start, const char *end) {
    fwrite(r->written, 1, (size_t)(start - r->written), r->out);
    r->written = end;
    return r->out;
}

/* C++11 allows no statement in a constexpr function, and nvcc evaluates none of these anyway. */
static void drop_constexpr(rewriter *r, const char *call) {
    enum { HEAD_BYTES = 80 };
    const char *from = call - r->written > HEAD_BYTES ? call - HEAD_BYTES : r->written;
    const char *word = memmem(from, (size_t)(call - from), "constexpr", strlen("constexpr"));
    if (!word || memchr(word, '}', (size_t)(call - word)))
        return;
    const bool is_inline = memmem(from, (size_t)(call - from), "inline", strlen("inline"));
    fputs(is_inline ? "" : "inline", in_place_of(r, word, word + strlen("constexpr")));
}

/* Takes a call whose arguments are plain names, and which is all of its statement. */
static bool write_body(rewriter *r, operation_kind kind, const char *start, const char *end) {
    size_t length = 0, commas = 0;
    while (*end == '(' && (is_word(end[1 + length]) || strspn(end + 1 + length, ", ")))
        commas += end[1 + length++] == ',';
    const size_t expected = kind == OPERATION_SINCOS ? 2 : (size_t)operations[kind].arguments - 1;
    if (length == 0 || commas != expected || !text_starts(end + 1 + length, ");") ||
        !(preceded_by(r, start, "return") || r->line_start + strspn(r->line_start, " ") == start))
        return false;
    char *arguments = text_of("%.*s", (int)length, end + 1);
    drop_constexpr(r, start);
    wrappers_write_body(in_place_of(r, start, end + length + 2), &r->wrappers, kind, arguments);
    free(arguments);
    return true;
}

/* Overloads and members of that name are renamed with it, and so are found as before. Only the
 * library's own declarations stay, for the wrapper to call. */
static bool wrap(rewriter *r, const char *start, const char *end) {
    const char *name = text_starts(start, BUILTIN) ? start + strlen(BUILTIN) : start;
    const size_t length = (size_t)(end - name);
    const operation_kind kind = wrappers_find(&r->wrappers, name, length);
    if (kind == OPERATION_COUNT && !wrappers_spare(name, length))
        return false;
    if ((preceded_by(r, start, "float") || preceded_by(r, start, "void")) &&
        (line_has(r, start, "extern ") || line_has(r, start, "device_builtin")))
        return false;
    const bool passes_on = r->file && r->file->kind == SOURCE_MATH_LIBRARY;
    if (kind == OPERATION_COUNT || !passes_on || !write_body(r, kind, start, end))
        fprintf(in_place_of(r, start, end), "%spcrbench_%.*s", name > start ? " ::" : "",
                (int)length, name);
    return true;
}

/* Where a call starts, with its std:: or cuda::std::; NULL if it is of a member or a declaration.
 */
static const char *start_of_call(const rewriter *r, const char *name) {
    if (preceded_by(r, name, ".") || preceded_by(r, name, "->") || preceded_by(r, name, "float"))
        return NULL;
    for (const char *colons; (colons = preceded_by(r, name, "::"));) {
        const char *space = preceded_by(r, colons, "std");
        if (!space && !(space = preceded_by(r, colons, "cuda")))
            return colons > r->line_start && (is_word(colons[-1]) || colons[-1] == '>') ? NULL
                                                                                        : colons;
        name = space;
    }
    return name;
}

/* As a user would. Where a line spells both powf and pow, pow is taken to be of doubles. */
static void write_intrinsic(rewriter *r, const char *start, const char *end) {
    for (operation_kind kind = OPERATION_SIN; kind < OPERATION_COUNT; kind++) {
        const operation *o = &operations[kind];
        if (!(r->chosen->operations & OPERATION_BIT(kind)) || !text_starts(start, o->name))
            continue;
        char in_c[16];
        (void)snprintf(in_c, sizeof in_c, "%sf", o->name);
        const bool spells_c = line_has(r, strchrnul(end, '\n'), in_c);
        const char *call = start_of_call(r, start);
        if (!call || call < r->written || end[strspn(end, " ")] != '(' ||
            (size_t)(end - start) != strlen(o->name) + spells_c || (spells_c && end[-1] != 'f'))
            continue;
        if (operation_needs_helper(kind, r->mix->kind == MIX_FLUSHING))
            fprintf(in_place_of(r, call, end), " ::pcrbench_helpers::fast_%s", in_c);
        else
            fprintf(in_place_of(r, call, end), " ::%s", o->intrinsic);
    }
}

void rewrite_source(FILE *out, const char *text, const mix *m, source_list *sources) {
    rewriter r = {out, m, wrappers_for(text, m->kind), text, text, NULL, NULL};
    /* The first marker names the file that is being compiled, and must stay first. */
    fprintf(out, "%.*s", *text == '#' ? (int)strcspn(text, "\n") : 0, text);
    wrappers_declare(out, &r.wrappers);

    long line = 1;
    for (const char *at = text, *end; *at; at = end) {
        if (at == r.line_start && *at == '#') {
            const source_file *marked = sources_follow_marker(sources, at, &line);
            r.file = marked ? marked : r.file;
            line -= marked != NULL;
            end = strchrnul(at, '\n');
            continue;
        }
        end = rewrite_past_token(at);
        for (const char *c = at; (c = memchr(c, '\n', (size_t)(end - c))); r.line_start = ++c) {
            line++;
            r.chosen =
                mix_follows_advice(m->kind) && r.file ? mix_find_line(m, r.file->path, line) : NULL;
        }
        if (is_word(*at) && !wrap(&r, at, end) && r.chosen)
            write_intrinsic(&r, at, end);
    }
    fputs(r.written, out);
    wrappers_define(out, &r.wrappers);
}
