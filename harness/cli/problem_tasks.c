/* From the options that name a problem to its tasks and its device. */
#include "harness/cli/command.h"
#include "harness/cli/problem_options.h"

#include <stdio.h>
#include <string.h>

static task task_from(const problem_options *o, const problem_defaults *defaults) {
    return (task){.request = {.family = o->family,
                              .periodic = o->input.periodic,
                              .keep_unrounded = defaults->with_input_rounding,
                              .seed = o->input.seed,
                              .steps = o->steps,
                              .parameter = o->parameter},
                  .plan = {.order = o->order,
                           .shared_matrix = o->shared_matrix,
                           .timing = defaults->timing,
                           .purpose = PURPOSE_OWN,
                           .regime = o->steps > 1 ? SUSTAINED : COLD},
                  .first_step_only = defaults->first_step_only,
                  .sample = o->sample ? o->sample : defaults->sample};
}

static bool add_family(task_list *list, const problem_options *o, const problem_defaults *defaults,
                       failure *why) {
    task t = task_from(o, defaults);
    for (size_t i = 0; i < o->size_count; i++)
        for (precision p = PRECISION_F32; p <= PRECISION_F64; p++) {
            t.request.n = o->sizes[i];
            t.request.batch = o->rows ? o->rows / o->sizes[i] : o->input.batch;
            t.request.precision = p;
            bool wanted =
                p == o->input.precision || (defaults->both_precisions && !o->input.precision_given);
            if (wanted && !task_list_add(list, &t, why))
                return false;
        }
    return task_list_check_host(list, why);
}

static void say_notices(char *notices) {
    char *rest = NULL;
    for (char *line = notices ? strtok_r(notices, "\n", &rest) : NULL; line;
         line = strtok_r(NULL, "\n", &rest))
        say("%s", line);
}

static bool add_file(task_list *list, problem_options *o, const problem_defaults *defaults,
                     failure *why) {
    o->input.n = o->size_count ? o->sizes[0] : 0;
    if (!o->raw_layout_given)
        o->input.interleaved = o->order == LAYOUT_INTERLEAVED;
    o->input.keep_unrounded = defaults->with_input_rounding;
    input_systems systems = {0};
    if (!input_read(&systems, &o->input, why))
        return false;
    say_notices(systems.notices);
    bool ok = true;
    for (size_t i = 0; ok && i < systems.count; i++) {
        task t = task_from(o, defaults);
        t.input = &o->input;
        t.problem = systems.problems[i];
        t.request.n = t.problem.n;
        t.request.batch = t.problem.batch;
        t.request.precision = t.problem.precision;
        ok = task_list_add(list, &t, why);
        if (ok)
            systems.problems[i] = (problem){0};
    }
    input_clear(&systems);
    return ok;
}

bool problem_options_add_tasks(task_list *list, problem_options *options,
                               const problem_defaults *defaults, failure *why) {
    if (!options->input.precision_given)
        options->input.precision = defaults->precision;
    return options->family ? add_family(list, options, defaults, why)
                           : add_file(list, options, defaults, why);
}

const device *problem_options_open_device(device *gpu, const problem_options *options, bool needed,
                                          failure *why) {
    if (options->device == DEVICE_CPU || (options->device == DEVICE_UNSTATED && !needed))
        return device_host();
    failure cause;
    if (device_open_gpu(gpu, &cause))
        return gpu;
    const char *hint =
        "\n--device cpu runs the same kernels in a CPU model, which gives errors but no times";
    fail(why, cause.status, "%s%s", cause.message, options->gpu_only ? "" : hint);
    return NULL;
}
