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

reference_error reference_compare(const reference_solution *solution, const void *x,
                                  size_t element_size) {
    reference_error error = {INFINITY, INFINITY, INFINITY, 0};
    if (solution->outcome != REFERENCE_SOLVED)
        return error;

    long double distance = 0, ulps = 0;
    double norm = 0;
    bool finite = true;
    for (int64_t i = 0; i < solution->n; i++) {
        double value = entry_get(x, element_size, i);
        double high = solution->high[i], low = solution->low[i];
        if (!isfinite(value) || !isfinite(high)) {
            finite = false;
            continue;
        }
        error.correctly_rounded += value == reference_rounded(solution, i, element_size);
        long double gap = fabsl((long double)value - high - low);
        long double unit = unit_in_last_place(high, low, element_size);
        if (gap > ulps * unit)
            ulps = gap / unit;
        distance = gap > distance ? gap : distance;
        norm = fabs(high) > norm ? fabs(high) : norm;
    }
    if (finite) {
        /* A solution too small for any double is not zero, and an x of zeros misses all of it. */
        double of_zeros = solution->nonzero ? 1 : 0;
        error.forward = norm > 0 ? (double)(distance / norm) : distance > 0 ? INFINITY : of_zeros;
        error.absolute = (double)distance;
        error.ulps = (double)ulps;
    }
    return error;
}
