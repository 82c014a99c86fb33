/* Walks down a function's text, and through every branch at once. A condition is a number, and its
 * opposite is one minus that. So the conditions of two arms add up to that of the code before. */
#include "harness/base/allocation.h"
#include "harness/base/text.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/flow_term.h"

#include <search.h>

/* A jump backward arrives in the next walk. So many follow the last that reached a new label. */
enum { FULL_WALKS = 2, MOST_ELEMENTS = 8, WIDEST_ELEMENT = 16 };

/* A register, a label or a struct. */
typedef struct cell {
    uint64_t name;
    term value; /* of a label, the sum of the conditions of the jumps to it */
    bool is_defined;
    bool varies;       /* it has several definitions, so its value depends on the path */
    struct cell *next; /* that varies */
    term *arrivals;    /* at a label, their values, each times its jump's condition, summed */
    uint64_t *members; /* their offsets */
    size_t member_count, member_capacity;
} cell;

typedef struct {
    flow_state s;
    const ptx_function *function;
    const twin_pair *pair;
    void *cells;
    cell effects; /* counts them, to tell a load before a store from one after it; it varies */
    size_t varying_count, unreached_labels;
    uint64_t guard;
    bool is_surveyed; /* a first walk has found the registers that vary */
} walker;

static int by_name(const void *left, const void *right) {
    const uint64_t a = ((const cell *)left)->name, b = ((const cell *)right)->name;
    return (a > b) - (a < b);
}

static cell *cell_of(walker *w, ptx_span name) {
    const cell blank = {.name = hash_bytes(0, name.start, (size_t)name.length)};
    cell **known = tfind(&blank, &w->cells, by_name);
    if (!known)
        known = allocated(tsearch(memcpy(allocated(malloc(sizeof blank)), &blank, sizeof blank),
                                  &w->cells, by_name));
    return *known;
}

static void free_cell(void *c) {
    free(((cell *)c)->arrivals), free(((cell *)c)->members), free(c);
}

static term term_of(walker *w, ptx_span word) {
    if (is_constant(word))
        return flow_constant(&w->s, word);
    const cell *c = cell_of(w, word);
    return c->is_defined ? c->value : (term){.print = folds_symbol_hash(word) % PRIME};
}

static void define(walker *w, ptx_span name, term value) {
    cell *c = cell_of(w, name);
    if (w->is_surveyed)
        c->value = w->guard == 1 ? value : flow_choice(&w->s, w->guard, value, c->value);
    else if (c->is_defined && !c->varies)
        c->varies = true, c->next = w->effects.next, w->effects.next = c, w->varying_count++;
    c->is_defined = true;
}

static void take_effect(walker *w, const term *value, uint64_t print) {
    print = flow_made_from(&w->s, value, 1, mixed(times(w->s.reach, w->guard), print));
    flow_add_mark(&w->s, (flow_mark){0}, MARK_EFFECT, print);
    w->effects.value.print = plus(w->effects.value.print, w->guard);
}

static void jump(walker *w, ptx_span name, uint64_t condition) {
    if (!w->is_surveyed)
        return;
    cell *label = cell_of(w, name);
    label->value.print = plus(label->value.print, condition);
    if (!label->arrivals)
        label->arrivals = allocated(calloc(w->varying_count + 1, sizeof(term)));
    term *sum = label->arrivals;
    for (const cell *c = &w->effects; c; c = c->next, sum++)
        flow_made_from(&w->s, &c->value, 1, condition), *sum = term_sum(*sum, condition, c->value);
}

/* Each register becomes the mean of its values, weighted by the conditions of their paths. */
static void arrive(walker *w, ptx_span name) {
    jump(w, name, w->s.reach);
    cell *label = cell_of(w, name);
    const uint64_t share = inverse(w->s.reach = label->value.print);
    const term *sum = label->arrivals;
    for (cell *c = &w->effects; c && sum; c = c->next)
        c->value = term_sum((term){0}, share, *sum++);
    w->unreached_labels += w->s.reach == 0;
    free(label->arrivals);
    label->arrivals = NULL, label->value.print = 0;
}

/* Members keep their order in float. This counts those before `offset` that the function names,
 * all of which are known after the first walk. */
static uint64_t rank_of(walker *w, ptx_span whole, uint64_t offset) {
    cell *c = cell_of(w, whole);
    uint64_t rank = 0;
    bool is_new = true;
    for (size_t k = 0; k < c->member_count; k++)
        rank += c->members[k] < offset, is_new &= c->members[k] != offset;
    if (is_new) {
        c->members = array_grown(c->members, &c->member_capacity, c->member_count, sizeof offset);
        c->members[c->member_count++] = offset;
    }
    return rank;
}

/* Offsets count in elements, which are half as wide in the twin. */
static uint64_t element_at(walker *w, ptx_span address, int index) {
    const ptx_instruction *at = &w->s.at;
    const place_map *places =
        w->function == w->pair->function ? &w->pair->original_places : &w->pair->twin_places;
    ptx_span words[2] = {address};
    const uint64_t bytes = (uint64_t)opcode_types_of(at->opcode).bytes;
    uint64_t offset = plus(ptx_elements(words, 2, address) == 2 ? term_of(w, words[1]).print : 0,
                           (uint64_t)index * bytes);
    if (ptx_has(at->opcode, ".shared") && places_of(places, at).through != SOURCE_USER)
        offset = 0; /* a library may pad its own memory, as CUB does */
    const term pointer = term_of(w, *words);
    const packing layout = folds_packing(*words, w->pair);
    const uint64_t unit = layout == PACKED_HALVED && bytes ? WIDEST_ELEMENT / bytes : 1;
    return mixed(minus(pointer.print, pointer.scaled),
                 layout == PACKED_OTHERWISE ? rank_of(w, *words, offset)
                                            : times(plus(pointer.scaled, offset), unit));
}

static void access_memory(walker *w, bool stores) {
    const ptx_span opcode = w->s.at.opcode, address = w->s.at.operands[!stores];
    const bool is_fixed = ptx_has(opcode, ".const") || ptx_has(opcode, ".nc") ||
                          folds_parameter_number(address).length > 0;
    ptx_span words[MOST_ELEMENTS];
    const int count = ptx_elements(words, MOST_ELEMENTS, w->s.at.operands[stores]);
    for (int k = 0; k < count; k++) {
        const uint64_t element = element_at(w, address, k);
        const term value = term_of(w, words[k]);
        if (stores)
            take_effect(w, &value, mixed(element, value.print));
        else
            define(w, words[k],
                   (term){.print = mixed(element, is_fixed ? 0 : w->effects.value.print)});
    }
}

/* Each half of a double that is taken apart stands for all of it. */
static term operand_of(walker *w, ptx_span operand) {
    if (*operand.start == '[' && opcode_is_one_of(w->s.at.opcode, " atom red "))
        return (term){.print = element_at(w, operand, 0)};
    term whole = {0};
    ptx_span words[MOST_ELEMENTS];
    for (int k = 0, count = ptx_elements(words, MOST_ELEMENTS, operand); k < count; k++) {
        const term part = term_of(w, words[k]);
        whole = k == 0 || part.print == whole.print
                    ? part
                    : (term){.print = mixed(whole.print, part.print)};
    }
    return *operand.start == '!' ? (term){.print = minus(1, whole.print)} : whole;
}

static void compute(walker *w) {
    const ptx_instruction *at = &w->s.at;
    const bool has_result = at->operand_count > 1 && *at->operands[0].start != '[' &&
                            !is_constant(at->operands[0]) &&
                            !opcode_is_one_of(at->opcode, " call brx ");
    term in[PTX_MOST_OPERANDS] = {0};
    for (int k = has_result; k < at->operand_count; k++)
        in[k - has_result] = operand_of(w, at->operands[k]);
    term out = flow_result(&w->s, in, at->operand_count - has_result);
    /* A thread's own arrays lie in its frame as members do in a struct. */
    if (opcode_is_one_of(at->opcode, " add ") && text_starts(at->operands[1].start, "%SP"))
        out = (term){.print = mixed(0, rank_of(w, at->operands[1], in[1].print))};
    if (!has_result || opcode_is_one_of(at->opcode, " atom bar barrier ")) {
        take_effect(w, &out, out.print);
        out.print = mixed(out.print, w->effects.value.print);
    }
    ptx_span results[MOST_ELEMENTS];
    const int count = has_result ? ptx_elements(results, MOST_ELEMENTS, at->operands[0]) : 0;
    for (int k = 0; k < count; k++) {
        define(w, results[k], out);
        /* A shuffle also tells whether its lane exists, and CUB's sums in float ask otherwise. */
        if (!opcode_is_one_of(at->opcode, " mov "))
            out = (term){.print = opcode_is_one_of(at->opcode, " shfl ") ? 1 : mixed(out.print, 0)};
    }
}

static void follow(walker *w, ptx_span opcode, const char **next) {
    const uint64_t taken = times(w->s.reach, w->guard);
    ptx_instruction *at = &w->s.at;
    const char *after = opcode.start;
    if (opcode_is_one_of(opcode, " bra "))
        jump(w, ptx_next_token(next), taken);
    if (opcode_is_one_of(opcode, " bra ret exit ")) {
        w->s.reach = minus(w->s.reach, taken);
        return;
    }
    if (**next != ';' && ptx_next_statement(at, &after) && at->opcode.start == opcode.start)
        *next = after;
    else
        *at = (ptx_instruction){opcode, .opcode = opcode, {opcode, opcode, opcode}};
    if (opcode_is_one_of(opcode, " ld st ") && at->operand_count >= 2)
        access_memory(w, *opcode.start == 's');
    else
        compute(w);
}

static void walk(walker *w) {
    const char *next = w->function->body.start, *end = next + w->function->body.length;
    w->s.reach = w->is_surveyed, w->effects.value.print = 0, w->unreached_labels = 0;
    for (ptx_span t; (t = ptx_next_token(&next)).length > 0 && next <= end;) {
        w->guard = 1;
        if (*t.start == '@') {
            const bool is_negated = *next == '!';
            next += is_negated;
            const uint64_t condition = term_of(w, ptx_next_token(&next)).print;
            w->guard = is_negated ? minus(1, condition) : condition;
            t = ptx_next_token(&next);
        }
        if (*next == ':')
            arrive(w, t);
        else if (ptx_is(t, ".branchtargets"))
            for (uint64_t k = 0; (t = ptx_next_token(&next)).length > 0 && *t.start != ';'; k++)
                jump(w, t, mixed(w->s.reach, k));
        else if (islower((unsigned char)*t.start) &&
                 (memchr(t.start, '.', (size_t)t.length) ||
                  opcode_is_one_of(t, " bra ret exit trap call ")))
            follow(w, t, &next);
    }
}

mark_list flow_trace(const ptx_function *f, const twin_pair *pair, const fold_list *folds) {
    walker w = {{.folds = folds}, f, .pair = pair};
    walk(&w);
    w.is_surveyed = true;
    for (size_t walks = 0, before = SIZE_MAX; walks < FULL_WALKS; before = w.unreached_labels)
        walk(&w), walks += w.unreached_labels >= before;
    tdestroy(w.cells, free_cell);
    return w.s.marks;
}
