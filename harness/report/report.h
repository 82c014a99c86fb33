/* Everything that is made from results alone. */
#ifndef HARNESS_REPORT_REPORT_H
#define HARNESS_REPORT_REPORT_H

#include "harness/results/results.h"
#include "harness/verdict/verdict.h"

#include <stdio.h>

/* Tables of at most 100 columns. */
void report_print_tables(FILE *out, const results *r);

/* Writes results.json, results.csv and report.md. Earlier files stay whole unless all succeed. */
bool report_write_folder(const results *r, const char *folder, failure *why);

/* Draws, as PNG and SVG in `folder`, each plot that the results have data for. */
bool report_draw_plots(const results *r, const char *folder, failure *why);
/* The verdicts and the advice, for a terminal. */
void verdict_print(FILE *out, const results *r);

/* Sets two runs side by side. Fails with EXIT_NEGATIVE on a regression. */
bool compare_print(FILE *out, const results *before, const results *after, failure *why);

#endif
