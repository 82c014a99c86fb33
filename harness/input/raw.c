#include "harness/input/raw.h"

#include "harness/input/systems.h"

#include <byteswap.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MARKER_BYTES = 4, CONVINCING_RECORDS = 100 };

/* A negative length marks a record that goes on in the next one. */
static int64_t marker_at(const source *s, int64_t offset, bool swapped) {
    uint32_t bits;
    memcpy(&bits, s->bytes + offset, sizeof bits);
    return llabs((int32_t)(swapped ? bswap_32(bits) : bits));
}

static bool has_record_markers(const source *s, bool swapped) {
    int64_t offset = 0;
    for (int records = 0; offset < s->size && records < CONVINCING_RECORDS; records++) {
        int64_t length = offset + MARKER_BYTES <= s->size ? marker_at(s, offset, swapped) : 0;
        offset += length + 2 * MARKER_BYTES;
        bool only_zeros = records == 0 && length == 0;
        if (only_zeros || offset > s->size ||
            marker_at(s, offset - MARKER_BYTES, swapped) != length)
            return false;
    }
    return true;
}

bool raw_check_unmarked(source *s, bool swapped) {
    return !has_record_markers(s, swapped) ||
           source_fail(s, 0,
                       "it has the record markers of Fortran's sequential unformatted I/O; "
                       "write it with access='stream'");
}

static bool describe(stored_array *type, const input_request *request, source *s) {
    const char *raw = request->raw;
    if ((strncmp(raw, "f32", 3) != 0 && strncmp(raw, "f64", 3) != 0) ||
        (raw[3] && strcmp(raw + 3, "be") != 0))
        return source_fail(s, 0, "--raw is '%.20s'; it must be f32, f64, f32be or f64be", raw);
    type->precision = raw[1] == '3' ? PRECISION_F32 : PRECISION_F64;
    type->swapped = (raw[3] != '\0') != HOST_IS_BIG_ENDIAN;
    return true;
}

static bool holds(const source *s, int64_t batch, int64_t values, const stored_array *type) {
    return s->size == batch * values * (int64_t)precision_size(type->precision);
}

static bool wrong_size(source *s, int64_t values, const stored_array *type,
                       const input_request *request) {
    if (!raw_check_unmarked(s, !type->swapped))
        return false;
    int64_t bytes = values * (int64_t)precision_size(type->precision);
    char expected[64] = "a multiple of";
    if (type->batch > 1 && (request->batch || s != type->source))
        (void)snprintf(expected, sizeof expected, "%" PRId64 " times", type->batch);
    return source_fail(s, 0,
                       "it has %" PRId64 " bytes, not %s the %" PRId64
                       " that one system takes with --raw %s --n %" PRId64 "%s",
                       s->size, expected, bytes, request->raw, request->n,
                       request->batch ? "; check --batch too" : "");
}

static stored_array view(stored_array array, source *s, int64_t offset, int64_t n,
                         bool interleaved) {
    array.source = s;
    array.bytes = s->bytes + (size_t)offset * precision_size(array.precision);
    array.n = n;
    array.row_step = interleaved ? array.batch : 1;
    array.system_step = interleaved ? 1 : n;
    return array;
}

static bool is_off_diagonal(int array) {
    return array == ARRAY_A || array == ARRAY_C;
}

static bool view_stacked(stored_array *arrays, source *s, const stored_array *type,
                         const input_request *request) {
    int64_t n = request->n, offset = 0;
    /* With a batch taken from the size, a file cut short could pass for one without corners. */
    bool lacks_corners =
        (request->batch || type->batch == 1) && holds(s, type->batch, ARRAY_COUNT * n - 2, type);
    if (!lacks_corners && !holds(s, type->batch, ARRAY_COUNT * n, type))
        return wrong_size(s, ARRAY_COUNT * n, type, request);
    for (int array = 0; array < ARRAY_COUNT; array++) {
        int64_t rows = n - (lacks_corners && is_off_diagonal(array));
        arrays[array] = view(*type, s, offset, rows, request->interleaved);
        offset += rows * type->batch;
    }
    return true;
}

static bool view_separate(stored_array *arrays, source *files, const stored_array *type,
                          const input_request *request) {
    for (int array = ARRAY_D; array >= 0; array--) {
        source *s = &files[array];
        int64_t rows = request->n;
        rows -= is_off_diagonal(array) && holds(s, type->batch, rows - 1, type);
        if (!holds(s, type->batch, rows, type))
            return wrong_size(s, rows, type, request);
        arrays[array] = view(*type, s, 0, rows, request->interleaved);
    }
    return true;
}

bool raw_read(input_systems *systems, source *files, int count, const input_request *request) {
    stored_array type = {.source = &files[count - 1], .batch = request->batch};
    if (request->n < 1)
        return source_fail(files, 0, "--raw needs --n, the rows in one system");
    if (!describe(&type, request, files))
        return false;
    /* Only in the data's byte order: in the other, a run of 2.0f looks like records of 64 bytes. */
    for (int i = 0; i < count; i++)
        if (!source_map(&files[i]) || !raw_check_unmarked(&files[i], type.swapped))
            return false;
    int64_t system_bytes =
        request->n * (count == 1 ? ARRAY_COUNT : 1) * (int64_t)precision_size(type.precision);
    if (!type.batch)
        type.batch = type.source->size > system_bytes ? type.source->size / system_bytes : 1;

    stored_array arrays[ARRAY_COUNT] = {0};
    if (!(count == 1 ? view_stacked : view_separate)(arrays, files, &type, request))
        return false;
    if (!request->batch && type.batch > 1)
        systems_add_notice(systems, request->path,
                           "read as %" PRId64 " systems of %" PRId64 " rows, %s", type.batch,
                           request->n,
                           request->interleaved ? "interleaved" : "one system after another");
    return stored_load(systems, arrays, request);
}
