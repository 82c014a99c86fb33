#include "harness/input/rhs.h"

#include "harness/input/market.h"
#include "harness/input/npy_header.h"
#include "harness/input/systems.h"

#include <gsl/gsl_rng.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool append(rhs *r, source *s, number value) {
    number *grown = source_grow(s, r->values, r->count, sizeof value);
    if (!grown)
        return false;
    r->values = grown;
    r->values[r->count++] = value;
    return true;
}

/* All zero. */
static bool reserve(rhs *r, source *s, int64_t count) {
    r->count = (size_t)count;
    r->values = calloc(r->count, sizeof *r->values);
    return r->values || source_fail(s, 0, "out of memory");
}

static bool check_rows(source *s, int64_t line, int64_t rows, int64_t n) {
    return rows == n ||
           source_fail(s, line, "the right-hand side has %" PRId64 " rows, and the matrix %" PRId64,
                       rows, n);
}

/* The generator takes 32 bits of seed, so the high ones are folded in. */
static bool generate(rhs *r, source *s, int64_t n, uint64_t seed) {
    if (!reserve(r, s, n))
        return false;
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed ^ (seed >> 32));
    for (int64_t row = 0; row < n; row++) {
        double value = 2 * gsl_rng_uniform_pos(random) - 1;
        r->values[row] = (number){value, (float)value};
    }
    gsl_rng_free(random);
    return true;
}

static bool read_sparse_column(rhs *r, market *m, const input_request *request) {
    source *s = m->source;
    if (!reserve(r, s, m->rows))
        return false;
    bool *given = calloc((size_t)m->rows, sizeof *given);
    if (!given)
        return source_fail(s, 0, "out of memory");
    for (market_entry entry; !s->failed && market_next(&entry, m, request);) {
        if (given[entry.row])
            source_fail(s, entry.line, "row %" PRId64 " is given twice", entry.row + 1);
        given[entry.row] = true;
        r->values[entry.row] = entry.value;
    }
    free(given);
    return !s->failed;
}

static bool read_market_entries(rhs *r, market *m, const input_request *request) {
    if (m->columns > 1 && (m->coordinate || m->mirror))
        return source_fail(m->source, m->size_line,
                           "several right-hand sides must be a general array");
    if (m->coordinate)
        return read_sparse_column(r, m, request);
    for (market_entry entry; market_next(&entry, m, request);)
        if (!append(r, m->source, entry.value))
            return false;
    return !m->source->failed;
}

static bool read_market(rhs *r, source *s, int64_t n, const input_request *request) {
    market m;
    bool ok = market_open(&m, s) && check_rows(s, m.size_line, m.rows, n) &&
              read_market_entries(r, &m, request);
    market_close(&m);
    return ok;
}

static bool read_npy(rhs *r, source *s, int64_t n, const input_request *request) {
    npy_header h;
    if (!npy_header_read(&h, s))
        return false;
    if (h.axes > 2 || h.shape[0] != n)
        return source_fail(s, 0,
                           "the shape is %s; the matrix needs (%" PRId64 ",) or (%" PRId64 ", k)",
                           h.shape_text, n, n);
    stored_array view = npy_header_view(&h, h.axes == 2 ? 1 : -1, 0);
    if (!problem_check_size(s->path, n, view.batch, s->why) || !reserve(r, s, n * view.batch))
        return false;
    for (int64_t i = 0; i < n * view.batch; i++) {
        double value = stored_get(&view, i / n, i % n);
        if (request->precision == PRECISION_F32 && isfinite(value) && isinf((float)value))
            return source_fail(s, 0, "row %" PRId64 ": the value %s", i % n,
                               number_fault(NUMBER_PAST_F32));
        r->values[i] = (number){value, (float)value};
    }
    return true;
}

static char *without_trailing_separators(char *line) {
    for (size_t length = strlen(line); length > 0 && strchr(",;" BLANKS, line[length - 1]);)
        line[--length] = '\0';
    return line;
}

/* Only the first may start like a number, so that bad values are not all passed over. */
static bool is_heading(const char *word, bool first) {
    return number_classify(word) == NUMBER_INVALID && (first || !strchr("+-." DIGITS, *word));
}

/* As this index and a value would be written: 1,5 or 1,1e-05, but not 1,05 or 1,0E+00. */
static bool may_be_indexed(const char *word, size_t index) {
    char *comma = NULL;
    return strtoull(word, &comma, 10) == index && comma > word && *comma == ',' &&
           (comma[1] != '0' || comma[2] == '\0');
}

static bool append_line(rhs *r, decimal_marks *marks, source *s, const record *words,
                        const input_request *request) {
    const char *word = words->fields[0];
    if (words->count > 1 || (strpbrk(word, ",;") && number_classify(word) == NUMBER_INVALID))
        return source_fail(s, s->line, "expected one value a line, with no index or other column");
    number value;
    return marks_parse(&value, marks, s, word, request) && append(r, s, value);
}

/* One value a line, after any headings. */
static bool read_text(rhs *r, source *s, int64_t n, const input_request *request) {
    record words;
    decimal_marks marks = {0};
    bool first = true, indexed_from_0 = true, indexed_from_1 = true;
    int64_t last_heading = 0;
    record_init(&words, s);
    for (char *line; !s->failed && (line = source_line(s));) {
        record_split(&words, without_trailing_separators(line), ' ');
        if (words.count == 0 || strchr("#!%", *words.fields[0]))
            continue;
        bool heading = r->count == 0 && is_heading(words.fields[0], first);
        first = false;
        if (heading) {
            last_heading = s->line;
            continue;
        }
        indexed_from_0 &= may_be_indexed(words.fields[0], r->count);
        indexed_from_1 &= may_be_indexed(words.fields[0], r->count + 1);
        if (append_line(r, &marks, s, &words, request) && (int64_t)r->count > n)
            source_fail(s, s->line, "more than the matrix's %" PRId64 " rows", n);
    }
    record_clear(&words);
    if (!s->failed && (indexed_from_0 || indexed_from_1) && r->count > 0)
        return source_fail(s, marks.comma_line,
                           "'%s' may be one value or two columns; write one value a line, with a "
                           "decimal point and no index",
                           marks.first_comma);
    if (!s->failed && last_heading && (int64_t)r->count < n)
        return source_fail(s, last_heading,
                           "this is not a number, and only %zu of the matrix's %" PRId64
                           " rows follow it",
                           r->count, n);
    return !s->failed && marks_check(&marks, s) && check_rows(s, 0, (int64_t)r->count, n);
}

bool rhs_read(rhs *r, input_systems *systems, source *matrix, int64_t n,
              const input_request *request) {
    *r = (rhs){0};
    if (!request->rhs_path && request->rhs_is_zero)
        return reserve(r, matrix, n);
    if (!request->rhs_path) {
        systems_add_notice(
            systems, matrix->path,
            "no --rhs, so the right-hand side is random in (-1, 1), from seed %" PRIu64,
            request->seed);
        return generate(r, matrix, n, request->seed);
    }
    source s;
    bool ok = source_open(&s, request->rhs_path, matrix->why) &&
              (market_recognise(&s)                ? read_market
               : source_starts_with(&s, NPY_MAGIC) ? read_npy
                                                   : read_text)(r, &s, n, request);
    source_close(&s);
    return ok;
}
