/* Walks down a function's text, and through every branch at once. A condition is a number, and its
 * opposite is one minus that. So the conditions of two arms add up to that of the code before. */
#include "harness/base/table.h"
#include "harness/base/text.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/flow_term.h"

#include <sys/param.h>

enum { KEPT_WALKS = 3, MOST_ELEMENTS = 8, WIDEST_ELEMENT = 16 };

/* A register, a label, or the offset of an array in the thread's frame. */
typedef struct cell {
    uint64_t name;
    term value;        /* of a label, the sum of the conditions of the jumps to it */
    bool varies;       /* it has several definitions, so its value depends on the path */
    struct cell *next; /* that varies */
    term *arrivals;    /* at a label, their values, each times its jump's condition, summed */
    const char *first, *last; /* of its definitions so far */
    bool is_carried;          /* around a loop */
} cell;

typedef struct {
    flow_state s;
    const ptx_function *function;
    const place_map *places;
    const declared *types;
    bool is_twin;
    void *cells;
    cell effects; /* counts them, to tell a load before a store from one after it; it varies */
    size_t varying_count, frame_count, delays;
    uint64_t guard;
    bool is_surveyed; /* a first walk has found the registers that vary */
} walker;

static cell *cell_of(walker *w, ptx_span name) {
    const cell blank = {.name = hash_bytes(0, name.start, (size_t)name.length)};
    return table_entry(&w->cells, &blank, sizeof blank);
}

static void free_cell(void *c) {
    free(((cell *)c)->arrivals), free(c);
}

static term term_of(walker *w, ptx_span word) {
    if (is_constant(word))
        return flow_constant(&w->s, word);
    const cell *c = cell_of(w, word);
    if (c->first)
        return c->value;
    const ptx_span number = folds_parameter_number(word);
    const declared *d = types_find(w->types, (ptx_span){word.start, word.length - number.length});
    for (d = d && number.length ? d->members : d;
         d && number.length && d->index != strtoul(number.start + strlen("_param_"), NULL, 10);)
        d = d->previous;
    return (term){folds_symbol_hash(word) % PRIME, .target = d};
}

static void define(walker *w, ptx_span name, term value) {
    cell *c = cell_of(w, name);
    if (w->is_surveyed)
        c->value = w->guard == 1 ? value : flow_choice(&w->s, w->guard, value, c->value);
    else if (c->first && !c->varies)
        c->varies = true, c->next = w->effects.next, w->effects.next = c, w->varying_count++;
    c->last = name.start, c->first = c->first ? c->first : c->last;
}

static void take_effect(walker *w, const term *value, uint64_t print) {
    print = flow_made_from(&w->s, value, 1, mixed(times(w->s.reach, w->guard), print));
    flow_add_mark(&w->s, (flow_mark){0}, MARK_EFFECT, print);
    w->effects.value.print = plus(w->effects.value.print, w->guard);
}

static void jump(walker *w, ptx_span name, uint64_t condition) {
    cell *label = cell_of(w, name);
    if (!w->is_surveyed) {
        w->delays += label->last != NULL;
        for (cell *c = w->effects.next; c && label->last; c = c->next)
            if (!c->is_carried && c->first < label->last && c->last > label->last)
                c->is_carried = true, w->delays++;
        return;
    }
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
    free(label->arrivals);
    label->arrivals = NULL, label->value.print = 0, label->last = name.start;
}

/* Offsets count in scalars, since the twin's reals are half as wide. `*target` becomes what the
 * scalar points into. */
static uint64_t element_at(walker *w, const declared **target, ptx_span address, int index) {
    const ptx_instruction *at = &w->s.at;
    ptx_span words[2] = {address};
    const uint64_t bytes = (uint64_t)opcode_types_of(at->opcode).bytes;
    uint64_t offset = plus(ptx_elements(words, 2, address) == 2 ? term_of(w, words[1]).print : 0,
                           (uint64_t)index * bytes);
    if (ptx_has(at->opcode, ".shared") && places_of(w->places, at).through != SOURCE_USER)
        offset = 0; /* a library may pad its own memory, as CUB does */
    const term pointer = term_of(w, *words);
    /* Only a constant is so small. An index that varies is taken to count in scalars already. */
    const uint64_t varying = plus(pointer.scaled, offset) <= UINT32_MAX ? 0 : pointer.scaled;
    offset = plus(offset, minus(pointer.scaled, varying));
    const declared *scalar =
        pointer.target && offset <= UINT32_MAX ? types_scalar_at(&offset, pointer.target) : NULL;
    *target = scalar ? scalar->type : NULL;
    /* A type that is still double in the twin is a library's, and so were its constants. */
    offset += w->is_twin && scalar && ptx_is(scalar->name, "double");
    /* Where the type is unknown or mere bytes, a struct may lie whose members do not move alike. */
    const bool is_threads_own = ptx_has(at->opcode, ".local") || ptx_has(at->opcode, ".param");
    const bool is_untyped = !scalar || scalar->size < MIN(bytes, 2);
    offset += offset && is_untyped && !is_threads_own && w->types->has_mixed_struct && !w->is_twin;
    return mixed(minus(pointer.print, pointer.scaled),
                 times(plus(varying, offset % PRIME), bytes ? WIDEST_ELEMENT / bytes : 1));
}

static void access_memory(walker *w, bool stores) {
    const ptx_span opcode = w->s.at.opcode, address = w->s.at.operands[!stores];
    const bool is_fixed = ptx_has(opcode, ".const") || ptx_has(opcode, ".nc") ||
                          folds_parameter_number(address).length > 0;
    ptx_span words[MOST_ELEMENTS];
    const int count = ptx_elements(words, MOST_ELEMENTS, w->s.at.operands[stores]);
    for (int k = 0; k < count; k++) {
        const declared *target;
        const uint64_t element = element_at(w, &target, address, k);
        const term value = term_of(w, words[k]);
        if (stores)
            take_effect(w, &value, mixed(element, value.print));
        else
            define(w, words[k],
                   (term){mixed(element, is_fixed ? 0 : w->effects.value.print), .target = target});
    }
}

/* Each half of a double that is taken apart stands for all of it. */
static term operand_of(walker *w, ptx_span operand) {
    if (*operand.start == '[' && opcode_is_one_of(w->s.at.opcode, " atom red "))
        return (term){.print = element_at(w, &(const declared *){0}, operand, 0)};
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
    /* A thread's own arrays have no names, so they are numbered as they first appear. */
    if (opcode_is_one_of(at->opcode, " add ") && text_starts(at->operands[1].start, "%SP")) {
        term *array = &cell_of(w, at->operands[2])->value;
        out = *array = array->print ? *array : (term){.print = mixed(0, ++w->frame_count)};
    }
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
    w->s.reach = w->is_surveyed, w->effects.value.print = 0;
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

/* A jump backward arrives in the next walk, and each register that a loop carries may hold a value
 * back for another. The last walk shows all differences, and the first ones where they begin. */
mark_list flow_trace(const ptx_function *f, const twin_pair *pair, const fold_list *folds) {
    walker sides[] = {
        {{.folds = folds}, pair->function, &pair->original_places, .types = pair->original_types},
        {{.folds = folds},
         pair->twin_function,
         &pair->twin_places,
         .types = pair->twin_types,
         true}};
    walk(&sides[0]), walk(&sides[1]);
    walker *w = &sides[f != pair->function];
    w->is_surveyed = true;
    for (size_t k = 0, kept = 0; k <= MAX(sides[0].delays, sides[1].delays); k++)
        w->s.marks.count = kept, walk(w), kept = k < KEPT_WALKS ? w->s.marks.count : kept;
    tdestroy(sides[0].cells, free_cell), tdestroy(sides[1].cells, free_cell);
    return w->s.marks;
}
