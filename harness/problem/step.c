#include "harness/problem/step.h"

#include <string.h>

/* Below this, starting threads costs more than the work. */
enum { PARALLEL_ROWS = 1 << 16 };

/* Double has more than twice the digits of float, so rounding each operation's double result gives
 * exactly what float arithmetic gives. */
static inline double rounded(double value, precision precision) {
    return precision == PRECISION_F32 ? (float)value : value;
}

static inline double term(const problem *p, int array, int64_t row, const void *x, int64_t column) {
    return rounded(element_get(p->arrays[array], p->precision, row) *
                       element_get(x, p->precision, column),
                   p->precision);
}

void step_next_rhs(void *d, const problem *p, const void *x) {
    int64_t n = p->n, rows = n * p->batch;
    precision precision = p->precision;
    if (p->step_rule != STEP_CRANK_NICOLSON) {
        memcpy(d, x, (size_t)rows * precision_size(precision));
        return;
    }
#pragma omp parallel for collapse(2) if (rows >= PARALLEL_ROWS)
    for (int64_t system = 0; system < p->batch; system++) {
        for (int64_t i = 0; i < n; i++) {
            int64_t row = system * n + i;
            double b = element_get(p->arrays[ARRAY_B], precision, row);
            double sum =
                rounded(rounded(2 - b, precision) * element_get(x, precision, row), precision);
            if (i > 0 || p->periodic)
                sum -= term(p, ARRAY_A, row, x, i > 0 ? row - 1 : row + n - 1);
            sum = rounded(sum, precision);
            if (i < n - 1 || p->periodic)
                sum -= term(p, ARRAY_C, row, x, i < n - 1 ? row + 1 : row - n + 1);
            element_set(d, precision, row, sum);
        }
    }
}
