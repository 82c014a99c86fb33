#include "harness/report/overview.h"

#include "harness/report/phrase.h"

typedef struct {
    const row_group *group;
    const result_row *row;
    verdict verdict;
    double margin;
} finding;

static void keep_worse(finding *worst, finding next) {
    if (!worst->row || next.verdict > worst->verdict ||
        (next.verdict == worst->verdict && next.margin < worst->margin))
        *worst = next;
}

static finding add_variant(table *t, verdict_scope scope, const char *variant) {
    const results *r = scope.results;
    finding worst = {0};
    int64_t safe = 0;
    for (const row_group *g = scope.groups; g < scope.groups + scope.count; g++) {
        const result_row *row = group_find(g, variant);
        if (row)
            keep_worse(&worst, (finding){g, row, verdict_of(r, g, row), verdict_margin(r, row)});
        safe += verdict_of(r, g, row) == SAFE;
    }
    if (!worst.row)
        return worst;
    table_row(t, variant);
    table_cell(t, verdict_name(worst.verdict));
    table_cell(t, phrase_count(safe).text);
    table_cell(t, phrase_count(worst.row->n).text);
    if (verdict_obstacle(r, worst.row)) {
        table_note(t, verdict_obstacle(r, worst.row));
        return worst;
    }
    int64_t system = verdict_worst_system(r, worst.row);
    table_cell(t, phrase_margin(worst.margin).text);
    table_cell(t, system < 0 ? "-" : phrase_of("%lld", (long long)system).text);
    return worst;
}

const row_group *overview_print(const page *p, verdict_scope scope) {
    name_list variants = {0};
    for (const row_group *g = scope.groups; g < scope.groups + scope.count; g++)
        for (size_t i = 0; i < g->count; i++)
            name_list_place(&variants, g->rows[i]->variant);
    variant_name subject = verdict_subject(scope.groups);
    finding hardest = {.group = scope.groups};
    table t;
    table_init(&t, "variant|<verdict|problems safe|worst at n|margin|worst system");
    for (size_t i = 0; i < variants.count; i++) {
        finding worst = add_variant(&t, scope, variants.names[i]);
        if (worst.row && variant_same_kernel(variants.names[i], subject.text))
            keep_worse(&hardest, worst);
    }
    table_finish(&t, p);
    return hardest.group;
}

void overview_print_sentence(const page *p, const results *r, const row_group *g) {
    size_t ran = 0, safe = 0;
    for (size_t i = 0; i < g->count; i++) {
        ran += row_ran(g->rows[i]);
        safe += verdict_of(r, g, g->rows[i]) == SAFE;
    }
    verdict_choice flags = verdict_choose_flags((verdict_scope){r, g, 1}, verdict_subject(g).text);
    page_paragraph(p, "In %s, %zu of the %zu variants that ran are safe%s%s.",
                   precision_word(g->first), safe, ran,
                   flags.row ? ", and the flags to use are those of " : "",
                   flags.row ? flags.row->variant : "");
}

void overview_print_hard_families(const page *p, const results *r) {
    selection hard;
    selection_init(&hard, r, (row_filter){.study = "hard"});
    phrase broken[UNSAFE + 1] = {0};
    for (const row_group *g = hard.groups; g < hard.groups + hard.count; g++) {
        variant_name subject = verdict_subject(g);
        verdict worst = SAFE;
        for (size_t i = 0; i < g->count; i++)
            if (variant_same_kernel(g->rows[i]->variant, subject.text) &&
                verdict_of(r, g, g->rows[i]) > worst)
                worst = verdict_of(r, g, g->rows[i]);
        phrase_add(&broken[worst], ", ", "%s (%s)", text_or(g->first->family, "?"),
                   text_or(g->first->precision, "?"));
    }
    if (hard.count)
        page_paragraph(p, "Hard families, at %s: a flag broke %s; precise also fails on %s.",
                       phrase_tolerance(r).text,
                       *broken[UNSAFE].text ? broken[UNSAFE].text : "none",
                       *broken[PRECISE_ALSO_FAILS].text ? broken[PRECISE_ALSO_FAILS].text : "none");
    selection_clear(&hard);
}
