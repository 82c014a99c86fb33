#include "harness/cli/solution_csv.h"

#include "harness/base/text.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

enum { ROWS_WORTH_THE_DEVICE = 1 << 16 };

void solution_csv_write_header(FILE *out) {
    fputs("system,row,x\n", out);
}

void solution_csv_write_system(FILE *out, const problem *p, const void *x, int64_t system,
                               int64_t number) {
    int digits = p->precision == PRECISION_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    for (int64_t i = 0; i < p->n; i++) {
        double value = element_get(x, p->precision, system * p->n + i);
        if (p->labels)
            text_write_csv(out, p->labels[system]);
        else
            fprintf(out, "%" PRId64, number);
        fprintf(out, ",%" PRId64 ",%.*e\n", i, digits - 1, isnan(value) ? NAN : value);
    }
}

bool solution_csv_suits_device(const problem *p, const device *where) {
    return where->format_solution && !p->labels && p->n * p->batch >= ROWS_WORTH_THE_DEVICE;
}

static bool write_text(void *out, const char *text, size_t size) {
    return fwrite(text, 1, size, out) == size;
}

bool solution_csv_write_on_device(FILE *out, const problem *p, void *x, const device *where,
                                  failure *why) {
    for (int64_t i = 0; i < p->n * p->batch; i++)
        if (isnan(element_get(x, p->precision, i)))
            element_set(x, p->precision, i, NAN);
    const char *error =
        where->format_solution(x, precision_size(p->precision), p->n, p->batch, write_text, out);
    return ferror(out) || device_check(error, why);
}
