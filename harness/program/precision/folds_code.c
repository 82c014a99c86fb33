/* Compares each function with its twin. The compiler orders the two differently, so what each has
 * is counted: constants, and operations. A line may differ only in the values of its real
 * constants. */
#include "harness/base/allocation.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/folds.h"
#include "harness/program/ptx/value.h"

#include <math.h>
#include <string.h>

/* A real that is only stored may be spelled as an integer, which then has so many digits. */
enum { DIGITS_OF_FLOAT = 8, DIGITS_OF_DOUBLE = 18 };
/* Larger integers are the math library's masks and exponents. */
enum { LEAST_BIT_PATTERN = 1000000000 };

typedef enum { ORIGINAL = 1, TWIN = -1 } side;

typedef enum {
    ITEM_ARITHMETIC, /* its amount shows a branch or an unrolled loop that constants decide */
    ITEM_ACCESS,     /* a load, a store, or a step to a neighbour's index; likewise */
    ITEM_INTEGER,    /* a bound, a count or an index, which may have been cast from reals */
    ITEM_REAL
} item_kind;

typedef struct {
    item_kind kind;
    uint64_t value; /* for a real, its magnitude as a float's bits */
    side side;
    bool is_double, is_moved;
    bool is_in_both_functions, is_on_both_lines;
    fold fold;
} item;

typedef struct {
    item *each;
    size_t count, capacity;
} item_list;

/* A multiply-add counts twice, since the compiler may fuse it on one side only. */
static const char *const arithmetic[] = {
    " add sub fma atom red ", " mul fma ", " div rcp ", " sqrt ", " min ", " max "};

static void add_item(item_list *items, item found, item_kind kind, uint64_t value) {
    found.kind = kind, found.value = value;
    items->each = array_grown(items->each, &items->capacity, items->count, sizeof found);
    items->each[items->count++] = found;
}

/* A number that may count bytes halves in float, so its factors of two are left out. */
static uint64_t unscaled(uint64_t n) {
    return n < sizeof(float) ? n : n >> __builtin_ctzll(n);
}

static uint64_t magnitude_of(ptx_span word) {
    return *word.start == '-' ? -constant_bits(word) : constant_bits(word);
}

static void read_constant(item_list *items, item found, ptx_span opcode, ptx_span word) {
    const uint64_t bits = constant_bits(word), size = magnitude_of(word);
    found.is_moved = opcode_is_one_of(opcode, " mov st selp ");
    if (constant_is_real(word) || (found.is_moved && word.length >= DIGITS_OF_FLOAT)) {
        fold *f = &found.fold;
        found.is_double = word.length >= DIGITS_OF_DOUBLE;
        f->text = word, f->in_double = (double_word){bits}.value;
        f->value = found.is_double ? (float)f->in_double : (float_word){(uint32_t)bits}.value;
        if (!found.is_double || !isinf(f->in_double))
            add_item(items, found, ITEM_REAL, (float_word){.value = fabsf(f->value)}.bits);
    } else if (size < LEAST_BIT_PATTERN) {
        const uint64_t factor = opcode_is_one_of(opcode, " shl ") ? 1ULL << size % 64 : size;
        const bool is_exact = found.is_moved || opcode_is_one_of(opcode, " setp min max div rem ");
        add_item(items, found, ITEM_INTEGER, is_exact ? size : unscaled(factor));
        if (ptx_is(opcode, "add.s32") && size < sizeof(float))
            add_item(items, found, ITEM_ACCESS, '+');
    }
}

/* Offsets say nothing in a library's own memory, or in a struct that float packs otherwise. */
static void read_access(item_list *items, item found, ptx_span opcode, ptx_span address,
                        const twin_pair *pair) {
    ptx_span words[2];
    const uint64_t offset = ptx_elements(words, 2, address) == 2 ? magnitude_of(words[1]) : 0;
    const opcode_types types = opcode_types_of(opcode);
    if (found.fold.place.through == SOURCE_USER && !folds_is_repacked(*words, pair))
        add_item(items, found, ITEM_INTEGER,
                 types.result ? offset / (uint64_t)types.bytes : unscaled(offset));
    for (int n = ptx_has(opcode, ".v4") ? 4 : ptx_has(opcode, ".v2") ? 2 : 1; n > 0; n--)
        add_item(items, found, ITEM_ACCESS, (uint64_t)*opcode.start);
}

static void read_instruction(item_list *items, item found, const ptx_instruction *i,
                             const twin_pair *pair) {
    for (const ptx_span *at = i->operands; at < i->operands + i->operand_count; at++) {
        ptx_span words[4];
        for (int n = *at->start == '[' ? 0 : ptx_elements(words, 4, *at); n-- > 0;)
            if (is_constant(words[n]))
                read_constant(items, found, i->opcode, words[n]);
        if (*at->start == '[' && !ptx_has(i->opcode, ".param") && !ptx_has(i->opcode, ".local"))
            read_access(items, found, i->opcode, *at, pair);
    }
    for (size_t k = 0; k < sizeof arithmetic / sizeof *arithmetic; k++)
        if (opcode_is_one_of(i->opcode, arithmetic[k]) && opcode_types_of(i->opcode).result)
            add_item(items, found, ITEM_ARITHMETIC, k);
}

static void read_function(item_list *items, item blank, const ptx_function *f,
                          const twin_pair *pair) {
    const char *next = f->body.start, *end = next + f->body.length;
    for (ptx_instruction i; ptx_next_statement(&i, &next) && next <= end;) {
        const place at =
            places_of(blank.side == TWIN ? &pair->twin_places : &pair->original_places, &i);
        blank.fold.place = at.file && at.line > 0 ? at : (place){0};
        read_instruction(items, blank, &i, pair);
    }
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_line(const void *left, const void *right) {
    const place *a = &((const item *)left)->fold.place, *b = &((const item *)right)->fold.place;
    const int files =
        a->file == b->file ? 0 : strcmp(a->file ? a->file->path : "", b->file ? b->file->path : "");
    return files ? files : ORDER(a->line, b->line);
}

static int by_value(const void *left, const void *right) {
    const item *a = left, *b = right;
    return a->kind != b->kind ? ORDER(a->kind, b->kind) : ORDER(a->value, b->value);
}

static int by_value_and_line(const void *a, const void *b) {
    return by_value(a, b) ? by_value(a, b) : by_line(a, b);
}

static int by_line_and_value(const void *a, const void *b) {
    return by_line(a, b) ? by_line(a, b) : by_value(a, b);
}

/* Items that are equal by some order. */
typedef struct {
    const item *first, *end;
    long surplus; /* of the original's over the twin's */
    bool has_both_sides;
} group;

static group group_at(const item *first, const item *end,
                      int (*order)(const void *, const void *)) {
    group g = {first, first, 0, false};
    for (; g.end < end && order(first, g.end) == 0; g.end++)
        g.surplus += g.end->side, g.has_both_sides |= g.end->side != first->side;
    return g;
}

/* The items of which a line has more on one side. The compiler may move all but arithmetic to
 * another line, so the whole function must have more of those too. */
static item_list surplus_of(item_list *all) {
    item_list left = {0};
    qsort(all->each, all->count, sizeof *all->each, by_value_and_line);
    for (group whole = {.end = all->each}; whole.end < all->each + all->count;) {
        whole = group_at(whole.end, all->each + all->count, by_value);
        for (group line = {.end = whole.first}; line.end < whole.end;) {
            line = group_at(line.end, whole.end, by_line);
            for (const item *at = line.first; at < line.end; at++) {
                item found = *at;
                found.is_in_both_functions = whole.has_both_sides;
                found.is_on_both_lines = line.has_both_sides;
                if (line.surplus * at->side > 0 &&
                    (at->kind == ITEM_ARITHMETIC || whole.surplus * at->side > 0))
                    add_item(&left, found, at->kind, at->value);
            }
        }
    }
    if (left.count > 0)
        qsort(left.each, left.count, sizeof *left.each, by_line_and_value);
    return left;
}

/* How often the compiler loads a constant into a register is its own choice, and so is whether it
 * needs a 0, a 1 or a 2; but a 0 that the twin gains may be all that is left of a difference. The
 * twin's doubles are the math library's. */
static bool is_compilers_choice(const item *at) {
    const float magnitude = fabsf(at->fold.value);
    if (magnitude == 0)
        return at->is_moved && at->side == ORIGINAL;
    return (at->is_moved && (at->is_in_both_functions || magnitude == 1 || magnitude == 2)) ||
           (at->side == TWIN && at->is_double);
}

/* From `at` on, the next real of one side that has another value than `after`; or `end`. */
static const item *next_real(const item *at, const item *end, side s, const item *after,
                             bool is_lenient) {
    while (at < end &&
           (at->kind != ITEM_REAL || at->side != s || (after && at->value == after->value) ||
            (is_lenient && is_compilers_choice(at))))
        at++;
    return at;
}

/* A sign that differs may be float's doing, or the compiler's, which turns x - c into x + -c. */
static bool has_value(const item *at, const item *end, float value) {
    while (at < end && (at->side != TWIN || at->fold.value != value))
        at++;
    return at < end;
}

/* If both sides have as many values left, they stand for each other in order of size. Of a value
 * that the twin's line has too, nothing tells which copy has changed. */
static bool pair_up(fold_list *list, group line, bool is_lenient) {
    const size_t before = list->count;
    const item *lost = next_real(line.first, line.end, ORIGINAL, NULL, is_lenient),
               *gained = next_real(line.first, line.end, TWIN, NULL, is_lenient);
    while (lost < line.end && gained < line.end && lost->is_double && !lost->is_on_both_lines) {
        for (const item *at = lost; at < line.end && at->value == lost->value; at++) {
            fold f = at->fold;
            f.value = copysignf(gained->fold.value, f.value);
            f.kind = has_value(gained, line.end, f.value) ? FOLD_OPERAND : FOLD_UNKNOWN;
            folds_add(list, f);
        }
        lost = next_real(lost, line.end, ORIGINAL, lost, is_lenient);
        gained = next_real(gained, line.end, TWIN, gained, is_lenient);
    }
    const bool is_paired = lost == line.end && gained == line.end;
    list->count = is_paired ? list->count : before;
    return is_paired;
}

/* Addresses are worked out in various ways, so an integer counts only if it replaces another. */
static bool explain_line(fold_list *list, group line) {
    bool gains_integer = false, loses_integer = false;
    for (const item *at = line.first; at < line.end; at++)
        *(at->side == TWIN ? &gains_integer : &loses_integer) |= at->kind == ITEM_INTEGER;
    return line.first->kind >= ITEM_INTEGER && !(gains_integer && loses_integer) &&
           (pair_up(list, line, false) || pair_up(list, line, true));
}

static const ptx_function *twin_of_function(const ptx_module *twin, ptx_span name) {
    const ptx_function *best = twin->functions;
    for (size_t k = 1; k < twin->function_count; k++)
        if (folds_likeness(name, twin->functions[k].name) > folds_likeness(name, best->name))
            best = &twin->functions[k];
    return best;
}

static void explain_function(fold_list *list, item_list *all) {
    const item_list left = surplus_of(all);
    for (size_t k = 0; k < left.count;) {
        const group line = group_at(left.each + k, left.each + left.count, by_line);
        fold unknown = line.first->fold;
        unknown.kind = FOLD_UNKNOWN, unknown.text = (ptx_span){0};
        if (!explain_line(list, line))
            folds_add(list, unknown);
        k = (size_t)(line.end - left.each);
    }
    free(left.each);
}

void folds_find_in_code(fold_list *list, const twin_pair *pair) {
    for (size_t k = 0; k < pair->original.function_count; k++) {
        const ptx_function *f = &pair->original.functions[k];
        const fold blank = {.owner = f->name, .body = f->body};
        item_list all = {0};
        read_function(&all, (item){.side = ORIGINAL, .fold = blank}, f, pair);
        if (pair->twin.function_count > 0)
            read_function(&all, (item){.side = TWIN, .fold = blank},
                          twin_of_function(&pair->twin, f->name), pair);
        if (all.count > 0)
            explain_function(list, &all);
        free(all.each);
    }
}
