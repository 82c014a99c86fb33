/* The host reads managed and pinned memory with no copy that we could see, so a launch that was
 * not watched may leave a result there. Each such allocation is therefore also compared across all
 * of a kernel's launches: from before the first that may write it to after the last. */
#include "kernels/watch/watch.h"

#include "harness/base/table.h"

#include <search.h>

/* Each allocation gets this share of the plan's bytes, until those are used up. */
enum { SHARES = 256, FIRST_PART = WATCH_PIECES << 24 };

typedef struct {
    pointer_use use;
    sample before;
} first_state;

static first_state *states;
static size_t state_count;

void host_memory_note(const pointer_use *use) {
    static void *known;
    static uint64_t held;
    const uint64_t key = hash_add(use->kernel->key, use->range.start);
    if (held >= watch.plan->bytes || tfind(&key, &known, table_order) || watch.captures > 0 ||
        cuCtxSynchronize() != CUDA_SUCCESS)
        return;
    watch_checked(
        tsearch(memcpy(watch_checked(malloc(sizeof key)), &key, sizeof key), &known, table_order));
    first_state *state = WATCH_APPEND(states, state_count);
    *state = (first_state){
        *use, sample_plan(SEEN_LAUNCH, use, (int64_t)(use->range.start - use->address),
                          use->range.end - use->range.start, watch.plan->bytes / SHARES)};
    watch_record *r = &state->before.record;
    r->part = FIRST_PART + WATCH_PIECES * (uint32_t)state_count;
    r->is_last = r->on_host = true;
    state->before.bytes = sample_read(&state->before);
    held += r->blocks * r->block_bytes;
}

/* Other kernels have written it meanwhile, and in a pool their arrays may have other types. */
static bool still_has_one_type(const pointer_use *use) {
    memory_range now;
    if (!memory_find(&now, use->range.start) || now.end != use->range.end)
        return false;
    for (const pointer_use *other = memory_use_at(use->range.start); other;
         other = memory_use_after(other->address))
        if (strcmp(other->layout, use->layout) != 0 || !memory_starts_element(use, other->address))
            return false;
    return true;
}

void host_memory_compare(void) {
    for (size_t i = 0; i < state_count; i++) {
        const pointer_use *use = &states[i].use;
        sample *s = &states[i].before;
        if (!s->bytes || use->kernel->launches != use->kernel->expected)
            continue;
        unsigned char *after = still_has_one_type(use) ? sample_read(s) : NULL;
        s->record.number = use->kernel->launches;
        s->record.time = watch.time, s->record.history = watch.history;
        if (after)
            sample_write(&s->record, after, s->bytes);
        free(after), free(s->bytes);
        s->bytes = NULL;
    }
}
