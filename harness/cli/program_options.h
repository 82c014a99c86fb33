/* PROGRAM, TOLERANCES and --out, as judge, blame and precision take them. */
#ifndef HARNESS_CLI_PROGRAM_OPTIONS_H
#define HARNESS_CLI_PROGRAM_OPTIONS_H

#include "harness/base/word_list.h"
#include "harness/cli/run.h"
#include "harness/program/judge/rows.h"

typedef struct {
    program_request request;
    run_options run; /* the tolerances and folders, for outcome_record and outcome_save */
    flag_set_list sets;
    bool is_command[FLAG_SET_LIMIT]; /* the set is a --candidate, and its flags are that command */
    candidate *builds[FLAG_SET_LIMIT]; /* NULL for a set that is not judged */
    word_list files, arguments;
    word_list owned;  /* what the request points to */
    const char *name; /* for people */
    const char *edit; /* of the precise build, as in program_recipe */
    size_t rounds;    /* 0 to go by the time that runs take */
} program_options;

/* A command's child parser. Its input is a program_options that starts as zeros. Parse with
 * ARGP_IN_ORDER, so that the words after -- stay apart. */
extern const struct argp_child program_options_parser[];
void program_options_clear(program_options *o);

/* Opens the device as r->where, proves --out writable, and turns FILE.cu... into commands. */
bool program_options_settle(program_options *o, run *r, failure *why);

/* program_builds.c: builds and runs the precise program. FILE.cu is quick to build, so fast math
 * may be built beside it. */
bool program_begin(program_options *o, judgement *j, bool with_fast_math, failure *why);
/* The index of the set for fast math, which takes the flags of whatever compilers were seen. */
size_t program_fast_math(const program_options *o);
bool program_has_fast_math(const program_options *o, const judgement *j);
bool program_takes_nvcc_flags(const program_options *o, const judgement *j);
/* Adds the set at this index, unless it is there already. */
candidate *program_add_build(program_options *o, judgement *j, size_t index);
/* For a program that no set applies to. */
bool program_fail_for_flags(const program_options *o, failure *why);

/* program_time.c. For judgement_open: one line on a terminal, which say_progress_done clears; in a
 * log, a line now and then. */
void program_say_progress(const char *activity, const char *subject);
/* Says how long so many more builds, and the runs of so many candidates, will take. */
void program_say_forecast(const judgement *j, const char *what, size_t builds, size_t candidates);
/* Runs the builds in turns, unless others are seen to use the card. */
bool program_time_in_turns(const program_options *o, judgement *j, failure *why);
/* Completes the results once they have their rows. */
void program_record(const program_options *o, run *r);

#endif
