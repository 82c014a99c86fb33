/* What the slices say of a function as a whole. */
#include "harness/functions/survey.h"

enum { HALF = SURVEY_SLICES / 2, SLICES_A_POINT = (1 << 22) / FUNCTION_SLICE };

float survey_point_start(int point) {
    return function_x((uint32_t)point * SLICES_A_POINT * FUNCTION_SLICE);
}

/* Arguments of one sign, by the bits of their size. Empty if end <= start. */
typedef struct {
    int64_t start, end;
} run;

static int64_t length_of(run r) {
    return r.end - r.start;
}

/* A run that lies within one slice is too short to count. */
static void find_runs(run *longest, run *from_zero, const function_findings *slices) {
    *longest = *from_zero = (run){0, 0};
    int64_t start = 0;
    for (int i = 0; i < HALF; i++) {
        if (slices[i].first_distrusted > slices[i].last_distrusted)
            continue;
        const run ended = {start, slices[i].first_distrusted & INT32_MAX};
        if (start == 0)
            *from_zero = ended;
        if (length_of(ended) > length_of(*longest))
            *longest = ended;
        start = (int64_t)(slices[i].last_distrusted & INT32_MAX) + 1;
    }
}

static float size_at(int64_t bits) {
    return function_x((uint32_t)bits);
}

static trusted_range find_trusted(const function_findings *slices) {
    run above, above_zero, below, below_zero;
    find_runs(&above, &above_zero, slices);
    find_runs(&below, &below_zero, slices + HALF);
    if (above_zero.end > 0 && below_zero.end > 0 &&
        above_zero.end + below_zero.end >= length_of(above))
        return (trusted_range){0 - size_at(below_zero.end - 1), size_at(above_zero.end - 1), false};
    if (length_of(above) == 0)
        return (trusted_range){NAN, NAN, false};

    /* Where y is a sample, the two signs may end a few floats apart. */
    const run both = {above.start > below.start ? above.start : below.start,
                      above.end < below.end ? above.end : below.end};
    const bool mirrored =
        length_of(both) > 0 && length_of(above) - length_of(both) < FUNCTION_SLICE;
    const run found = mirrored ? both : above;
    return (trusted_range){size_at(found.start), size_at(found.end - 1), mirrored};
}

static bool confirm(function_worst *worst, function_measure measure, const function_rules *rules,
                    failure *why) {
    if (worst->error < 0)
        return true;
    const float x = function_x(worst->argument), y = function_y(rules->sample, worst->argument);
    const double screened = worst->error, truth = catalogue_truth(rules->id, x, y);
    *worst = function_judge(rules, worst->argument, worst->result, truth).worst[measure];
    return worst->error == screened || fabs(worst->error - screened) <= 1e-6 * screened ||
           fail(why, EXIT_NO_GPU, "the card puts the error of %s at x = %.9g at %g, and MPFR at %g",
                catalogue_expression(rules->id), x, screened, worst->error);
}

bool survey_summarise(function_summary *summary, const function_findings *slices,
                      const function_rules *rules, failure *why) {
    function_findings all = function_no_findings();
    for (int point = 0; point < SURVEY_POINTS; point++)
        for (int negative = 0; negative < 2; negative++) {
            function_findings here = function_no_findings();
            for (int i = 0; i < SLICES_A_POINT; i++)
                function_merge(&here, &slices[negative * HALF + point * SLICES_A_POINT + i]);
            summary->profile[point][negative] = here.worst[ERROR_SCALED].error;
            function_merge(&all, &here);
        }
    summary->trusted = find_trusted(slices);
    for (function_measure measure = 0; measure < ERROR_KINDS; measure++) {
        summary->worst[measure] = all.worst[measure];
        if (!confirm(&summary->worst[measure], measure, rules, why))
            return false;
    }
    return true;
}
