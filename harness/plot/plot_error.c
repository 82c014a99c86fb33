/* The plots of error: against the condition number, and against the time step. */
#include "harness/plot/plots.h"
#include "harness/report/variation.h"

#include <float.h>
#include <math.h>

/* Beyond this a matrix is singular even to double, and would only squeeze the rest of the axis. */
#define LARGEST_CONDITION 1e20

static double condition_of(const row_group *g) {
    double condition = group_most_checked(g)->condition;
    return condition > 0 && condition < LARGEST_CONDITION ? condition : NAN;
}

static bool spans_conditions(const selection *s, double *least, double *most) {
    *least = *most = NAN;
    for (size_t i = 0; i < s->count; i++) {
        *least = fmin(*least, condition_of(&s->groups[i]));
        *most = fmax(*most, condition_of(&s->groups[i]));
    }
    return plot_is_series(s) && *most > 10 * *least;
}

void plot_error_condition(chart *c, const results *r, const selection *s) {
    (void)r;
    double least, most;
    if (!spans_conditions(s, &least, &most))
        return;
    const result_row *first = s->groups->first;
    chart_panel *panel = chart_add_panel(
        c, phrase_of("%s: %s", precision_word(first), phrase_name(first->family, 40).text),
        AXIS_DECADES, AXIS_DECADES);
    double rounding = (row_is_double(first) ? DBL_EPSILON : FLT_EPSILON) / 2;
    chart_curve *guide = chart_add_curve(panel, phrase_of("κ × unit roundoff"), chart_guide_style);
    chart_add_point(guide, least, least * rounding);
    chart_add_point(guide, most, most * rounding);
    name_list variants = variation_main_variants(s);
    for (size_t i = 0; i < variants.count; i++) {
        chart_curve *curve = plot_add_variant(panel, variants.names[i]);
        for (const row_group *g = s->groups; g < s->groups + s->count; g++)
            chart_add_point(curve, condition_of(g), plot_error(group_find(g, variants.names[i])));
    }
}

void plot_rounding_condition(chart *c, const results *r, const selection *s) {
    (void)r;
    double least, most;
    if (!spans_conditions(s, &least, &most) || !group_find(s->groups, "accurate"))
        return;
    chart_panel *panel = chart_add_panel(
        c, phrase_of("%s: how often accurate rounds correctly", precision_word(s->groups->first)),
        AXIS_DECADES, AXIS_LINEAR);
    if (panel)
        panel->is_strip = true;
    chart_curve *rounded =
        chart_add_curve(panel, phrase_of("correctly rounded"), chart_variant_style("accurate"));
    chart_curve *flagged =
        chart_add_curve(panel, phrase_of("systems flagged"), (chart_style){"#000000", 2, 3});
    for (const row_group *g = s->groups; g < s->groups + s->count; g++) {
        const result_row *row = group_find(g, "accurate");
        if (!row_ran(row))
            continue;
        chart_add_point(rounded, condition_of(g),
                        row->systems_failed > 0 ? 0 : 100 * row->rounded_fraction);
        if (row->systems_flagged >= 0 && row->batch > 0)
            chart_add_point(flagged, condition_of(g),
                            100 * (double)row->systems_flagged / (double)row->batch);
    }
}

static void add_drift_panel(chart *c, const results *r, const row_group *g,
                            const name_list *variants) {
    const result_row *first = g->first;
    chart_panel *panel = NULL;
    double last_step = 1;
    for (size_t i = 0; i < variants->count; i++) {
        const result_row *row = group_find(g, variants->names[i]);
        if (!row || row->drift.count < 2)
            continue;
        if (!panel)
            panel = chart_add_panel(c,
                                    phrase_of("%s: %s, n = %s", precision_word(first),
                                              phrase_name(first->family, 36).text,
                                              phrase_count(first->n).text),
                                    AXIS_DECADES, AXIS_DECADES);
        chart_curve *curve = plot_add_variant(panel, row->variant);
        for (const struct series_point *p = row->drift.points;
             p < row->drift.points + row->drift.count; p++) {
            chart_add_point(curve, (double)p->step, isnan(p->value) ? INFINITY : p->value);
            last_step = fmax(last_step, (double)p->step);
        }
    }
    if (r->tolerance > 0) {
        chart_curve *guide =
            chart_add_curve(panel, phrase_of("tolerance %.3g", r->tolerance), chart_guide_style);
        chart_add_point(guide, 1, r->tolerance);
        chart_add_point(guide, last_step, r->tolerance);
    }
}

void plot_drift(chart *c, const results *r, const selection *s) {
    name_list variants = variation_main_variants(s);
    for (size_t i = 0; i < s->count; i++)
        add_drift_panel(c, r, &s->groups[i], &variants);
}
