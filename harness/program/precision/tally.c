/* The tallies lie in a variable on the card, which watch.so copies as it would a kernel's array. */
#include "harness/program/precision/tally.h"

#include "harness/base/hash.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/rounding.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#define TABLE "pcrbench_tallies"

_Static_assert(sizeof(step_tally) == 64 && offsetof(step_tally, cancelling) == 32,
               "the PTX below spells out the offsets");

static void widen(FILE *out, const step *s, const char *to, const char *from) {
    if (s->type == WORD_DOUBLE)
        fprintf(out, "mov.f64 %%pcrbench_%s, %s; ", to, from);
    else
        fprintf(out, "mov.f32 %%pcrbench_f, %s; cvt.f64.f32 %%pcrbench_%s, %%pcrbench_f; ", from,
                to);
}

/* ~x and ~y become the two terms. An atomic sum's other term is read later. */
static void take_terms(FILE *out, const step *s) {
    const ptx_instruction *i = &s->instruction;
    if (i->operand_count == 4) {
        widen(out, s, "y", *step_elements(s, 2).each);
        widen(out, s, "x", *step_elements(s, 1).each);
        ptx_emit(out, "mul.f64 ~x, ~x, ~y; ");
    } else if (!s->is_atomic) {
        widen(out, s, "x", *step_elements(s, 1).each);
    }
    widen(out, s, "y", *step_elements(s, i->operand_count - 1).each);
    ptx_emit(out, opcode_is_one_of(i->opcode, " sub ") ? "neg.f64 ~y, ~y;\n" : "\n");
}

/* 0x47F00000 and 0x38100000 are the high words of 2^128 and 2^-126. */
static void check_range(FILE *out, const char *value) {
    fprintf(out, "mov.b64 {%%pcrbench_a, %%pcrbench_b}, %s;\n", value);
    ptx_emit(out, "and.b32 ~b, ~b, 0x7FFFFFFF; mov.b64 {~huge, ~tiny}, ~range;\n"
                  "max.u32 ~huge, ~huge, 0x47EFFFFF; setp.gt.and.u32 ~p, ~b, ~huge, ~runs;\n"
                  "setp.lt.and.u32 ~p, ~b, 0x7FF00000, ~p; @~p red.global.max.u32 [~at+8], ~b;\n"
                  "setp.ne.and.u32 ~p, ~b, 0, ~runs; setp.lt.and.u32 ~p, ~b, 0x38100000, ~p;\n"
                  "not.b32 ~b, ~b; setp.gt.and.u32 ~p, ~b, ~tiny, ~p;\n"
                  "@~p red.global.max.u32 [~at+12], ~b;\n");
}

/* The bits lost are the larger term's exponent less the sum's, and less the smaller term's.
 * The terms are kept of a turn that loses at least as many as the average. */
static void weigh_terms(FILE *out, const step *s) {
    const ptx_instruction *i = &s->instruction;
    ptx_emit(out, "@!~p bra pcrbench_done;\n");
    if (s->is_atomic) {
        const bool is_shared = memmem(i->opcode.start, (size_t)i->opcode.length, ".shared", 7);
        fprintf(out, "ld.volatile%s.%s, %.*s; %s",
                is_shared                       ? ".shared"
                : ptx_has(i->opcode, ".global") ? ".global"
                                                : "",
                s->type == WORD_DOUBLE ? "f64 %pcrbench_x" : "f32 %pcrbench_f",
                PTX_SPAN(i->operands[i->operand_count - 2]),
                s->type == WORD_DOUBLE ? "" : "cvt.f64.f32 %pcrbench_x, %pcrbench_f;");
    }
    ptx_emit(out, "mov.b64 {~c, ~a}, ~x; bfe.u32 ~a, ~a, 20, 11; mov.b64 {~c, ~b}, ~y;\n"
                  "bfe.u32 ~b, ~b, 20, 11; max.u32 ~top, ~a, ~b; min.u32 ~b, ~a, ~b;\n"
                  "add.f64 ~sum, ~x, ~y; mov.b64 {~c, ~a}, ~sum; bfe.u32 ~a, ~a, 20, 11;\n");
    for (int k = 0; k < 2; k++) {
        ptx_emit(out, k ? "mov.b32 ~a, ~b; " : "");
        ptx_emit(out,
                 "sub.s32 ~c, ~top, ~a; setp.ge.s32 ~p, ~c, 3; setp.ne.and.u32 ~p, ~a, 0, ~p;\n");
        ptx_emit(out, k ? "setp.le.and.s32 ~p, ~c, 32, ~p; " : ""); /* less is negligible */
        ptx_emit(out, "min.s32 ~c, ~c, 24; mul.wide.u32 ~range, ~c, ~weight;\n");
        fprintf(out, "add.u64 %%pcrbench_bits, %%pcrbench_at, %d;\n", 16 + 8 * k);
        ptx_emit(out, "ld.global.u64 ~all, [~bits]; @~p red.global.add.u64 [~bits], ~range;\n"
                      "cvt.u64.u32 ~range, ~c; mul.lo.u64 ~range, ~range, ~turns;\n"
                      "setp.ge.and.u64 ~p, ~range, ~all, ~p;\n");
        fprintf(out, "@%%pcrbench_p st.global.v2.f64 [%%pcrbench_at+%d], ", 32 + 16 * k);
        ptx_emit(out, "{~x, ~y};\n");
    }
    fputs("pcrbench_done: ", out);
}

/* PTX allows no branch between a call and its arguments, so all but a sum do without one. */
static bool write_tallied(FILE *out, const step *s, const void *context) {
    const ptx_instruction *i = &s->instruction;
    const bool has_terms = s->kind == STEP_SUM && !s->is_deliberate;
    if (s->kind == STEP_TRANSFER)
        return false;
    ptx_emit(
        out,
        "{ .reg .b64 ~at, ~turns, ~range, ~bits, ~all; .reg .f64 ~x, ~y, ~sum;\n"
        ".reg .b32 ~a, ~b, ~c, ~top, ~huge, ~tiny, ~weight; .reg .f32 ~f; .reg .pred ~p, ~runs;\n");
    ptx_emit(out, i->guard.length ? "setp.ne.u32 ~runs, 0, 0; " : "");
    fprintf(out, "%.*s setp.eq.u32 %%pcrbench_runs, 0, 0;\n", PTX_SPAN(i->guard));
    if (has_terms)
        take_terms(out, s);
    fprintf(out, "%.*s\nmov.u64 %%pcrbench_at, " TABLE "+%zu;\n", PTX_SPAN(i->whole),
            (size_t)(s - ((const survey *)context)->steps) * sizeof(step_tally));
    ptx_emit(out, "ld.global.v2.u64 {~turns, ~range}, [~at];\n");
    const element_list results = s->gives_real && s->type == WORD_DOUBLE && s->kind != STEP_UNKNOWN
                                     ? step_elements(s, 0)
                                     : (element_list){0};
    for (int n = 0; n < results.count; n++)
        if (strcmp(results.each[n], "_") != 0)
            check_range(out, results.each[n]);
    fprintf(out, "setp.lt.u64 %%pcrbench_p, %%pcrbench_turns, %d;\n", TALLY_EXACT_TURNS);
    ptx_emit(out, "selp.u32 ~weight, 1, 1024, ~p; mov.u32 ~a, %clock; mov.u32 ~b, %laneid;\n"
                  "mad.lo.u32 ~a, ~a, 32, ~b; mul.lo.u32 ~a, ~a, 0x9E3779B1;\n"
                  "shr.u32 ~b, ~a, 15; xor.b32 ~a, ~a, ~b; mul.lo.u32 ~a, ~a, 0x85EBCA6B;\n"
                  "setp.lt.or.u32 ~p, ~a, 0x400000, ~p; and.pred ~p, ~p, ~runs;\n"
                  "cvt.u64.u32 ~all, ~weight; @~p red.global.add.u64 [~at], ~all;\n");
    if (has_terms)
        weigh_terms(out, s);
    fputc('}', out);
    return true;
}

static size_t table_bytes(const survey *s) {
    return (s->step_count + 1) * sizeof(step_tally);
}

void tally_write(FILE *out, const char *ptx, void *context) {
    const phrase table =
        phrase_of(".weak .global .align 64 .b8 " TABLE "[%zu];\n", table_bytes(context));
    rounding_replace_steps(out, ptx, context, NULL, table.text, write_tallied, context);
}

/* A step's tally only grows, and only in its own module's table. Returns whether there was one. */
static bool read_process(survey *s, const document *d) {
    step_tally *latest = allocated(calloc(s->step_count + 1, sizeof *latest)), seen;
    bool found = false;
    for (const field *f = d->fields; f < d->fields + d->field_count; f++) {
        if (f->seen->kind != SEEN_LAUNCH || f->seen->block_bytes != table_bytes(s))
            continue;
        found = true;
        for (size_t i = 0; i < s->step_count; i++) {
            memcpy(&seen, f->values + i * sizeof seen, sizeof seen);
            if (seen.turns > latest[i].turns)
                latest[i] = seen;
        }
    }
    for (size_t i = 0; i < s->step_count; i++) {
        step_tally *all = &s->steps[i].tally, own = latest[i];
        own.turns += all->turns;
        own.bits.cancelled += all->bits.cancelled, own.bits.swamped += all->bits.swamped;
        own.huge = MAX(own.huge, all->huge), own.tiny = MAX(own.tiny, all->tiny);
        *all = latest[i].turns ? own : *all;
    }
    free(latest);
    return found;
}

/* With one slot for all kernels, and room for the whole table after each one's main launches. */
static bool watch_table(run_list *runs, judgement *j, candidate *c, size_t bytes, failure *why) {
    enum { MAIN_LAUNCHES = 32 };
    const program_plan usual = j->plan;
    program_plan *p = &j->plan;
    watch_slot table = {ROOT_VARIABLE, .written = true, .layout = "i", .variable = TABLE};
    p->slots = &table, p->head.slot_count = 1;
    bytes *= p->head.count_count;
    p->head.bytes = MIN(MAIN_LAUNCHES * bytes, MAX(bytes, (size_t)PLAN_MIB << 20));
    p->kernels = allocated(calloc(p->head.kernel_count, sizeof *p->kernels));
    for (size_t i = 0; i < p->head.kernel_count; i++)
        p->kernels[i] = (watch_kernel){usual.kernels[i].key, .slot_count = 1, .rounds = true};
    const bool ran = judgement_watch(runs, j, c, (watch_request){c->images, .seed = 1}, why);
    free(p->kernels);
    j->plan = usual;
    return ran;
}

bool tally_take(bool *is_counted, survey *s, judgement *j, failure *why) {
    candidate *c = judgement_add_edited(j, j->precise, "the code with counters");
    run_list runs = {0};
    const bool ran = judgement_assemble(j, c, hash_text(0, TABLE), &j->code, tally_write, s, why) &&
                     watch_table(&runs, j, c, table_bytes(s), why);
    const observation *run = ran && process_succeeded((*runs.each)->end) ? *runs.each : NULL;
    *is_counted = false;
    for (size_t i = 0; run && !log_first(run->log, LOG_UNSEEN) && i < run->count; i++)
        if (run->outputs[i].origin == FROM_DEVICE && run->outputs[i].document)
            *is_counted |= read_process(s, run->outputs[i].document);
    judgement_retire(c);
    return ran;
}

int64_t tally_as_count(uint64_t turns) {
    const double unit = turns <= TALLY_EXACT_TURNS ? 1 : pow(10, floor(log10((double)turns)) - 1);
    return llround(round((double)turns / unit) * unit);
}

double tally_cancelled(const step *s) {
    return s->tally.turns ? (double)s->tally.bits.cancelled / (double)s->tally.turns : 0;
}

double tally_swamped(const step *s) {
    return s->tally.turns ? (double)s->tally.bits.swamped / (double)s->tally.turns : 0;
}

double tally_out_of_range(const step *s) {
    const uint64_t bits = (uint64_t)(s->tally.huge ? s->tally.huge : ~s->tally.tiny) << 32;
    return (double_word){bits}.value; /* all ones are NaN */
}
