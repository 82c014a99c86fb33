/* results.json in memory: all that tables, plots, verdicts and comparisons may know. */
#ifndef HARNESS_MODEL_RESULTS_H
#define HARNESS_MODEL_RESULTS_H

#include "harness/base/failure.h"
#include "harness/base/text.h"
#include "harness/model/program_choices.h"
#include "harness/model/variant.h"

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define RESULTS_FORMAT 1

typedef char *field_TEXT; /* owned */
typedef double field_REAL;
typedef int64_t field_COUNT;
typedef bool field_FLAG;
typedef struct {
    struct series_point {
        int64_t step;
        double value;
    } * points; /* owned */
    size_t count;
} field_SERIES;

#define FIELD(type, name) field_##type name;
#define CHOICE(type, name) type name;
typedef struct {
#include "harness/model/row_fields.def"
} result_row;

typedef struct {
#include "harness/model/kernel_fields.def"
} result_kernel;

typedef struct {
#include "harness/model/line_fields.def"
} result_line;

typedef struct {
#include "harness/model/array_fields.def"
} result_array;

typedef struct {
#include "harness/model/output_fields.def"
} result_output;
#undef FIELD
#undef CHOICE

typedef struct {
#define FIELD(object, type, name) field_##type name;
#include "harness/model/run_fields.def"
#undef FIELD
    result_row *rows;
    result_kernel *kernels;
    result_line *lines;
    result_array *arrays;
    result_output *outputs;
    size_t row_count, kernel_count, line_count, array_count, output_count;
} results;

/* The most variants that a run may have, and so the most rows of one problem. */
enum { VARIANT_LIMIT = 128 };

/* These start every field as "not measured". A new entry may move the earlier ones. */
void results_init(results *r);
result_row *results_add_row(results *r);
result_kernel *results_add_kernel(results *r);
result_line *results_add_line(results *r);
result_array *results_add_array(results *r);
result_output *results_add_output(results *r);
void results_clear(results *r);

/* Fills in the fields that say which build a row is. */
void row_set_variant(result_row *row, const variant *v);
/* `words` may be NULL for STATUS_OK. */
void row_set_status(result_row *row, row_status code, const char *words);
void row_set_verdict(result_row *row, verdict_code verdict);

/* Reads FOLDER/results.json. */
bool results_load(results *r, const char *folder, failure *why);
/* The same from a stream, which `name` names in messages. Both initialise r, and leave it empty on
 * failure. */
bool results_read_json(results *r, FILE *in, const char *name, failure *why);

void results_write_json(FILE *out, const results *r);
void results_write_csv(FILE *out, const results *r);

#endif
