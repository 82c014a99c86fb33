#include "harness/cli/program_options.h"

#include "harness/cli/values.h"

#include <math.h>
#include <string.h>

enum { KEY_BUILD = 0x600, KEY_RUN, KEY_OUTPUT, KEY_IGNORE, KEY_REFERENCE, KEY_DEVICE };

// clang-format off
static const struct argp_option options[] = {
    {.doc = "The program, if it is not FILE.cu:", .group = 1},
    {"build", KEY_BUILD, "COMMAND", 0, "builds it in the current folder, such as 'make -j'", 0},
    {"run", KEY_RUN, "COMMAND", 0, "runs it there", 0},
    {"device", KEY_DEVICE, "gpu|cpu", 0, "cpu for a host program, with {flags} in --build (default gpu)", 0},
    {.doc = "Its results:", .group = 2},
    {"output", KEY_OUTPUT, "FILE[:f32|f64]", 0, "a text, .npy or raw file that it writes, in place of standard output; may be repeated", 0},
    {"ignore", KEY_IGNORE, "REGEX", 0, "drop the lines that match; may be repeated", 0},
    {"reference", KEY_REFERENCE, "FILE", 0, "the true answer, such as a double build's output; one for each --output", 0},
    {0}};
// clang-format on

static const char *keep(program_options *o, const char *text) {
    words_add(&o->owned, text);
    return o->owned.words[o->owned.count - 1];
}

static void add_file(program_options *o, output_name *names, size_t *count,
                     const struct argp_state *state, const char *option, const char *text) {
    if (*count == REQUEST_LIMIT)
        argp_error(state, "%s may be given at most %d times", option, REQUEST_LIMIT);
    char *path = (char *)keep(o, value_name(state, option, text)), *colon = strrchr(path, ':');
    output_format format = text_is(colon, ":f32")   ? OUTPUT_F32
                           : text_is(colon, ":f64") ? OUTPUT_F64
                                                    : OUTPUT_SELF_DESCRIBED;
    if (colon && format)
        *colon = '\0';
    names[(*count)++] = (output_name){path, format};
}

static void add_pattern(program_request *r, const struct argp_state *state, const char *text) {
    if (r->ignored_count == REQUEST_LIMIT)
        argp_error(state, "--ignore may be given at most %d times", REQUEST_LIMIT);
    regex_t *pattern = &r->ignored[r->ignored_count++];
    int error = regcomp(pattern, value_name(state, "--ignore", text), REG_EXTENDED | REG_NOSUB);
    char words[200];
    if (error && regerror(error, pattern, words, sizeof words))
        argp_error(state, "--ignore '%s' is no regular expression: %s", text, words);
}

static void finish(program_options *o, const struct argp_state *state) {
    program_request *r = &o->request;
    if (o->files.count ? r->build || r->run : !r->build || !r->run)
        argp_error(state, "name the program as FILE.cu, or with both --build and --run");
    if (o->arguments.count && r->run)
        argp_error(state, "with --run, the program's arguments go into that command");
    if (!r->on_gpu && !strstr(text_or(r->build, ""), FLAGS_PLACEHOLDER))
        argp_error(state,
                   "--device cpu needs " FLAGS_PLACEHOLDER " in --build, where the flags go");
    r->output_count += r->output_count == 0;
    if (r->reference_count && r->reference_count != r->output_count)
        argp_error(state, "give one --reference for each --output, in the same order");
    r->tolerances = o->run.outcome.tolerances;
}

// clang-format off
static error_t parse(int key, char *text, struct argp_state *state) {
    static const char *const devices[] = {"gpu", "cpu", NULL};
    program_options *o = state->input;
    program_request *r = &o->request;
    switch (key) {
    case ARGP_KEY_INIT: *r = (program_request){.on_gpu = true, .tolerances = {NAN, NAN, NAN}};
                        state->child_inputs[0] = &o->run.outcome; break;
    case KEY_BUILD:     r->build = value_name(state, "--build", text); break;
    case KEY_RUN:       r->run = value_name(state, "--run", text); break;
    case KEY_DEVICE:    r->on_gpu = value_choice(state, "--device", text, devices) == 0; break;
    case KEY_OUTPUT:    add_file(o, r->outputs, &r->output_count, state, "--output", text); break;
    case KEY_REFERENCE: add_file(o, r->references, &r->reference_count, state, "--reference", text); break;
    case KEY_IGNORE:    add_pattern(r, state, text); break;
    case ARGP_KEY_ARG:  words_add(state->quoted && state->next > state->quoted ? &o->arguments : &o->files, text); break;
    case ARGP_KEY_END:  finish(o, state); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}
// clang-format on

static const struct argp_child children[] = {{.argp = &outcome_parser}, {0}};
static const struct argp parser = {.options = options, .parser = parse, .children = children};
const struct argp_child program_options_parser[] = {{.argp = &parser}, {0}};

void program_options_clear(program_options *o) {
    for (size_t i = 0; i < o->request.ignored_count; i++)
        regfree(&o->request.ignored[i]);
    words_clear(&o->files);
    words_clear(&o->arguments);
    words_clear(&o->owned);
}
