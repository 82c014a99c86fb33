/* The plots of a run. */
#ifndef HARNESS_ANSWER_PLOT_PLOTS_H
#define HARNESS_ANSWER_PLOT_PLOTS_H

#include "harness/answer/plot/chart.h"

/* Draws, as PNG and SVG in `folder`, each plot that the results have data for. */
bool plots_draw(const results *r, const char *folder, failure *why);
/* The name of the plot at this place among all that may be drawn; NULL past the last. */
const char *plots_name(size_t index);

/* These fill in the chart of the script with their name, and add no panel if they have no data. */
typedef void plot_whole(chart *c, const results *r);
plot_whole plot_gain_error, plot_launches, plot_precision;
/* One for each precision, in which `s` has at least one problem. */
typedef void plot_panels(chart *c, const selection *s);

plot_panels plot_accuracy_speed, plot_accuracy, plot_throughput, plot_sweep, plot_shapes;
plot_panels plot_error_condition, plot_rounding_condition, plot_drift, plot_increment;

/* Names a curve for a variant, in its style. */
chart_curve *plot_add_variant(chart_panel *panel, const result_row *row);
/* A value that is not a number counts as a failure. */
void plot_add_series(chart_curve *curve, const field_SERIES *series);
/* INFINITY for a failed solve, NAN where there is nothing to show. */
double plot_error(const result_row *row);
/* Whether there are problems enough, all of one family and layout, to draw a line through. */
bool plot_is_series(const selection *s);

#endif
