/* Compares each variable's initial value with that of its twin. */
#include "harness/base/allocation.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/folds.h"

#include <string.h>
#include <sys/param.h>

/* A variable's initial value, in words of four bytes. PTX leaves out the zeros at its end. */
typedef struct {
    size_t size, element; /* in bytes */
    struct word {
        uint32_t bits;
        ptx_span text;
    } * words;
    size_t count, capacity;
} initial_value;

static initial_value shape_of(ptx_span name) {
    const char *type = name.start, *next = name.start + name.length;
    while (*type != '.')
        type--;
    initial_value v = {.element = MAX(strtoul(type + 2, NULL, 10) / 8, 1)};
    v.size = v.element * (*next == '[' ? strtoul(next + 1, NULL, 10) : 1);
    return v;
}

static initial_value value_of(ptx_span name) {
    initial_value v = shape_of(name);
    const char *next = name.start + strcspn(name.start, "=;");
    size_t at = 0;
    for (ptx_span t; (t = ptx_next_token(&next)).length > 0 && *t.start != ';';) {
        if (*t.start == '-')
            t.length += ptx_next_token(&next).length;
        at += *t.start == ',' ? v.element : 0;
        for (size_t k = 0; is_constant(t) && k < MIN(v.element, 8); k++) {
            while (v.count <= (at + k) / 4) {
                v.words = array_grown(v.words, &v.capacity, v.count, sizeof *v.words);
                v.words[v.count++] = (struct word){0, t};
            }
            struct word *w = &v.words[(at + k) / 4];
            w->bits |= (uint32_t)(constant_bits(t) >> 8 * k & 0xFF) << (at + k) % 4 * 8;
            w->text.length = (int)(next - w->text.start);
        }
    }
    return v;
}

static uint32_t word_at(const initial_value *v, size_t index) {
    return index < v->count ? v->words[index].bits : 0;
}

static double double_at(const initial_value *v, size_t index) {
    return (double_word){(uint64_t)word_at(v, index + 1) << 32 | word_at(v, index)}.value;
}

static uint32_t nearest_float(const initial_value *v, size_t index) {
    return (float_word){.value = (float)double_at(v, index)}.bits;
}

/* Where the size halves, each eight bytes hold a double, or something narrower and its padding. */
static bool pair_by_position(fold_list *list, ptx_span name, const initial_value *own,
                             const initial_value *twin) {
    bool is_explained = true;
    for (size_t k = 0; k < MAX(own->count, 2 * twin->count); k += 2) {
        const uint32_t in_float = word_at(twin, k / 2);
        if (word_at(own, k + 1) == 0) {
            is_explained &= word_at(own, k) == in_float;
        } else if (nearest_float(own, k) != in_float) {
            const ptx_span from = own->words[k].text, to = own->words[k + 1].text;
            folds_add(list, (fold){own->element == 1 ? FOLD_BYTES : FOLD_OPERAND,
                                   {from.start, (int)(to.start + to.length - from.start)},
                                   double_at(own, k),
                                   (float_word){in_float}.value,
                                   .owner = name,
                                   true});
        }
    }
    return is_explained;
}

/* Moves `at` past these bits, if they are the next that are not zero. */
static bool take(size_t *at, const initial_value *v, uint32_t bits) {
    while (*at < v->count && v->words[*at].bits == 0)
        ++*at;
    return bits == 0 || word_at(v, (*at)++) == bits;
}

/* Any other layout in float is not known, but the members keep their order. */
static bool agrees_in_order(const initial_value *own, const initial_value *twin) {
    size_t at = 0;
    for (size_t k = 0; k < own->count; k += 2) {
        size_t as_is = at;
        if (take(&as_is, twin, word_at(own, k)) && take(&as_is, twin, word_at(own, k + 1)))
            at = as_is;
        else if (!nearest_float(own, k) || !take(&at, twin, nearest_float(own, k)))
            return false;
    }
    return take(&at, twin, 0) && at == twin->count;
}

static const ptx_span *variable_like(ptx_span name, const ptx_module *m) {
    for (size_t k = 0; k < m->variable_count; k++)
        if (folds_likeness(name, m->variables[k]) > name.length)
            return &m->variables[k];
    return NULL;
}

/* 0 unless it is a variable, or a struct that is passed to the function. */
static size_t size_in(ptx_span name, const ptx_module *m, const ptx_function *f) {
    const ptx_span *variable = variable_like(name, m), number = folds_parameter_number(name);
    const phrase declared = phrase_of("%.*s[", PTX_SPAN(number));
    const char *at = number.length && f->parameters.length
                         ? memmem(f->parameters.start, (size_t)f->parameters.length, declared.text,
                                  strlen(declared.text))
                         : NULL;
    return at         ? strtoul(at + strlen(declared.text), NULL, 10)
           : variable ? shape_of(*variable).size
                      : 0;
}

packing folds_packing(ptx_span name, const twin_pair *pair) {
    if (*name.start == '%')
        return PACKED_HALVED;
    const size_t own = size_in(name, &pair->original, pair->function),
                 twin = size_in(name, &pair->twin, pair->twin_function);
    return !own || !twin || own == 2 * twin ? PACKED_HALVED
           : own == twin                    ? PACKED_ALIKE
                                            : PACKED_OTHERWISE;
}

void folds_find_in_variables(fold_list *list, const twin_pair *pair) {
    for (size_t i = 0; i < pair->original.variable_count; i++) {
        const ptx_span name = pair->original.variables[i], *twin = variable_like(name, &pair->twin);
        const initial_value in_double = value_of(name),
                            in_float = twin ? value_of(*twin) : (initial_value){0};
        if (!(in_double.size == 2 * in_float.size
                  ? pair_by_position(list, name, &in_double, &in_float)
                  : agrees_in_order(&in_double, &in_float)))
            folds_add(list, (fold){FOLD_UNKNOWN, .owner = name, true});
        free(in_double.words), free(in_float.words);
    }
}
