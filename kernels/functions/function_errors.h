/* How a function's result is judged: alike by the card, against double, and by the host, against
 * MPFR. This is C and CUDA. */
#ifndef KERNELS_FUNCTIONS_FUNCTION_ERRORS_H
#define KERNELS_FUNCTIONS_FUNCTION_ERRORS_H

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define ON_BOTH static inline __host__ __device__
#else
#define ON_BOTH static inline
#endif

/* The error up to which a result can be trusted. */
#define FUNCTION_TRUST 1e-5

typedef enum {
#define FUNCTION(id, ...) FUNCTION_##id,
#include "functions.def"
#undef FUNCTION
    FUNCTION_COUNT
} function_id;

typedef enum { Y_NONE, Y_FRACTION, Y_NEAR_X, Y_EXPONENT } function_sample;

/* Near a function's zeros no relative error is small, so there it may be measured against 1. */
typedef enum { OF_VALUE, OF_ONE } function_scale;

typedef enum { BOUND_NONE, BOUND_ULPS, BOUND_ABSOLUTE, BOUND_RELATIVE } bound_unit;

/* The guide's bound for low <= |x| <= high. Its ulps count from the correctly rounded result. */
typedef struct {
    bound_unit unit;
    double amount; /* ulps, or a power of two */
    double growth; /* adds floor(growth |x|) ulps */
    float low, high;
    double ulps_elsewhere; /* 0 if it gives none */
} function_bound;

typedef struct {
    function_id id;
    function_sample sample;
    function_scale scale;
    function_bound bound;
} function_rules;

typedef enum {
    ERROR_ULPS,
    ERROR_NORMAL_ULPS, /* the same, where there is no subnormal to flush */
    ERROR_SCALED,
    ERROR_BOUNDED, /* in the bound's unit, less its growth */
    ERROR_ELSEWHERE,
    ERROR_KINDS
} function_measure;

typedef struct {
    double error; /* -1 where the measure does not apply */
    uint32_t argument;
    float result;
} function_worst;

typedef struct {
    function_worst worst[ERROR_KINDS];
    /* Arguments whose result is not to be trusted, or does not exist. None if first > last. */
    uint32_t first_distrusted, last_distrusted;
} function_findings;

ON_BOTH float function_x(uint32_t argument) {
    float x;
    memcpy(&x, &argument, sizeof x);
    return x;
}

ON_BOTH float function_y(function_sample sample, uint32_t argument) {
    uint32_t random = (argument ^ argument >> 16) * 0x9E3779B1U;
    random = (random ^ random >> 15) * 0x85EBCA77U;
    const uint32_t mantissa = random >> 9;
    if (sample == Y_FRACTION)
        return function_x(0x3F000000U | mantissa);
    if (sample == Y_NEAR_X)
        return function_x((argument & 0x7F800000U) | mantissa);
    const float exponent = (float)mantissa * 0x1p-20F - 4;
    return sample == Y_NONE ? 0 : random & 256 ? rintf(exponent) : exponent;
}

ON_BOTH double function_ulp(double truth) {
    uint64_t bits;
    memcpy(&bits, &truth, sizeof bits);
    bits &= 0x7FFULL << 52;
    memcpy(&truth, &bits, sizeof bits);
    return fmax(truth, (double)FLT_MIN) * FLT_EPSILON;
}

ON_BOTH function_findings function_no_findings(void) {
    function_findings none = {{{0, 0, 0}}, UINT32_MAX, 0};
    for (int measure = 0; measure < ERROR_KINDS; measure++)
        none.worst[measure].error = -1;
    return none;
}

ON_BOTH function_findings function_judge(const function_rules *rules, uint32_t argument,
                                         float result, double truth) {
    function_findings found = function_no_findings();
    const float size = fabsf(function_x(argument));
    const double distance = result == result ? fabs(result - truth) : INFINITY;
    const double least = rules->scale == OF_ONE ? 1 : FLT_MIN;
    const bool exists = size <= FLT_MAX && fabs(truth) <= FLT_MAX;
    if (exists) {
        found.worst[ERROR_ULPS].error = distance / function_ulp(truth);
        found.worst[ERROR_SCALED].error = distance / fmax(fabs(truth), least);
    }
    if (!exists || found.worst[ERROR_SCALED].error > FUNCTION_TRUST)
        found.first_distrusted = found.last_distrusted = argument;

    const bool normal = exists && size >= FLT_MIN && fabs(truth) >= 2 * FLT_MIN;
    if (normal)
        found.worst[ERROR_NORMAL_ULPS].error = found.worst[ERROR_ULPS].error;
    const function_bound *bound = &rules->bound;
    if (normal && bound->unit != BOUND_NONE) {
        const double rounded = (float)truth;
        const double ulps =
            result == result ? fabs(result - rounded) / function_ulp(rounded) : INFINITY;
        if (size >= bound->low && size <= bound->high)
            found.worst[ERROR_BOUNDED].error =
                bound->unit == BOUND_ULPS       ? fmax(ulps - floor(bound->growth * size), 0.0)
                : bound->unit == BOUND_ABSOLUTE ? distance
                                                : distance / fabs(truth);
        else if (bound->ulps_elsewhere > 0)
            found.worst[ERROR_ELSEWHERE].error = ulps;
    }
    for (int measure = 0; measure < ERROR_KINDS; measure++)
        found.worst[measure].argument = argument, found.worst[measure].result = result;
    return found;
}

/* Of equal errors the one at the lowest argument stays, whatever the order of merging. */
ON_BOTH void function_merge(function_findings *into, const function_findings *more) {
    for (int measure = 0; measure < ERROR_KINDS; measure++) {
        const function_worst *old = &into->worst[measure], *other = &more->worst[measure];
        if (other->error > old->error ||
            (other->error == old->error && other->argument < old->argument))
            into->worst[measure] = *other;
    }
    if (more->first_distrusted < into->first_distrusted)
        into->first_distrusted = more->first_distrusted;
    if (more->last_distrusted > into->last_distrusted)
        into->last_distrusted = more->last_distrusted;
}

#endif
