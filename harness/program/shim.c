#include "harness/program/shim.h"

#include "harness/base/draft.h"
#include "harness/base/process.h"
#include "harness/base/text.h"
#include "harness/program/edit.h"
#include "harness/program/file.h"
#include "harness/program/math_flags.h"
#include "harness/program/ptx.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *setting(const char *name) {
    return text_or(getenv(name), "");
}

static edit_kind chosen_edit(void) {
    return (edit_kind)(strtoul(setting(ENV_EDIT), NULL, 10) % EDIT_COUNT);
}

static void log_event(log_kind kind, const char *fields, int length) {
    char *line = text_of("%c%.*s\n", kind, length, fields);
    file_write(setting(ENV_LOG), "a", line, strlen(line));
    free(line);
}

/* To be freed; NULL if the edit leaves the text alone. */
static char *edited(edit_stage stage, const char *text) {
    static bool (*const edits[])(FILE *, const edit_input *) = {
        NULL,
#define EDIT(name) edit_##name,
#include "harness/program/edits.def"
#undef EDIT
    };
    if (chosen_edit() == EDIT_NONE)
        return NULL;
    const char *folder = setting(ENV_BUILD);
    char *path = text_of("%s/argument", folder), *mirror = text_of("%s/mirror", folder);
    char *argument = file_read(path, NULL);
    file_content result, notes;
    edit_input in = {stage, text, text_or(argument, ""), mirror, draft_open(&notes, NULL)};
    FILE *out = draft_open(&result, NULL);
    bool changed = edits[chosen_edit()](out, &in);
    draft_close(out);
    draft_close(in.notes);
    text_set(&path, "%s/notes", folder);
    if (!file_write(path, "a", notes.bytes, notes.size))
        exit(EXIT_FAILURE);
    free(notes.bytes), free(argument), free(mirror), free(path);
    if (!changed)
        free(result.bytes);
    return changed ? result.bytes : NULL;
}

/* Returns the file's text as it then is, to be freed. */
static char *edit_file(edit_stage stage, const char *path) {
    char *text = file_read(path, NULL), *changed = text ? edited(stage, text) : NULL;
    if (!text || (changed && !file_write(path, "w", changed, strlen(changed)))) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    if (changed)
        free(text);
    return changed ? changed : text;
}

/* Options files may name further ones. */
static void add_unfolded(word_list *all, char *const *words, int depth) {
    for (; words && *words; words++) {
        size_t length = strcspn(*words, "=");
        bool names_files = (length == 14 && text_starts(*words, "--options-file")) ||
                           (length == 5 && text_starts(*words, "-optf"));
        if (!names_files || depth > 15 || !((*words)[length] || words[1])) {
            words_add(all, *words);
            continue;
        }
        char *names = text_of("%s", (*words)[length] ? *words + length + 1 : *++words);
        for (char *rest = names, *name; (name = strsep(&rest, ","));) {
            char *text = file_read(name, NULL);
            word_list inner = {0};
            words_split(&inner, text_or(text, ""));
            if (text &&
                (strstr(text, "fast_math") || strstr(text, "-ftz") || strstr(text, "-prec-") ||
                 strstr(text, "-fmad") || strstr(text, "lto") || strstr(text, "-opt"))) {
                add_unfolded(all, inner.words, depth + 1);
            } else { /* as it is, since it may be too long for a command line */
                words_add(all, "--options-file");
                words_add(all, name);
            }
            words_clear(&inner);
            free(text);
        }
        free(names);
    }
}

/* Link-time optimisation compiles from its own form of the code, past an edit of the PTX. */
static void add_without_lto(word_list *out, char *word) {
    if (text_is(word, "-dlto") || text_is(word, "--dlink-time-opt"))
        return;
    char *code = strstr(word, "code=");
    for (char *lto; code && (lto = strstr(code, "lto_"));) {
        memmove(lto + 2, lto + 3, strlen(lto + 3) + 1);
        lto[0] = 's', lto[1] = 'm';
    }
    words_add(out, word);
}

/* The build's own -fmad stays unless the set has one, since it is no part of fast math. */
static int serve_nvcc(char **arguments) {
    word_list given = {0}, all = {0}, flags = {0}, out = {0};
    words_add(&given, *arguments);
    words_split(&given, setting("NVCC_PREPEND_FLAGS"));
    while (*++arguments)
        words_add(&given, *arguments);
    words_split(&given, setting("NVCC_APPEND_FLAGS"));
    unsetenv("NVCC_PREPEND_FLAGS");
    unsetenv("NVCC_APPEND_FLAGS");
    add_unfolded(&all, given.words, 0);

    file_content lines;
    FILE *list = draft_open(&lines, NULL);
    for (size_t i = 0; i < all.count; i++)
        fprintf(list, "%s\n", all.words[i]);
    draft_close(list);
    char *extra = edited(EDIT_FLAGS, lines.bytes);
    char *wanted = text_of("%s %s", setting(ENV_FLAGS), text_or(extra, ""));
    setenv(ENV_FLAGS, wanted, 1);
    words_split(&flags, wanted);

    bool in_command = *setting(ENV_FLAGS_GIVEN);
    for (size_t i = 0, length; i < all.count; i += length) {
        math_flag flag = math_flag_at(all.words + i, &length);
        bool in_set = flag != MATH_OTHER && math_flags_include(&flags, flag);
        bool kept = in_set ? in_command : flag >= MATH_FMA;
        if (!kept && !in_set) {
            char *spelled = text_of(length > 1 ? "%s=%s" : "%s", all.words[i], all.words[i + 1]);
            log_event(LOG_REMOVED, spelled, -1);
            free(spelled);
        }
        for (size_t k = i; kept && k < i + length; k++)
            if (chosen_edit() == EDIT_NONE)
                words_add(&out, all.words[k]);
            else
                add_without_lto(&out, all.words[k]);
    }
    words_split(&out, in_command ? text_or(extra, "") : wanted);
    setenv(ENV_GENUINE, "1", 1);
    setenv("LD_PRELOAD", setting(ENV_PRELOAD), 1);
    if (out.words)
        execv(out.words[0], out.words);
    perror("nvcc");
    _exit(127);
}

static bool ends_with(const char *text, const char *ending) {
    return text_is(strrchr(text, '.'), ending);
}

static int serve_cicc(char **arguments) {
    const char *source = NULL, *ptx = NULL;
    bool makes_other_code = false;
    for (char **word = arguments + 1; *word; word++) {
        if (text_is(word[-1], "-o") && ends_with(*word, ".ptx"))
            ptx = *word;
        else if (ends_with(*word, ".ii") && !text_starts(word[-1], "--orig_src"))
            source = *word;
        makes_other_code |= text_is(*word, "-olto");
    }
    if (source && chosen_edit() != EDIT_NONE)
        free(edit_file(EDIT_SOURCE, source));

    process compiler;
    process_request request = {(const char *const *)arguments,
                               .streams = {0, STDOUT_FILENO, STDERR_FILENO}};
    if (!process_start(&compiler, &request)) {
        perror(*arguments);
        return 127;
    }
    process_end end = process_wait(&compiler, INFINITY);
    if (!process_succeeded(end))
        return end.how == PROCESS_EXITED ? end.code : 128 + end.code;

    word_list flags = {0};
    words_split(&flags, setting(ENV_FLAGS));
    log_event(math_flags_arrived(&flags, arguments) ? LOG_UNIT : LOG_MISMATCH, "", 0);
    words_clear(&flags);
    if (makes_other_code || !ptx || !source)
        log_event(LOG_UNEDITED, "", 0);
    char *code = ptx ? edit_file(EDIT_PTX, ptx) : NULL;
    ptx_span symbol;
    for (const char *next = text_or(code, ""); ptx_next_entry(&symbol, &next);)
        log_event(LOG_ENTRY, symbol.start, symbol.length);
    free(code);
    return 0;
}

int shim_serve(char **arguments) {
    char *path = realpath(*arguments, NULL);
    bool is_cicc = path && text_is(strrchr(path, '/'), "/cicc");
    free(path);
    return is_cicc ? serve_cicc(arguments) : serve_nvcc(arguments);
}
