/* A program's error against the number of its lines that are in double. */
#include "harness/answer/plot/plots.h"
#include "harness/answer/report/precision.h"

#include <math.h>

void plot_precision(chart *c, const results *r) {
    const result_row *mixed = precision_mix(r);
    if (!mixed || mixed->error_by_kept.count == 0)
        return;
    chart_panel *panel =
        chart_add_panel(c, phrase_name(text_or(mixed->family, "?"), 60), AXIS_LINEAR, AXIS_DECADES);
    const field_SERIES *series = &mixed->error_by_kept;
    plot_add_series(chart_add_curve(panel, phrase_of(mixed->in_double ? "emulated" : "estimated"),
                                    chart_variant_style(r->rows)),
                    series);
    chart_curve *limit = chart_add_curve(panel, phrase_of("your tolerance"), chart_guide_style);
    chart_add_point(limit, 0, r->tolerance);
    chart_add_point(limit, fmax(1, (double)series->points[series->count - 1].step), r->tolerance);
}
