#include "harness/program/inject/plan.h"

#include "harness/base/hash.h"
#include "harness/base/text.h"
#include "harness/program/ptx/access.h"

#include <stdlib.h>

/* A recording is kept with the tests, so it must be small. */
enum { RECORDED_BYTES = 1 << 14 };

static void *with_room(void *array, size_t count, size_t size) {
    return allocated(realloc(array, (count + 1) * size));
}

static void add_kernel(program_plan *p, const char *name, kernel_access access) {
    watch_plan *h = &p->head;
    words_add(&p->names, name);
    p->kernels = with_room(p->kernels, h->kernel_count, sizeof *p->kernels);
    p->kernels[h->kernel_count++] =
        (watch_kernel){hash_text(0, name), h->slot_count, (uint32_t)access.slot_count,
                       access.rounds, access.casts};
    p->slots = with_room(p->slots, h->slot_count + access.slot_count, sizeof *p->slots);
    memcpy(p->slots + h->slot_count, access.slots, access.slot_count * sizeof *p->slots);
    h->slot_count += (uint32_t)access.slot_count;
    if (access.writes_surface && access.rounds)
        p->unseeable = "what a kernel writes to a surface";
    free(access.slots);
}

static void add_kernels_of(program_plan *p, const char *ptx, const event_log *run) {
    ptx_module m;
    module_read(&m, ptx);
    size_t position = 0;
    for (logged_kernel k; log_next_kernel(&k, run, &position); free(k.symbol)) {
        const ptx_function *f = module_find(&m, (ptx_span){k.symbol, (int)strlen(k.symbol)});
        if (f && !words_have(&p->names, k.name))
            add_kernel(p, k.name, access_of(&m, f));
    }
    module_clear(&m);
}

void plan_make(program_plan *p, const device_code *code, const event_log *run) {
    *p = (program_plan){.head.bytes = job_recording() ? RECORDED_BYTES : PLAN_MIB << 20};
    char *linked = NULL;
    for (const device_unit *u = code->units; u < code->units + code->count; u++) {
        text_set(&linked, "%s%s", u > code->units && u->image == u[-1].image ? linked : "", u->ptx);
        if (u + 1 == code->units + code->count || u[1].image != u->image)
            add_kernels_of(p, linked, run);
    }
    free(linked);
    size_t position = 0;
    for (logged_kernel k; log_next_kernel(&k, run, &position); free(k.symbol))
        if (words_have(&p->names, k.name)) {
            p->counts = with_room(p->counts, p->head.count_count, sizeof *p->counts);
            p->counts[p->head.count_count++] =
                (watch_count){hash_text(hash_text(0, k.process), k.name), k.calls};
        }
}

void plan_clear(program_plan *p) {
    free(p->kernels), free(p->slots), free(p->counts);
    words_clear(&p->names);
    *p = (program_plan){0};
}

bool plan_write(const program_plan *p, const watch_request *request, const char *folder,
                failure *why) {
    watch_plan head = p->head;
    head.seed = request->seed, head.seed_drifts = request->seed_drifts, head.late = request->late;
    (void)snprintf(head.noisy, sizeof head.noisy, "%s/tmp",
                   request->images ? request->images->folder : "");
    (void)snprintf(head.states, sizeof head.states, "%s", text_or(request->states, ""));
    char *path = text_of("%s/" WATCH_PLAN, folder);
    FILE *out = fopen(path, "we");
    if (out) {
        fwrite(&head, sizeof head, 1, out);
        fwrite(p->kernels, sizeof *p->kernels, head.kernel_count, out);
        fwrite(p->slots, sizeof *p->slots, head.slot_count, out);
        fwrite(p->counts, sizeof *p->counts, head.count_count, out);
    }
    const bool written =
        (out && fclose(out) == 0) || fail(why, EXIT_BAD_INPUT, "cannot write %s", path);
    free(path);
    return written;
}

bool plan_expects(const program_plan *p, size_t kernel) {
    const watch_kernel *k = &p->kernels[kernel];
    for (uint32_t i = 0; k->rounds && i < k->slot_count; i++)
        if (p->slots[k->first_slot + i].written)
            return true;
    return false;
}
