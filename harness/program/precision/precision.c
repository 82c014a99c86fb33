#include "harness/program/precision/precision.h"

#include "harness/program/precision/tally.h"

#include <math.h>
#include <stdlib.h>

bool *precision_no_parts(const precision_study *p) {
    return allocated(calloc(p->survey.part_count + 1, sizeof(bool)));
}

size_t *precision_ranking(size_t *count, const precision_study *p) {
    size_t *lines = allocated(calloc(p->survey.part_count + 1, sizeof *lines));
    *count = 0;
    for (size_t i = 0; i < p->survey.part_count; i++) {
        if (!p->parts[i].is_kept || p->survey.parts[i].is_array)
            continue;
        size_t rank = (*count)++;
        for (; rank > 0 && p->parts[lines[rank - 1]].error < p->parts[i].error; rank--)
            lines[rank] = lines[rank - 1];
        lines[rank] = i;
    }
    return lines;
}

static double turns_of(const precision_study *p, const step *s) {
    return p->is_counted ? (double)s->tally.turns : 1;
}

/* How far doubles outweigh floats in one function, or with NO_PART in all: by the bytes that are
 * read and written, or else by the operations. */
static double excess_of_doubles(const precision_study *p, size_t function, bool by_bytes) {
    double excess = 0;
    EACH_STEP (s, &p->survey)
        if (s->type && (function == NO_PART || s->function == function))
            excess += (s->type == WORD_DOUBLE ? 1 : -1) * turns_of(p, s) *
                      (by_bytes ? s->bytes : step_rounds(s));
    return excess;
}

bool precision_is_stray(const precision_study *p, size_t line) {
    size_t checked = NO_PART;
    EACH_STEP (s, &p->survey) {
        if (s->line != line || s->type != WORD_DOUBLE || s->kind > STEP_ARITHMETIC ||
            turns_of(p, s) == 0 || s->function == checked)
            continue;
        if (!p->in_double || excess_of_doubles(p, checked = s->function, true) < 0)
            return true;
    }
    return false;
}

bool precision_may_matter(const precision_study *p, const fold *f) {
    bool has_run = !f->is_idle;
    EACH_STEP (s, &p->survey)
        has_run |= span_lies_in(s->instruction.whole, f->body) && turns_of(p, s) > 0;
    return has_run;
}

static void count_parts(precision_study *p) {
    const double by_bytes = excess_of_doubles(p, NO_PART, true);
    p->in_double = (by_bytes != 0 ? by_bytes : excess_of_doubles(p, NO_PART, false)) > 0;
    bool *rounds = precision_no_parts(p);
    EACH_STEP (s, &p->survey) {
        const bool is_own =
            p->in_double ? s->type == WORD_DOUBLE && step_rounds(s) : step_rounds_floats(s);
        rounds[s->line] |= is_own;
        p->parts[s->line].counts |= is_own && turns_of(p, s) > 0;
        if (p->in_double && s->array != NO_PART)
            p->parts[s->array].counts |= turns_of(p, s) > 0;
    }
    for (size_t i = 0; i < p->survey.part_count; i++)
        p->lines_not_run += rounds[i] && !p->parts[i].counts;
    for (size_t i = 0; p->in_double && i < p->survey.folds.count; i++) {
        const fold *f = &p->survey.folds.each[i];
        p->parts[f->part].counts |= f->kind != FOLD_UNKNOWN && precision_may_matter(p, f);
    }
    free(rounds);
}

/* A stray double may be there on purpose, so the user is told what taking them all out would do. */
static bool try_strays_in_float(precision_study *p, failure *why) {
    bool *strays = precision_no_parts(p), any = false;
    for (size_t i = 0; i < p->survey.part_count; i++)
        any |= strays[i] = precision_is_stray(p, i);
    rounded_run t = {.error = NAN};
    const bool ran =
        !any || rounded_run_make(&t, p, (rounding){.kind = ROUND_TO_FLOAT, strays}, why);
    p->stray_change = t.error;
    rounded_run_clear(&t), free(strays);
    return ran;
}

bool precision_find(precision_study *p, judgement *j, failure *why) {
    *p = (precision_study){j, .precise.candidate = j->precise, .stray_change = NAN, NAN};
    ruling found;
    if (!judgement_settle(&found, j, j->precise, why))
        return false;
    rounded_run_rule(&p->precise, p);
    p->is_chaotic = found.has_grown && found.noise > NO_DIGITS;
    /* Noise shows that the program's code can be replaced, and that its runs can be watched. */
    if (j->evidence.noise.count == 0 || log_first(j->evidence.noise.each[0]->log, LOG_UNPERTURBED))
        return true;
    survey_read(&p->survey, &j->code, &j->precise->timed[0]->job.log, sandbox_prefix(&j->sandbox));
    p->parts = allocated(calloc(p->survey.part_count + 1, sizeof *p->parts));
    p->error_by_kept = allocated(calloc(p->survey.part_count + 1, sizeof *p->error_by_kept));
    for (size_t i = 0; i < p->survey.part_count; i++)
        p->parts[i].error = NAN;
    if (!tally_take(&p->is_counted, &p->survey, j, why))
        return false;
    count_parts(p);
    return p->in_double ? doubles_search(p, why)
                        : try_strays_in_float(p, why) && floats_rank(p, why);
}

void precision_clear(precision_study *p) {
    rounded_run_clear(&p->precise), rounded_run_clear(&p->in_float), rounded_run_clear(&p->mixed);
    survey_clear(&p->survey);
    free(p->parts), free(p->error_by_kept);
    *p = (precision_study){0};
}
