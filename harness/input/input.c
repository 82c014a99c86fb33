#include "harness/input/input.h"

#include "harness/input/formats.h"
#include "harness/input/systems.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static bool check_request(const input_request *request, failure *why) {
    if (request->n < 0 || request->n > LIMIT_N)
        return fail(why, EXIT_BAD_INPUT, "--n is %" PRId64 "; it must be from 1 to %" PRId64,
                    request->n, LIMIT_N);
    if (request->batch < 0 || request->batch > LIMIT_ROWS / (request->n ? request->n : 1))
        return fail(why, EXIT_BAD_INPUT,
                    "--batch is %" PRId64 "; the total must be from 1 to %" PRId64 " rows",
                    request->batch, LIMIT_ROWS);
    return true;
}

static bool check_sizes(const input_systems *systems, const input_request *request, failure *why) {
    int64_t batch = 0;
    for (size_t i = 0; i < systems->count; i++) {
        const problem *p = &systems->problems[i];
        if (request->n && p->n != request->n)
            return fail(why, EXIT_BAD_INPUT,
                        "%s: a system has %" PRId64 " rows, but --n is %" PRId64, request->path,
                        p->n, request->n);
        batch += p->batch;
    }
    if (request->batch && batch != request->batch)
        return fail(why, EXIT_BAD_INPUT,
                    "%s: the number of systems is %" PRId64 ", but --batch is %" PRId64,
                    request->path, batch, request->batch);
    return true;
}

static bool is_coupling(double corner) {
    return isfinite(corner) && corner != 0;
}

static void notice_corners(input_systems *systems, const input_request *request) {
    int64_t count = 0;
    for (size_t i = 0; i < systems->count; i++) {
        const problem *p = &systems->problems[i];
        for (int64_t first = 0; first < p->n * p->batch; first += p->n)
            count += is_coupling(element_get(p->arrays[ARRAY_A], p->precision, first)) ||
                     is_coupling(element_get(p->arrays[ARRAY_C], p->precision, first + p->n - 1));
    }
    if (count)
        systems_add_notice(systems, request->path,
                           "the corners a[0] and c[n-1] are ignored, but are not zero in %" PRId64
                           " system%s; pass --periodic if the rows wrap around%s",
                           count, count == 1 ? "" : "s",
                           request->raw ? ", or else check --raw, --n and --raw-layout" : "");
}

bool input_read(input_systems *systems, const input_request *request, failure *why) {
    *systems = (input_systems){0};
    if (!check_request(request, why) || !formats_read(systems, request, why) ||
        !check_sizes(systems, request, why)) {
        input_clear(systems);
        return false;
    }
    if (!request->periodic)
        notice_corners(systems, request);
    return true;
}

void input_clear(input_systems *systems) {
    for (size_t i = 0; i < systems->count; i++)
        problem_clear(&systems->problems[i]);
    free(systems->problems);
    free(systems->notices);
    *systems = (input_systems){0};
}
