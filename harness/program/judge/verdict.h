/* The verdict on one build of a program: a function of observations, and of nothing else. */
#ifndef HARNESS_PROGRAM_JUDGE_VERDICT_H
#define HARNESS_PROGRAM_JUDGE_VERDICT_H

#include "harness/model/choices.h"
#include "harness/model/program_choices.h"
#include "harness/program/judge/memo.h"
#include "harness/program/observe/observation.h"

enum { MOST_SPOTS = 8, MOST_POINTS = 256 };

typedef struct {
    const observation *each[MOST_RUNS];
    size_t count;
} run_list;

typedef struct {
    run_list runs;
    run_list late;       /* from the precise run's late states; none unless a ruling asked */
    program_reason flaw; /* in its provenance */
    bool is_same_code;
    bool has_other_kernels;             /* so that only what is copied back can be compared */
    bool spares_host, spares_libraries; /* it differs from the precise build in neither */
} build_evidence;

typedef struct {
    const build_evidence *precise;
    run_list noise, late_noise;
    run_list contrary; /* rounded to the further neighbours; none unless a ruling asked */
    run_list others;   /* a run of each other build, to show which numbers can move */
    const observation *reference; /* may have no outputs */
    tolerances tolerances;
    enum { KERNELS_NOT_ASKED, KERNELS_UNKNOWN, KERNELS_NONE, KERNELS_RAN } kernels;
    const uint64_t *writers; /* the keys of the kernels whose arrays must have been seen */
    size_t writer_count;
    bool has_libraries;   /* kernels ran whose code is not known */
    bool has_fixed_order; /* no atomics and no library's kernels: each run should repeat the last */
    const char *unseeable; /* what cannot be seen at all, in words; or NULL */
    deviation_memo *memo;  /* of the build at hand; or NULL */
} evidence;

/* A field, a line of a text, or a whole output. What does not apply is 0. */
typedef struct {
    const output *output;
    const field *field;
    uint32_t line;
} spot;

typedef struct {
    spot each[MOST_SPOTS];
    size_t count; /* may be above MOST_SPOTS */
} spot_list;

static inline void spot_list_add(spot_list *list, spot at) {
    if (list->count++ < MOST_SPOTS)
        list->each[list->count - 1] = at;
}

/* Of two on the card; `other` may be none. */
static inline bool spot_is_earlier(spot at, spot other) {
    return !other.field || at.field->seen->time < other.field->seen->time;
}

static inline bool spot_reaches_host(spot at) {
    const watch_record *seen = at.field ? at.field->seen : NULL;
    return seen ? seen->kind == SEEN_COPY || seen->on_host : at.output != NULL;
}

typedef struct {
    verdict_code verdict;
    program_reason reason;
    spot at; /* of the reason, or else of the worst value */
    value_pair worst;
    double excess;
    size_t affected, of; /* values that are NaN or far off; or the counts, where those differ */
    bool is_fragile;     /* rounding alone flips decisions there */
    bool
        spares_results; /* it is unsafe for an array that stays on the card, and its results pass */
    const observation *failed_run;
    const uint64_t *unseen_writer;
    const char *unseen; /* what else was not seen, in the log's words */

    /* The worst over the results; NAN where they were not measured. */
    double error, absolute_error, entry_error, noise, run_to_run;
    size_t compared, not_finite, launches, late_launches;
    bool moved, arrays_seen;
    bool has_grown; /* the noise of some array, as chaos makes it */
    spot_list varying, coarse, unread;

    spot first; /* the launch that first leaves the noise */
    spot plotted;
    struct ruling_point {
        int64_t launch;
        double change, noise;
    } points[MOST_POINTS];
    size_t point_count;

    bool wants_late, wants_more_noise, wants_repeat; /* further runs could settle it */
    bool wants_contrary;                             /* or overturn it */
} ruling;

ruling verdict_of(const evidence *e, const build_evidence *build);

#endif
