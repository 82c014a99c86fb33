/* Each record becomes one field for each type in its layout, over the same bytes. A field's mask
 * keeps the words of its own type, and of a launch only those that the launch changed. */
#include "harness/program/observe/observation.h"

#include "harness/base/allocation.h"
#include "harness/base/hash.h"

#include <stdlib.h>

static const struct {
    word_type word;
    value_type value;
} types[] = {{WORD_FLOAT, {VALUE_REAL, 4, false}},
             {WORD_DOUBLE, {VALUE_REAL, 8, false}},
             {WORD_HALVES, {VALUE_REAL, 2, false}},
             {WORD_INTEGER, {VALUE_SIGNED, 4, false}},
             {WORD_UNKNOWN, {VALUE_UNKNOWN, 4, false}}};

uint64_t device_array(const field *f) {
    const watch_record *r = f->seen;
    const bool is_copy = r->kind == SEEN_COPY;
    const uint64_t slot = hash_bytes(r->kernel_key, &r->slot, offsetof(watch_slot, written));
    return hash_add(hash_add(hash_add(hash_text(slot, r->slot.variable), is_copy),
                             is_copy ? r->part : r->part / WATCH_PIECES),
                    (uint64_t)f->type.kind << 8 | f->type.bytes);
}

uint64_t device_series(const field *f) {
    return hash_add(hash_add(device_array(f), f->seen->kind), f->seen->part);
}

int64_t device_element(const field *f, size_t index) {
    const watch_record *r = f->seen;
    const uint64_t byte = index * f->type.bytes;
    return (r->offset + (int64_t)(byte / r->block_bytes * r->pitch + byte % r->block_bytes)) /
           f->type.bytes;
}

/* A launch is the same as another run's only if the same launches led up to it. */
static uint64_t key_of(const field *f) {
    const watch_record *r = f->seen;
    const uint64_t when = r->is_last && r->kind == SEEN_COPY ? 0
                          : r->kind == SEEN_LATE             ? (uint64_t)r->number
                                                 : hash_add(r->history, (uint64_t)r->number);
    return hash_add(hash_add(device_series(f), when), f->count);
}

static uint8_t *mask_of(const field *f, const char *layout, word_type type,
                        const uint8_t *changed) {
    const int64_t words = (int64_t)strlen(layout);
    const bool is_uniform = strspn(layout, (char[]){(char)type, '\0'}) == (size_t)words;
    if (is_uniform && !changed)
        return NULL;
    uint8_t *mask = allocated(calloc(f->count / 8 + 1, 1));
    if (is_uniform && f->type.bytes == 4)
        return memcpy(mask, changed, f->count / 8 + 1);
    const size_t phase = (size_t)(f->seen->offset / 4 % words + words),
                 own_bits = f->type.bytes > 4 ? 3 : 1;
    for (size_t i = 0; i < f->count; i++) {
        const size_t word = i * f->type.bytes / 4;
        if ((!changed || (size_t)changed[word / 8] >> word % 8 & own_bits) &&
            (is_uniform || layout[(phase + word) % (size_t)words] == (char)type))
            mask[i / 8] |= (uint8_t)(1U << i % 8);
    }
    return mask;
}

static void add_fields(document *d, const watch_record *r, const unsigned char *bytes) {
    const uint64_t size = r->blocks * r->block_bytes;
    const bool is_aligned = r->offset % (strchr(r->slot.layout, WORD_DOUBLE) ? 8 : 4) == 0;
    const char *layout =
        *r->slot.layout && is_aligned ? r->slot.layout : (char[]){WORD_UNKNOWN, '\0'};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (!strchr(layout, (char)types[i].word))
            continue;
        field *f = document_add_field(d);
        *f = (field){.type = types[i].value, bytes, .seen = r};
        f->count = (f->type.kind == VALUE_REAL ? size : size + 3) / f->type.bytes;
        f->written = mask_of(f, layout, types[i].word,
                             watch_mask_bytes(r) ? bytes + watch_padded(size) : NULL);
        f->key = key_of(f);
    }
}

/* Another program's kernels have other names, but the copy in the same place is the same array. */
static const watch_record *as_in_model(const watch_record *r, const document *model) {
    for (size_t i = 0; model && r->kind == SEEN_COPY && !*r->kernel && i < model->field_count;
         i++) {
        const watch_record *known = model->fields[i].seen;
        if (known->kind == SEEN_COPY && known->copy == r->copy && known->is_last == r->is_last &&
            known->part == r->part && known->blocks == r->blocks &&
            known->block_bytes == r->block_bytes && known->pitch == r->pitch)
            return known;
    }
    return r;
}

/* A run that crashed may have left its last record cut short. */
bool device_read(document *d, const char *path, const document *model, failure *why) {
    size_t size = 0;
    const unsigned char *bytes = document_map(d, path, &size, why);
    for (size_t at = 0; bytes && at + sizeof(watch_record) <= size;) {
        const watch_record *r = (const watch_record *)(bytes + at);
        at += sizeof *r + watch_padded(r->blocks * r->block_bytes) + watch_mask_bytes(r);
        if (at <= size)
            add_fields(d, as_in_model(r, model), (const unsigned char *)(r + 1));
    }
    document_finish(d);
    return bytes != NULL;
}
