#include "harness/measure/truth.h"

#include <gsl/gsl_rng.h>
#include <math.h>
#include <stdlib.h>

reference_system truth_system(const problem *p, int64_t system) {
    size_t size = precision_size(p->precision), first = (size_t)(system * p->n) * size;
    const char *a = p->arrays[ARRAY_A], *b = p->arrays[ARRAY_B], *c = p->arrays[ARRAY_C],
               *d = p->arrays[ARRAY_D];
    return (reference_system){p->n, size, p->periodic, a + first, b + first, c + first, d + first};
}

void truth_solve_alone(reference_solution *end_state, const problem *p, int64_t system,
                       int64_t steps) {
    reference_system rows = truth_system(p, system);
    if (steps == 1)
        reference_solve(end_state, &rows, false);
    else
        reference_march(end_state, &rows, p->step_rule == STEP_CRANK_NICOLSON, &steps, 1);
}

/* Borrows the arrays of `p`. */
static problem before_rounding(const problem *p) {
    problem in_double = {
        .n = p->n, .precision = PRECISION_F64, .periodic = p->periodic, .step_rule = p->step_rule};
    for (int array = 0; array < ARRAY_COUNT; array++)
        in_double.arrays[array] = p->unrounded[array];
    return in_double;
}

int64_t truth_steps(const truth *t) {
    return t->checkpoints[t->checkpoint_count - 1];
}

const reference_solution *truth_end_state(const truth *t, const truth_entry *entry) {
    return entry->states ? &entry->states[t->checkpoint_count - 1] : &entry->first;
}

static void choose_checkpoints(truth *t, int64_t steps) {
    static const int64_t multiples[] = {1, 2, 5};
    for (int64_t decade = 1; decade < steps; decade *= 10)
        for (int i = 0; i < 3 && multiples[i] * decade < steps; i++)
            t->checkpoints[t->checkpoint_count++] = multiples[i] * decade;
    t->checkpoints[t->checkpoint_count++] = steps;
}

static void choose_sample(truth *t, uint64_t seed) {
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, seed);
    int64_t batch = t->problem->batch, each = batch / t->sample_size,
            spare = batch % t->sample_size;
    for (int64_t k = 0, start = 0; k < t->sample_size; k++) {
        int64_t width = each + (k < spare);
        t->entries[k].system = k == 0 ? 0
                               : k == t->sample_size - 1
                                   ? batch - 1
                                   : start + (int64_t)(gsl_rng_uniform(random) * (double)width);
        start += width;
    }
    gsl_rng_free(random);
}

static double input_rounding_error(const truth *t, const truth_entry *entry) {
    const reference_solution *rounded = truth_end_state(t, entry);
    if (!t->problem->unrounded[ARRAY_A] || rounded->outcome != REFERENCE_SOLVED)
        return NAN;
    const problem unrounded = before_rounding(t->problem);
    reference_solution exact = {0};
    truth_solve_alone(&exact, &unrounded, entry->system, truth_steps(t));
    double error = NAN;
    if (exact.outcome == REFERENCE_SOLVED) {
        /* Equal doubles leave only their own rounding, which the inputs did not cause. */
        reference_error moved = reference_compare(&exact, rounded->high, sizeof(double));
        error = moved.correctly_rounded == unrounded.n ? 0 : moved.forward;
    }
    reference_solution_clear(&exact);
    return error;
}

/* Returns false if memory ran out. */
static bool solve_entry(const truth *t, truth_entry *entry, bool in_sample) {
    reference_system system = truth_system(t->problem, entry->system);
    reference_solve(&entry->first, &system, system.n <= TRUTH_LONGEST_WITH_CONDITION);
    if (in_sample && truth_steps(t) > 1 && entry->first.outcome == REFERENCE_SOLVED) {
        entry->states = calloc(t->checkpoint_count, sizeof *entry->states);
        if (!entry->states)
            return false;
        reference_march(entry->states, &system, t->problem->step_rule == STEP_CRANK_NICOLSON,
                        t->checkpoints, t->checkpoint_count);
    }
    entry->input_rounding_error = in_sample ? input_rounding_error(t, entry) : NAN;
    return truth_end_state(t, entry)->outcome != REFERENCE_NO_MEMORY;
}

static bool out_of_memory(const truth *t, failure *why) {
    return fail(why, EXIT_BAD_INPUT, "%s: out of memory for the reference%s", t->problem->name,
                t->sample_size > 1 ? "; check fewer with --sample" : "");
}

/* Solves the entries from t->count up to `end`, whose systems are set. */
static bool solve_entries(truth *t, int64_t end, failure *why) {
    bool ok = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : ok) if (end - t->count > 1)
    for (int64_t k = t->count; k < end; k++) {
        t->entry_of[t->entries[k].system] = k;
        ok = ok && solve_entry(t, &t->entries[k], k < t->sample_size);
    }
    t->count = end;
    return ok || out_of_memory(t, why);
}

bool truth_init(truth *t, const problem *p, int64_t sample, int64_t steps, uint64_t seed,
                failure *why) {
    *t = (truth){.problem = p, .sample_size = sample < p->batch ? sample : p->batch};
    choose_checkpoints(t, steps);
    t->entries = calloc((size_t)t->sample_size, sizeof *t->entries);
    t->entry_of = malloc((size_t)p->batch * sizeof *t->entry_of);
    if (!t->entries || !t->entry_of)
        return out_of_memory(t, why);
    for (int64_t system = 0; system < p->batch; system++)
        t->entry_of[system] = -1;
    choose_sample(t, seed);
    return solve_entries(t, t->sample_size, why);
}

double truth_bytes(int64_t n, int64_t batch, int64_t sample, int64_t steps) {
    truth t = {0};
    choose_checkpoints(&t, steps);
    double solutions = 1 + (steps > 1 ? (double)t.checkpoint_count : 0);
    double entry = sizeof *t.entries + solutions * (double)n * 2 * sizeof(double);
    return fmin((double)sample, (double)batch) * entry + (double)batch * sizeof *t.entry_of;
}

bool truth_add(truth *t, const int64_t *systems, int64_t count, failure *why) {
    if (count == 0)
        return true;
    truth_entry *entries = reallocarray(t->entries, (size_t)(t->count + count), sizeof *entries);
    if (!entries)
        return out_of_memory(t, why);
    t->entries = entries;
    for (int64_t k = 0; k < count; k++)
        entries[t->count + k] = (truth_entry){.system = systems[k]};
    return solve_entries(t, t->count + count, why);
}

void truth_clear(truth *t) {
    for (int64_t k = 0; k < t->count; k++) {
        truth_entry *entry = &t->entries[k];
        reference_solution_clear(&entry->first);
        for (size_t i = 0; entry->states && i < t->checkpoint_count; i++)
            reference_solution_clear(&entry->states[i]);
        free(entry->states);
    }
    free(t->entries);
    free(t->entry_of);
    *t = (truth){0};
}
