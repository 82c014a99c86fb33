/* What each flag set means for the program at hand, which only its first run can tell. */
#include "harness/cli/program_options.h"

#include "harness/program/compile/math_flags.h"

#include <string.h>

static bool has_placeholder(const program_options *o) {
    return o->request.build && strstr(o->request.build, FLAGS_PLACEHOLDER);
}

static program_recipe recipe_of(const program_options *o, size_t index) {
    const flag_set *set = &o->sets.sets[index];
    if (o->is_command[index])
        return (program_recipe){.name = set->name, .flags = "", .run = set->flags};
    return (program_recipe){set->name, set->flags,
                            .in_command =
                                (o->sets.given[index] || index == 0) && has_placeholder(o),
                            .edit = index == 0 ? o->edit : NULL};
}

bool program_begin(program_options *o, judgement *j, bool with_fast_math, failure *why) {
    if (!judgement_open(j, &o->request, recipe_of(o, 0), program_say_progress, why))
        return false;
    o->builds[0] = j->precise;
    if (with_fast_math && o->files.count > 0)
        program_add_build(o, j, program_fast_math(o));
    return judgement_build(j, why) && judgement_begin(j, why);
}

size_t program_fast_math(const program_options *o) {
    size_t index = 0;
    while (!text_is(o->sets.sets[index].name, flag_sets[FLAG_SET_fastmath].name))
        index++;
    return index;
}

bool program_takes_nvcc_flags(const program_options *o, const judgement *j) {
    return o->request.on_gpu && (build_used_nvcc(&j->precise->build) ||
                                 log_first(&j->precise->timed[0]->job.log, LOG_UNIT) ||
                                 (o->request.build && !has_placeholder(o)));
}

/* Beside nvcc, GCC is mostly there for the host, unless the driver links PTX of its making. */
static const char *foreign_fast_math(const program_options *o, const judgement *j) {
    bool links_ptx = false;
    for (size_t i = 0; i < j->code.count; i++)
        links_ptx |= j->code.units[i].image == LINKED_BY_DRIVER;
    const char *flags = NULL;
    size_t position = 0;
    for (const char *name; has_placeholder(o) && (name = log_next(&j->precise->build.job.log,
                                                                  LOG_COMPILER, &position));) {
        const known_compiler *c = math_flags_compiler(name);
        if (c && (c->is_for_gpus || (!flags && (links_ptx || !program_takes_nvcc_flags(o, j)))))
            flags = c->fast_math;
    }
    return flags;
}

bool program_has_fast_math(const program_options *o, const judgement *j) {
    return program_takes_nvcc_flags(o, j) || foreign_fast_math(o, j);
}

candidate *program_add_build(program_options *o, judgement *j, size_t index) {
    if (o->builds[index])
        return o->builds[index];
    flag_set *set = &o->sets.sets[index];
    program_recipe recipe = recipe_of(o, index);
    const char *foreign =
        index == program_fast_math(o) && !o->sets.given[index] && o->files.count == 0
            ? foreign_fast_math(o, j)
            : NULL;
    if (foreign && program_takes_nvcc_flags(o, j)) {
        recipe.foreign_flags = foreign;
        words_format(&o->owned, "%s %s", set->flags, foreign);
        set->flags = o->owned.words[o->owned.count - 1];
    } else if (foreign) {
        recipe.flags = set->flags = foreign, recipe.in_command = true;
    }
    return o->builds[index] = judgement_add(j, recipe);
}

bool program_fail_for_flags(const program_options *o, failure *why) {
    return fail(why, EXIT_BAD_INPUT,
                o->request.build
                    ? "this build uses no compiler that pcrbench knows, so name its flags, as in "
                      "--flag-set fastmath=-gpu=fastmath"
                    : "this run compiles no kernel, so there is nothing to give flags to; add "
                      "--build, or another command with --candidate");
}
