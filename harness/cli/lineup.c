#include "harness/cli/lineup.h"

#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const variant *variants[VARIANT_LIMIT];
    bool chosen[VARIANT_LIMIT];
    size_t count;
} candidates;

static bool choose_name(candidates *c, const char *name, failure *why) {
    for (size_t i = 0; i < c->count; i++)
        if (text_is(c->variants[i]->name, name) && c->variants[i]->kind != VARIANT_MPFR)
            return c->chosen[i] = true;
    if (variant_find(name))
        return fail(why, EXIT_BAD_INPUT, "%s is the reference, which only `pcrbench solve' takes",
                    name);
    return fail(why, EXIT_BAD_INPUT,
                "there is no variant '%s'; `pcrbench list' shows the built-in ones, and --kernel "
                "adds user-precise, user-fastmath and so on",
                name);
}

static bool choose_names(candidates *c, const char *names, failure *why) {
    char *copy = text_of("%s", names), *rest = copy;
    bool ok = true;
    while (ok && rest) {
        const char *name = strsep(&rest, ",");
        ok = choose_name(c, name + strspn(name, " "), why);
    }
    free(copy);
    return ok;
}

bool lineup_choose(lineup *l, const lineup_request *request, failure *why) {
    const size_t users = request->user ? request->user->count : 0;
    candidates c = {.count = users + variant_count()};
    if (c.count > VARIANT_LIMIT)
        return fail(why, EXIT_BAD_INPUT, "a run takes at most %d variants", VARIANT_LIMIT);
    for (size_t i = 0; i < c.count; i++)
        c.variants[i] = i < users ? &request->user->variants[i] : variant_at(i - users);
    if (request->names && !choose_names(&c, request->names, why))
        return false;
    const bool names_a_users = memchr(c.chosen, true, users);
    for (size_t i = 0; i < c.count; i++)
        c.chosen[i] |=
            i < users ? !names_a_users : !request->names && c.variants[i]->kind != VARIANT_MPFR;
    if (request->required && !choose_name(&c, request->required, why))
        return false;
    for (size_t i = 0; request->with_baselines && i < c.count; i++)
        if (c.chosen[i] && !choose_name(&c, c.variants[i]->baseline, why))
            return false;

    *l = (lineup){.by_name = request->names != NULL};
    for (size_t i = 0; i < c.count; i++)
        if (c.chosen[i])
            l->variants[l->count++] = c.variants[i];
    return true;
}

bool lineup_needs_gpu(const lineup *l) {
    for (size_t i = 0; i < l->count; i++)
        if (variant_is_kernel(l->variants[i]))
            return true;
    return false;
}

bool lineup_load(solver *solvers, size_t *count, const lineup *l, const device *where,
                 failure *why) {
    *count = 0;
    for (size_t i = 0; i < l->count; i++)
        if ((where->is_gpu || l->by_name || l->variants[i]->kind != VARIANT_GPU_ONLY) &&
            !solver_load(&solvers[(*count)++], l->variants[i], where, why))
            return false;
    return true;
}
