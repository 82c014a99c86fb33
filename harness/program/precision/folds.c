#include "harness/program/precision/folds.h"

#include "harness/base/allocation.h"
#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/twin.h"

#include <inttypes.h>
#include <string.h>

void folds_add(fold_list *list, fold f) {
    list->each = array_grown(list->each, &list->capacity, list->count, sizeof f);
    list->each[list->count++] = f;
}

const fold *folds_at(const fold_list *list, ptx_span text) {
    for (size_t k = 0; k < list->count; k++)
        if (list->each[k].text.start == text.start)
            return &list->each[k];
    return NULL;
}

/* C++ mangles double as d, and float as f. Later types may be abbreviated otherwise. */
int folds_likeness(ptx_span name, ptx_span twin) {
    int k = 0;
    while (k < name.length && k < twin.length &&
           (name.start[k] == twin.start[k] ||
            (*name.start == '_' && name.start[k] == 'd' && twin.start[k] == 'f')))
        k++;
    return k + (k == name.length && k == twin.length);
}

/* C++ mangles a function's own variable as _ZZ, the function, E, and a counted name. */
phrase folds_plain_name(const char *symbol) {
    for (const char *at = symbol; text_starts(symbol, "_ZZ") && (at = strchr(at, 'E')); at++) {
        char *name;
        const size_t length = strtoul(at + 1, &name, 10);
        if (length > 0 && length <= strlen(name) && strchr("_", name[length]))
            return phrase_of("%.*s", (int)length, name);
    }
    return phrase_of("%s", strchr("_%", *symbol) || strchr(symbol, '.') ? "" : symbol);
}

ptx_span folds_parameter_number(ptx_span symbol) {
    const char *end = symbol.start + symbol.length,
               *number = memmem(symbol.start, (size_t)symbol.length, "_param_", strlen("_param_"));
    return number ? (ptx_span){number, (int)(end - number)} : (ptx_span){end, 0};
}

uint64_t folds_symbol_hash(ptx_span symbol) {
    const ptx_span number = folds_parameter_number(symbol),
                   telling = number.length ? number : symbol;
    char *name = text_of("%.*s", PTX_SPAN(telling));
    const phrase plain = folds_plain_name(name);
    for (char *c = name; text_starts(name, "_Z") && (c = strchr(c, 'd'));)
        *c = 'f';
    const uint64_t hash = hash_text(0, *plain.text ? plain.text : name);
    free(name);
    return hash;
}

static int by_position(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const fold *)left)->text.start,
                    b = (uintptr_t)((const fold *)right)->text.start;
    return (a > b) - (a < b);
}

void folds_find(fold_list *list, twin_pair *pair, const char *ptx, source_list *sources) {
    const size_t first = list->count;
    char *own_c = twin_of(ptx, OWN_DECLARATIONS), *twin_c = twin_of(ptx, TWIN_DECLARATIONS);
    pair->original_types = types_read(text_or(own_c, ""));
    pair->twin_types = types_read(text_or(twin_c, ""));
    places_read(&pair->twin_places, pair->twin_ptx, sources);
    folds_find_in_variables(list, pair);
    if (*pair->twin_ptx)
        folds_find_in_code(list, pair);
    places_clear(&pair->twin_places);
    free(pair->original_types), free(pair->twin_types), free(own_c), free(twin_c);
    if (list->count > first)
        qsort(list->each + first, list->count - first, sizeof *list->each, by_position);
}

void folds_copy(FILE *out, ptx_span text, const fold_list *list, const bool *chosen) {
    const char *written = text.start, *end = text.start + text.length;
    for (size_t i = 0; chosen && i < list->count; i++) {
        const fold *f = &list->each[i];
        if (!span_lies_in(f->text, text) || f->kind == FOLD_UNKNOWN || !chosen[f->part])
            continue;
        const uint64_t bits = (double_word){.value = f->value}.bits;
        fwrite(written, 1, (size_t)(f->text.start - written), out);
        for (int k = 0; f->kind == FOLD_BYTES && k < 8; k++)
            fprintf(out, "%s%d", k ? ", " : "", (int)(bits >> 8 * k & 0xFF));
        if (f->kind == FOLD_OPERAND)
            fprintf(out, "0%c%016" PRIX64, constant_is_real(f->text) ? 'd' : 'x', bits);
        written = f->text.start + f->text.length;
    }
    fwrite(written, 1, (size_t)(end - written), out);
}
