/* Compares each variable's initial value with that of its twin. */
#include "harness/base/allocation.h"
#include "harness/base/hash.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/folds.h"

#include <string.h>
#include <sys/param.h>

/* A variable's initial value, scalar by scalar. PTX leaves out the zeros at its end. */
typedef struct {
    size_t size, element; /* in bytes */
    struct scalar {
        uint64_t bits;
        ptx_span text;
        bool is_double;
    } * scalars;
    size_t count, capacity;
    uint64_t symbols; /* a hash of those that it points to */
} initial_value;

static initial_value shape_of(ptx_span name) {
    const char *type = name.start, *next = name.start + name.length;
    while (*type != '.')
        type--;
    initial_value v = {.element = MAX(strtoul(type + 2, NULL, 10) / 8, 1)};
    v.size = v.element * (*next == '[' ? strtoul(next + 1, NULL, 10) : 1);
    return v;
}

/* One that the compiler made is not declared, and is taken for scalars of that width. */
static void read_value(initial_value *v, ptx_span name, const declared *file, size_t width) {
    const declared *type = types_find(file, name),
                   otherwise = {{"double", width == 8 ? 6 : 0}, .size = width};
    const char *next = name.start + strcspn(name.start, "=;");
    size_t at = 0;
    for (ptx_span t; (t = ptx_next_token(&next)).length > 0 && *t.start != ';';) {
        if (*t.start == '-')
            t.length += ptx_next_token(&next).length;
        at += *t.start == ',' ? v->element : 0;
        if (isalpha((unsigned char)*t.start) || *t.start == '_')
            v->symbols = hash_add(v->symbols, folds_symbol_hash(t));
        size_t offset = at;
        const declared *kind = types_scalar_at(&offset, type ? type : &otherwise);
        const size_t rank = MIN(offset / kind->size, at), byte = offset % kind->size;
        if (!is_constant(t))
            continue;
        for (; v->count <= rank; v->scalars[v->count++] = (struct scalar){0, .text = t})
            v->scalars = array_grown(v->scalars, &v->capacity, v->count, sizeof *v->scalars);
        struct scalar *s = &v->scalars[rank];
        s->bits |= (constant_bits(t) & UINT64_MAX >> (64 - 8 * MIN(v->element, 8))) << 8 * byte;
        s->is_double = ptx_is(kind->name, "double"), s->text.start = byte ? s->text.start : t.start;
        s->text.length = (int)(next - s->text.start);
    }
}

/* Whether each difference is that of a real, which then is a fold. */
static bool pair_scalars(fold_list *list, ptx_span name, const initial_value *own,
                         const initial_value *twin) {
    bool is_explained = own->symbols == twin->symbols;
    for (size_t k = 0; k < MAX(own->count, twin->count); k++) {
        const struct scalar a = k < own->count ? own->scalars[k] : (struct scalar){0},
                            b = k < twin->count ? twin->scalars[k] : (struct scalar){0};
        const double in_double = (double_word){a.bits}.value;
        if (!a.is_double || b.is_double || a.bits >> 32 == 0)
            is_explained &= a.bits == b.bits;
        else if ((float_word){.value = (float)in_double}.bits != b.bits)
            folds_add(list, (fold){own->element == 1 ? FOLD_BYTES : FOLD_OPERAND, a.text, in_double,
                                   (float_word){(uint32_t)b.bits}.value, .owner = name});
    }
    return is_explained;
}

static const ptx_span *variable_like(ptx_span name, const ptx_module *m) {
    for (size_t k = 0; k < m->variable_count; k++)
        if (folds_likeness(name, m->variables[k]) > name.length)
            return &m->variables[k];
    return NULL;
}

void folds_find_in_variables(fold_list *list, const twin_pair *pair) {
    for (size_t i = 0; i < pair->original.variable_count; i++) {
        const ptx_span name = pair->original.variables[i], *twin = variable_like(name, &pair->twin);
        initial_value own = shape_of(name), in_float = twin ? shape_of(*twin) : (initial_value){0};
        const bool is_halved = own.size == 2 * in_float.size;
        read_value(&own, name, twin ? pair->original_types : &(declared){0}, is_halved ? 8 : 1);
        if (twin)
            read_value(&in_float, *twin, pair->twin_types, is_halved ? 4 : 1);
        if (!pair_scalars(list, name, &own, &in_float))
            folds_add(list, (fold){FOLD_UNKNOWN, .owner = name});
        free(own.scalars), free(in_float.scalars);
    }
}
