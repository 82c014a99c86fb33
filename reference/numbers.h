/* MPFR numbers that need no allocation of their own: scalars on the stack, vectors in one block.
 * A precision is given in limbs. MPFR shows the limbs only of numbers from its custom interface, so
 * what number_set_double writes and numbers_store reads comes from scalar_init. */
#ifndef REFERENCE_NUMBERS_H
#define REFERENCE_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <mpfr.h>

_Static_assert(GMP_NUMB_BITS == 64, "the packed form of a number assumes 64-bit limbs");

enum { FIRST_LIMBS = 2, LAST_LIMBS = 256 };

/* Precisions double from FIRST_LIMBS. A long system stops earlier, which bounds its memory. */
static inline bool limbs_allowed(int limbs, int64_t n) {
    return limbs == FIRST_LIMBS || (limbs <= LAST_LIMBS && limbs * n <= INT64_C(1) << 27);
}

/* One bit short of full limbs, where MPFR has its fast paths. */
static inline mpfr_prec_t limbs_precision(int limbs) {
    return (mpfr_prec_t)limbs * GMP_NUMB_BITS - 1;
}

/* A product along a long system leaves MPFR's default exponent range. The range is per thread. */
typedef struct {
    mpfr_exp_t lowest, highest;
} exponent_range;

static inline exponent_range exponent_range_set(exponent_range range) {
    exponent_range before = {mpfr_get_emin(), mpfr_get_emax()};
    mpfr_set_emin(range.lowest);
    mpfr_set_emax(range.highest);
    return before;
}

static inline exponent_range exponent_range_widen(void) {
    return exponent_range_set((exponent_range){mpfr_get_emin_min(), mpfr_get_emax_max()});
}

/* Whether |x| < 2^exponent. */
static inline bool number_below(mpfr_srcptr x, mpfr_exp_t exponent) {
    return mpfr_zero_p(x) || mpfr_get_exp(x) <= exponent;
}

static inline int number_limbs(mpfr_srcptr x) {
    return (int)((mpfr_get_prec(x) + GMP_NUMB_BITS - 1) / GMP_NUMB_BITS);
}

/* mpfr_set_d for a precision of 53 bits or more, where nothing rounds. A good deal faster. */
static inline void number_set_double(mpfr_ptr x, double value) {
    if (!isnormal(value)) {
        mpfr_set_d(x, value, MPFR_RNDN);
        return;
    }
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    mpfr_prec_t precision = mpfr_get_prec(x);
    int top = number_limbs(x) - 1;
    mp_limb_t *limbs = mpfr_custom_get_significand(x);
    for (int limb = 0; limb <= top; limb++)
        limbs[limb] = limb == top ? bits << 11 | UINT64_C(1) << 63 : 0;
    mpfr_custom_init_set(x, value < 0 ? -MPFR_REGULAR_KIND : MPFR_REGULAR_KIND,
                         (mpfr_exp_t)(bits >> 52 & 0x7ff) - 1022, precision, limbs);
}

typedef struct {
    mpfr_t value;
    mp_limb_t limbs[LAST_LIMBS + 1];
} scalar;

/* Returns a zero that lives as long as `storage`. */
static inline mpfr_ptr scalar_init(scalar *storage, int limbs) {
    memset(storage->limbs, 0, (size_t)limbs * sizeof(mp_limb_t));
    mpfr_custom_init(storage->limbs, limbs_precision(limbs));
    mpfr_custom_init_set(storage->value, MPFR_ZERO_KIND, 0, limbs_precision(limbs), storage->limbs);
    return storage->value;
}

/* Each slot is a word for exponent and sign, then the limbs; a slot that starts with 0 is zero. */
typedef struct {
    mp_limb_t *slots;
    int limbs;
    uint64_t noise; /* the state of the dither, or 0 for none */
} numbers;

/* All zeros. Pages that stay zero cost no memory. */
static inline bool numbers_init(numbers *v, int64_t count, int limbs, bool dithered) {
    *v = (numbers){calloc((size_t)count, (size_t)(limbs + 1) * sizeof(mp_limb_t)), limbs,
                   dithered ? (uint64_t)count * UINT64_C(0x9e3779b97f4a7c15) : 0};
    return v->slots != NULL;
}

static inline void numbers_clear(numbers *v) {
    free(v->slots);
    v->slots = NULL;
}

static inline mp_limb_t *numbers_slot(const numbers *v, int64_t i) {
    return v->slots + i * (v->limbs + 1);
}

static inline bool numbers_is_zero(const numbers *v, int64_t i) {
    return *numbers_slot(v, i) == 0;
}

/* Makes `view` stand for entry i, without a copy, until that entry is next written. */
static inline mpfr_srcptr numbers_view(mpfr_ptr view, const numbers *v, int64_t i) {
    mp_limb_t *slot = numbers_slot(v, i);
    int kind = slot[0] == 0 ? MPFR_ZERO_KIND : slot[0] & 2 ? -MPFR_REGULAR_KIND : MPFR_REGULAR_KIND;
    mpfr_custom_init_set(view, kind, (mpfr_exp_t)slot[0] >> 2, limbs_precision(v->limbs), slot + 1);
    return view;
}

/* `value` is finite and has the vector's precision. A dithered vector first scrambles its last 32
 * bits, in place. Without that, two precisions can both absorb a tiny term, cancel the large ones
 * exactly, and agree on a wrong answer; with it, every cancellation leaves noise that shows. */
static inline void numbers_store(numbers *v, int64_t i, mpfr_ptr value) {
    mp_limb_t *slot = numbers_slot(v, i), *limbs = mpfr_custom_get_significand(value);
    if (mpfr_zero_p(value)) {
        if (slot[0] != 0)
            slot[0] = 0;
        return;
    }
    if (v->noise) {
        v->noise ^= v->noise << 13;
        v->noise ^= v->noise >> 7;
        v->noise ^= v->noise << 17;
        limbs[0] ^= v->noise >> 32 << 1;
    }
    slot[0] = (mp_limb_t)mpfr_get_exp(value) << 2 | (mpfr_signbit(value) ? 3U : 1U);
    for (int limb = 0; limb < v->limbs; limb++)
        slot[limb + 1] = limbs[limb];
}

static inline void numbers_swap(numbers *v, int64_t i, int64_t j) {
    mp_limb_t *first = numbers_slot(v, i), *second = numbers_slot(v, j);
    for (int word = 0; word <= v->limbs; word++) {
        mp_limb_t kept = first[word];
        first[word] = second[word];
        second[word] = kept;
    }
}

#endif
