#include "harness/program/compile/build.h"

#include "harness/base/draft.h"
#include "harness/base/file.h"
#include "harness/base/hash.h"
#include "harness/base/home.h"
#include "harness/base/text.h"
#include "harness/program/compile/language.h"
#include "harness/program/compile/math_flags.h"
#include "harness/program/compile/shim.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* With every source newer than its object, Make and Ninja compile it again. */
#define TOUCH_SOURCES                                                                              \
    "LD_PRELOAD= find . -name '.?*' -prune -o -type f -regextype posix-extended "                  \
    "-iregex '.*[.](" SOURCE_ENDINGS ")' -exec touch -c {} + 2>/dev/null\n"

static char *whole_command(const char *command, const program_recipe *recipe, const sandbox *s) {
    file_content result;
    FILE *out = draft_open(&result, NULL);
    fputs(s->way == SANDBOX_NONE ? "" : TOUCH_SOURCES, out);
    for (const char *at; (at = strstr(command, FLAGS_PLACEHOLDER));
         command = at + strlen(FLAGS_PLACEHOLDER))
        fprintf(out, "%.*s%s", (int)(at - command), command,
                recipe->in_command ? recipe->flags : text_or(recipe->foreign_flags, ""));
    fputs(command, out);
    draft_close(out);
    return result.bytes;
}

bool build_make(program_build *b, const sandbox *s, const char *command, failure *why) {
    const program_recipe *recipe = &b->recipe;
    const char *edit = text_or(recipe->edit, "");
    job *j = &b->job;
    if (!job_prepare(j, hash_text(hash_text(0, recipe->flags), edit), why))
        return false;
    char *shim = home_path("pcrbench"), *argument = text_of("%s/" SHIM_ARGUMENT, j->folder);
    words_format(&j->settings, ENV_SHIM "=%s", shim);
    words_format(&j->settings, ENV_BUILD "=%s", j->folder);
    words_format(&j->settings, ENV_PREFIX "=%s", sandbox_prefix(s));
    words_format(&j->settings, ENV_FLAGS "=%s", recipe->flags);
    words_format(&j->settings, ENV_FLAGS_GIVEN "=%s", recipe->in_command ? "1" : "");
    /* A cache cannot see what the shim changes, so it must neither answer nor learn. */
    words_split(&j->settings, "CCACHE_DISABLE=1 SCCACHE_NO_CACHE=1");
    char *whole = whole_command(text_or(command, ":"), recipe, s);
    const bool ran = (file_write(argument, "w", edit, strlen(edit)) ||
                      fail(why, EXIT_BAD_INPUT, "cannot write %s", argument)) &&
                     job_run(j, s, NULL, whole, INFINITY, why);
    free(whole), free(shim), free(argument);
    b->notes = file_read_in(j->folder, SHIM_NOTES);
    return ran && (process_succeeded(j->end) ||
                   fail(why, EXIT_BAD_INPUT, "the build failed for %s", recipe->name));
}

void build_clear(program_build *b) {
    job_clear(&b->job);
    free(b->notes);
    b->notes = NULL;
}

bool build_used_nvcc(const program_build *b) {
    return log_first(&b->job.log, LOG_UNIT) || log_first(&b->job.log, LOG_MISMATCH);
}

bool build_spares_host(const program_build *b) {
    return build_used_nvcc(b) && !b->recipe.foreign_flags && !b->recipe.run &&
           math_flags_spare_host(b->recipe.flags);
}

bool build_made_image(const program_build *b, uint64_t image) {
    size_t position = 0;
    for (const char *line; (line = log_next(&b->job.log, LOG_IMAGE, &position));)
        if (strtoull(line, NULL, 16) == image)
            return true;
    return false;
}

bool build_has_same_images(const program_build *b, const program_build *other) {
    size_t position = 0, other_position = 0;
    const char *line, *other_line;
    do {
        line = log_next(&b->job.log, LOG_IMAGE, &position);
        other_line = log_next(&other->job.log, LOG_IMAGE, &other_position);
    } while (line && other_line && text_is(line, other_line));
    return !line && !other_line && log_first(&b->job.log, LOG_IMAGE) &&
           !log_first(&b->job.log, LOG_MISMATCH);
}

/* The driver takes the newest architecture that the card can run. */
char *job_ptx(const job *j, uint64_t image, int compute_capability) {
    char *own = text_of("%s/" JOB_UNITS "/%" PRIx64, j->folder, image), *ptx = file_read(own, NULL);
    free(own);
    long best = 0;
    size_t position = 0;
    for (char *rest; (rest = (char *)log_next(&j->log, LOG_IMAGE, &position));) {
        const bool is_image = strtoull(rest, &rest, 16) == image;
        const long sm = strtol(rest, &rest, 10);
        char *path = text_of("%s/" JOB_UNITS "/%s", j->folder, rest + (*rest == '\t'));
        char *text =
            is_image && sm > best && sm <= compute_capability ? file_read(path, NULL) : NULL;
        if (text)
            free(ptx), ptx = text, best = sm;
        free(path);
    }
    return ptx;
}
