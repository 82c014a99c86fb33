#include "harness/program/precision/twin.h"

#include "harness/base/draft.h"
#include "harness/base/text.h"
#include "harness/program/blame/edit.h"
#include "harness/program/blame/rewrite.h"
#include "harness/program/ptx/value.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define VECTORS " double1 double2 double3 double4 double4_16a double4_32a "

/* The twin calls these in double and rounds the result, so that their inlined code has the same
 * constants as the program's. The compiler folds only a direct call, so no wrapper will do. */
static const struct {
    const char *names, *call;
} approximated[] = {
    {" acos acosh asin asinh atan atanh cbrt cos cosh cospi cyl_bessel_i0 cyl_bessel_i1 erf erfc "
     "erfcinv erfcx erfinv exp exp10 exp2 expm1 j0 j1 lgamma log log10 log1p log2 normcdf "
     "normcdfinv rcbrt rsqrt sin sinh sinpi tan tanh tgamma y0 y1 ",
     "(float)static_cast<double (*)(double)>(::@)"},
    {" atan2 fmod hypot pow remainder rhypot ",
     "(float)static_cast<double (*)(double, double)>(::@)"},
    {" ldexp scalbn ", "(float)static_cast<double (*)(double, int)>(::@)"},
    {" norm3d rnorm3d ", "(float)static_cast<double (*)(double, double, double)>(::@)"},
    {" sincos sincospi ",
     "[](double x, float *s, float *c) { double u, v; ::@(x, &u, &v); *s = u, *c = v; }"}};

static bool is_one_of(ptx_span t, const char *words) {
    return t.length > 0 && !memchr(t.start, '.', (size_t)t.length) && opcode_is_one_of(t, words);
}

static bool is_number(const char *at) {
    return isdigit((unsigned char)at[*at == '.']);
}

static ptx_span token_at(const char *at) {
    const char *end = rewrite_past_token(at);
    while (is_number(at) &&
           (isalnum((unsigned char)*end) || *end == '.' || *end == '_' || *end == '\'' ||
            ((*end == '+' || *end == '-') && strchr("eEpP", end[-1]))))
        end++;
    return (ptx_span){at, (int)(end - at)};
}

static bool is_double_constant(ptx_span t) {
    const bool is_hexadecimal = t.length > 1 && tolower((unsigned char)t.start[1]) == 'x';
    return is_number(t.start) && strchr(".0123456789", t.start[t.length - 1]) &&
           (int)strcspn(t.start, is_hexadecimal ? "pP\n" : ".eE\n") < t.length;
}

static ptx_span without(ptx_span t, const char *prefix) {
    const int length = text_starts(t.start, prefix) ? (int)strlen(prefix) : 0;
    return (ptx_span){t.start + length, t.length - length};
}

/* A cast, unlike the suffix f, takes a constant beyond float's range. */
static bool narrow(FILE *out, ptx_span t, ptx_span previous) {
    const ptx_span type = without(t, "make_");
    if (is_double_constant(t))
        fprintf(out, "((float)%.*s)", t.length, t.start);
    else if (is_one_of(t, " double ") && !is_one_of(previous, " long "))
        fputs("float", out);
    else if (is_one_of(type, VECTORS))
        fprintf(out, "%.*sfloat%c", t.length - type.length, t.start, type.start[strlen("double")]);
    else
        return false;
    return true;
}

/* After a type, as in vector<T> y0(n), a name is being declared. After a dot, an arrow or colons,
 * it is someone else's. */
static bool starts_operand(ptx_span previous) {
    const char last = previous.start[previous.length - 1];
    if (isalnum((unsigned char)last) || last == '_')
        return is_one_of(previous, " return else ");
    return last == '>'   ? previous.start[-1] == ' '
           : last == ':' ? previous.start[-1] != ':'
                         : last != '.';
}

/* The token grows to take in the function's namespaces. */
static bool widen(FILE *out, ptx_span *t, ptx_span previous) {
    const ptx_span name = token_at(without(without(without(*t, "::"), "cuda::"), "std::").start);
    const char *end = name.start + name.length;
    if (end[strspn(end, " ")] != '(' || !starts_operand(previous))
        return false;
    for (size_t i = 0; i < sizeof approximated / sizeof *approximated; i++)
        if (is_one_of(name, approximated[i].names)) {
            const char *call = approximated[i].call, *gap = strchr(call, '@');
            fprintf(out, "%.*s%.*s%s", (int)(gap - call), call, name.length, name.start, gap + 1);
            t->length = (int)(end - t->start);
            return true;
        }
    return false;
}

static void write_source(FILE *out, const char *text, const char *prefix) {
    source_list sources;
    sources_init(&sources, prefix);
    source_kind kind = SOURCE_LIBRARY;
    for (ptx_span t = {text, 0}, previous = {";", 1}; *t.start; t.start += t.length) {
        bool is_replaced = false;
        if (*t.start == '#' && (t.start == text || t.start[-1] == '\n')) {
            const source_file *marked = sources_follow_marker(&sources, t.start, &(long){0});
            kind = marked ? marked->kind : kind;
            t.length = (int)strcspn(t.start, "\n");
        } else if (t = token_at(t.start), !isspace((unsigned char)*t.start)) {
            is_replaced =
                kind == SOURCE_USER && (narrow(out, t, previous) || widen(out, &t, previous));
            previous = t;
        }
        if (!is_replaced)
            fwrite(t.start, 1, (size_t)t.length, out);
    }
    sources_clear(&sources);
}

/* Without the preprocessor's lines, and up to the first function that C defines. */
static void write_comments(FILE *out, twin_text which, const char *text) {
    const char *end = which == TWIN_PTX ? NULL : strstr(text, "){");
    for (const char *line = text, *stop = ""; line; line = *stop ? stop + 1 : NULL)
        if (stop = strchrnul(line, '\n'), *line != '#' && (!end || stop < end))
            fprintf(out, "\n//%c%.*s", which, (int)(stop - line), line);
}

bool twin_edit(FILE *out, const edit_input *in) {
    const bool has_twin = mix_kind_of(in->argument) == MIX_UNCHANGED;
    if (has_twin && in->stage == EDIT_TWIN) {
        write_source(out, in->text, in->prefix);
        return true;
    }
    const bool is_edited = edit_mix(out, in);
    if (has_twin && in->stage == EDIT_PTX) {
        write_comments(out, OWN_DECLARATIONS, text_or(in->own_in_c, ""));
        write_comments(out, TWIN_DECLARATIONS, text_or(in->twin_in_c, ""));
        write_comments(out, TWIN_PTX, text_or(in->twin, ""));
        fputc('\n', out);
    }
    return is_edited;
}

char *twin_of(const char *ptx, twin_text which) {
    const char mark[] = {'\n', '/', '/', (char)which, 0}, *line = strstr(ptx, mark);
    if (!line)
        return NULL;
    file_content twin;
    FILE *out = draft_open(&twin, NULL);
    for (const char *first = line; text_starts(line, mark);) {
        const char *rest = line + strlen(mark);
        fputs(line == first ? "" : "\n", out);
        line = strchrnul(rest, '\n');
        fwrite(rest, 1, (size_t)(line - rest), out);
    }
    draft_close(out);
    return twin.bytes;
}

bool twin_is_in_float(const char *twin) {
    const char *next = text_or(twin, "");
    for (ptx_instruction i; ptx_next_statement(&i, &next);)
        if (opcode_is_one_of(i.opcode, " st atom red ") && ptx_has(i.opcode, ".f64") &&
            !ptx_has(i.opcode, ".local") && !ptx_has(i.opcode, ".param"))
            return false;
    return twin && *twin;
}
