#include "harness/program/judge/memo.h"

#include "harness/base/allocation.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    field_runs runs;
    deviation found;
} memo_entry;

static int by_runs(const void *left, const void *right) {
    return memcmp(left, right, offsetof(field_runs, beside_floats) + sizeof(bool));
}

deviation memo_deviation(deviation_memo *memo, const field_runs *runs) {
    if (!memo || runs->precise->count < FIELD_CHUNK)
        return deviation_of(runs);
    const memo_entry *known;
#pragma omp critical(memo)
    {
        memo_entry *const *node = tfind(runs, &memo->tree, by_runs);
        known = node ? *node : NULL;
    }
    if (known)
        return known->found;
    memo_entry *entry = allocated(malloc(sizeof *entry));
    *entry = (memo_entry){*runs, deviation_of(runs)};
#pragma omp critical(memo)
    allocated(tsearch(entry, &memo->tree, by_runs));
    return entry->found; // NOLINT(clang-analyzer-unix.Malloc): the tree has it
}

void memo_clear(deviation_memo *memo) {
    tdestroy(memo->tree, free);
    memo->tree = NULL;
}
