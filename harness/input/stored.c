#include "harness/input/stored.h"

#include "harness/input/number.h"
#include "harness/input/systems.h"

#include <byteswap.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A transposing copy goes tile by tile, so that both sides stay in the cache. */
enum { TILE_SIDE = 16, TILE_ELEMENTS = 1 << 16 };

static inline double get(const stored_array *array, int64_t system, int64_t row) {
    int64_t index = system * array->system_step + row * array->row_step;
    if (array->precision == PRECISION_F32) {
        union {
            uint32_t bits;
            float value;
        } element;
        memcpy(&element, array->bytes + 4 * index, 4);
        element.bits = array->swapped ? bswap_32(element.bits) : element.bits;
        return element.value;
    }
    union {
        uint64_t bits;
        double value;
    } element;
    memcpy(&element, array->bytes + 8 * index, 8);
    element.bits = array->swapped ? bswap_64(element.bits) : element.bits;
    return element.value;
}

double stored_get(const stored_array *array, int64_t system, int64_t row) {
    return get(array, system, row);
}

static int64_t smaller(int64_t left, int64_t right) {
    return left < right ? left : right;
}

/* Copies rows of one system. Returns the first index in `p` that overflows, or INT64_MAX. */
static int64_t copy_rows(problem *p, int array, stored_array from, int64_t system, int64_t first,
                         int64_t end) {
    int64_t start = system * p->n, offset = start + (array == ARRAY_A ? p->n - from.n : 0);
    precision precision = p->precision;
    size_t size = precision_size(precision);
    void *to = p->arrays[array];
    double *unrounded = p->unrounded[array];
    if (from.precision == precision && !from.swapped && from.row_step == 1 && !unrounded) {
        memcpy((char *)to + (size_t)(offset + first) * size,
               from.bytes + (size_t)(system * from.system_step + first) * size,
               (size_t)(end - first) * size);
        return INT64_MAX;
    }
    bool narrows = from.precision == PRECISION_F64 && precision == PRECISION_F32;
    int64_t unused_corner = p->periodic        ? -1
                            : array == ARRAY_A ? start
                            : array == ARRAY_C ? start + p->n - 1
                                               : -1;
    for (int64_t row = first; row < end; row++) {
        double value = get(&from, system, row);
        if (narrows && isinf((float)value) && isfinite(value) && offset + row != unused_corner)
            return offset + row;
        element_set(to, precision, offset + row, value);
        if (unrounded)
            unrounded[offset + row] = value;
    }
    return INT64_MAX;
}

static bool copy_array(problem *p, int array, stored_array from) {
    if (from.batch == 1)
        from.system_step = 0;
    int64_t tile_rows =
        smaller(p->n, from.row_step == 1 || p->batch == 1 ? TILE_ELEMENTS : TILE_SIDE);
    int64_t tile_systems = TILE_ELEMENTS / tile_rows;
    int64_t overflow = INT64_MAX;
#pragma omp parallel for collapse(2) reduction(min : overflow) if (p->n * p->batch > TILE_ELEMENTS)
    for (int64_t first = 0; first < p->batch; first += tile_systems)
        for (int64_t row = 0; row < from.n; row += tile_rows)
            for (int64_t system = first; system < smaller(first + tile_systems, p->batch); system++)
                overflow = smaller(overflow, copy_rows(p, array, from, system, row,
                                                       smaller(row + tile_rows, from.n)));
    if (overflow != INT64_MAX)
        return source_fail(
            from.source, 0, "system %" PRId64 ", row %" PRId64 ": the value of %c %s",
            overflow / p->n, overflow % p->n, 'a' + array, number_fault(NUMBER_PAST_F32));
    for (int64_t system = 0; from.n < p->n && system < p->batch; system++)
        number_store(p, array, system * p->n + (array == ARRAY_A ? 0 : p->n - 1), (number){0});
    return true;
}

static bool check_shape(const stored_array *from, int array, const stored_array *d, bool periodic) {
    bool lacks_corner = (array == ARRAY_A || array == ARRAY_C) && from->n == d->n - 1;
    if ((from->n != d->n && !lacks_corner) || (from->batch != d->batch && from->batch != 1))
        return source_fail(from->source, 0,
                           "%c has %" PRId64 " x %" PRId64 " values (systems x rows), which does "
                           "not fit the %" PRId64 " x %" PRId64 " of d",
                           'a' + array, from->batch, from->n, d->batch, d->n);
    if (lacks_corner && periodic)
        return source_fail(from->source, 0,
                           "%c has n-1 values, but --periodic needs its corner too", 'a' + array);
    return true;
}

bool stored_load(input_systems *systems, const stored_array arrays[ARRAY_COUNT],
                 const input_request *request) {
    const stored_array *d = &arrays[ARRAY_D];
    precision own = PRECISION_F32;
    for (int array = 0; array < ARRAY_COUNT; array++) {
        if (!check_shape(&arrays[array], array, d, request->periodic))
            return false;
        if (arrays[array].precision == PRECISION_F64)
            own = PRECISION_F64;
    }
    input_request settled = *request;
    settled.precision = request->precision_given ? request->precision : own;
    settled.keep_unrounded &= own == PRECISION_F64;
    problem *p = systems_add_problem(systems, d->source, d->n, d->batch, &settled);
    if (!p)
        return false;
    for (int array = 0; array < ARRAY_COUNT; array++)
        if (!copy_array(p, array, arrays[array]))
            return false;
    return true;
}
