#include "harness/cli/blame_answer.h"
#include "harness/cli/command.h"
#include "harness/cli/program_options.h"
#include "harness/program/blame/undo.h"
#include "harness/program/blame/words.h"

/* With no parser of its own, it hands its input to its child. */
static const struct argp parser = {
    .children = program_options_parser,
    .args_doc = "FILE.cu... [-- ARGUMENT...]\n[--build COMMAND] --run COMMAND",
    .doc = "Finds the fewest lines that must stay precise, shows what fast math does on them, and "
           "says how to keep its gain everywhere else.\vIt builds the program five to seven "
           "times. Exits 1 if it finds nothing that is safe.\n\n"
           "  pcrbench blame ocean.cu\n"
           "  pcrbench blame --build 'make -j' --run ./model --output state.bin:f32 --tol 1e-4"};

typedef struct {
    program_options options;
    run run;
    judgement judgement;
    blamed_program program;
    candidate *fast;
    blame blame;
    size_t set;
    bool can_mix; /* nvcc compiled it all, so that lines can be made fast one by one */
    bool searched;
} inquiry;

/* The set to blame is the user's own if there is one, and else fast math. */
static bool judge_the_flag(inquiry *q, failure *why) {
    program_options *o = &q->options;
    judgement *j = q->program.judgement = &q->judgement;
    const bool *given = memchr(o->sets.given + 1, true, o->sets.count - 1);
    q->set = given ? (size_t)(given - o->sets.given) : program_fast_math(o);
    if (!program_begin(o, j, !given, why) ||
        (!given && !program_has_fast_math(o, j) && !program_fail_for_flags(o, why)))
        return false;
    q->fast = program_add_build(o, j, q->set);
    q->can_mix =
        !given && build_spares_host(&j->precise->build) && !q->fast->build.recipe.foreign_flags;
    return (j->precise->evidence.flaw || judgement_build(j, why)) &&
           judgement_settle(&q->program.fast, j, q->fast, why) &&
           judgement_settle(&q->program.precise, j, j->precise, why);
}

static void say_guilty(const char *words) {
    say("found %s", words);
}

static bool search(inquiry *q, failure *why) {
    q->searched = blame_program_passes(&q->program, &q->program.precise) &&
                  (!q->fast->evidence.flaw || q->program.fast.failed_run) &&
                  !blame_program_passes(&q->program, &q->program.fast);
    blame_subject subject = blame_program_subject(&q->program, q->fast);
    subject.say_guilty = say_guilty;
    return !q->searched || (q->can_mix ? blame_find(&q->blame, &subject, why)
                                       : undo_blame(&q->run.results, &q->program, q->fast, why));
}

static bool time_and_record(inquiry *q, failure *why) {
    program_options *o = &q->options;
    judgement *j = &q->judgement;
    results *r = &q->run.results;
    candidate *mixed = q->blame.remedy_trial.passes ? q->blame.remedy_trial.build : NULL;
    for (size_t i = 0; i < j->count; i++)
        if (j->candidates[i] != j->precise && j->candidates[i] != q->fast &&
            j->candidates[i] != mixed)
            judgement_retire(j->candidates[i]);
    if (!program_time_in_turns(o, j, why))
        return false;
    program_add_row(r, j, j->precise, o->sets.sets, o->name, j->card_shared);
    program_add_row(r, j, q->fast, &o->sets.sets[q->set], o->name, j->card_shared);
    if (mixed)
        program_add_row(r, j, mixed, &blame_mixed_set, o->name, j->card_shared);
    blame_record(r, &q->blame);
    program_record(o, &q->run);
    return true;
}

static bool answer(const inquiry *q, failure *why) {
    const results *r = &q->run.results;
    bool is_shown = q->program.fast.verdict == SAFE;
    for (size_t i = 0; !q->can_mix && i < r->line_count; i++)
        is_shown |= r->lines[i].guilty;
    return blame_answer(q->searched && q->can_mix ? &q->blame : NULL, q->searched && !q->can_mix, r,
                        &q->options.run.outcome, why) &&
           (is_shown || blame_found_safety(r) || fail(why, EXIT_NEGATIVE, "%s", ""));
}

bool command_blame(int argc, char **argv, failure *why) {
    inquiry q = {0};
    run_init(&q.run, &q.options.run, argc, argv);
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &q.options);

    bool ok = program_options_settle(&q.options, &q.run, why) && judge_the_flag(&q, why) &&
              search(&q, why) && time_and_record(&q, why);
    if (ok)
        ok = answer(&q, why);
    else if (q.judgement.last_words)
        fputs(q.judgement.last_words, stderr);
    blame_clear(&q.blame);
    judgement_clear(&q.judgement);
    blame_program_clear(&q.program);
    run_clear(&q.run);
    program_options_clear(&q.options);
    return ok;
}
