/* Where a kernel reads and writes, and with which types, by its PTX alone. */
#ifndef HARNESS_PROGRAM_PTX_ACCESS_H
#define HARNESS_PROGRAM_PTX_ACCESS_H

#include "harness/program/ptx/ptx.h"
#include "kernels/watch/plan.h"

#include <stddef.h>

/* The PTX of all files that are linked together. The text must outlive it. */
typedef struct {
    ptx_function *functions;
    size_t function_count, function_capacity;
    ptx_span *variables;
    size_t variable_count, variable_capacity;
} ptx_module;

void module_read(ptx_module *m, const char *ptx);
const ptx_function *module_find(const ptx_module *m, ptx_span name);
void module_clear(ptx_module *m);

typedef struct {
    watch_slot *slots; /* to be freed */
    size_t slot_count;
    bool rounds;         /* it computes with floats or doubles */
    bool casts;          /* it takes floors or ceilings, or cuts floats to integers */
    bool writes_surface; /* which has no address to watch */
} kernel_access;

kernel_access access_of(const ptx_module *m, const ptx_function *kernel);

/* The same. It also tells `listener` of each load and store, once for each slot that it may reach.
 * `type` is that of the memory there, or 0. */
typedef void access_listener(const char *instruction, const watch_slot *slot, word_type type,
                             void *context);
kernel_access access_tell(const ptx_module *m, const ptx_function *kernel,
                          access_listener *listener, void *context);
/* Whether a slot is shared or local memory, or a table of the compiler's. */
bool access_is_private(const watch_slot *slot);

/* layout.c: one load or store, at offset + k stride bytes from a pointer, for unknown k. */
typedef struct {
    size_t slot;
    int64_t offset, stride;
    int bytes;
    word_type type; /* 0 where bytes are only moved */
    const char *instruction;
} typed_access;

/* Fills in a slot's layout from its own among these accesses. */
void layout_find(char *layout, size_t slot, const typed_access *all, size_t count);
/* The type of every word at offset + k stride; 0 if they have no one type. */
word_type layout_type_at(const char *layout, int64_t offset, int64_t stride);

#endif
