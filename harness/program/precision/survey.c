#include "harness/program/precision/survey.h"

#include "harness/base/hash.h"
#include "harness/base/table.h"
#include "harness/base/text.h"
#include "harness/program/blame/edit.h"
#include "harness/program/blame/places.h"
#include "harness/program/blame/words.h"
#include "harness/program/precision/twin.h"

/* Where one load or store leads, in all the kernels that were launched. */
typedef struct {
    uint64_t instruction; /* its address */
    word_type type;
    uint64_t array; /* 0 if it may be any of several */
    char *name;     /* NULL if only its lines can name it */
    bool is_shared, is_local;
} target;

typedef struct {
    survey *survey;
    const char *ptx, *kernel;
    const event_log *run;
    twin_pair pair;
    void *targets;
    bool has_twin;
} unit_reader;

static void free_target(void *t) {
    free(((target *)t)->name), free(t);
}

static char *name_of_slot(const watch_slot *slot, const char *kernel) {
    const phrase variable = folds_plain_name(slot->variable);
    if (slot->root == ROOT_PARAMETER && slot->loads == 1 && slot->offsets[0] == 0)
        return text_of("argument %d of %s", slot->parameter + 1, phrase_kernel(kernel).text);
    if (!*variable.text || slot->loads > 0)
        return NULL;
    return access_is_private(slot)
               ? text_of("shared %s in %s", variable.text, phrase_kernel(kernel).text)
               : text_of("variable %s", variable.text);
}

static void note_target(const char *instruction, const watch_slot *slot, word_type type,
                        void *context) {
    unit_reader *u = context;
    const uint64_t owner =
        hash_text(0, slot->root == ROOT_VARIABLE && !access_is_private(slot) ? "" : u->kernel);
    const uint64_t array =
        slot->root == ROOT_ANYWHERE
            ? 0
            : hash_text(hash_bytes(owner, slot, offsetof(watch_slot, written)), slot->variable);
    const bool is_local =
        access_is_private(slot) &&
        (text_starts(slot->variable, "__local_depot") || text_starts(slot->variable, "__cudart_"));
    const target t = {
        (uintptr_t)instruction, type, array, NULL, access_is_private(slot) && !is_local, is_local};
    target *known = table_entry(&u->targets, &t, sizeof t);
    if (known->array != array) {
        known->array = 0, known->is_local &= is_local;
        known->type = known->type == type ? type : 0;
    } else if (!known->name) {
        known->name = name_of_slot(slot, u->kernel);
    }
}

static size_t part_with(survey *s, part wanted) {
    for (size_t i = s->part_count; i-- > 0;)
        if (s->parts[i].key == wanted.key)
            return i;
    s->parts = array_grown(s->parts, &s->part_capacity, s->part_count, sizeof wanted);
    s->parts[s->part_count] = wanted;
    return s->part_count++;
}

static size_t line_at(survey *s, place at, const char *owner) {
    const bool is_placed = at.file && at.line > 0;
    const size_t index =
        part_with(s, is_placed ? (part){hash_add(hash_text(0, at.file->path), (uint64_t)at.line),
                                        .file = at.file, at.line}
                               : (part){.key = hash_text(1, owner)});
    if (!is_placed && !s->parts[index].name)
        s->parts[index].name = text_of("%s", owner);
    return index;
}

phrase survey_place(const part *line) {
    return line->file ? phrase_of("%s:%ld", blame_short_path(line->file->path), line->line)
                      : phrase_of("%s", line->name);
}

/* An array without a name goes by a line that writes it, or else by one that reads it. */
static size_t array_of(survey *s, const step *at, const target *t) {
    const part line = s->parts[at->line];
    const bool writes = at->kind != STEP_LOAD, is_known = t && t->array;
    const size_t index =
        part_with(s, (part){is_known ? t->array : hash_add(line.key, writes), .is_array = true});
    part *array = &s->parts[index];
    const phrase where = survey_place(&line);
    if (is_known && t->name)
        text_set(&array->name, "%s", t->name);
    else if (!array->name || (writes && !array->is_written))
        text_set(&array->name, "%s that %s %s",
                 t && t->is_shared ? "the shared memory" : "the memory", where.text,
                 writes ? "writes" : "reads");
    array->is_written |= writes;
    return index;
}

static void place_step(step *s, unit_reader *u, const target *t, const char *function) {
    const bool is_local = (t && t->is_local) || ptx_has(s->instruction.opcode, ".local");
    s->unit = u->ptx, s->function = u->survey->function_count, s->has_twin = u->has_twin;
    s->line = line_at(u->survey, places_of(&u->pair.original_places, &s->instruction), function);
    if (s->bytes && is_local && !s->is_atomic)
        s->kind = STEP_TRANSFER;
    else if (s->bytes && s->type == WORD_DOUBLE)
        s->array = array_of(u->survey, s, t);
    if (is_local || (t && t->is_shared))
        s->bytes = 0;
}

/* Empty unless it is a kernel that the host launched. */
static phrase name_of_launch(const unit_reader *u, ptx_span symbol) {
    phrase name = {""};
    size_t position = 0;
    for (logged_kernel k; log_next_kernel(&k, u->run, &position); free(k.symbol))
        name = ptx_is(symbol, k.symbol) ? phrase_kernel(k.name) : name;
    return name;
}

static phrase name_of_function(const unit_reader *u, ptx_span symbol) {
    const phrase name = name_of_launch(u, symbol);
    return *name.text ? name : phrase_of("%.*s", PTX_SPAN(symbol));
}

/* The compiler keeps an element in a register while a loop adds to it, and stores it once. In a
 * real array of floats each turn would round it. Unrolling copies the last operation before the
 * store, and where a move hides that one, any sum on the line may be it. */
static void find_makers(const step *store, step *first, const step *end) {
    ptx_span last_operation = {0};
    bool is_made = false;
    for (const step *s = first; s < end; s++)
        if (s->gives_real &&
            ptx_equal(s->instruction.operands[0], store->instruction.operands[1])) {
            is_made |= s->kind != STEP_LOAD;
            if (s->line == store->line && step_rounds(s))
                last_operation = s->instruction.opcode;
        }
    for (step *s = first; s < end; s++)
        if (s->line == store->line && s->gives_real && !s->is_atomic &&
            (is_made ? last_operation.start && ptx_equal(s->instruction.opcode, last_operation)
                     : s->kind == STEP_SUM))
            s->becomes = store->array;
}

/* What lies between two of the math library's steps on a line is taken to be the library's too. */
static void join_library_steps(step *first, step *last) {
    step *at = last;
    while (at > first && at[-1].line == last->line && !at[-1].is_in_library)
        at--;
    for (; at > first && at < last && at[-1].line == last->line; at++)
        at->is_in_library = true;
}

static void read_function(unit_reader *u, const ptx_function *f) {
    survey *s = u->survey;
    const size_t first = s->step_count;
    const phrase name = name_of_function(u, f->name);
    step_reader reader = {.twin = folds_twin_of(&u->pair.twin, f->name)->body};
    const char *next = f->body.start, *end = next + f->body.length;
    for (ptx_instruction i; ptx_next_statement(&i, &next) && next <= end;) {
        target *const *known =
            tfind(&(uint64_t){(uintptr_t)i.whole.start}, &u->targets, table_order);
        s->steps = array_grown(s->steps, &s->step_capacity, s->step_count, sizeof *s->steps);
        step *at = &s->steps[s->step_count];
        if (!step_recognise(at, s->step_count > first ? at - 1 : NULL, &reader, &i,
                            known ? (*known)->type : 0))
            continue;
        place_step(at, u, known ? *known : NULL, name.text);
        if (at->is_in_library)
            join_library_steps(s->steps + first, at);
        s->step_count++;
    }
    for (size_t i = first; i < s->step_count; i++)
        if (s->steps[i].kind == STEP_STORE && s->steps[i].array != NO_PART)
            find_makers(&s->steps[i], s->steps + first, s->steps + s->step_count);
    step_reader_clear(&reader);
    s->function_count++;
}

static void read_folds(unit_reader *u) {
    survey *s = u->survey;
    const size_t first = s->folds.count;
    folds_find(&s->folds, &u->pair, u->ptx, &s->sources);
    for (size_t i = first; i < s->folds.count; i++) {
        fold *f = &s->folds.each[i];
        const phrase symbol = phrase_of("%.*s", PTX_SPAN(f->owner)),
                     plain = folds_plain_name(symbol.text);
        const ptx_function *owner = module_find(&u->pair.original, f->owner);
        f->is_idle = owner && owner->is_kernel && !*name_of_launch(u, f->owner).text;
        f->part = line_at(
            s, f->place,
            !f->body.start
                ? phrase_of("the initial value of %s", *plain.text ? plain.text : symbol.text).text
                : name_of_function(u, f->owner).text);
    }
}

/* A math function that is called stays whole, and counts as one operation of its caller's line:
 * GCC takes its own from newlib, and libdevice's have such names, as static kernels do under -rdc.
 */
static void read_unit(unit_reader *u) {
    if (strstr(u->ptx, "/newlib/libm/") && !strstr(u->ptx, ".entry"))
        return;
    twin_pair *pair = &u->pair;
    const ptx_module *m = &pair->original;
    edit_read_kinds(&u->survey->sources, u->ptx);
    places_read(&pair->original_places, u->ptx, &u->survey->sources);
    u->has_twin = twin_is_in_float(pair->twin_ptx = twin_of(u->ptx, TWIN_PTX));
    module_read(&pair->original, u->ptx), module_read(&pair->twin, text_or(pair->twin_ptx, ""));
    size_t position = 0;
    for (logged_kernel k; log_next_kernel(&k, u->run, &position); free(k.symbol)) {
        const ptx_function *f = module_find(m, (ptx_span){k.symbol, (int)strlen(k.symbol)});
        u->kernel = k.name;
        if (f)
            free(access_tell(m, f, note_target, u).slots);
    }
    for (const ptx_function *f = m->functions; f < m->functions + m->function_count; f++)
        if (f->is_kernel ||
            !(text_starts(f->name.start, "__internal_") || text_starts(f->name.start, "__nv_")))
            read_function(u, f);
    if (pair->twin_ptx)
        read_folds(u);
    tdestroy(u->targets, free_target), free(pair->twin_ptx);
    places_clear(&pair->original_places), module_clear(&pair->original), module_clear(&pair->twin);
}

void survey_read(survey *s, const device_code *code, const event_log *run, const char *prefix) {
    *s = (survey){0};
    sources_init(&s->sources, prefix);
    for (size_t i = 0; i < code->count; i++)
        read_unit(&(unit_reader){s, code->units[i].ptx, .run = run});
}

void survey_clear(survey *s) {
    for (size_t i = 0; i < s->part_count; i++)
        free(s->parts[i].name);
    free(s->parts), free(s->steps), free(s->folds.each), sources_clear(&s->sources);
    *s = (survey){0};
}
