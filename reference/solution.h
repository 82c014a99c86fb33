/* Filling in a reference_solution: what one solve and a march share. */
#ifndef REFERENCE_SOLUTION_H
#define REFERENCE_SOLUTION_H

#include "reference/elimination.h"

/* Each precision solves twice. The dithered probe is 96 bits coarser than the fine run, so their
 * difference measures the probe's error. The fine run's is taken as only 2^-GAIN_BITS of it. */
enum { GAIN_BITS = 48 };

/* Anything below 2^this rounds to a zero double, with room for an error as large again. */
enum { VANISHING_EXPONENT = -1076 };

static inline elimination_mode probe_mode(int limbs) {
    return (elimination_mode){.limbs = limbs, .dithered = true};
}

static inline elimination_mode fine_mode(const factors *probe) {
    return (elimination_mode){.limbs = probe->diagonals.limbs + 1, .probe = probe};
}

/* REFERENCE_NOT_FINITE, REFERENCE_SINGULAR, or else REFERENCE_UNDECIDED. */
reference_outcome solution_screen(const reference_system *s);

/* Every entry starts as NaN. The outcome is the one given, or REFERENCE_NO_MEMORY. */
void solution_init(reference_solution *solution, int64_t n, reference_outcome outcome);
void solution_set(reference_solution *solution, int64_t i, mpfr_srcptr value);

/* Unless the outcome is REFERENCE_SOLVED, leaves NaN in every entry. */
void solution_finish(reference_solution *solution, reference_outcome outcome);

#endif
