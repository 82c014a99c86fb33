/* Floats cannot be widened as the code loads, so their lines are ranked by the opposite experiment.
 * If the rounding errors of some lines count g times, the results move by g times what those lines
 * cost them. All later roundings then fall differently too, which moves the results by about their
 * noise whichever line it was; plain noise by line would therefore blame every line before the
 * guilty one. A gain well above 1 lifts the answer out of that. */
#include "harness/program/precision/precision.h"
#include "harness/program/precision/tally.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMED = 8, MOST_SPLITS = 24, MOST_CANCELLING = 3 };
enum { LEAST_GAIN_BITS = 2, MOST_GAIN_BITS = 12, ABOVE_NOISE = 16 };
/* Results have lost no digit worth a search while their noise is under this. */
#define HARMLESS 1e-6
/* A chaotic program's launches are compared while their noise is under this. */
#define STILL_EARLY 1e-4

/* Lines from `first` to before `end`, in the inquiry's numbering. */
typedef struct {
    size_t first, end;
    double error;
} group;

typedef struct {
    precision_study *study;
    size_t *lines, line_count;
    bool *chosen;
    double noise, target;
    bool asks_all; /* of every result, and not only those that miss the tolerance */
    double share;  /* of the tolerance, that the latest measure found */
} inquiry;

/* A result that rounding has wiped out has no size of its own. */
static double relative(const finding *f, double size) {
    return size > 0 ? size / fmax(f->deviation.largest, f->deviation.noise.size) : 0;
}

/* One with no digit left counts too, since a variance that cancels looks just like a residual. */
static bool is_measured(const inquiry *q, const finding *f) {
    const precision_study *p = q->study;
    const deviation *d = &f->deviation;
    if (!f->is_paired || f->at.field->type.kind != VALUE_REAL)
        return false;
    if (p->is_chaotic)
        return finding_is(f, SEEN_LAUNCH) && relative(f, d->noise.size) < STILL_EARLY;
    return f->is_result && (q->asks_all || !tolerances_given(p->judgement->request->tolerances) ||
                            2 * fmax(d->noise.share, d->precise_error.share) > 1);
}

static const finding *finding_on(const finding_list *all, const field *f) {
    for (size_t i = 0; i < all->count; i++)
        if (all->each[i].at.field == f)
            return &all->each[i];
    return NULL;
}

/* What the chosen lines cost the results. The gain suits a cost of about `guess`: high enough to
 * clear the noise, and if possible so low that the results still move in proportion. */
static bool measure(double *error, inquiry *q, rounding_kind kind, double guess, failure *why) {
    const double movement = fmin(ABOVE_NOISE * q->noise, fmax(NO_DIGITS, WITHIN_NOISE * q->noise));
    const int bits =
        (int)fmin(fmax(round(log2(movement / guess)), LEAST_GAIN_BITS), MOST_GAIN_BITS);
    rounded_run t;
    const bool ran = rounded_run_make(&t, q->study, (rounding){.kind = kind, q->chosen, bits}, why);
    q->share = *error = 0;
    const finding_list *precise = &q->study->precise.findings;
    for (const finding *f = precise->each; ran && f < precise->each + precise->count; f++) {
        if (!is_measured(q, f))
            continue;
        const finding *own = finding_on(&t.findings, f->at.field);
        q->share = fmax(q->share, own ? ldexp(own->deviation.change.share, -bits) : 0);
        if (!own || !own->is_paired)
            *error = t.ruling.failed_run ? INFINITY : *error;
        else
            *error = fmax(*error, own->deviation.change.broken
                                      ? INFINITY
                                      : ldexp(relative(f, own->deviation.change.size), -bits));
    }
    rounded_run_clear(&t);
    return ran;
}

/* Measures again while the gain was far too low for what it found. */
static bool measure_finely(double *error, inquiry *q, double guess, failure *why) {
    bool ran = measure(error, q, AMPLIFY_RESULTS, guess, why);
    while (ran && *error > 0 && *error < guess / 2 &&
           guess > ldexp(WITHIN_NOISE * q->noise, -MOST_GAIN_BITS)) {
        const double coarse = *error;
        ran = measure(error, q, AMPLIFY_RESULTS, guess = coarse / WITHIN_NOISE, why);
        *error = fmin(*error, coarse);
    }
    return ran;
}

static void choose(inquiry *q, size_t first, size_t end) {
    memset(q->chosen, false, q->study->survey.part_count);
    for (size_t i = first; i < end; i++)
        q->chosen[q->lines[i]] = true;
}

static bool measure_group(group *g, inquiry *q, failure *why) {
    choose(q, g->first, g->end);
    return measure(&g->error, q, AMPLIFY_RESULTS, q->target, why);
}

static void name_line(precision_study *p, size_t line, double error) {
    part_finding *f = &p->parts[line];
    f->is_guilty = f->is_kept = true, f->error = fmax(f->error, error);
}

/* The costliest group is halved until it is one line. If one half costs little, the other costs
 * what the whole did. */
static bool halve_the_costliest(inquiry *q, failure *why) {
    group groups[MOST_SPLITS + 1] = {{0, q->line_count, q->noise}};
    size_t count = 1;
    for (size_t named = 0, splits = 0; count > 0 && named < MOST_NAMED;) {
        group *worst = groups;
        for (group *g = groups; g < groups + count; g++)
            worst = g->error > worst->error ? g : worst;
        const group whole = *worst;
        if (!(whole.error > q->target))
            break;
        if (whole.end - whole.first == 1) {
            double error;
            choose(q, whole.first, whole.end);
            if (!measure(&error, q, AMPLIFY_RESULTS, fmin(whole.error, q->noise), why))
                return false;
            if (error > q->target)
                named++, name_line(q->study, q->lines[whole.first],
                                   fmin(fmin(error, whole.error), q->noise));
        } else if (splits++ < MOST_SPLITS) {
            const size_t middle = (whole.first + whole.end) / 2;
            group *second = &groups[count++];
            *worst = (group){whole.first, middle, 0},
            *second = (group){middle, whole.end, whole.error};
            if (!measure_group(worst, q, why) ||
                (worst->error > q->target && !measure_group(second, q, why)))
                return false;
            continue;
        }
        *worst = groups[--count];
    }
    return true;
}

/* Chooses the line of the float sum that cancels most, among those not yet `tried`. A math function
 * reduces its argument by a multiply-add, so only a sum without a product surely is the user's. */
static const step *choose_cancellation(inquiry *q, bool *tried, bool with_products) {
    const step *worst = NULL;
    EACH_STEP (s, &q->study->survey)
        if (s->type == WORD_FLOAT && tally_cancels(s) && !tried[s->line] &&
            (with_products || s->instruction.operand_count == 3) &&
            (!worst || tally_cancelled(s) > tally_cancelled(worst)))
            worst = s;
    choose(q, 0, 0);
    if (worst)
        q->chosen[worst->line] = tried[worst->line] = true;
    return worst;
}

/* A difference of nearly equal floats is exact, so its own rounding costs nothing. It is guilty if
 * the last bit of its terms does. More than the whole noise cannot be due to that. */
static bool find_cancellations(inquiry *q, failure *why) {
    precision_study *p = q->study;
    bool *tried = precision_no_parts(p), ran = true;
    const step *worst;
    for (int n = 0; n < MOST_CANCELLING && ran && (worst = choose_cancellation(q, tried, true));
         n++) {
        const double least = fmax(ldexp(WITHIN_NOISE * q->noise, -MOST_GAIN_BITS), HARMLESS);
        double error;
        ran = measure(&error, q, AMPLIFY_TERMS, least, why);
        if (ran && isinf(error))
            ran = measure(&error, q, AMPLIFY_TERMS, q->noise, why);
        if (!ran || !(error > least) || (error > WITHIN_NOISE * q->noise && isfinite(error)))
            continue;
        name_line(p, worst->line, fmin(error, q->noise));
        p->parts[worst->line].by_terms = true;
    }
    free(tried);
    return ran;
}

/* What the last bits of such terms cost beyond the noise was lost before any kernel ran, unless the
 * inputs are exact. Time stamps and coordinates seldom are. */
static bool weigh_inputs(inquiry *q, failure *why) {
    precision_study *p = q->study;
    const bool has_tolerance = tolerances_given(p->judgement->request->tolerances);
    const double least = BEYOND_NOISE * fmax(fmax(q->noise, p->precise.ruling.noise), HARMLESS);
    bool *tried = precision_no_parts(p), ran = q->asks_all = true;
    const step *worst;
    for (int n = 0; n < MOST_CANCELLING && ran && (worst = choose_cancellation(q, tried, false));
         n++) {
        part_finding *line = &p->parts[worst->line];
        double error = 0;
        ran = line->is_guilty || measure(&error, q, AMPLIFY_TERMS, INFINITY, why);
        if (!ran || error == 0 || !(has_tolerance ? isinf(error) || q->share > 1 : error > least))
            continue;
        line->is_guilty = line->by_terms = true, line->error = fmin(error, 1);
        p->input_error = fmax(p->input_error, line->error);
    }
    free(tried);
    return ran;
}

/* What the other lines cost, as the named ones are left out one by one. */
static bool trace_curve(inquiry *q, failure *why) {
    precision_study *p = q->study;
    size_t count = 0, *ranking = precision_ranking(&count, p);
    double *curve = p->error_by_kept;
    bool ran = true;
    choose(q, 0, q->line_count);
    for (size_t k = 1; k <= count && ran; k++) {
        q->chosen[ranking[k - 1]] = false;
        ran = measure_finely(&curve[k], q, k < count ? p->parts[ranking[k]].error : q->target, why);
        curve[k] = fmax(fmin(curve[k], curve[k - 1]), FLOAT_ROUNDING);
    }
    p->curve_points = count + 1;
    p->is_spread = curve[count] > q->noise / 3;
    free(ranking);
    return ran;
}

/* A line is sought if it costs a fiftieth of the noise, or else half of what the tolerance allows.
 */
static void set_target(inquiry *q) {
    const finding_list *all = &q->study->precise.findings;
    double allowed = INFINITY;
    for (const finding *f = all->each; f < all->each + all->count; f++) {
        const deviation *d = &f->deviation;
        if (!is_measured(q, f))
            continue;
        const double noise = relative(f, fmax(d->noise.size, d->precise_error.size));
        q->noise = fmax(q->noise, noise);
        allowed = fmin(allowed, noise / fmax(d->noise.share, d->precise_error.share) / 2);
    }
    q->target = fmax(fmin(allowed, q->noise / 50), ldexp(ABOVE_NOISE * q->noise, -MOST_GAIN_BITS));
    q->target = fmax(q->target, HARMLESS / 2);
}

bool floats_rank(precision_study *p, failure *why) {
    inquiry q = {p, allocated(calloc(p->survey.part_count + 1, sizeof *q.lines)),
                 .chosen = precision_no_parts(p)};
    for (size_t i = 0; i < p->survey.part_count; i++)
        if (p->parts[i].counts)
            q.lines[q.line_count++] = i;
    set_target(&q);
    p->error_by_kept[p->curve_points++] = q.noise > 0 ? q.noise : p->precise.ruling.noise;
    bool done =
        q.noise < HARMLESS || q.line_count == 0 || p->precise.ruling.reason == REASON_RANDOM ||
        (halve_the_costliest(&q, why) && find_cancellations(&q, why) && trace_curve(&q, why));
    done = done && (p->is_chaotic || p->precise.ruling.verdict != SAFE || weigh_inputs(&q, why));
    free(q.lines), free(q.chosen);
    return done;
}
