/* The time that judge and blame take, and the times that they measure. */
#include "harness/cli/program_options.h"

#include "harness/base/phrase.h"
#include "harness/cli/command.h"
#include "harness/model/query.h"
#include "harness/solver/measure/machine.h"

#include <math.h>
#include <unistd.h>

/* A command that has taken less than this goes on timing. Noise slows kernels about tenfold. */
enum { PATIENCE_SECONDS = 6, LEAST_ROUNDS = 2, NOISE_SLOWDOWN = 10, WORTH_SAYING_SECONDS = 5 };

void program_say_progress(const char *activity, const char *subject) {
    static double last;
#pragma omp critical(progress)
    if (isatty(STDERR_FILENO)) {
        say_progress(NULL, phrase_of("%s %s", activity, subject).text);
    } else if (outcome_seconds() - last >= 2 || last == 0) {
        last = outcome_seconds();
        fprintf(stderr, "[%3.0f s] %s %s\n", last, activity, subject);
    }
}

void program_say_forecast(const judgement *j, const char *what, size_t builds, size_t candidates) {
    const program_run *first = *j->precise->timed;
    const double run_seconds = first->job.end.seconds, watched = j->plan.names.count > 0;
    double seconds = (double)builds * j->precise->build.job.end.seconds +
                     (double)candidates * (LEAST_ROUNDS + watched) * run_seconds;
    if (!j->is_measured)
        seconds += run_seconds +
                   watched * ((2 + NOISE_SEEDS) * run_seconds +
                              NOISE_SEEDS * NOISE_SLOWDOWN * 1e-3 * run_kernel_ms(first, NULL));
    if (seconds >= WORTH_SAYING_SECONDS && !j->precise->evidence.flaw)
        say("%s will take about %.0f %s", what, seconds < 120 ? seconds : seconds / 60,
            seconds < 120 ? "s" : "minutes");
}

static bool may_be_faster(const judgement *j, const candidate *c) {
    const double precise = run_kernel_ms(*j->precise->timed, NULL);
    return precise == 0 || precise >= (1 + TIE_MARGIN) * run_kernel_ms(*c->timed, NULL);
}

/* Unless --rounds asks, a build that nobody should use is timed only once. Out of patience, so is
 * one that gains nothing. */
static bool is_worth_timing(const program_options *o, const judgement *j, const candidate *c) {
    if (c->timed_count == 0 || c->evidence.flaw || c->evidence.is_same_code ||
        !process_succeeded(c->timed[c->timed_count - 1]->job.end))
        return false;
    return c == j->precise || o->rounds ||
           (c->verdict != UNSAFE && (outcome_seconds() < PATIENCE_SECONDS || may_be_faster(j, c)));
}

bool program_time_in_turns(const program_options *o, judgement *j, failure *why) {
    double round_seconds = 0;
    for (size_t round = 2; round <= (o->rounds ? o->rounds : MOST_ROUNDS) && !j->card_shared;
         round++) {
        const double start = outcome_seconds();
        if (!o->rounds && (job_replay() || job_recording() ||
                           (round > LEAST_ROUNDS && start + round_seconds > PATIENCE_SECONDS)))
            break;
        for (size_t i = 1; i <= j->count; i++) {
            candidate *c = j->candidates[i % j->count];
            if (c->timed_count < round && is_worth_timing(o, j, c) && !judgement_time(j, c, why))
                return false;
        }
        round_seconds = outcome_seconds() - start;
    }
    return true;
}

void program_record(const program_options *o, run *r) {
    outcome_record(&r->results, &o->run.outcome);
    machine_record(&r->results, r->where, &(clock_record){0});
}
