/* A program's change and its rounding noise against the launch, for each kernel that decides. */
#include "harness/answer/plot/plots.h"

#include <math.h>

void plot_add_series(chart_curve *curve, const field_SERIES *series) {
    for (const struct series_point *p = series->points; p < series->points + series->count; p++)
        chart_add_point(curve, (double)p->step, isnan(p->value) ? INFINITY : p->value);
}

void plot_launches(chart *c, const results *r) {
    name_list kernels = {0};
    for (const result_row *first = r->rows; first < r->rows + r->row_count; first++) {
        const size_t known = kernels.count;
        if (first->rank == 0 || !first->plotted_kernel || first->change_by_launch.count == 0 ||
            name_list_index(&kernels, first->plotted_kernel) < known)
            continue;
        chart_panel *panel = chart_add_panel(
            c, phrase_of("%s in %s", first->plotted_kernel, phrase_name(first->family, 40).text),
            AXIS_DECADES, AXIS_DECADES);
        plot_add_series(chart_add_curve(panel, phrase_of("rounding noise"), chart_guide_style),
                        &first->noise_by_launch);
        for (const result_row *row = first; row < r->rows + r->row_count; row++)
            if (text_is(row->plotted_kernel, first->plotted_kernel))
                plot_add_series(
                    chart_add_curve(panel,
                                    phrase_name(row->about_precision ? text_or(row->flag_set, "?")
                                                                     : phrase_flags(row).text,
                                                18),
                                    chart_variant_style(row)),
                    &row->change_by_launch);
    }
}
