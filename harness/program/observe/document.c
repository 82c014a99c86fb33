#include "harness/program/observe/document.h"

#include "harness/base/scratch.h"
#include "harness/base/table.h"
#include "harness/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct mapping {
    void *start;
    size_t size;
    struct mapping *earlier;
};

static const unsigned char *map(document *d, int file, size_t offset, size_t end) {
    const size_t before = offset % (size_t)getpagesize(), size = end - offset + before;
    if (end == offset)
        return (const unsigned char *)"";
    void *start = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, (off_t)(offset - before));
    if (start == MAP_FAILED)
        return NULL;
    struct mapping *added = allocated(malloc(sizeof *added));
    *added = (struct mapping){start, size, d->mappings};
    d->mappings = added;
    return (const unsigned char *)start + before;
}

const unsigned char *document_map(document *d, const char *path, size_t *size, failure *why) {
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const off_t end = file < 0 ? -1 : lseek(file, 0, SEEK_END);
    const unsigned char *bytes = end < 0 ? NULL : map(d, file, 0, *size = (size_t)end);
    if (!bytes)
        fail(why, EXIT_BAD_INPUT, "cannot read the results of a run: %s", strerror(errno));
    if (file >= 0)
        close(file);
    return bytes;
}

bool document_store(document *d, const void *bytes, size_t size, failure *why) {
    if (!d->store) {
        const char *folder = scratch_folder(why);
        if (!folder)
            return false;
        char *name = text_of("%s/values-XXXXXX", folder);
        d->store = mkostemp(name, O_CLOEXEC);
        (void)unlink(name);
        free(name);
    }
    for (const char *next = bytes, *end = next + size; next < end;) {
        const ssize_t written = write(d->store, next, (size_t)(end - next));
        if (written < 0)
            return fail(why, EXIT_BAD_INPUT, "cannot keep the results of a run in %s: %s",
                        scratch_parent(), strerror(errno));
        next += written;
    }
    d->stored += size;
    return true;
}

const unsigned char *document_map_store(document *d, size_t offset, failure *why) {
    const unsigned char *bytes = map(d, d->store, offset, d->stored);
    if (!bytes)
        fail(why, EXIT_BAD_INPUT, "cannot read the results of a run: %s", strerror(errno));
    return bytes;
}

field *document_add_field(document *d) {
    d->fields = array_grown(d->fields, &d->field_capacity, d->field_count, sizeof *d->fields);
    d->fields[d->field_count] = (field){0};
    return &d->fields[d->field_count++];
}

int wording_compare(const void *left, const void *right) {
    const uint64_t a = ((const wording *)left)->words, b = ((const wording *)right)->words;
    return (a > b) - (a < b);
}

/* The mappings outlive the descriptor, and a run may write thousands of files. */
void document_finish(document *d) {
    if (d->field_count > 0)
        qsort(d->fields, d->field_count, sizeof *d->fields, table_order);
    if (d->store > 0)
        close(d->store);
    d->store = 0, d->stored = 0;
}

const field *document_find(const document *d, uint64_t key) {
    return d->field_count ? bsearch(&(field){.key = key}, d->fields, d->field_count, sizeof(field),
                                    table_order)
                          : NULL;
}

size_t document_count_values(const document *d) {
    size_t count = 0;
    for (size_t i = 0; d && i < d->field_count; i++)
        count += d->fields[i].count;
    return count;
}

void document_clear(document *d) {
    for (field *f = d->fields; f && f < d->fields + d->field_count; f++) {
        if (f->declared)
            free(f->declared->name);
        free(f->declared), free(f->written);
    }
    for (struct mapping *m; (m = d->mappings); free(m)) {
        d->mappings = m->earlier;
        munmap(m->start, m->size);
    }
    if (d->store > 0)
        close(d->store);
    free(d->path), free(d->fields), free(d->wordings);
    *d = (document){0};
}
