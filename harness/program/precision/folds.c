/* The compiler orders and unrolls the two codes differently, so each line's constants are compared
 * as sets, and each variable's by position. */
#include "harness/program/precision/folds.h"

#include "harness/base/allocation.h"
#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/program/ptx/access.h"
#include "harness/program/ptx/value.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* A real that is only stored may be spelled as an integer, which then has so many digits. */
enum { DIGITS_OF_FLOAT = 8, DIGITS_OF_DOUBLE = 18 };
/* Of an inlined math function's operations, one in so many may depend on its argument's type. */
enum { LIBRARY_SLACK = 8 };

typedef enum { ORIGINAL, TWIN, SIDES } side;

typedef enum {
    ITEM_REAL,
    ITEM_DIVISOR,  /* apart, since a power of two becomes a factor */
    ITEM_INTEGER,  /* a bound or a count, which may have been cast from reals */
    ITEM_OPERATION /* their number shows a branch or an unrolled loop that constants decide */
} item_kind;

typedef struct {
    uint64_t line;
    item_kind kind;
    uint32_t value; /* a real's magnitude as a float's bits; for an operation, its function */
    side side;
    bool is_double;
    bool is_own; /* it has its side's precision, so the other side must account for it */
    fold fold;
} item;

typedef struct {
    item *each;
    size_t count, capacity;
} item_list;

static void add_fold(fold_list *list, fold f) {
    list->each = array_grown(list->each, &list->capacity, list->count, sizeof f);
    list->each[list->count++] = f;
}

typedef union {
    uint64_t bits;
    double wide;
} double_word;

typedef union {
    uint32_t bits;
    float narrow;
} float_word;

static uint32_t rounded(uint64_t bits) {
    return (float_word){.narrow = (float)(double_word){bits}.wide}.bits;
}

static bool is_real(ptx_span word) {
    return word.length > 2 && word.start[0] == '0' && strchr("df", word.start[1]);
}

static uint64_t bits_of(ptx_span word) {
    return is_real(word) ? strtoull(word.start + 2, NULL, 16) : strtoull(word.start, NULL, 0);
}

/* C++ mangles double as d, and float as f. */
static uint64_t key_of(ptx_span name) {
    uint64_t key = 0;
    for (int k = 0; k < name.length; k++)
        key = hash_add(key, name.start[k] == 'd' ? 'f' : (uint64_t)name.start[k]);
    return key;
}

static void add_item(item_list *items, item found) {
    items->each = array_grown(items->each, &items->capacity, items->count, sizeof found);
    items->each[items->count++] = found;
}

static void read_constant(item_list *items, item found, const ptx_instruction *i, ptx_span word) {
    const bool moves = opcode_is_one_of(i->opcode, " mov st selp ");
    const uint64_t bits = bits_of(word);
    found.fold.text = word;
    if (is_real(word) || (moves && word.length >= DIGITS_OF_FLOAT)) {
        found.is_double = word.length >= DIGITS_OF_DOUBLE;
        found.is_own = found.side == ORIGINAL ? found.is_double : is_real(word) && !found.is_double;
        found.fold.in_double = (double_word){bits}.wide;
        found.fold.value = (float_word){found.is_double ? rounded(bits) : (uint32_t)bits}.narrow;
        found.value = (float_word){.narrow = fabsf(found.fold.value)}.bits;
        found.kind = opcode_is_one_of(i->opcode, " div ") && word.start == i->operands[2].start
                         ? ITEM_DIVISOR
                         : ITEM_REAL;
        add_item(items, found);
        /* The math library builds some doubles from their high words. */
        found.value = rounded(bits << 32) & INT32_MAX;
        if (found.side == ORIGINAL && !found.is_double)
            add_item(items, found);
    } else if (word.length < DIGITS_OF_FLOAT &&
               (moves || opcode_is_one_of(i->opcode, " setp min max div rem ")) &&
               (ptx_has(i->opcode, ".s32") || ptx_has(i->opcode, ".u32"))) {
        /* The same test may come out as < 1 or as == 0. */
        found.value = (uint32_t)(bits == 0 && !moves ? 1 : bits);
        found.kind = ITEM_INTEGER, found.is_own = true;
        add_item(items, found);
    }
}

static void read_instruction(item_list *items, item found, const ptx_instruction *i) {
    const word_type type = opcode_types_of(i->opcode).result;
    for (const ptx_span *operand = i->operands + 1; operand < i->operands + i->operand_count;
         operand++) {
        ptx_span words[4];
        for (int n = *operand->start == '[' ? 0 : ptx_elements(words, 4, *operand); n-- > 0;)
            if (isdigit((unsigned char)words[n].start[*words[n].start == '-']))
                read_constant(items, found, i, words[n]);
    }
    found.kind = ITEM_OPERATION, found.is_double = type == WORD_DOUBLE;
    if (type && opcode_is_one_of(i->opcode, " add sub mul fma div rcp sqrt "))
        add_item(items, found);
}

static void read_code(item_list *items, const char *ptx, side s, source_list *sources) {
    place_map places;
    places_read(&places, ptx, sources);
    ptx_function f;
    uint32_t function = 0;
    for (const char *rest = ptx; ptx_next_function(&f, &rest); function++) {
        const char *next = f.body.start;
        for (ptx_instruction i; ptx_next_statement(&i, &next) && next <= rest;) {
            place at = places_of(&places, &i);
            at.file = at.line > 0 ? at.file : NULL;
            const uint64_t line =
                at.file ? hash_add(hash_text(0, at.file->path), (uint64_t)at.line) : key_of(f.name);
            read_instruction(items,
                             (item){line, .value = function, s, .fold = {.place = at, f.name}}, &i);
        }
    }
    places_clear(&places);
}

static int in_order(const void *left, const void *right) {
    const item *a = left, *b = right;
    const uint64_t x[] = {a->line, a->kind, a->value, a->side, (uintptr_t)a->fold.text.start},
                   y[] = {b->line, b->kind, b->value, b->side, (uintptr_t)b->fold.text.start};
    size_t k = 0;
    while (k < 4 && x[k] == y[k])
        k++;
    return (x[k] > y[k]) - (x[k] < y[k]);
}

/* A group is the items of one kind on one line. Returns the end of those with the first's value. */
static const item *past_equals(const item *first, const item *end) {
    const item *at = first;
    while (at < end && at->value == first->value)
        at++;
    return at;
}

static bool differs_in_operations(const item *first, const item *end) {
    size_t most[SIDES] = {0}, of_library = 0;
    for (const item *next; first < end; first = next) {
        size_t count[SIDES] = {0}, doubles = 0;
        for (next = past_equals(first, end); first < next; first++)
            count[first->side]++, doubles += first->side == TWIN && first->is_double;
        most[ORIGINAL] = MAX(most[ORIGINAL], count[ORIGINAL]);
        most[TWIN] = MAX(most[TWIN], count[TWIN]), of_library = MAX(of_library, doubles);
    }
    return MAX(most[0], most[1]) - MIN(most[0], most[1]) > of_library / LIBRARY_SLACK;
}

/* The compiler moves a constant to another line, or does without a 0, a 1 or a 2. Only a 0 that the
 * twin gains is news. */
static bool is_elsewhere(const item *wanted, const item_list *all) {
    const float magnitude = fabsf(wanted->fold.value);
    bool found = (wanted->side == ORIGINAL && magnitude == 0) || magnitude == 1 || magnitude == 2;
    for (const item *at = all->each; !found && at < all->each + all->count; at++)
        found = at->side != wanted->side && at->kind <= ITEM_DIVISOR && at->value == wanted->value;
    return found;
}

/* The next item whose value only side `s` has in the group, nor anywhere in `all`; or `end`. */
static const item *next_unmatched(const item *at, const item *end, side s, const item_list *all) {
    for (const item *next; at < end; at = next) {
        next = past_equals(at, end);
        if (at->side == s && next[-1].side == s && (at->is_own || s == TWIN) &&
            !(all && is_elsewhere(at, all)))
            break;
    }
    return at;
}

/* If both sides have as many unmatched values, they stand for each other in order of size. */
static bool pair_up(fold_list *list, const item *first, const item *end, const item_list *all) {
    const size_t before = list->count;
    const item *lost = next_unmatched(first, end, ORIGINAL, all),
               *gained = next_unmatched(first, end, TWIN, all);
    while (lost < end && gained < end) {
        const float sign = copysignf(1, lost->fold.value);
        for (const item *next = past_equals(lost, end); lost < next; lost++) {
            fold f = lost->fold;
            f.value = gained->fold.value * sign * copysignf(1, f.value);
            if (lost->is_double)
                add_fold(list, f);
        }
        lost = next_unmatched(lost, end, ORIGINAL, all);
        gained = next_unmatched(past_equals(gained, end), end, TWIN, all);
    }
    while (list->count == before && gained < end && !gained->is_own)
        gained = next_unmatched(past_equals(gained, end), end, TWIN, all);
    if (lost < end || gained < end)
        list->count = before;
    return lost == end && gained == end;
}

static bool explain_group(fold_list *list, const item *first, const item *end,
                          const item_list *all) {
    if (first->kind == ITEM_OPERATION)
        return !differs_in_operations(first, end);
    if (first->kind == ITEM_INTEGER)
        return next_unmatched(first, end, ORIGINAL, NULL) == end ||
               next_unmatched(first, end, TWIN, NULL) == end;
    return pair_up(list, first, end, NULL) || pair_up(list, first, end, all);
}

static void compare_code(fold_list *list, const char *ptx, const char *twin, source_list *sources) {
    item_list all = {0};
    read_code(&all, ptx, ORIGINAL, sources), read_code(&all, twin, TWIN, sources);
    if (all.count > 0)
        qsort(all.each, all.count, sizeof *all.each, in_order);
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        const item *group = &all.each[first];
        while (end < all.count && all.each[end].line == group->line &&
               all.each[end].kind == group->kind)
            end++;
        if (!explain_group(list, group, all.each + end, &all))
            add_fold(list, (fold){FOLD_UNKNOWN, .place = group->fold.place, group->fold.owner});
    }
    free(all.each);
}

/* A variable's initial value, in words of four bytes. PTX leaves out the zeros at its end. */
typedef struct {
    size_t size, element; /* in bytes */
    struct word {
        uint32_t bits;
        ptx_span text;
    } * words;
    size_t count, capacity;
} initial_value;

static initial_value value_of(ptx_span name) {
    const char *type = name.start, *next = name.start + name.length;
    while (*type != '.')
        type--;
    initial_value v = {.element = MAX(strtoul(type + 2, NULL, 10) / 8, 1)};
    v.size = v.element * (*next == '[' ? strtoul(next + 1, NULL, 10) : 1);
    next += strcspn(next, "=;");
    size_t at = 0;
    for (ptx_span t; (t = ptx_next_token(&next)).length > 0 && *t.start != ';';) {
        if (*t.start == '-')
            t.length += ptx_next_token(&next).length;
        at += *t.start == ',' ? v.element : 0;
        for (size_t k = 0;
             isdigit((unsigned char)t.start[*t.start == '-']) && k < MIN(v.element, 8); k++) {
            while (v.count <= (at + k) / 4) {
                v.words = array_grown(v.words, &v.capacity, v.count, sizeof *v.words);
                v.words[v.count++] = (struct word){0, t};
            }
            struct word *w = &v.words[(at + k) / 4];
            w->bits |= (uint32_t)(bits_of(t) >> 8 * k & 0xFF) << (at + k) % 4 * 8;
            w->text.length = (int)(next - w->text.start);
        }
    }
    return v;
}

static uint32_t word_at(const initial_value *v, size_t index) {
    return index < v->count ? v->words[index].bits : 0;
}

static bool holds(const initial_value *v, uint32_t bits) {
    bool found = bits == 0;
    for (size_t k = 0; !found && k < v->count; k++)
        found = v->words[k].bits == bits;
    return found;
}

/* One that halves holds only doubles. Of any other, the layout in float is not known. */
static void compare_values(fold_list *list, ptx_span name, const initial_value *own,
                           const initial_value *twin) {
    bool is_explained = true;
    for (size_t k = 0; 2 * k < MAX(own->count, 2 * twin->count) && is_explained; k++) {
        const uint32_t low = word_at(own, 2 * k), high = word_at(own, 2 * k + 1),
                       nearest = rounded((uint64_t)high << 32 | low);
        if (own->size != 2 * twin->size) {
            is_explained = (low == word_at(twin, 2 * k) && high == word_at(twin, 2 * k + 1)) ||
                           (nearest && holds(twin, nearest)) ||
                           (holds(twin, low) && holds(twin, high));
        } else if (nearest != word_at(twin, k) && (is_explained = 2 * k + 1 < own->count)) {
            const ptx_span from = own->words[2 * k].text, to = own->words[2 * k + 1].text;
            add_fold(list, (fold){own->element == 1 ? FOLD_BYTES : FOLD_OPERAND,
                                  {from.start, (int)(to.start + to.length - from.start)},
                                  (double_word){(uint64_t)high << 32 | low}.wide,
                                  (float_word){word_at(twin, k)}.narrow,
                                  .owner = name,
                                  true});
        }
    }
    if (!is_explained)
        add_fold(list, (fold){FOLD_UNKNOWN, .owner = name, true});
}

static void compare_variables(fold_list *list, const char *ptx, const char *twin) {
    ptx_module own, other;
    module_read(&own, ptx), module_read(&other, twin);
    for (size_t i = 0; i < own.variable_count; i++) {
        initial_value in_double = value_of(own.variables[i]), in_float = {0};
        for (size_t k = 0; k < other.variable_count && !in_float.element; k++)
            if (key_of(other.variables[k]) == key_of(own.variables[i]))
                in_float = value_of(other.variables[k]);
        compare_values(list, own.variables[i], &in_double, &in_float);
        free(in_double.words), free(in_float.words);
    }
    module_clear(&own), module_clear(&other);
}

static int by_position(const void *left, const void *right) {
    const uintptr_t a = (uintptr_t)((const fold *)left)->text.start,
                    b = (uintptr_t)((const fold *)right)->text.start;
    return (a > b) - (a < b);
}

void folds_find(fold_list *list, const char *ptx, const char *twin, source_list *sources) {
    const size_t first = list->count;
    compare_variables(list, ptx, twin);
    if (*twin)
        compare_code(list, ptx, twin, sources);
    if (list->count > first)
        qsort(list->each + first, list->count - first, sizeof *list->each, by_position);
}

void folds_copy(FILE *out, ptx_span text, const fold_list *list, const bool *chosen) {
    const char *written = text.start, *end = text.start + text.length;
    for (size_t i = 0; chosen && i < list->count; i++) {
        const fold *f = &list->each[i];
        if ((uintptr_t)f->text.start - (uintptr_t)text.start >= (uintptr_t)text.length ||
            !chosen[f->part])
            continue;
        const uint64_t bits = (double_word){.wide = f->value}.bits;
        fwrite(written, 1, (size_t)(f->text.start - written), out);
        for (int k = 0; f->kind == FOLD_BYTES && k < 8; k++)
            fprintf(out, "%s%d", k ? ", " : "", (int)(bits >> 8 * k & 0xFF));
        if (f->kind == FOLD_OPERAND)
            fprintf(out, "0%c%016" PRIX64, is_real(f->text) ? 'd' : 'x', bits);
        written = f->text.start + f->text.length;
    }
    fwrite(written, 1, (size_t)(end - written), out);
}
