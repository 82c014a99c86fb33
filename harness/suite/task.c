#include "harness/suite/task.h"

#include <stdlib.h>
#include <string.h>

/* Rows that MPFR takes by default, and rows times steps: fewer where kernels are emulated. */
enum { SAMPLE_ROWS = 1 << 18, MARCHED_ROWS_ON_GPU = 1 << 25, MARCHED_ROWS_ON_CPU = 1 << 21 };
enum { FEWEST_MARCHED_ON_GPU = 16, FEWEST_MARCHED_ON_CPU = 2 };

bool task_list_add(task_list *list, const task *t, failure *why) {
    /* The capacity is the next power of two. */
    if ((list->count & (list->count - 1)) == 0) {
        task *tasks = reallocarray(list->tasks, list->count ? 2 * list->count : 1, sizeof *tasks);
        if (!tasks)
            return fail(why, EXIT_BAD_INPUT, "out of memory");
        list->tasks = tasks;
    }
    list->tasks[list->count++] = *t;
    return true;
}

void task_list_clear(task_list *list) {
    for (size_t i = 0; i < list->count; i++)
        task_release(&list->tasks[i]);
    free(list->tasks);
    *list = (task_list){0};
}

static void repeat_system(char *array, size_t bytes, int64_t batch) {
    int64_t model = batch / 2;
#pragma omp parallel for
    for (int64_t system = 0; system < batch; system++)
        if (system != model)
            memcpy(array + (size_t)system * bytes, array + (size_t)model * bytes, bytes);
}

static void lend_one_matrix_to_all(problem *p) {
    for (int array = ARRAY_A; array <= ARRAY_C; array++) {
        repeat_system(p->arrays[array], (size_t)p->n * precision_size(p->precision), p->batch);
        if (p->unrounded[array])
            repeat_system((char *)p->unrounded[array], (size_t)p->n * sizeof(double), p->batch);
    }
}

static bool check_one_matrix(const problem *p, failure *why) {
    const int64_t size = (int64_t)precision_size(p->precision);
    for (int array = ARRAY_A; array <= ARRAY_C; array++) {
        row_span rows = problem_rows_that_count(p, array);
        const char *model = (const char *)p->arrays[array] + rows.first * size;
        for (int64_t system = 1; system < p->batch; system++)
            if (memcmp(model, model + system * p->n * size,
                       (size_t)((rows.end - rows.first) * size)) != 0)
                return fail(why, EXIT_BAD_INPUT,
                            "%s: --shared-matrix needs the same a, b and c in every system",
                            p->name);
    }
    return true;
}

static int64_t default_sample(int64_t n, int64_t steps, bool on_gpu) {
    int64_t sample = SAMPLE_ROWS / n;
    if (steps > 1) {
        int64_t marched = (on_gpu ? MARCHED_ROWS_ON_GPU : MARCHED_ROWS_ON_CPU) / (n * steps);
        int64_t fewest = on_gpu ? FEWEST_MARCHED_ON_GPU : FEWEST_MARCHED_ON_CPU;
        marched = marched > fewest ? marched : fewest;
        sample = marched < sample ? marched : sample;
    }
    return sample > 1 ? sample : 1;
}

/* A file must already have one matrix to share, or its answers would change. */
bool task_load(task *t, failure *why) {
    if (t->input)
        return !t->plan.shared_matrix || check_one_matrix(&t->problem, why);
    if (!family_generate(&t->problem, &t->request, why))
        return false;
    if (t->plan.shared_matrix)
        lend_one_matrix_to_all(&t->problem);
    return true;
}

bool task_prepare(task *t, const device *where, failure *why) {
    int64_t steps = task_checked_steps(t);
    int64_t sample = t->sample ? t->sample : default_sample(t->request.n, steps, where->is_gpu);
    return task_load(t, why) &&
           truth_init(&t->truth, &t->problem, sample, steps, t->request.seed, why);
}

void task_release(task *t) {
    truth_clear(&t->truth);
    problem_clear(&t->problem);
}
