/* Each fills in the chart of the script with its name, and adds no panel if it has no data. */
#ifndef HARNESS_PLOT_PLOTS_H
#define HARNESS_PLOT_PLOTS_H

#include "harness/plot/chart.h"

/* One for each precision, in which `s` has at least one problem. */
typedef void plot_panels(chart *c, const results *r, const selection *s);

plot_panels plot_accuracy_speed, plot_accuracy, plot_throughput, plot_sweep, plot_shapes;
plot_panels plot_error_condition, plot_rounding_condition, plot_drift;

/* Names a curve for a variant, in its style. */
chart_curve *plot_add_variant(chart_panel *panel, const char *variant);
/* INFINITY for a failed solve, NAN where there is nothing to show. */
double plot_error(const result_row *row);
/* Whether there are problems enough, all of one family and layout, to draw a line through. */
bool plot_is_series(const selection *s);

#endif
