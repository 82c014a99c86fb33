/* The first plot: what each flag set of the judged kernel gains, against the error that it leaves.
 */
#include "harness/answer/advice/advice.h"
#include "harness/answer/plot/plots.h"

#include <float.h>
#include <math.h>

enum { LABEL_WIDTH = 440 };

static chart_style style_of(const standing *s, const advice *a) {
    static const char *const colours[] = {[NO_VERDICT] = "#888888",
                                          [SAFE] = "#009E73",
                                          [INCONCLUSIVE] = "#888888",
                                          [PRECISE_ALSO_FAILS] = "#E69F00",
                                          [UNSAFE] = "#D55E00"};
    enum { DOT = 7, SQUARE = 5 };
    return (chart_style){colours[s->verdict], s == a->subject ? SQUARE : DOT, 1};
}

static void add_flag_sets(chart *c, const advice *a) {
    const result_row *precise = a->subject->row;
    phrase heading =
        phrase_of("%s on %s", text_or(precise->kernel, "?"), phrase_problem(precise).text);
    if (a->problems.count > 1)
        heading = phrase_of("%s: the worst error and the summed time of %zu problems",
                            text_or(precise->kernel, "?"), a->problems.count);
    chart_panel *panel =
        chart_add_panel(c, precise->role == ROLE_PROGRAM ? phrase_problem(precise) : heading,
                        AXIS_DECADES, AXIS_RATIO);
    c->label_width = LABEL_WIDTH;
    /* plots/gain-error.gp takes the first curve for the tolerance. */
    const double limit = a->about->assessment.tolerance;
    chart_add_point(chart_add_curve(panel, (phrase){0}, chart_guide_style),
                    limit > 0 ? limit : precise->rounding_noise, 1);
    bool any = false;
    for (const standing *s = a->standings; s < a->standings + a->count; s++) {
        if (!row_same_kernel(s->row, precise))
            continue;
        const phrase label =
            phrase_of("%s   %s, %s%s", phrase_name(phrase_flags(s->row).text, 28).text,
                      phrase_ratio(s->gain.median).text, verdict_code_names[s->verdict],
                      s == a->chosen ? ": use this" : "");
        const bool failed = s->row->systems_failed > 0 || s->assessment.error >= FLT_MAX ||
                            (isnan(s->assessment.error) && s->verdict == UNSAFE);
        chart_curve *curve = chart_add_curve(panel, label, style_of(s, a));
        chart_add_point(curve, failed ? INFINITY : s->assessment.error, s->gain.median);
        any |= curve && curve->count > 0;
    }
    if (!any) /* no build has both an error and a time */
        chart_clear(c);
}

void plot_gain_error(chart *c, const results *r) {
    advice *a = advice_new(r);
    if (a->asked && !r->rows->about_precision && isfinite(a->subject->time.median) &&
        a->subject->row->purpose != PURPOSE_WORKLOAD)
        add_flag_sets(c, a);
    advice_free(a);
}
