/* Groups come from a histogram of magnitudes by octave. The values of one variable thin out toward
 * zero, by about half in each octave; where the counts do not, another variable begins. */
#include "harness/program/judge/scale.h"

#include "harness/program/judge/stretch.h"

#include <math.h>
#include <string.h>

/* A group has an octave of DENSE values. The gaps are in empty octaves. */
enum { DENSE = 8, GAP_BELOW_EDGE = 3, GAP_BELOW_TAIL = 10, OWN_REACH = 4 };
static const double SLOWEST_THINNING = 0.8;

/* Octave 0 holds the zeros. */
static int octave_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (int)(bits >> 52) & (SCALE_OCTAVES - 1);
}

typedef struct {
    size_t counts[SCALE_OCTAVES], negatives[SCALE_OCTAVES];
    double tops[SCALE_OCTAVES];
} histogram;

static bool is_counted(const field *f, size_t index, double value) {
    return isfinite(value) && field_is_written(f, index) &&
           !(f->declared && field_is_fill(f, value));
}

static void fill_histogram(histogram *h, const field *f) {
    size_t *counts = h->counts, *negatives = h->negatives;
    double *tops = h->tops;
#pragma omp parallel for if (f->count > 64 * (size_t)FIELD_CHUNK)                                  \
    reduction(+ : counts[:SCALE_OCTAVES], negatives[:SCALE_OCTAVES])                               \
    reduction(max : tops[:SCALE_OCTAVES])
    for (size_t first = 0; first < f->count; first += FIELD_CHUNK) {
        const size_t count = f->count - first < FIELD_CHUNK ? f->count - first : FIELD_CHUNK;
        double values[FIELD_CHUNK];
        field_read(values, f, first, count);
        field_release(f, first, count);
        for (size_t i = 0; i < count; i++) {
            if (!is_counted(f, first + i, values[i]))
                continue;
            const int octave = octave_of(values[i]);
            counts[octave]++;
            negatives[octave] += values[i] < 0;
            if (fabs(values[i]) > tops[octave])
                tops[octave] = fabs(values[i]);
        }
    }
}

/* Twofold, and by more than chance: the root of a Poisson count varies by about a half. */
static bool rises(double count, double from) {
    return count > 2 * from && sqrt(count) > sqrt(from) + 2.2;
}

/* The lowest octave of the group that begins at `top`. */
static int group_bottom(const size_t *counts, int top) {
    double edge = (double)counts[top]; /* what halving would leave in the last occupied octave */
    double thinned = INFINITY;         /* the most that this octave should hold, past the peak */
    int occupied = top, valley = top;
    for (int octave = top - 1; octave > 0; octave--) {
        const double count = (double)counts[octave];
        if (rises(count, thinned))
            return valley;
        if (count > 0)
            edge = fmax(count, ldexp(edge, octave - occupied)), occupied = octave;
        if (occupied - octave >= (edge >= DENSE ? GAP_BELOW_EDGE : GAP_BELOW_TAIL))
            break;
        thinned *= SLOWEST_THINNING;
        if (count <= thinned && (isfinite(thinned) || counts[octave] <= counts[octave + 1]))
            thinned = count, valley = octave;
    }
    return occupied;
}

static void find_groups(field_scale *s, const histogram *h) {
    for (int top = SCALE_OCTAVES - 1; top > 0; top--) {
        if (!h->counts[top])
            continue;
        const int bottom = group_bottom(h->counts, top);
        int peak = top;
        for (int octave = bottom; octave < top; octave++)
            peak = h->counts[octave] > h->counts[peak] ? octave : peak;
        s->largest = fmax(s->largest, h->tops[top]);
        s->group_of[0] = -1;
        if (h->counts[peak] >= DENSE && s->group_count < SCALE_MOST_GROUPS) {
            memset(s->group_of + bottom, s->group_count, (size_t)(top - bottom) + 1);
            /* A few zeros are the end of the lowest group's tail, if that group crosses zero. */
            if (h->negatives[peak] > 0 && h->negatives[peak] < h->counts[peak] &&
                !rises((double)h->counts[0], (double)h->counts[bottom]))
                s->group_of[0] = (int8_t)s->group_count;
            s->tops[s->group_count++] = h->tops[top];
        }
        top = bottom;
    }
}

void scale_survey(field_scale *s, const field *f) {
    s->field = f, s->largest = 0, s->group_count = 0;
    memset(s->group_of, -1, sizeof s->group_of);
    memset(s->is_occupied, 0, sizeof s->is_occupied);
    stretch_list_strides(s);
    if (f->count >= DENSE) {
        histogram h = {0};
        fill_histogram(&h, f);
        find_groups(s, &h);
        s->largest = fmax(s->largest, h.tops[0]);
        for (int octave = 0; octave < SCALE_OCTAVES; octave++)
            s->is_occupied[octave] = h.counts[octave] > 0;
        return;
    }
    for (size_t i = 0; i < f->count; i++)
        if (is_counted(f, i, field_value(f, i))) {
            s->largest = fmax(s->largest, fabs(field_value(f, i)));
            s->is_occupied[octave_of(field_value(f, i))] = true;
        }
}

int scale_group(const field_scale *s, double value) {
    return s->group_of[octave_of(value)];
}

bool scale_has_between(const field_scale *s, double low, double high) {
    return memchr(s->is_occupied + octave_of(low), true,
                  (size_t)(octave_of(high) - octave_of(low)) + 1) != NULL;
}

bool scale_reaches(const field_scale *s, size_t index, double needed, scale_stretch *known) {
    const double value = field_value(s->field, index);
    const int group = scale_group(s, value);
    return needed <= OWN_REACH * fabs(value) || (group >= 0 && needed <= s->tops[group]) ||
           (needed <= s->largest && stretch_reaches(s, index, needed, known));
}
