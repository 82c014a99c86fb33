#include "harness/program/compile/shim.h"

#include "harness/base/draft.h"
#include "harness/base/file.h"
#include "harness/base/hash.h"
#include "harness/base/process.h"
#include "harness/base/text.h"
#include "harness/program/compile/math_flags.h"
#include "harness/program/sandbox/log.h"

#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* A build may take as long as it likes, but the user never asked for a twin. */
enum { TWIN_SECONDS = 300 };

static edit_function *build_edit;
static char *twin_ptx, *twin_in_c, *own_in_c;

const char *shim_setting(const char *name) {
    return text_or(getenv(name), "");
}

static void write_or_exit(char *path, const char *mode, const char *bytes, size_t size) {
    if (!bytes || !file_make_parents(path) || !file_write(path, mode, bytes, size)) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    free(path);
}

char *shim_edited(edit_stage stage, const char *text) {
    char *argument = file_read_in(shim_setting(ENV_JOB), SHIM_ARGUMENT);
    file_content result, notes;
    const edit_input in = {
        stage,    text,      argument, shim_setting(ENV_PREFIX), draft_open(&notes, NULL),
        twin_ptx, twin_in_c, own_in_c};
    FILE *out = draft_open(&result, NULL);
    const bool changed = *argument && build_edit(out, &in);
    draft_close(out), draft_close(in.notes);
    write_or_exit(text_of("%s/" SHIM_NOTES, shim_setting(ENV_JOB)), "a", notes.bytes, notes.size);
    free(notes.bytes), free(argument);
    if (!changed)
        free(result.bytes);
    return changed ? result.bytes : NULL;
}

static void edit_file(edit_stage stage, const char *path) {
    char *text = path ? file_read(path, NULL) : NULL,
         *changed = text ? shim_edited(stage, text) : NULL;
    if (changed)
        write_or_exit(text_of("%s", path), "w", changed, strlen(changed));
    free(text), free(changed);
}

static const char *file_ending(char **arguments, const char *ending) {
    for (char **word = arguments + 1; *word; word++)
        if (text_is(strrchr(*word, '.'), ending) && !text_starts(word[-1], "--orig_src"))
            return *word;
    return NULL;
}

static uint64_t hash_of_file(const char *path) {
    size_t size = 0;
    char *bytes = file_read(path, &size);
    const uint64_t hash = hash_bytes(0, bytes, size);
    free(bytes);
    return hash;
}

static void keep_unit(const char *ptx, const char *product) {
    size_t size = 0;
    char *text = ptx && product ? file_read(ptx, &size) : NULL;
    if (text)
        write_or_exit(
            text_of("%s/" JOB_UNITS "/%" PRIx64, shim_setting(ENV_JOB), hash_of_file(product)), "w",
            text, size);
    free(text);
}

/* nvcc hands the fat binary to the host's compiler as assembly, eight bytes to a number. */
static uint64_t hash_of_embedded(const char *path) {
    char *text = file_read(path, NULL);
    uint64_t hash = 0;
    for (char *at = text; at && (at = strstr(at, "\n\".quad "));)
        for (at += strlen("\n\".quad"); *at == ' ' || *at == ',';)
            hash = hash_add(hash, strtoull(at + 1, &at, 16));
    free(text);
    return hash;
}

static const char *value_after(char **arguments, const char *option) {
    for (char **word = arguments + 1; *word; word++)
        if (text_starts(*word, option) &&
            (text_is(*word, option) || (*word)[strlen(option)] == '='))
            return text_is(*word, option) ? word[1] : *word + strlen(option) + 1;
    return NULL;
}

/* An image is named as kind=ptx,sm=90,file=F, or in an older way as profile=compute_90,file=F. */
static void log_fat_binary(char **arguments) {
    const char *embedded = value_after(arguments, "--embedded-fatbin");
    const uint64_t hash = embedded ? hash_of_embedded(embedded)
                                   : hash_of_file(text_or(value_after(arguments, "--create"), ""));
    for (char **word = arguments; *word; word++) {
        const char *sm = text_or(strstr(*word, ",sm="), strstr(*word, "profile=")),
                   *file = strstr(*word, ",file=");
        if (!sm || !file)
            continue;
        file += strlen(",file=");
        if (strstr(*word, "kind=ptx") || strstr(*word, "=compute_"))
            keep_unit(file, file);
        log_write(shim_setting(ENV_JOB), LOG_IMAGE, "%" PRIx64 "\t%ld\t%" PRIx64, hash,
                  strtol(sm + strcspn(sm, "0123456789"), NULL, 10), hash_of_file(file));
    }
}

static void finish_assembling(char **arguments) {
    const char *cubin =
        text_or(value_after(arguments, "-o"), value_after(arguments, "--output-file"));
    keep_unit(text_or(file_ending(arguments, ".ptx"), file_ending(arguments, ".s")), cubin);
    for (char **word = arguments; cubin && *word; word++)
        if (text_is(*word, "-c") || text_is(*word, "--compile-only"))
            log_write(shim_setting(ENV_JOB), LOG_RELOCATABLE, "%" PRIx64, hash_of_file(cubin));
}

static int run_tool(char **arguments) {
    pid_t tool;
    int status = W_EXITCODE(127, 0);
    if (posix_spawn(&tool, *arguments, NULL, NULL, arguments, environ) == 0)
        waitpid(tool, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

/* The twin goes first, in the source's place, so that the real compilation overwrites all that it
 * leaves. Its warnings and errors are not the user's. */
static void compile_twin(char **arguments) {
    const char *source = file_ending(arguments, ".ii"), *ptx = file_ending(arguments, ".ptx"),
               *in_c = value_after(arguments, "--gen_device_file_name");
    char *text = source && ptx && in_c ? file_read(source, NULL) : NULL,
         *twin = text ? shim_edited(EDIT_TWIN, text) : NULL;
    if (twin) {
        word_list lenient = {0};
        words_add(&lenient, *arguments);
        for (char **word = arguments + 1; *word; word++)
            if (!text_is(*word, "--promote_warnings"))
                words_add(&lenient, *word);
        write_or_exit(text_of("%s", source), "w", twin, strlen(twin));
        process compiler;
        if (lenient.words &&
            process_start(&compiler,
                          &(process_request){.arguments = (const char *const *)lenient.words}) &&
            process_succeeded(process_wait(&compiler, TWIN_SECONDS)))
            twin_ptx = file_read(ptx, NULL), twin_in_c = file_read(in_c, NULL);
        write_or_exit(text_of("%s", source), "w", text, strlen(text));
        words_clear(&lenient);
    }
    free(text), free(twin);
}

static void finish_compiling(char **arguments) {
    word_list flags = {0};
    words_split(&flags, shim_setting(ENV_FLAGS));
    log_write(shim_setting(ENV_JOB),
              math_flags_arrived(&flags, arguments) ? LOG_UNIT : LOG_MISMATCH, "%s", "");
    words_clear(&flags);
    if (twin_ptx)
        own_in_c = file_read(value_after(arguments, "--gen_device_file_name"), NULL);
    edit_file(EDIT_PTX, file_ending(arguments, ".ptx"));
    keep_unit(file_ending(arguments, ".ptx"), file_ending(arguments, ".ltoir"));
}

int shim_serve(char **arguments, edit_function *edit) {
    build_edit = edit;
    char path[PATH_MAX];
    const char *tool = realpath(*arguments, path) ? basename(path) : "";
    if (text_is(tool, "nvcc"))
        return shim_serve_nvcc(arguments);
    if (text_is(tool, "cicc")) {
        edit_file(EDIT_SOURCE, file_ending(arguments, ".ii"));
        compile_twin(arguments);
    }
    const int status = run_tool(arguments);
    if (status == 0 && text_is(tool, "cicc"))
        finish_compiling(arguments);
    else if (status == 0 && text_is(tool, "ptxas"))
        finish_assembling(arguments);
    else if (status == 0)
        log_fat_binary(arguments);
    return status;
}
