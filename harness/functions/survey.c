#include "harness/functions/survey.h"

#include "harness/base/allocation.h"
#include "harness/base/home.h"

#include <dlfcn.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

enum { AT_ONCE = 1 << 26, TIMINGS = 9 };

typedef struct {
    const device *gpu;
    const function_build *builds[MODE_COUNT];
    function_screen *screen;
    void *results, *slices; /* on the card */
} kernels;

static bool load(kernels *k, failure *why) {
    char *path = allocated(home_path("gpu/functions.so"));
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    if (library) {
        k->builds[MODE_PRECISE] = dlsym(library, "pcrbench_precise_functions");
        k->builds[MODE_FAST] = dlsym(library, "pcrbench_fast_functions");
        k->screen = dlsym(library, "pcrbench_screen_function");
    }
    return (k->builds[MODE_PRECISE] && k->builds[MODE_FAST] && k->screen) ||
           fail(why, EXIT_NO_GPU, "no GPU: %s", dlerror());
}

static bool screen_every_float(function_findings *slices, const kernels *k,
                               const function_rules *rules, math_mode mode, failure *why) {
    struct CUstream_st *stream = k->gpu->card.stream;
    for (uint64_t first = 0; first <= UINT32_MAX; first += AT_ONCE) {
        const argument_range range = {(uint32_t)first, AT_ONCE};
        function_findings *found = (function_findings *)k->slices + first / FUNCTION_SLICE;
        if (!device_check(k->builds[mode]->evaluate(k->results, rules->id, range, stream), why) ||
            !device_check(k->screen(found, k->results, rules, range, stream), why))
            return false;
    }
    return device_check(k->gpu->calls->download(slices, k->slices, SURVEY_SLICES * sizeof *slices),
                        why);
}

/* The builds take turns, so that a drifting clock treats them alike. */
static bool time_both(function_summary summaries[MODE_COUNT], const kernels *k, function_id id,
                      failure *why) {
    const device_interface *calls = k->gpu->calls;
    double ms[MODE_COUNT][TIMINGS];
    for (int turn = 0; turn < TIMINGS; turn++)
        for (int mode = 0; mode < MODE_COUNT; mode++) {
            const function_build *build = k->builds[mode];
            /* The first keeps the card busy while the timed one is queued. */
            if (!device_check(build->repeat(k->results, id, k->gpu->card.stream), why) ||
                !device_check(calls->mark(0), why) ||
                !device_check(build->repeat(k->results, id, k->gpu->card.stream), why) ||
                !device_check(calls->mark(1), why) ||
                !device_check(calls->elapsed(&ms[mode][turn], 0, 1), why))
                return false;
        }
    for (int mode = 0; mode < MODE_COUNT; mode++)
        summaries[mode].calls_a_second =
            1e3 * FUNCTION_TIMED_CALLS / gsl_stats_median(ms[mode], 1, TIMINGS);
    return true;
}

bool survey_run(survey *s, const device *gpu, failure *why) {
    kernels k = {.gpu = gpu};
    function_findings *slices = allocated(malloc(SURVEY_SLICES * sizeof *slices));
    bool ok = load(&k, why) &&
              device_check(gpu->calls->allocate(&k.results, AT_ONCE * sizeof(float)), why) &&
              device_check(gpu->calls->allocate(&k.slices, SURVEY_SLICES * sizeof *slices), why);
    for (function_id id = 0; ok && id < FUNCTION_COUNT; id++) {
        for (math_mode mode = 0; ok && mode < MODE_COUNT; mode++) {
            const function_rules rules = catalogue_rules(id, mode);
            ok = screen_every_float(slices, &k, &rules, mode, why) &&
                 survey_summarise(&s->of[id][mode], slices, &rules, why);
        }
        ok = ok && time_both(s->of[id], &k, id, why);
    }
    gpu->calls->release(k.results);
    gpu->calls->release(k.slices);
    free(slices);
    return ok;
}
