#include "harness/program/build.h"

#include "harness/base/draft.h"
#include "harness/base/home.h"
#include "harness/base/scratch.h"
#include "harness/base/text.h"
#include "harness/program/file.h"
#include "harness/program/math_flags.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LAST_WORDS_BYTES = 4000 };

/* Takes the setting, NAME=VALUE, in place of any of that name. */
static void set(word_list *settings, char *setting) {
    size_t i = 0;
    while (i < settings->count &&
           strncmp(settings->words[i], setting, strcspn(setting, "=") + 1) != 0)
        i++;
    if (i == settings->count)
        words_add(settings, "");
    free(settings->words[i]);
    settings->words[i] = setting;
}

static word_list common_settings(const program_build *b, const char *scratch) {
    static atomic_llong since;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    atomic_compare_exchange_strong(&since, &(long long){0},
                                   now.tv_sec * 1000000000LL + now.tv_nsec);
    word_list settings = {0};
    for (char **setting = environ; *setting; setting++)
        set(&settings, copy_relocated(&b->copy, *setting));
    set(&settings, text_of("PWD=%s", b->copy.folder));
    set(&settings, text_of("TMPDIR=%s/tmp", b->folder));
    set(&settings, text_of("CUDA_CACHE_PATH=%s/jit", scratch));
    set(&settings,
        text_of("LD_PRELOAD=%s/preload.so %s", b->folder, text_or(getenv("LD_PRELOAD"), "")));
    set(&settings, text_of(ENV_SCRATCH "=%s", scratch));
    set(&settings, text_of(ENV_SINCE "=%lld", (long long)since));
    set(&settings, text_of(ENV_BUILD "=%s", b->folder));
    set(&settings, text_of(ENV_LOG "=%s/log", b->folder));
    return settings;
}

static int create(const program_build *b, const char *name) {
    char *path = text_of("%s/%s", b->folder, name);
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    free(path);
    return descriptor;
}

/* Clears the settings. */
static bool run_in_copy(program_run *run, const program_build *b, const char *command,
                        word_list *settings, double seconds, failure *why) {
    char *relocated = copy_relocated(&b->copy, command), *log = text_of("%s/log", b->folder);
    process_request request = {(const char *[]){"/bin/sh", "-c", relocated, NULL},
                               (const char *const *)settings->words,
                               b->copy.folder,
                               {0, create(b, "stdout"), create(b, "stderr")}};
    process shell;
    bool started = request.streams[1] >= 0 && request.streams[2] >= 0 &&
                   file_write(log, "w", "", 0) && process_start(&shell, &request);
    if (started) {
        run->end = process_wait(&shell, seconds);
        log_read(&run->log, log);
    } else {
        fail(why, EXIT_BAD_INPUT, "cannot start a command in %s: %s", b->folder, strerror(errno));
    }
    close(request.streams[1]), close(request.streams[2]);
    free(relocated), free(log);
    words_clear(settings);
    return started;
}

static bool prepare_folder(program_build *b, const program_request *request, failure *why) {
    static atomic_int builds;
    const char *scratch = scratch_folder(why), *argument = text_or(b->recipe.argument, "");
    if (!scratch)
        return false;
    if (strpbrk(scratch, " \t\n:\"'$`\\,;()&"))
        return fail(why, EXIT_BAD_INPUT, "a build cannot work in %s; set TMPDIR to a plainer path",
                    scratch);
    b->folder = text_of("%s/b%03d", scratch, builds++);
    char *preload = home_path("preload.so"), *library = realpath(preload, NULL);
    char *temporary = text_of("%s/tmp", b->folder), *link = text_of("%s/preload.so", b->folder);
    char *mirror = text_of("%s/mirror", b->folder), *file = text_of("%s/argument", b->folder);
    bool ready = library && mkdir(b->folder, 0700) == 0 && mkdir(temporary, 0700) == 0 &&
                 symlink(library, link) == 0 && file_write(file, "w", argument, strlen(argument));
    ready =
        ready ? copy_make(&b->copy, mirror, request->builds_elsewhere, why)
              : fail(why, EXIT_BAD_INPUT, "%s: %s", library ? b->folder : preload, strerror(errno));
    free(preload), free(library), free(temporary), free(link), free(mirror), free(file);
    return ready;
}

static char *with_flags(const char *command, const char *flags) {
    file_content result;
    FILE *out = draft_open(&result, NULL);
    for (const char *at; (at = strstr(command, FLAGS_PLACEHOLDER));
         command = at + strlen(FLAGS_PLACEHOLDER))
        fprintf(out, "%.*s%s", (int)(at - command), command, flags);
    fputs(command, out);
    draft_close(out);
    return result.bytes;
}

static char *read_own(const program_build *b, const char *name) {
    char *path = text_of("%s/%s", b->folder, name), *text = file_read(path, NULL);
    free(path);
    return text ? text : text_of("%s", "");
}

bool build_make(program_build *b, const program_request *request, failure *why) {
    const program_recipe *recipe = &b->recipe;
    if (!prepare_folder(b, request, why))
        return false;
    word_list settings = common_settings(b, scratch_folder(why));
    char *shim = home_path("pcrbench");
    set(&settings, text_of(ENV_SHIM "=%s", shim));
    set(&settings, text_of(ENV_FLAGS "=%s", recipe->flags));
    set(&settings, text_of(ENV_FLAGS_GIVEN "=%s", recipe->in_command ? "1" : ""));
    set(&settings, text_of(ENV_EDIT "=%d", recipe->edit));
    /* A cache cannot see what the shim changes, so it must neither answer nor learn. */
    set(&settings, text_of("CCACHE_DISABLE=1"));
    set(&settings, text_of("SCCACHE_NO_CACHE=1"));
    char *command = with_flags(request->build, recipe->in_command ? recipe->flags : "");
    program_run run = {0};
    bool started = run_in_copy(&run, b, command, &settings, INFINITY, why);
    free(command), free(shim);
    b->log = run.log;
    b->notes = read_own(b, "notes");
    copy_remember(&b->copy);
    return started && (process_succeeded(run.end) ||
                       fail(why, EXIT_BAD_INPUT, "the build failed for %s", recipe->name));
}

void build_clear(program_build *b) {
    if (b->folder)
        file_remove(b->folder);
    copy_clear(&b->copy);
    log_clear(&b->log);
    free(b->folder), free(b->notes);
    *b = (program_build){.recipe = b->recipe};
}

bool build_has_timer(void) {
    char *path = home_path("gpu/timer.so");
    void *timer = dlopen(path, RTLD_NOW);
    free(path);
    return timer != NULL;
}

bool build_run(program_run *run, program_build *b, const program_request *request, double seconds,
               failure *why) {
    *run = (program_run){0};
    if (!copy_restore(&b->copy, why))
        return false;
    word_list settings = common_settings(b, scratch_folder(why));
    char *named = home_path("gpu/timer.so"), *timer = realpath(named, NULL);
    if (request->on_gpu && timer)
        set(&settings, text_of("CUDA_INJECTION64_PATH=%s", timer));
    free(named), free(timer);
    return run_in_copy(run, b, request->run, &settings, seconds, why);
}

char *build_output_path(const program_build *b, const output_name *name) {
    if (!name->path)
        return text_of("%s/stdout", b->folder);
    char *path = *name->path == '/' ? copy_relocated(&b->copy, name->path)
                                    : text_of("%s/%s", b->copy.folder, name->path);
    char *real = realpath(path, NULL);
    free(path);
    if (real && path_lies_in(real, b->copy.mirror) && !copy_is_unchanged(&b->copy, real))
        return real;
    free(real);
    return NULL;
}

/* The copy's paths become the user's again. */
static void write_end(FILE *out, const program_build *b, const char *name) {
    char *all = read_own(b, name);
    const char *text = all + (strlen(all) > LAST_WORDS_BYTES ? strlen(all) - LAST_WORDS_BYTES : 0);
    if (text > all && strchr(text, '\n'))
        text = strchr(text, '\n') + 1;
    for (const char *at; (at = strstr(text, b->copy.mirror)); text = at + strlen(b->copy.mirror))
        fwrite(text, 1, (size_t)(at - text), out);
    fprintf(out, "%s%s", text, *text && text[strlen(text) - 1] != '\n' ? "\n" : "");
    free(all);
}

char *build_last_words(const program_build *b, const event_log *log) {
    file_content words;
    FILE *out = draft_open(&words, NULL);
    if (b->copy.mirror) {
        write_end(out, b, "stdout");
        write_end(out, b, "stderr");
    }
    if (log_first(log, LOG_DENIED))
        fprintf(out,
                "pcrbench: %s is not part of the copy that pcrbench works in, and was kept from "
                "being changed; start in a folder that holds it, with --build and --run\n",
                log_first(log, LOG_DENIED));
    draft_close(out);
    return words.bytes;
}
