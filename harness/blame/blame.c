#include "harness/blame/blame.h"

#include "harness/base/allocation.h"
#include "harness/base/phrase.h"

#include <stdlib.h>

typedef struct {
    blame *blame;
    const blame_subject *subject;
} inquiry;

static bool try_lines(bool *safe, const bool *fast, void *context, failure *why) {
    const inquiry *q = context;
    const census *c = &q->blame->census;
    mix m = {.kind = MIX_AS_FLAG};
    for (size_t i = 0; i < c->all.line_count; i++)
        if (fast[i])
            mix_add_line(&m, c->lines[i].at->file, c->lines[i].at->line, ~0U);
    const phrase step = phrase_of("with %zu of %zu lines fast", m.line_count, c->all.line_count);
    mix_trial trial = {0};
    q->blame->builds++;
    const bool judged =
        q->subject->judge(&trial, mix_to_text(&m), step.text, q->subject->context, why);
    if (judged)
        q->subject->discard(trial.build, q->subject->context);
    *safe = trial.passes;
    mix_clear(&m);
    return judged;
}

/* The mix with no fast line also proves that the rewriting itself does no harm. */
static bool take_census(blame *b, const blame_subject *subject, failure *why) {
    mix_trial trial = {0};
    b->builds++;
    if (!subject->judge(&trial, mix_to_text(&(mix){.kind = MIX_AS_FLAG}), "with no line fast",
                        subject->context, why))
        return false;
    census_read(&b->census, trial.notes);
    subject->discard(trial.build, subject->context);
    if (b->census.debugging)
        return fail(why, EXIT_BAD_INPUT,
                    "this build gives nvcc -G; blame needs an optimised build, so take that out");
    if (!trial.passes)
        return fail(why, EXIT_NEGATIVE,
                    "no line can be blamed: compiled for mixing, the code fails with every line "
                    "precise, so it is too near its tolerance, or differs from run to run");

    b->builds++;
    b->census.all.kind = MIX_COUNTING;
    const file_content printed =
        subject->watch(mix_to_text(&b->census.all), "with counters", subject->context);
    census_weigh(&b->census, printed.bytes, printed.size);
    free(printed.bytes);
    return true;
}

const culprit *blame_culprit_of(const blame *b, size_t line) {
    for (const culprit *c = b->search.culprits; c < b->search.culprits + b->search.count; c++)
        for (size_t i = 0; i < c->count; i++)
            if (c->lines[i] == line)
                return c;
    return NULL;
}

static void find_witnesses(blame *b, const blame_subject *subject) {
    const census *c = &b->census;
    mix m = {.kind = MIX_WITNESSING};
    for (size_t i = 0; i < c->all.line_count; i++)
        if (blame_culprit_of(b, i))
            mix_add_line(&m, c->lines[i].at->file, c->lines[i].at->line, ~0U);
    b->builds++;
    const file_content printed =
        subject->watch(mix_to_text(&m), "with probes on the guilty lines", subject->context);
    for (size_t i = 0; i < c->all.line_count; i++) {
        const mix_line *watched = mix_find_line(&m, c->lines[i].at->file, c->lines[i].at->line);
        const char *next = printed.bytes, *end = next + printed.size;
        for (probe_report report; watched && probe_next_report(&report, &next, end);)
            if (report.line == (size_t)(watched - m.lines) && report.score > b->witnesses[i].score)
                b->witnesses[i] = report;
    }
    free(printed.bytes);
    mix_clear(&m);
}

bool blame_find(blame *b, const blame_subject *subject, failure *why) {
    *b = (blame){0};
    inquiry q = {b, subject};
    if (!take_census(b, subject, why) ||
        !search_lines(&b->search, b->census.all.line_count, try_lines, &q, why))
        return false;
    b->witnesses = allocated(calloc(b->census.all.line_count + 1, sizeof *b->witnesses));
    if (b->search.count > 0)
        find_witnesses(b, subject);
    blame_find_remedy(b, subject);
    return true;
}

void blame_clear(blame *b) {
    census_clear(&b->census);
    mix_clear(&b->remedy);
    free(b->search.fast);
    free(b->witnesses);
    *b = (blame){0};
}
