/* The verdict on one field, taken by itself. */
#include "harness/program/judge/findings.h"

#include <math.h>

/* NaN may mark land, but more of it than this is a run that blew up. */
#define MOST_MASKED 0.9
/* Without a tolerance, the six digits of printf's %g are asked for. */
#define FINE_ENOUGH 1.001e-5

static const decision safe = {SAFE, REASON_NONE};

bool field_is_coarse(const finding *f, const tolerances *t) {
    const deviation *d = &f->deviation;
    if (tolerances_given(*t))
        return d->last_digit_share > 0.25;
    return d->last_digit > FINE_ENOUGH * d->largest && d->licence < 1.5 * d->last_digit;
}

static decision undecided(const finding *f, const tolerances *t) {
    return (decision){INCONCLUSIVE, field_is_coarse(f, t) ? REASON_COARSE : REASON_CLOSE_CALL};
}

static decision against_reference(const finding *f, const tolerances *t) {
    const deviation *d = &f->deviation;
    const double blur = d->last_digit_share / 2;
    if (d->change.share + d->run_to_run.share + blur <= 1)
        return safe;
    if (!(d->change.share - blur > 1))
        return undecided(f, t);
    return d->precise_error.share - blur > 1 ? (decision){PRECISE_ALSO_FAILS, REASON_PRECISE_ERROR}
                                             : (decision){UNSAFE, REASON_TOLERANCE};
}

/* The true error is the change, give or take precise's own error. That is the noise, or at worst
 * twice the noise, unless all seeds have missed a rounding that counts. */
static decision against_tolerance(const finding *f, const tolerances *t) {
    const deviation *d = &f->deviation;
    const double own = d->change.share, noise = d->noise.share, blur = d->last_digit_share;
    if (noise - blur > 1)
        return (decision){PRECISE_ALSO_FAILS, REASON_NOISE};
    if (own - noise - blur > 1)
        return (decision){UNSAFE, REASON_TOLERANCE};
    if (!(own + 2 * noise + blur <= 1))
        return undecided(f, t);
    if (f->lacks_contrary)
        return (decision){INCONCLUSIVE, REASON_NO_CONTRARY};
    return f->contrary.broken || own + f->contrary.share > 1
               ? (decision){INCONCLUSIVE, REASON_CONTRARY}
               : safe;
}

static decision against_noise(const finding *f, const tolerances *t, bool has_yardstick) {
    const deviation *d = &f->deviation;
    if (!has_yardstick && d->change.size > WITHIN_NOISE * fmax(d->run_to_run.size, d->last_digit))
        return (decision){INCONCLUSIVE, REASON_NO_YARDSTICK};
    if (d->excess > WITHIN_NOISE &&
        (f->flips_as_rounding ||
         (d->jumps > 0 && (d->outliers * RARE < d->count || 4 * d->jumps > d->count))))
        return (decision){INCONCLUSIVE, REASON_FLIPS};
    if (d->excess > BEYOND_NOISE && has_yardstick)
        return (decision){UNSAFE, REASON_DIGITS};
    return d->excess > WITHIN_NOISE || field_is_coarse(f, t) ? undecided(f, t) : safe;
}

decision field_verdict(const finding *f, const tolerances *t, bool has_noise) {
    const deviation *d = &f->deviation;
    const decision blew_up = {PRECISE_ALSO_FAILS, REASON_PRECISE_NOT_FINITE};
    if (f->at.field->type.kind == VALUE_UNKNOWN)
        return d->change.size > 0 ? (decision){INCONCLUSIVE, REASON_UNTYPED} : safe;
    if (d->change.broken)
        return d->precise_error.broken ? blew_up : (decision){UNSAFE, REASON_NOT_FINITE};
    if (d->change.mended)
        return (decision){INCONCLUSIVE, d->change.mended == d->not_finite && !f->has_reference
                                            ? REASON_REMOVES_NAN
                                            : REASON_PRECISE_NOT_FINITE};
    /* An array on the card may be filled with infinities to start a search. Against a finite
     * reference, a build may be right where precise is not. */
    if (((double)d->not_finite > MOST_MASKED * (double)d->count && !d->precise_error.broken &&
         (!f->at.field->seen || finding_is(f, SEEN_COPY))) ||
        (d->noise.mended && !f->has_reference))
        return blew_up;
    if (d->noise.broken && !f->has_reference &&
        (tolerances_given(*t) || d->change.size > d->run_to_run.size))
        return (decision){INCONCLUSIVE, REASON_FLIPS};
    if (!tolerances_given(*t))
        return against_noise(f, t, has_noise || f->has_reference);
    const decision found = f->has_reference ? against_reference(f, t) : against_tolerance(f, t);
    return d->hides && (found.verdict == SAFE || found.reason == REASON_COARSE)
               ? (decision){INCONCLUSIVE, REASON_HIDDEN}
               : found;
}
