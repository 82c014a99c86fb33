#include "harness/program/precision/precision.h"
#include "harness/answer/report/precision.h"
#include "harness/cli/command.h"
#include "harness/cli/program_options.h"
#include "harness/model/query.h"
#include "harness/program/blame/mix.h"

#include <math.h>
#include <stdlib.h>

enum { KEY_REQUIRE = 0x300 };

typedef struct {
    program_options program;
    const char *required;
} precision_options;

static void check(const precision_options *o, const struct argp_state *state) {
    const flag_set_list *sets = &o->program.sets;
    const char *name =
        text_starts(text_or(o->required, ""), "program-") ? o->required + strlen("program-") : "";
    bool is_built = !o->required || text_is(name, "precise") || text_is(name, "float") ||
                    text_is(name, "mixed");
    for (size_t i = 1; i < sets->count; i++) {
        if (text_is(sets->sets[i].name, "float") || text_is(sets->sets[i].name, "mixed"))
            argp_error(state, "program-%s is this command's own; choose another name",
                       sets->sets[i].name);
        is_built |= sets->given[i] && text_is(name, sets->sets[i].name);
    }
    if (!is_built)
        argp_error(state,
                   "--require names '%s', but the variants are program-precise, program-float and "
                   "program-mixed",
                   o->required);
    if (o->required && !tolerances_given(o->program.request.tolerances))
        argp_error(state, "--require needs a tolerance, such as --tol 1e-5");
    if (!o->program.request.on_gpu)
        argp_error(state, "it changes the rounding of device code, so --device cpu is of no use");
}

static error_t parse(int key, char *text, struct argp_state *state) {
    precision_options *o = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &o->program;
    else if (key == KEY_REQUIRE)
        o->required = text;
    else if (key == ARGP_KEY_END)
        check(o, state);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

static const struct argp_option own_options[] = {
    {"require", KEY_REQUIRE, "VARIANT", 0,
     "exit 1 unless this variant, such as program-float, is safe: a gate for CI", 4},
    {0}};
static const struct argp parser = {
    .options = own_options,
    .parser = parse,
    .children = program_options_parser,
    .args_doc = "FILE.cu... [-- ARGUMENT...]\n[--build COMMAND] --run COMMAND",
    .doc = "Says whether float would do for a program in double, and which lines must stay double. "
           "For a program in float, it finds the lines that lose the digits, and stray doubles.\v"
           "It builds the program once, and your files stay as they are. Exits 1 if it finds "
           "nothing that meets the tolerance.\n\n"
           "  pcrbench precision ocean.cu --tol 1e-5\n"
           "  pcrbench precision --build 'make -j' --run ./model --output state.nc"};

/* The user's own builds and commands, such as a port that follows the advice, are judged as usual.
 */
static bool add_given(results *r, program_options *o, judgement *j, failure *why) {
    for (size_t i = 1; i < o->sets.count; i++) {
        if (!o->sets.given[i])
            continue;
        candidate *c = program_add_build(o, j, i);
        ruling found;
        if (!judgement_build(j, why) || !judgement_settle(&found, j, c, why))
            return false;
        program_add_row(r, j, c, &o->sets.sets[i], o->name, j->card_shared);
    }
    return true;
}

/* Without a tolerance, a figure is all that was asked for. */
static bool is_answered(const results *r) {
    if (!tolerances_given(tolerances_of(r)))
        return r->rows[1].reason == REASON_NO_TOLERANCE ||
               (!r->rows->in_double && row_verdict(r->rows) == SAFE);
    bool any_in_float = r->line_count == 0;
    for (size_t i = 0; i < r->line_count; i++)
        any_in_float |= !r->lines[i].keep_precise;
    return any_in_float && row_verdict(r->rows->in_double ? precision_mix(r) : r->rows) == SAFE;
}

bool command_precision(int argc, char **argv, failure *why) {
    char *with_lines = mix_to_text(&(mix){.kind = MIX_UNCHANGED});
    precision_options o = {.program.edit = with_lines};
    judgement j = {0};
    precision_study study = {0};
    run r;
    run_init(&r, &o.program.run, argc, argv);
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &o);

    bool ok = program_options_settle(&o.program, &r, why) &&
              program_begin(&o.program, &j, false, why) && precision_find(&study, &j, why);
    if (ok)
        precision_record(&r.results, &study, o.program.name);
    ok = ok && add_given(&r.results, &o.program, &j, why);
    say_progress_done();
    if (ok) {
        say("that took %s", phrase_counted((int64_t)study.trials, "trial").text);
        program_record(&o.program, &r);
        if (o.required)
            text_set(&r.results.required, "%s", o.required);
        ok = run_report(&r, REPORT_VERDICT, why);
        ok = outcome_answer(&r.results, ok && o.required, why) && ok &&
             (o.required || is_answered(&r.results) || fail(why, EXIT_NEGATIVE, "%s", ""));
    } else if (j.last_words) {
        fputs(j.last_words, stderr);
    }
    precision_clear(&study);
    judgement_clear(&j);
    run_clear(&r);
    program_options_clear(&o.program);
    free(with_lines);
    return ok;
}
