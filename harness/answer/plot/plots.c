/* Which plots there are, and which rows each one draws. */
#include "harness/answer/plot/plots.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* The first of `purposes` that gives panels is drawn. */
static const struct plot {
    const char *name;
    plot_panels *panels, *strips;
    purpose_code purposes[4];
    plot_whole *whole; /* in place of those */
} plots[] = {
    {"gain-error", .whole = plot_gain_error},
    {"launches", .whole = plot_launches},
    {"precision", .whole = plot_precision},
    {"accuracy-speed", plot_accuracy_speed, NULL,
     .purposes = {PURPOSE_THROUGHPUT, PURPOSE_HEADLINE, PURPOSE_OWN}},
    {"accuracy", plot_accuracy, NULL, .purposes = {PURPOSE_HEADLINE, PURPOSE_OWN}},
    {"throughput", plot_throughput, NULL, .purposes = {PURPOSE_THROUGHPUT, PURPOSE_OWN}},
    {"error-condition", plot_error_condition, plot_rounding_condition,
     .purposes = {PURPOSE_CONDITIONING, PURPOSE_OWN}},
    {"drift", plot_drift, NULL, .purposes = {PURPOSE_WORKLOAD, PURPOSE_OWN}},
    {"increment", plot_increment, NULL, .purposes = {PURPOSE_WORKLOAD, PURPOSE_OWN}},
    {"sweep", plot_sweep, NULL, .purposes = {PURPOSE_SWEEP}},
    {"shapes", plot_shapes, NULL, .purposes = {PURPOSE_SHAPES}},
};

const char *plots_name(size_t index) {
    return index < sizeof plots / sizeof *plots ? plots[index].name : NULL;
}

chart_curve *plot_add_variant(chart_panel *panel, const result_row *row) {
    return chart_add_curve(panel, phrase_name(row->variant, 18), chart_variant_style(row));
}

double plot_error(const result_row *row) {
    return row && row->systems_failed > 0 ? INFINITY : row_error(row);
}

bool plot_is_series(const selection *s) {
    for (size_t i = 1; i < s->count; i++)
        if (!text_is(s->groups[i].first->family, s->groups->first->family) ||
            !text_is(s->groups[i].first->layout, s->groups->first->layout))
            return false;
    return s->count > 1;
}

static void add_panels(chart *c, const results *r, purpose_code purpose, plot_panels *add) {
    const char *const precisions[] = {"f32", "f64"};
    for (size_t i = 0; i < 2; i++) {
        selection s;
        selection_init(&s, r, (row_filter){.purpose = purpose, .precision = precisions[i]});
        if (s.count)
            add(c, &s);
        selection_clear(&s);
    }
}

static void fill_chart(chart *c, const results *r, const struct plot *plot) {
    c->columns = 0;
    c->tolerance = r->tolerance;
    c->subtitle = phrase_device(r);
    if (plot->whole)
        plot->whole(c, r);
    for (const purpose_code *purpose = plot->purposes; *purpose && c->panel_count == 0; purpose++) {
        add_panels(c, r, *purpose, plot->panels);
        if (plot->strips && c->panel_count) {
            c->columns = c->panel_count;
            add_panels(c, r, *purpose, plot->strips);
        }
    }
}

/* Beside a results.json, a picture from an earlier run would pass for one of these results. */
static void remove_stale(const char *folder, const char *name) {
    int directory = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory < 0)
        return;
    if (faccessat(directory, "results.json", F_OK, 0) == 0) {
        (void)unlinkat(directory, phrase_of("%s.png", name).text, 0);
        (void)unlinkat(directory, phrase_of("%s.svg", name).text, 0);
    }
    (void)close(directory);
}

bool plots_draw(const results *r, const char *folder, failure *why) {
    chart *c = allocated(calloc(1, sizeof *c));
    bool ok = true;
    for (size_t i = 0; ok && i < sizeof plots / sizeof *plots; i++) {
        fill_chart(c, r, &plots[i]);
        if (c->panel_count)
            ok = chart_draw(c, plots[i].name, folder, why);
        else
            remove_stale(folder, plots[i].name);
        chart_clear(c);
    }
    free(c);
    return ok;
}
