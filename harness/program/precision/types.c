#include "harness/program/precision/types.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define ALIGNED "((__aligned__("
#define PADDING "__nv_no_debug_dummy"

typedef struct {
    const char *next;
    declared *file, *last;
} reader;

static declared *added(reader *r, size_t size, size_t count) {
    *++r->last =
        (declared){{"", 0}, .count = count, count == 3 ? size : MIN(count * size, 16), size, 1};
    return r->last;
}

declared *types_find(const declared *file, ptx_span name) {
    declared *first = NULL;
    for (declared *d = file->members; d; d = d->previous)
        first = ptx_equal(d->name, name) ? d : first;
    return first;
}

/* The text does not define CUDA's vectors, such as uint3. */
static declared *type_named(reader *r, ptx_span t) {
    static const char *const sized[] = {"1char",  "2short", "4int",      "4dim",
                                        "4float", "8long",  "8longlong", "8double"};
    const char last = t.start[t.length - 1];
    const bool is_unsigned = *t.start == 'u', is_vector = last >= '1' && last <= '4';
    const ptx_span scalar = {t.start + is_unsigned, t.length - is_unsigned - is_vector};
    for (size_t k = 0; k < sizeof sized / sizeof *sized; k++)
        if (ptx_is(scalar, sized[k] + 1)) {
            declared *d =
                added(r, strtoul(sized[k], NULL, 10), is_vector ? (size_t)(last - '0') : 1);
            return d->name = scalar, d->holds_double = ptx_is(scalar, "double"), d;
        }
    return types_find(r->file, t);
}

/* What it is an array of, past all typedefs. `all` gets the count and the alignment. */
static const declared *element_of(declared *all, const declared *d) {
    for (*all = *d; d->type && !d->is_pointer; all->alignment = MAX(all->alignment, d->alignment))
        d = d->type, all->count *= d->count;
    return d;
}

static void add_member(declared *whole, declared *m, bool overlaps) {
    if (!m->type && m->scalars == 1 && !m->members) /* unsigned */
        m->size = m->alignment = sizeof(int);
    declared all;
    const declared *element = element_of(&all, m);
    m->offset = overlaps ? 0 : roundup(whole->size, all.alignment),
    m->rank = overlaps ? 0 : whole->scalars;
    m->previous = whole->members, m->index = m->previous ? m->previous->index + 1 : 0;
    whole->members = m, whole->alignment = MAX(whole->alignment, all.alignment);
    whole->size = MAX(whole->size, m->offset + all.count * element->size);
    whole->holds_double |= element->holds_double;
    whole->holds_other |= element->holds_other || !element->holds_double;
    if (!text_starts(m->name.start, PADDING))
        whole->scalars = MAX(whole->scalars, m->rank + all.count * element->scalars);
}

/* Reads up to the closing bracket. `d` is what the words apply to, and may be a dummy. After a bit
 * field or a struct that is not defined, no two ranks agree. */
// clang-format off
static declared *read_members(reader *r, declared *whole, bool overlaps) { // NOLINT(misc-no-recursion)
    whole->members = NULL, whole->size = whole->scalars = 0, whole->alignment = 1;
    for (ptx_span t = {";", 1}; !strchr(")}", *t.start);) {
        const ptx_span first = t = ptx_next_token(&r->next);
        declared *m = added(r, 1, 1), *d = m;
        for (; !strchr(";,)}", *t.start); t = ptx_next_token(&r->next))
            if (ptx_is(t, "__attribute__")) {
                if (text_starts(r->next, ALIGNED))
                    d->alignment = MAX(d->alignment, strtoul(r->next + strlen(ALIGNED), NULL, 10));
                ptx_next_token(&r->next), read_members(r, added(r, 1, 1), false);
            } else if (text_starts(t.start, "(*")) {
                d->type = read_members(r, added(r, 1, 1), false)->members;
                d->name = (d->type ? d->type : d)->name, d = added(r, 1, 1);
            }
            else if (*t.start == '(') read_members(r, d, false);
            else if (*t.start == '{') {
                d = read_members(r, d->type ? d->type : d, !ptx_is(first, "struct"));
                r->file->has_mixed_struct |= d->holds_double && d->holds_other;
            }
            else if (*t.start == '[') d->count *= strtoul(r->next, (char **)&r->next, 10), ptx_next_token(&r->next);
            else if (*t.start == '*') added(r, sizeof(void *), 1)->type = d->type, (d->type = r->last)->is_pointer = true;
            else if (*t.start == '=') d = added(r, 1, 1);
            else if (*t.start == ':' || ptx_is(t, "struct"))   d->type = NULL, d->scalars = (size_t)d;
            else if (d->type || !(d->type = type_named(r, t))) d->name = t;
        if (t.start != first.start)
            add_member(whole, m, overlaps);
    }
    whole->size = MAX(whole->size, 1);
    return whole;
}
// clang-format on

declared *types_read(const char *text) {
    declared *file = allocated(calloc(2 * strlen(text) + 2, sizeof *file));
    return read_members(&(reader){text, file, file}, file, true);
}

const declared *types_scalar_at(size_t *offset, const declared *whole) {
    for (size_t rank = 0;; *offset -= whole->offset, rank += whole->rank) {
        const declared *element = element_of(&(declared){0}, whole);
        if (!element->members)
            return *offset += rank * element->size, element;
        rank += *offset / element->size * element->scalars, *offset %= element->size;
        for (whole = element->members; whole->offset > *offset;)
            whole = whole->previous;
    }
}
