#include "harness/verdict/verdict.h"

#include "harness/verdict/judge.h"

void verdict_assign(results *r) {
    if (!verdict_has_tolerance(r))
        return;
    selection all;
    selection_init(&all, r, (row_filter){0});
    for (const row_group *g = all.groups; g < all.groups + all.count; g++)
        for (size_t i = 0; i < g->count; i++)
            text_set(&r->rows[g->rows[i] - r->rows].verdict, "%s",
                     verdict_name(verdict_of(r, g, g->rows[i])));
    selection_clear(&all);
}

static bool all_that_ran_are_safe(const results *r, const row_group *g) {
    bool any = false;
    for (size_t i = 0; i < g->count; i++) {
        if (row_ran(g->rows[i]) && verdict_of(r, g, g->rows[i]) != SAFE)
            return false;
        any |= row_ran(g->rows[i]);
    }
    return any;
}

bool verdict_is_met(const results *r, const char *variant) {
    selection all;
    selection_init(&all, r, (row_filter){0});
    bool met = all.count > 0;
    for (const row_group *g = all.groups; met && g < all.groups + all.count; g++)
        met = variant ? verdict_of(r, g, group_find(g, variant)) == SAFE
                      : all_that_ran_are_safe(r, g);
    selection_clear(&all);
    return met;
}
