/* How far a computed solution lies from the true one. */
#include "reference/entries.h"

#include <string.h>

/* The spacing of floats or doubles around the true value high + low. */
static long double unit_in_last_place(double high, double low, size_t element_size) {
    uint64_t bits;
    memcpy(&bits, &high, sizeof bits);
    if (low != 0 && (low < 0) != (high < 0))
        bits--; /* just short of a power of two, the spacing is the finer one */
    bits &= UINT64_C(0x7ff) << (DBL_MANT_DIG - 1);
    double binade;
    memcpy(&binade, &bits, sizeof bits);
    if (element_size == sizeof(float))
        return (binade > FLT_MIN ? binade : FLT_MIN) * FLT_EPSILON;
    return (long double)(binade > DBL_MIN ? binade : DBL_MIN) * DBL_EPSILON;
}

static long double true_entry(const reference_solution *solution, int64_t i, long double *low) {
    *low = solution->low ? solution->low[i] : 0;
    return solution->high[i];
}

reference_error reference_measure(const reference_solution *solution, const void *x,
                                  size_t element_size, reference_norm norm) {
    const reference_error failed = {INFINITY, INFINITY, INFINITY, 0, INFINITY};
    if (solution->outcome != REFERENCE_SOLVED)
        return failed;
    /* A huge constant in x would swallow the solution in the differences below. */
    const long double origin = x && norm.up_to_constant ? entry_get(x, element_size, 0) : 0;
    long double low, mean = 0, mean_gap = 0;
    for (int64_t i = 0; norm.up_to_constant && i < solution->n; i++) {
        const long double high = true_entry(solution, i, &low);
        mean += high / (long double)solution->n;
        mean_gap += ((x ? entry_get(x, element_size, i) - origin : 0) - high - low) /
                    (long double)solution->n;
    }
    long double distance = 0, largest = 0, entry = 0;
    for (int64_t i = 0; i < solution->n; i++) {
        const long double high = true_entry(solution, i, &low), size = fabsl(high - mean);
        const long double gap =
            fabsl((x ? entry_get(x, element_size, i) - origin : 0) - high - low - mean_gap);
        if (!isfinite(gap))
            return failed;
        if (gap - norm.allowance > entry * size)
            entry = size > 0 ? (gap - norm.allowance) / size : INFINITY;
        distance = gap > distance ? gap : distance;
        largest = size > largest ? size : largest;
    }
    /* A solution too small for any double is not zero, and an x of zeros misses all of it. */
    const double of_zeros = solution->nonzero && !norm.up_to_constant ? 1 : 0;
    return (reference_error){.forward = largest > 0    ? (double)(distance / largest)
                                        : distance > 0 ? INFINITY
                                                       : of_zeros,
                             .absolute = (double)distance,
                             .entry = (double)entry};
}

reference_error reference_compare(const reference_solution *solution, const void *x,
                                  size_t element_size) {
    reference_error error = reference_measure(solution, x, element_size, (reference_norm){0});
    long double ulps = error.ulps;
    for (int64_t i = 0; solution->outcome == REFERENCE_SOLVED && i < solution->n; i++) {
        const double value = entry_get(x, element_size, i), high = solution->high[i],
                     low = solution->low[i];
        if (!isfinite(value) || !isfinite(high))
            continue;
        error.correctly_rounded += value == reference_rounded(solution, i, element_size);
        const long double gap = fabsl((long double)value - high - low),
                          unit = unit_in_last_place(high, low, element_size);
        if (gap > ulps * unit)
            ulps = gap / unit;
    }
    error.ulps = (double)ulps;
    return error;
}
