/* The verdict as a section of a page. */
#include "harness/report/advice.h"
#include "harness/report/diagnosis.h"
#include "harness/report/overview.h"
#include "harness/report/sections.h"

#include <math.h>

static void add_judged_cells(table *t, const results *r, const result_row *row) {
    if (r->tolerance >= 0)
        table_cell(t, phrase_row_error(row).text);
    if (r->absolute_tolerance >= 0)
        table_cell(t, row->systems_failed > 0 ? "failed" : phrase_error(row->absolute_error).text);
    table_cell(t, phrase_margin(verdict_margin(r, row)).text);
    int64_t worst = verdict_worst_system(r, row);
    table_cell(t, worst < 0 ? "-" : phrase_of("%lld", (long long)worst).text);
}

static phrase remarks(const results *r, const row_group *g, const result_row *row) {
    const result_row *precise = group_baseline(g, row);
    phrase note = {0};
    if (!row_is_ok(row))
        phrase_add(&note, "; ", "%s", text_or(row->status, "no status"));
    if (verdict_of(r, g, row) == PRECISE_ALSO_FAILS && precise &&
        10 * verdict_margin(r, row) < verdict_margin(r, precise))
        phrase_add(&note, "; ", "far worse than precise");
    if (row->systems_flagged > 0)
        phrase_add(&note, "; ", "flagged %s", phrase_count(row->systems_flagged).text);
    return note;
}

static void print_table(const page *p, const results *r, const row_group *g) {
    timing_regime regime = verdict_regime(g);
    const result_row *baseline = group_find(g, verdict_subject(g).text);
    bool timed = baseline && isfinite(row_time(baseline, regime).median);
    table t;
    table_init(&t, phrase_of("variant|<verdict%s%s|margin|worst system",
                             r->tolerance >= 0 ? "|error" : "",
                             r->absolute_tolerance >= 0 ? "|absolute" : "")
                       .text);
    if (timed)
        table_cell(&t, phrase_of("<speed-up, %s", timing_regime_names[regime]).text);
    for (size_t i = 0; i < g->count; i++) {
        const result_row *row = g->rows[i];
        table_row(&t, row->variant);
        table_cell(&t, verdict_name(verdict_of(r, g, row)));
        if (verdict_obstacle(r, row)) {
            table_note(
                &t,
                phrase_of("%s%s", row_ran(row) ? "" : "refused: ", verdict_obstacle(r, row)).text);
            continue;
        }
        add_judged_cells(&t, r, row);
        if (timed)
            table_cell(&t, row == baseline
                               ? "baseline"
                               : phrase_speedup(row_speedup(row, baseline, regime)).text);
        if (*remarks(r, g, row).text)
            table_note(&t, remarks(r, g, row).text);
    }
    table_finish(&t, p);
}

static void print_data(const page *p, const results *r, const row_group *g) {
    const result_row *data = group_most_checked(g);
    phrase note = phrase_checked(data);
    if (data->input_rounding_error > 0)
        phrase_add(&note, " ",
                   "Apart from any solver's error, rounding the inputs to float moves the solution "
                   "by %s%s.",
                   phrase_error(data->input_rounding_error).text,
                   data->input_rounding_error > r->tolerance
                       ? ", which is MORE than the tolerance: only double inputs avoid that"
                       : "");
    page_paragraph(p, "%s", note.text);
    if (*diagnosis_headroom(data).text)
        page_paragraph(p, "Headroom: %s", diagnosis_headroom(data).text);
}

static void print_diagnosis(const page *p, const results *r, const row_group *g) {
    const result_row *failed = group_find(g, verdict_subject(g).text);
    for (size_t i = 0; i < g->count && verdict_of(r, g, failed) != PRECISE_ALSO_FAILS; i++)
        failed = verdict_has_flags(g, g->rows[i]) ? NULL : g->rows[i];
    if (failed && verdict_of(r, g, failed) == PRECISE_ALSO_FAILS)
        page_paragraph(p, "%s misses the tolerance without any fast math. %s",
                       text_or(failed->variant, "?"), diagnosis_of_failure(r, g, failed).text);
}

static void print_explain_commands(const page *p, const results *r, const row_group *g) {
    bool introduced = false;
    for (size_t i = 0; i < g->count; i++) {
        const result_row *row = g->rows[i];
        bool textbook = text_starts(row->variant, "pcr-") || text_starts(row->variant, "pcr5n-");
        if (!textbook || !row->problem_options || verdict_of(r, g, row) != UNSAFE)
            continue;
        if (!introduced)
            page_paragraph(p, "To see where the digits are lost:");
        introduced = true;
        int64_t worst = verdict_worst_system(r, row);
        page_command(p, "pcrbench explain %s --variant %s%s", row->problem_options, row->variant,
                     worst < 0 ? "" : phrase_of(" --system %lld", (long long)worst).text);
    }
}

static void print_problem(const page *p, const results *r, const row_group *g) {
    page_heading(p, "Verdict at %s: %s", phrase_tolerance(r).text, phrase_problem(g->first).text);
    print_table(p, r, g);
    print_data(p, r, g);
    print_explain_commands(p, r, g);
    print_diagnosis(p, r, g);
}

static void print_scope(const page *p, verdict_scope scope) {
    const row_group *hardest = NULL;
    if (scope.count > PROBLEMS_IN_FULL) {
        page_heading(p, "Verdict at %s: the worst of %zu problems",
                     phrase_tolerance(scope.results).text, scope.count);
        hardest = overview_print(p, scope);
        if (!p->markdown)
            page_paragraph(p, "The hardest follows. With --out, report.md has them all.");
    }
    for (const row_group *g = scope.groups; g < scope.groups + scope.count; g++)
        if (!hardest || g == hardest || p->markdown)
            print_problem(p, scope.results, g);
    advice_print(p, scope);
}

static void print_coverage(const page *p, const results *r) {
    bool modelled = false;
    for (size_t i = 0; i < r->row_count; i++)
        modelled |= r->rows[i].modelled;
    if (modelled)
        page_paragraph(p, "This verdict is modelled: the kernels ran on the CPU, with a model of "
                          "approximate division and flushing. It is on accuracy only.");
    page_paragraph(
        p, "The verdict covers these kernels on this data. It does not cover your project's other "
           "math: -use_fast_math also changes sin, exp, pow, sqrt and more. What "
           "nvfortran's -gpu=fastmath emits is unverified.");
}

void section_verdict(const page *p, const results *r) {
    if (!verdict_has_tolerance(r))
        return;
    /* The user's problems share one recommendation; a suite's have one each. */
    const char *const studies[] = {"", "engineer", "workloads"};
    size_t judged = 0;
    for (size_t i = 0; i < sizeof studies / sizeof *studies; i++) {
        selection s;
        selection_init(&s, r, (row_filter){.study = studies[i]});
        size_t together = *studies[i] ? 1 : s.count;
        for (size_t g = 0; g < s.count; g += together)
            /* The flags leave double alone, so a terminal gives it a line. */
            if (!p->markdown && g > 0 && text_is(studies[i], "engineer"))
                overview_print_sentence(p, r, &s.groups[g]);
            else
                print_scope(p, (verdict_scope){r, &s.groups[g], together});
        judged += s.count;
        selection_clear(&s);
    }
    overview_print_hard_families(p, r);
    if (judged)
        print_coverage(p, r);
    else if (r->row_count == 0)
        page_paragraph(p, "Verdict: inconclusive, since nothing was measured.");
}
