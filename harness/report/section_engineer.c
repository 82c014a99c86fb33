/* The opening of the standard report: what the divide and the layout cost, in sentences. */
#include "harness/report/sections.h"

#include <math.h>

static timing_regime regime_of(const row_group *g) {
    return isfinite(row_time(group_find(g, "pcr-precise"), SUSTAINED).median) ? SUSTAINED : COLD;
}

static estimate time_of(const row_group *g, const char *variant) {
    return row_time(group_find(g, variant), regime_of(g));
}

static double gain_of(const row_group *g, const char *variant) {
    return time_of(g, "pcr-precise").median / time_of(g, variant).median;
}

static double solves_of(const row_group *g) {
    const result_row *precise = group_find(g, "pcr-precise");
    return precise && regime_of(g) == SUSTAINED ? fmax((double)precise->sustained_solves, 1) : 1;
}

static phrase total_time(const row_group *g, const char *variant) {
    return phrase_of("%s ms", phrase_number(time_of(g, variant).median * solves_of(g)).text);
}

static void print_case(const page *p, const row_group *g) {
    page_heading(p, "The engineer's case: is it the divide or the layout?");
    phrase solves = {0};
    if (solves_of(g) > 1)
        solves = phrase_of(", solved %s times back to back", phrase_number(solves_of(g)).text);
    page_paragraph(p, "Textbook PCR on %s of %s rows (%s unknowns)%s.",
                   phrase_counted(g->first->batch, "system").text, phrase_count(g->first->n).text,
                   phrase_total_rows(g->first).text, solves.text);
}

static void print_divide(const page *p, const row_group *g) {
    phrase text = phrase_of("In %s the precise build takes %s.", precision_word(g->first),
                            total_time(g, "pcr-precise").text);
    double gain = gain_of(g, "pcr-fdividef");
    if (isfinite(gain))
        phrase_add(&text, " ",
                   "With __fdividef and nothing else changed it takes %s (%s the speed)%s.",
                   total_time(g, "pcr-fdividef").text, phrase_ratio(gain).text,
                   gain > 1 ? phrase_of(", so precise division costs %s of the time",
                                        phrase_percent(1 - 1 / gain).text)
                                  .text
                            : "");
    if (isfinite(gain_of(g, "pcr-fastmath")))
        phrase_add(&text, " ", "With -use_fast_math it takes %s (%s).",
                   total_time(g, "pcr-fastmath").text,
                   phrase_ratio(gain_of(g, "pcr-fastmath")).text);
    const char *const singles[] = {"pcr-noprecdiv", "pcr-ftz", "pcr-nofma"};
    phrase alone = {0};
    for (size_t i = 0; i < sizeof singles / sizeof *singles; i++)
        if (isfinite(gain_of(g, singles[i])))
            phrase_add(&alone, ", ", "%s %s", text_or(group_find(g, singles[i])->flags, singles[i]),
                       phrase_ratio(gain_of(g, singles[i])).text);
    if (*alone.text)
        phrase_add(&text, " ", "Each flag alone: %s.", alone.text);
    page_paragraph(p, "The divide. %s", text.text);
}

static void print_layout(const page *p, const row_group *g) {
    const char *const builds[] = {"precise", "fdividef", "fastmath"};
    phrase changes = {0};
    double largest = 0;
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        double change = time_of(g, phrase_of("pcr5n-%s", builds[i]).text).median /
                            time_of(g, phrase_of("pcr-%s", builds[i]).text).median -
                        1;
        if (!isfinite(change))
            continue;
        phrase_add(&changes, ", ", "%+.1f%% (%s)", round(1000 * change) / 10 + 0.0, builds[i]);
        largest = fmax(largest, fabs(change));
    }
    double divide = 1 - 1 / gain_of(g, "pcr-fdividef");
    const char *moral =
        divide > 2 * largest && divide > TIE_MARGIN ? " It is the divide, not the layout." : "";
    if (*changes.text)
        page_paragraph(
            p,
            "The layout. One shared array of 5n in place of five arrays changes the time by %s.%s",
            changes.text, moral);
}

static phrase digits_of(const result_row *row) {
    double error = row_error(row);
    if (isnan(error))
        return phrase_row_error(row);
    return error == 0 ? phrase_of("all") : phrase_of("%.1f", fmax(-log10(error), 0));
}

/* Variants that keep the same digits are named together, best first. */
static void print_digits(const page *p, const row_group *g) {
    phrase text = {0};
    bool named[VARIANT_LIMIT] = {0};
    size_t count = g->count < VARIANT_LIMIT ? g->count : VARIANT_LIMIT;
    for (size_t round = 0; round < count; round++) {
        const result_row *best = NULL;
        for (size_t i = 0; i < count; i++)
            if (!named[i] && isfinite(row_error(g->rows[i])) &&
                !(row_error(g->rows[i]) >= row_error(best)))
                best = g->rows[i];
        if (!best)
            break;
        phrase names = {0};
        for (size_t i = 0; i < count; i++)
            if (text_is(digits_of(g->rows[i]).text, digits_of(best).text)) {
                named[i] = true;
                phrase_add(&names, ", ", "%s", text_or(g->rows[i]->variant, "?"));
            }
        phrase_add(&text, "; ", "%s for %s", digits_of(best).text, names.text);
    }
    if (*text.text)
        page_paragraph(p, "The digits kept in %s, in the worst system: %s.",
                       precision_word(g->first), text.text);
}

static bool same_errors(const result_row *left, const result_row *right) {
    return row_error(left) == row_error(right) &&
           !islessgreater(left->forward_error_median, right->forward_error_median) &&
           !islessgreater(left->rounded_fraction, right->rounded_fraction);
}

static void print_double(const page *p, const row_group *g) {
    const char *const flagged[] = {"pcr-fastmath", "pcr-fdividef", "pcr-ftz", "pcr-noprecdiv"};
    const result_row *precise = group_find(g, "pcr-precise"), *nofma = group_find(g, "pcr-nofma");
    if (isnan(row_error(precise)))
        return;
    phrase same = {0}, different = {0}, text = {0};
    double spread = NAN;
    for (size_t i = 0; i < sizeof flagged / sizeof *flagged; i++) {
        const result_row *row = group_find(g, flagged[i]);
        if (row_ran(row))
            phrase_add(same_errors(row, precise) ? &same : &different, ", ", "%s", flagged[i]);
        spread = fmax(spread, fabs(1 / gain_of(g, flagged[i]) - 1));
    }
    if (*same.text)
        phrase_add(&text, " ", "In double, the errors of %s equal those of pcr-precise (%s).",
                   same.text, phrase_error(row_error(precise)).text);
    if (*different.text)
        phrase_add(&text, " ", "Unexpectedly, the errors of %s differ from pcr-precise's.",
                   different.text);
    if (isfinite(spread))
        phrase_add(&text, " ", "Their times differ from its %s by less than %.1f%%.",
                   total_time(g, "pcr-precise").text, floor(1000 * spread + 1) / 10);
    if (row_ran(nofma))
        phrase_add(
            &text, " ", "Only -fmad=false changes double code: error %s%s.",
            phrase_row_error(nofma).text,
            isfinite(gain_of(g, "pcr-nofma"))
                ? phrase_of(" at %s the speed", phrase_ratio(gain_of(g, "pcr-nofma")).text).text
                : "");
    page_paragraph(p,
                   "The fast-math flags leave double alone: they act on float arithmetic only. %s",
                   text.text);
}

void section_engineer(const page *p, const results *r) {
    selection s;
    selection_init(&s, r, (row_filter){.study = "engineer"});
    const row_group *single = NULL, *twice = NULL;
    for (const row_group *g = s.groups; g < s.groups + s.count; g++)
        *(row_is_double(g->first) ? &twice : &single) = g;
    const row_group *lead = single ? single : twice;
    if (lead) {
        print_case(p, lead);
        if (isfinite(time_of(lead, "pcr-precise").median)) {
            print_divide(p, lead);
            print_layout(p, lead);
        } else if (!r->gpu) {
            page_paragraph(p,
                           "This run had no GPU, so there are no kernel times, and it cannot say "
                           "what the divide and the layout cost. The kernels' source ran on the "
                           "CPU, with approximate division and flushing modelled.");
        }
    }
    if (single)
        print_digits(p, single);
    if (twice) {
        print_digits(p, twice);
        print_double(p, twice);
    }
    for (size_t i = 0; i < s.count; i++)
        section_problem(p, &s.groups[i]);
    selection_clear(&s);
}
