#include "harness/input/npy.h"

#include "harness/input/systems.h"

#include <inttypes.h>

/* Rows lie along the later of two axes, unless --n fits only the earlier. */
static bool rows_come_first(int64_t earlier, int64_t later, int64_t n) {
    return n == earlier && n != later;
}

static bool view_stacked(stored_array *arrays, source *s, int64_t n) {
    npy_header h;
    if (!npy_header_read(&h, s))
        return false;
    int last = h.axes - 1;
    bool in_first = last > 0 && h.shape[0] == ARRAY_COUNT;
    bool in_last = last > 0 && h.shape[last] == ARRAY_COUNT;
    if (in_first && in_last) {
        if (last == 1 || h.shape[1] == ARRAY_COUNT || (n != ARRAY_COUNT && n != h.shape[1]))
            return source_fail(s, 0,
                               "the shape %s is ambiguous: a, b, c, d may lie along its first axis "
                               "or its last; %ssave a.npy, b.npy, c.npy and d.npy in a folder",
                               h.shape_text,
                               last == 1 || h.shape[1] == ARRAY_COUNT ? "" : "give --n, or ");
        in_first = n == ARRAY_COUNT;
    }
    if (!in_first && !in_last)
        return source_fail(s, 0,
                           "the shape is %s; stack a, b, c, d as (4, n) or (4, batch, n), or give "
                           "a folder with a.npy, b.npy, c.npy and d.npy",
                           h.shape_text);

    int stack_axis = in_first ? 0 : last, row_axis = in_first ? last : last - 1;
    stored_array view = npy_header_view(&h, last == 1 ? -1 : row_axis - 1, row_axis);
    if (last == 2 && rows_come_first(view.batch, view.n, n))
        view = npy_header_view(&h, row_axis, row_axis - 1);
    for (int array = 0; array < ARRAY_COUNT; array++) {
        arrays[array] = view;
        arrays[array].bytes +=
            (size_t)(array * h.steps[stack_axis]) * precision_size(view.precision);
    }
    return true;
}

static bool view_separate(stored_array *arrays, source *files, int64_t n) {
    bool rows_first = false;
    for (int array = ARRAY_D; array >= 0; array--) {
        npy_header h;
        if (!npy_header_read(&h, &files[array]))
            return false;
        if (h.axes > 2)
            return source_fail(&files[array], 0, "the shape is %s; reshape it to (batch, n)",
                               h.shape_text);
        if (array == ARRAY_D && h.axes == 2)
            rows_first = rows_come_first(h.shape[0], h.shape[1], n);
        arrays[array] =
            h.axes == 1 ? npy_header_view(&h, -1, 0) : npy_header_view(&h, rows_first, !rows_first);
    }
    return true;
}

bool npy_read(input_systems *systems, source *files, int count, const input_request *request) {
    stored_array arrays[ARRAY_COUNT] = {0};
    if (!(count == 1 ? view_stacked : view_separate)(arrays, files, request->n))
        return false;
    const stored_array *d = &arrays[ARRAY_D];
    if (d->batch > 1 && (d->batch == d->n || !request->n))
        systems_add_notice(systems, request->path,
                           "read as %" PRId64 " systems of %" PRId64
                           " rows, in the order (batch, n)%s",
                           d->batch, d->n, d->batch == d->n ? "" : "; --n picks the other axis");
    return stored_load(systems, arrays, request);
}
