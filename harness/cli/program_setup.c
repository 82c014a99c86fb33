/* From the options to what a judgement takes: the device, the commands and the recipes. */
#include "harness/cli/program_options.h"

#include "harness/base/draft.h"
#include "harness/base/file.h"
#include "harness/base/phrase.h"
#include "harness/base/shell_word.h"
#include "harness/base/toolkit.h"
#include "harness/cli/command.h"
#include "harness/program/preload/protocol.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUILT_PROGRAM "\"$" ENV_BUILD "/program\""

static const char *command_of(program_options *o, const char *start, const word_list *words,
                              const char *end) {
    file_content command;
    FILE *out = draft_open(&command, NULL);
    fputs(start, out);
    for (size_t i = 0; i < words->count; i++) {
        fputc(' ', out);
        shell_word_write(out, words->words[i]);
    }
    fputs(end, out);
    draft_close(out);
    words_add(&o->owned, command.bytes);
    free(command.bytes);
    return o->owned.words[o->owned.count - 1];
}

static bool check_files(const program_options *o, failure *why) {
    for (size_t i = 0; i < o->files.count; i++) {
        const char *file = o->files.words[i];
        if (access(file, R_OK) != 0)
            return fail(why, EXIT_BAD_INPUT, "%s: %s", file, strerror(errno));
        if (strpbrk(file, "\"$`\\\n,") || strstr(file, FLAGS_PLACEHOLDER))
            return fail(why, EXIT_BAD_INPUT,
                        "%s: nvcc cannot take a path with \", $, `, \\ or a comma; rename it",
                        file);
    }
    for (size_t i = 0; i < o->request.reference_count; i++)
        if (access(o->request.references[i].path, R_OK) != 0)
            return fail(why, EXIT_BAD_INPUT, "%s: %s", o->request.references[i].path,
                        strerror(errno));
    return true;
}

/* Device code in one file can call another's only with -rdc. */
static bool make_commands(program_options *o, failure *why) {
    char *nvcc = job_replay() ? text_of("nvcc") : toolkit_find_nvcc();
    if (!nvcc)
        return fail(why, EXIT_NO_GPU,
                    "FILE.cu needs nvcc: put it on the PATH, or name it in $NVCC");
    word_list words = {0};
    words_add(&words, nvcc);
    words_split(&words, phrase_of("-O3 -arch=sm_%d %s", o->request.compute_capability,
                                  o->files.count > 1 ? "-rdc=true" : "")
                            .text);
    for (size_t i = 0; i < o->files.count; i++)
        words_add(&words, o->files.words[i]);
    o->request.build = command_of(o, "exec", &words, " -o " BUILT_PROGRAM);
    o->request.run = command_of(o, "exec " BUILT_PROGRAM, &o->arguments, "");
    o->request.builds_elsewhere = true;
    words_clear(&words);
    free(nvcc);
    return true;
}

/* The program needs the card's memory, and on some clusters only one process may have a context. */
static bool identify_card(device *gpu, failure *why) {
    if (!device_open_gpu(gpu, why))
        return false;
    void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
    int (*destroy_own_context)(int) = driver ? dlsym(driver, "cuDevicePrimaryCtxReset_v2") : NULL;
    if (destroy_own_context)
        destroy_own_context(0);
    return true;
}

bool program_options_settle(program_options *o, run *r, failure *why) {
    o->name = o->files.count ? o->files.words[0] : o->request.run;
    r->where = o->request.on_gpu && !job_replay() ? &r->gpu : device_host();
    if (!check_files(o, why) || (r->where == &r->gpu && !identify_card(&r->gpu, why)))
        return false;
    o->request.card = r->where->is_gpu ? r->where->calls : NULL;
    o->request.compute_capability = job_replay() ? INT_MAX : r->where->card.compute_capability;
    return outcome_prepare(&o->run.outcome, why) && (!o->files.count || make_commands(o, why));
}
