#include "harness/answer/report/report.h"
#include "harness/cli/command.h"
#include "harness/cli/program_options.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_VARIANTS = 0x300, KEY_REQUIRE };

typedef struct {
    program_options program;
    const char *variants, *required;
    bool is_asked[FLAG_SET_LIMIT]; /* by its name */
} judge_options;

static void ask_for(judge_options *o, const struct argp_state *state, const char *option,
                    const char *name) {
    size_t i = 0;
    while (i < o->program.sets.count &&
           !text_is(variant_of("program", ROLE_PROGRAM, &o->program.sets.sets[i]).name, name))
        i++;
    if (i == o->program.sets.count)
        argp_error(
            state,
            "%s names '%s', but no such variant is built; a flag set NAME gives program-NAME",
            option, name);
    o->is_asked[i] = true;
}

static void check(judge_options *o, const struct argp_state *state) {
    char *names = o->variants ? text_of("%s", o->variants) : NULL;
    for (char *rest = names, *name; (name = strsep(&rest, ","));)
        ask_for(o, state, "--variants", name + strspn(name, " "));
    free(names);
    if (o->required)
        ask_for(o, state, "--require", o->required);
}

static error_t parse(int key, char *text, struct argp_state *state) {
    judge_options *o = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &o->program;
    else if (key == KEY_VARIANTS)
        o->variants = text;
    else if (key == KEY_REQUIRE)
        o->required = text;
    else if (key == ARGP_KEY_END)
        check(o, state);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_option own_options[] = {
    {"variants", KEY_VARIANTS, "A,B", 0,
     "the builds to judge (default: program-fastmath, and the narrower flags if it is not safe)",
     4},
    {"require", KEY_REQUIRE, "VARIANT", 0, "exit 1 unless this variant is safe: a gate for CI", 4},
    {0}};
static const struct argp parser = {
    .options = own_options,
    .parser = parse,
    .children = program_options_parser,
    .args_doc = "FILE.cu... [-- ARGUMENT...]\n[--build COMMAND] --run COMMAND",
    .doc = "Builds a whole program with and without fast math, unchanged, and says which flags are "
           "safe and what they buy.\vYour files stay as they are. Exits 1 unless every variant "
           "that it builds is safe.\n\n"
           "  pcrbench judge heat.cu\n"
           "  pcrbench judge --run ./model --candidate fast=./model_fast\n"
           "  pcrbench judge --build 'make -j' --run './model input.nml'"};

/* With --candidate, or with flags of the user's own for another compiler, those are all. Returns
 * how many builds are new. */
static size_t add_builds(judge_options *o, judgement *j, bool narrower_too) {
    program_options *p = &o->program;
    const size_t before = j->count;
    const bool takes_nvcc_flags = program_takes_nvcc_flags(p, j);
    const bool wants_usual =
        !p->request.has_candidates &&
        (takes_nvcc_flags || !memchr(p->sets.given + 1, true, p->sets.count - 1));
    for (size_t i = 1; i < p->sets.count; i++) {
        const bool is_fast_math = i == program_fast_math(p);
        const bool is_usual = p->sets.given[i] || (wants_usual && (is_fast_math || narrower_too));
        const bool is_possible =
            p->sets.given[i] || takes_nvcc_flags || (is_fast_math && program_has_fast_math(p, j));
        if (is_possible && (o->is_asked[i] || (is_usual && !o->variants)))
            program_add_build(p, j, i);
    }
    return j->count - before;
}

static bool check_asked(const judge_options *o, const judgement *j, failure *why) {
    for (size_t i = 0; i < o->program.sets.count; i++)
        if (o->is_asked[i] && !o->program.builds[i])
            return fail(why, EXIT_BAD_INPUT,
                        "no such variant as program-%s can be built, since its flags are nvcc's",
                        o->program.sets.sets[i].name);
    return j->count > 1 || o->variants || program_fail_for_flags(&o->program, why);
}

/* A first run of fast math that fails or gives NaN leaves no doubt. The narrower flags of FILE.cu,
 * which is light to build, can then be built while the noise is measured. */
static void add_narrower_early(judge_options *o, judgement *j) {
    candidate *fast = o->program.builds[program_fast_math(&o->program)];
    if (!fast || o->program.files.count == 0)
        return;
    const ruling first = judgement_rule(j, fast);
    const bool has_broken = first.failed_run || first.reason == REASON_NOT_FINITE;
    const size_t narrower = first.verdict == UNSAFE && has_broken ? add_builds(o, j, true) : 0;
    if (narrower > 0)
        program_say_forecast(j, "the rest, with the narrower flags,", 0, narrower);
}

/* If the precise build shows nothing, neither can the others. Returns in `is_harmful` whether
 * narrower flags might do better than fast math, or than the precise build. */
static bool settle_builds(judge_options *o, judgement *j, bool *is_harmful, failure *why) {
    if (!j->precise->evidence.flaw) {
        if (!judgement_build(j, why) || !judgement_time_all(j, why))
            return false;
        add_narrower_early(o, j);
        if (!judgement_watch_all(j, why))
            return false;
    }
    for (size_t i = 1; i <= o->program.sets.count; i++) {
        candidate *c = o->program.builds[i % o->program.sets.count];
        ruling found;
        if (!c || (c->verdict && c != j->precise))
            continue;
        if (!judgement_settle(&found, j, c, why))
            return false;
        if (c == j->precise)
            *is_harmful = (*is_harmful && found.verdict != INCONCLUSIVE) || found.not_finite > 0;
        else if (flags_use_fast_math(c->build.recipe.flags))
            *is_harmful |= found.verdict != SAFE;
    }
    return true;
}

static bool measure(run *r, judgement *j, judge_options *o, failure *why) {
    program_options *program = &o->program;
    if (!program_begin(program, j, !o->variants || o->is_asked[program_fast_math(program)], why))
        return false;
    add_builds(o, j, false);
    if (!check_asked(o, j, why))
        return false;
    program_say_forecast(j, "the rest", j->count - j->built, j->count - 1);
    bool is_harmful = false;
    if (!settle_builds(o, j, &is_harmful, why))
        return false;
    const size_t narrower = is_harmful ? add_builds(o, j, true) : 0;
    if (narrower > 0) {
        program_say_forecast(j, "the narrower flags", narrower, narrower);
        if (!settle_builds(o, j, &is_harmful, why))
            return false;
    }
    if (!program_time_in_turns(program, j, why))
        return false;
    for (size_t i = 0; i < o->program.sets.count; i++)
        if (o->program.builds[i])
            program_add_row(&r->results, j, o->program.builds[i], &o->program.sets.sets[i],
                            program->name, j->card_shared);
    program_record(program, r);
    if (o->required)
        text_set(&r->results.required, "%s", o->required);
    return true;
}

bool command_judge(int argc, char **argv, failure *why) {
    judge_options o = {0};
    judgement j = {0};
    run r;
    run_init(&r, &o.program.run, argc, argv);
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &o);

    bool ok = program_options_settle(&o.program, &r, why) && measure(&r, &j, &o, why);
    say_progress_done();
    if (ok) {
        ok = run_report(&r, REPORT_VERDICT, why);
        ok = outcome_answer(&r.results, ok, why) && ok;
    } else if (j.last_words) {
        fputs(j.last_words, stderr);
    }
    judgement_clear(&j);
    run_clear(&r);
    program_options_clear(&o.program);
    return ok;
}
