#include "harness/base/text.h"
#include "harness/model/fields.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FIELD(type, name) {NULL, #name, TYPE_##type, offsetof(ENTRY, name), NULL},
#define CHOICE(type, name) {NULL, #name, TYPE_CHOICE, offsetof(ENTRY, name), type##_names},
#define ENTRY result_row
const field_info row_fields[] = {
#include "harness/model/row_fields.def"
    {0}};
#undef ENTRY
#define ENTRY result_kernel
const field_info kernel_fields[] = {
#include "harness/model/kernel_fields.def"
    {0}};
#undef ENTRY
#define ENTRY result_line
const field_info line_fields[] = {
#include "harness/model/line_fields.def"
    {0}};
#undef ENTRY
#define ENTRY result_array
static const field_info array_fields[] = {
#include "harness/model/array_fields.def"
    {0}};
#undef ENTRY
#define ENTRY result_output
static const field_info output_fields[] = {
#include "harness/model/output_fields.def"
    {0}};
#undef FIELD

#define LIST(name)                                                                                 \
    {                                                                                              \
#name "s", #name, name##_fields, sizeof(result_##name), offsetof(results, name##s),        \
            offsetof(results, name##_count)                                                        \
    }
const list_info result_lists[] = {LIST(row),   LIST(kernel), LIST(line),
                                  LIST(array), LIST(output), {0}};

const field_info run_fields[] = {
#define FIELD(object, type, name) {#object, #name, TYPE_##type, offsetof(results, name), NULL},
#include "harness/model/run_fields.def"
#undef FIELD
    {0}};

static void mark_unmeasured(void *zeroed_record, const field_info *fields) {
    for (const field_info *field = fields; field->name; field++)
        if (field->type == TYPE_REAL)
            FIELD_OF(REAL, zeroed_record, field) = NAN;
        else if (field->type == TYPE_COUNT)
            FIELD_OF(COUNT, zeroed_record, field) = -1;
}

static void free_fields(void *record, const field_info *fields) {
    for (const field_info *field = fields; field->name; field++)
        if (field->type == TYPE_TEXT)
            free(FIELD_OF(TEXT, record, field));
        else if (field->type == TYPE_SERIES)
            free(FIELD_OF(SERIES, record, field).points);
}

void results_init(results *r) {
    *r = (results){0};
    mark_unmeasured(r, run_fields);
}

size_t list_count(const results *r, const list_info *list) {
    return *(const size_t *)((const char *)r + list->count_offset);
}

void *list_entry(const results *r, const list_info *list, size_t index) {
    char *entries = NULL;
    memcpy(&entries, (const char *)r + list->entries_offset, sizeof entries);
    return entries ? entries + index * list->entry_size : NULL;
}

/* The capacity is the next power of two. */
void *list_add(results *r, const list_info *list) {
    const size_t count = list_count(r, list);
    char *entries = list_entry(r, list, 0);
    if (!entries || (count & (count - 1)) == 0)
        entries = allocated(reallocarray(entries, count ? 2 * count : 1, list->entry_size));
    memcpy((char *)r + list->entries_offset, &entries, sizeof entries);
    ++*(size_t *)((char *)r + list->count_offset);
    void *entry = memset(entries + count * list->entry_size, 0, list->entry_size);
    mark_unmeasured(entry, list->fields);
    return entry;
}

result_row *results_add_row(results *r) {
    return list_add(r, &result_lists[0]);
}

result_kernel *results_add_kernel(results *r) {
    return list_add(r, &result_lists[1]);
}

result_line *results_add_line(results *r) {
    return list_add(r, &result_lists[2]);
}

result_array *results_add_array(results *r) {
    return list_add(r, &result_lists[3]);
}

result_output *results_add_output(results *r) {
    return list_add(r, &result_lists[4]);
}

void results_clear(results *r) {
    for (const list_info *list = result_lists; list->name; list++) {
        for (size_t i = 0; i < list_count(r, list); i++)
            free_fields(list_entry(r, list, i), list->fields);
        free(list_entry(r, list, 0));
    }
    free_fields(r, run_fields);
    results_init(r);
}

void row_set_build(result_row *row, const variant *v) {
    text_set(&row->kernel, "%s", v->kernel);
    text_set(&row->flag_set, "%s", v->set->name);
    text_set(&row->baseline, "%s", v->baseline);
    if (v->set->source_edit)
        text_set(&row->source_edit, "%s", v->set->source_edit);
    row->rank = v->set->rank;
    row->role = v->role;
}

void row_set_variant(result_row *row, const variant *v) {
    text_set(&row->variant, "%s", v->name);
    text_set(&row->flags, "%s", v->flags);
    row_set_build(row, v);
}

void row_set_status(result_row *row, row_status code, const char *words) {
    text_set(&row->status, "%s", text_or(words, row_status_names[code]));
    row->status_code = code;
    row->ran = code == STATUS_OK || code > STATUS_LEFT_OUT;
}

void row_set_verdict(result_row *row, verdict_code verdict) {
    text_set(&row->verdict, "%s", verdict_code_names[verdict]);
}
