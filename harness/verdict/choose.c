/* Timing noise must not change the advice, so near ties go to the least invasive choice. */
#include "harness/verdict/choose.h"

#include <math.h>

/* The gain that it takes to widen a change of flags. Leaving precise takes TIE_MARGIN. */
#define WIDER_MARGIN 0.10
/* By about this much, the ratio of two kernels' times differs from run to run. */
#define RATIO_NOISE 0.01

timing_regime verdict_regime(const row_group *g) {
    bool stepping = g->first->steps > 1 || text_is(g->first->study, "engineer");
    for (size_t i = 0; stepping && i < g->count; i++)
        if (isfinite(row_time(g->rows[i], SUSTAINED).median))
            return SUSTAINED;
    return COLD;
}

estimate verdict_total_time(verdict_scope scope, const char *variant) {
    estimate sum = {0};
    for (const row_group *g = scope.groups; g < scope.groups + scope.count; g++) {
        estimate time = row_time(group_find(g, variant), verdict_regime(g));
        sum = (estimate){sum.median + time.median, sum.low + time.low, sum.high + time.high};
    }
    return sum;
}

static bool safe_throughout(verdict_scope scope, const char *variant) {
    for (const row_group *g = scope.groups; g < scope.groups + scope.count; g++)
        if (verdict_of(scope.results, g, group_find(g, variant)) != SAFE)
            return false;
    return true;
}

typedef struct {
    const result_row *row;
    bool has_flags;
    estimate time;
    double noise_ms;
} candidate;

static candidate candidate_of(verdict_scope scope, const result_row *row) {
    candidate c = {row, verdict_has_flags(scope.groups, row), {NAN, NAN, NAN}, 0};
    /* A CPU's time leaves out the copies to and from the card, so it does not compete. */
    if (!text_is(row->device, "cpu"))
        c.time = verdict_total_time(scope, row->variant);
    for (const row_group *g = scope.groups; g < scope.groups + scope.count; g++)
        c.noise_ms += row_time_resolution(group_find(g, row->variant), verdict_regime(g));
    return c;
}

/* The safe variants, of one kernel or of all, from the least invasive. Returns how many. */
static size_t list_candidates(candidate *list, verdict_scope scope, const char *kernel_of) {
    const row_group *g = scope.groups;
    size_t count = 0;
    for (size_t rank = 0; rank <= MOST_INVASIVE; rank++)
        for (size_t i = 0; i < g->count; i++) {
            const result_row *row = g->rows[i];
            if (row->variant && verdict_invasiveness(g, row) == rank &&
                (!kernel_of || variant_same_kernel(row->variant, kernel_of)) &&
                safe_throughout(scope, row->variant))
                list[count++] = candidate_of(scope, row);
        }
    return count;
}

static bool beats(const candidate *challenger, const candidate *holder, double margin) {
    if (isnan(holder->time.median))
        return !isnan(challenger->time.median);
    return clearly_faster(challenger->time, holder->time, margin, challenger->noise_ms);
}

/* Each must earn its place against the best before it, with the margins moved by `shift`. */
static const candidate *winner(const candidate *list, size_t count, double shift) {
    const candidate *best = list;
    for (const candidate *next = list + 1; next < list + count; next++)
        if (beats(next, best, (best->has_flags ? WIDER_MARGIN : TIE_MARGIN) + shift))
            best = next;
    return best;
}

static verdict_choice choose(verdict_scope scope, const char *kernel_of) {
    candidate list[VARIANT_LIMIT];
    size_t count = list_candidates(list, scope, kernel_of);
    if (count == 0)
        return (verdict_choice){.time = {NAN, NAN, NAN}};
    const candidate *best = winner(list, count, 0);
    verdict_choice choice = {.row = best->row, .time = best->time};
    for (const candidate *other = list; other < list + count; other++)
        if (other != best && isnan(other->time.median) == isnan(best->time.median) &&
            !beats(best, other, TIE_MARGIN))
            name_list_place(&choice.ties, other->row->variant);
    for (int side = -1; side <= 1; side += 2)
        if (winner(list, count, side * RATIO_NOISE) != best)
            choice.rival = winner(list, count, side * RATIO_NOISE)->row;
    return choice;
}

verdict_choice verdict_choose_flags(verdict_scope scope, const char *variant) {
    return choose(scope, variant);
}

verdict_choice verdict_choose_solver(verdict_scope scope) {
    return choose(scope, NULL);
}
