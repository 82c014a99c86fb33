#include "harness/program/precision/folds.h"

#include "harness/base/allocation.h"
#include "harness/program/precision/constant.h"

#include <inttypes.h>

void folds_add(fold_list *list, fold f) {
    list->each = array_grown(list->each, &list->capacity, list->count, sizeof f);
    list->each[list->count++] = f;
}

/* C++ mangles double as d, and float as f. Later types may be abbreviated otherwise. */
int folds_likeness(ptx_span name, ptx_span twin) {
    int k = 0;
    while (k < name.length && k < twin.length &&
           (name.start[k] == twin.start[k] || (name.start[k] == 'd' && twin.start[k] == 'f')))
        k++;
    return k + (k == name.length && k == twin.length);
}

static int by_position(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const fold *)left)->text.start,
                    b = (uintptr_t)((const fold *)right)->text.start;
    return (a > b) - (a < b);
}

void folds_find(fold_list *list, const char *ptx, const char *twin, source_list *sources) {
    const size_t first = list->count;
    twin_pair pair;
    module_read(&pair.original, ptx), places_read(&pair.original_places, ptx, sources);
    module_read(&pair.twin, twin), places_read(&pair.twin_places, twin, sources);
    folds_find_in_variables(list, &pair);
    if (*twin)
        folds_find_in_code(list, &pair);
    module_clear(&pair.original), places_clear(&pair.original_places);
    module_clear(&pair.twin), places_clear(&pair.twin_places);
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
