/* Records that start with a key of 64 bits. An empty table is NULL, and tdestroy frees one. */
#ifndef HARNESS_BASE_TABLE_H
#define HARNESS_BASE_TABLE_H

#include "harness/base/allocation.h"

#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static inline int table_order(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* The record with the key of `blank`. If there is none, a copy of `blank` is added. */
static inline void *table_entry(void **table, const void *blank, size_t size) {
    void **entry = allocated(tsearch(blank, table, table_order));
    return *entry = *entry == blank ? memcpy(allocated(malloc(size)), blank, size) : *entry;
}

#endif
