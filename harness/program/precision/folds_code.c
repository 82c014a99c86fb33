/* Compares each function with its twin. Each real constant is given the value that the twin uses in
 * its stead. That is a guess, and it stands only if both then compute the same from the same. */
#include "harness/program/precision/constant.h"
#include "harness/program/precision/flow.h"

#include <math.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_print(const void *left, const void *right) {
    const flow_mark *a = left, *b = right;
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->print, b->print);
}

static int by_print_and_position(const void *left, const void *right) {
    const flow_mark *a = left, *b = right;
    return by_print(a, b) ? by_print(a, b) : ORDER(a->position, b->position);
}

static mark_list sorted_marks(const ptx_function *f, const twin_pair *pair,
                              const fold_list *folds) {
    const mark_list marks = flow_trace(f, pair, folds);
    if (marks.count > 0)
        qsort(marks.each, marks.count, sizeof *marks.each, by_print_and_position);
    return marks;
}

static fold fold_at(const flow_mark *m, const place_map *places, const ptx_function *owner) {
    ptx_instruction i;
    const char *next = m->instruction;
    const place at = ptx_next_statement(&i, &next) ? places_of(places, &i) : (place){0};
    return (fold){FOLD_UNKNOWN, .place = at.file && at.line > 0 ? at : (place){0},
                  .owner = owner->name, .body = owner->body};
}

/* Where several constants are used alike, the nearest is the likeliest. */
static void guess_constants(fold_list *found, const twin_pair *pair) {
    const mark_list own = sorted_marks(pair->function, pair, NULL),
                    twin = sorted_marks(pair->twin_function, pair, NULL);
    for (size_t k = 0, first = 0; k < own.count && own.each[k].kind == MARK_CONSTANT; k++) {
        const flow_mark *m = &own.each[k];
        const float rounded = constant_as_float(m->constant), size = fabsf(rounded);
        float nearest = NAN;
        while (first < twin.count && by_print(&twin.each[first], m) < 0)
            first++;
        for (size_t n = first; n < twin.count && !by_print(&twin.each[n], m) && nearest != size;
             n++) {
            const float other = fabsf(constant_as_float(twin.each[n].constant));
            if (isnan(nearest) || other == size || fabsf(other - size) < fabsf(nearest - size))
                nearest = other;
        }
        if (isnan(nearest) || nearest == size || !constant_is_double(m->constant) ||
            folds_at(found, m->constant))
            continue;
        fold f = fold_at(m, &pair->original_places, pair->function);
        f.kind = FOLD_OPERAND, f.text = m->constant, f.value = copysignf(nearest, rounded);
        f.in_double = (double_word){constant_bits(m->constant)}.value;
        folds_add(found, f);
    }
    free(own.each), free(twin.each);
}

/* The first step or effect that the other side lacks, if it lacks an effect; or NULL. A step may
 * be computed once or twice, as the compiler likes. */
static const flow_mark *first_missing(const mark_list *marks, const mark_list *other) {
    const flow_mark *first = NULL;
    bool lacks_effect = false;
    for (size_t k = 0, n = 0; k < marks->count; k++) {
        const flow_mark *m = &marks->each[k];
        while (n < other->count && by_print(&other->each[n], m) < 0)
            n++;
        if (n < other->count && by_print(&other->each[n], m) == 0) {
            n += m->kind == MARK_EFFECT;
        } else if (m->kind != MARK_CONSTANT) {
            lacks_effect |= m->kind == MARK_EFFECT;
            first = first && first->position < m->position ? first : m;
        }
    }
    return lacks_effect ? first : NULL;
}

/* Whether they compute the same with these constants; or else where they first differ. */
static bool agree(fold *difference, const fold_list *found, const twin_pair *pair) {
    const mark_list own = sorted_marks(pair->function, pair, found),
                    twin = sorted_marks(pair->twin_function, pair, found);
    const flow_mark *lost = first_missing(&own, &twin), *gained = first_missing(&twin, &own);
    if (gained && (!lost || gained->position < lost->position))
        *difference = fold_at(gained, &pair->twin_places, pair->function);
    else if (lost)
        *difference = fold_at(lost, &pair->original_places, pair->function);
    const bool is_same = !lost && !gained;
    free(own.each), free(twin.each);
    return is_same;
}

const ptx_function *folds_twin_of(const ptx_module *twin, ptx_span name) {
    static const ptx_function none = {.name = {"", 0}, {"", 0}, {"", 0}};
    const ptx_function *best = &none;
    for (size_t k = 0; k < twin->function_count; k++)
        if (folds_likeness(name, twin->functions[k].name) > folds_likeness(name, best->name))
            best = &twin->functions[k];
    return best;
}

void folds_find_in_code(fold_list *list, twin_pair *pair) {
    for (size_t k = 0; k < pair->original.function_count; k++) {
        pair->function = &pair->original.functions[k];
        pair->twin_function = folds_twin_of(&pair->twin, pair->function->name);
        fold_list found = {0};
        fold difference;
        if (agree(&difference, &found, pair))
            continue;
        guess_constants(&found, pair);
        if (found.count == 0 || !agree(&difference, &found, pair))
            found.count = 0, folds_add(list, difference);
        for (size_t n = 0; n < found.count; n++)
            folds_add(list, found.each[n]);
        free(found.each);
    }
}
