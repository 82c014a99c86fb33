#include "harness/program/proof.h"

#include "harness/base/text.h"
#include "harness/program/file.h"
#include "harness/program/word_list.h"

#include <stdlib.h>
#include <string.h>

static build_proof failed(proof_state state, const char *subject) {
    build_proof proof = {.state = state};
    (void)snprintf(proof.subject, sizeof proof.subject, "%s", subject);
    return proof;
}

static const char *users_name(const program_build *b, const char *path) {
    return path_lies_in(path, b->copy.folder) ? path + strlen(b->copy.folder) + 1 : path;
}

static bool is_aged(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && file.st_mtime == COPY_AGED;
}

/* The first word is the command's folder. */
static word_list command_words(const char *fields) {
    word_list command = {0};
    char *copy = text_of("%s", fields);
    for (char *rest = copy, *word; (word = strsep(&rest, "\t"));)
        words_add(&command, word);
    free(copy);
    return command;
}

static bool has_word(const word_list *command, const char *word) {
    for (size_t i = 1; i < command->count; i++)
        if (text_is(command->words[i], word))
            return true;
    return false;
}

/* A source in C, C++, CUDA or Fortran, and not only objects to link. */
static bool compiles_with(const word_list *command, const word_list *flags) {
    bool has_source = false;
    for (size_t i = 1; i < command->count; i++) {
        const char *ending = strrchr(command->words[i], '.');
        has_source |= *command->words[i] != '-' && ending && ending[1] && strchr("cCfF", ending[1]);
    }
    for (size_t i = 0; i < flags->count; i++)
        if (!has_word(command, flags->words[i]))
            return false;
    return has_source;
}

/* Only nvcc's flags can be taken out of a build. */
static const char *foreign_fast_flag(const word_list *command) {
    for (size_t i = 1; i < command->count && !has_word(command, "-fno-fast-math"); i++) {
        const char *word = command->words[i];
        if (text_is(word, "-ffast-math") || text_is(word, "-Ofast") ||
            (text_starts(word, "-gpu=") && strstr(word, "fastmath")))
            return word;
    }
    return NULL;
}

/* An old library of host code is taken for someone else's. */
static bool is_stale_input(const char *path) {
    const char *ending = strrchr(path, '.');
    if (!text_is(ending, ".a") || !is_aged(path))
        return text_is(ending, ".o") && is_aged(path);
    size_t size = 0;
    char *bytes = file_read(path, &size);
    bool has_device_code =
        bytes && memmem(bytes, size, "nvFatBinSegment", strlen("nvFatBinSegment"));
    free(bytes);
    return has_device_code;
}

static build_proof check_command(const program_build *b, const word_list *command) {
    for (size_t i = 1; i < command->count; i++) {
        const char *word = command->words[i];
        char *path = *word == '/' ? text_of("%s", word) : text_of("%s/%s", *command->words, word);
        bool stale = is_stale_input(path);
        free(path);
        if (stale)
            return failed(PROOF_STALE, users_name(b, word));
    }
    const char *fast = foreign_fast_flag(command);
    if (fast && !*b->recipe.flags && !log_first(&b->log, LOG_UNIT))
        return failed(PROOF_NOT_PRECISE, fast);
    return (build_proof){.state = PROOF_HOLDS};
}

static build_proof check_build(const program_build *b) {
    if (log_first(&b->log, LOG_MISMATCH))
        return failed(PROOF_OTHER_SETTINGS, "");
    bool arrived = !b->recipe.in_command && log_first(&b->log, LOG_UNIT);
    build_proof proof = {.state = PROOF_HOLDS};
    word_list flags = {0};
    words_split(&flags, b->recipe.flags);
    size_t position = 0;
    for (const char *line; !proof.state && (line = log_next(&b->log, LOG_COMMAND, &position));) {
        word_list command = command_words(line);
        arrived |= b->recipe.in_command && compiles_with(&command, &flags);
        proof = check_command(b, &command);
        words_clear(&command);
    }
    words_clear(&flags);
    return arrived || proof.state ? proof : failed(PROOF_NO_COMPILER, "");
}

/* Such a library puts kernels into the program that nobody compiles. */
static bool links_toolkit_kernels(const program_build *b) {
    static const char *const libraries[] = {"cublas_static", "cublasLt_static", "cufft_static",
                                            "curand_static", "cusolver_static", "cusparse_static"};
    size_t position = 0;
    for (const char *line; (line = log_next(&b->log, LOG_COMMAND, &position));)
        for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
            if (strstr(line, libraries[i]))
                return true;
    return false;
}

/* A kernel that ran and whose symbol is in this file must have come from this build. */
static build_proof check_file(const program_build *b, const event_log *run, const char *path,
                              bool is_new) {
    build_proof proof = {.state = PROOF_HOLDS};
    if (is_new && (!log_first(&b->log, LOG_UNIT) || links_toolkit_kernels(b)))
        return proof;
    size_t position = 0, size = 0;
    char *bytes = NULL;
    for (logged_kernel kernel; !proof.state && log_next_kernel(&kernel, run, &position);) {
        if (!is_new || !log_has(&b->log, LOG_ENTRY, kernel.symbol)) {
            bytes = bytes ? bytes : file_read(path, &size);
            if (bytes && memmem(bytes, size, kernel.symbol, strlen(kernel.symbol) + 1))
                proof = failed(PROOF_STALE, is_new ? kernel.name : users_name(b, path));
        }
        free(kernel.symbol);
    }
    free(bytes);
    return proof;
}

static bool ran_its_own_kernel(const program_build *b, const event_log *run) {
    bool found = false;
    size_t position = 0;
    for (logged_kernel kernel; !found && log_next_kernel(&kernel, run, &position);) {
        found = !log_first(&b->log, LOG_UNIT) || log_has(&b->log, LOG_ENTRY, kernel.symbol);
        free(kernel.symbol);
    }
    return found;
}

build_proof proof_of(const program_build *b, const event_log *run, bool lists_kernels) {
    build_proof proof = check_build(b);
    bool loaded_new = false;
    size_t position = 0;
    for (const char *path; !proof.state && (path = log_next(run, LOG_LOADED, &position));) {
        bool is_new = path_lies_in(path, b->copy.mirror)
                          ? copy_is_unchanged(&b->copy, path) && !is_aged(path)
                          : path_lies_in(path, b->folder);
        loaded_new |= is_new;
        if (path_lies_in(path, b->folder) ||
            (!b->copy.for_runs && path_lies_in(path, b->copy.original)))
            proof = check_file(b, run, path, is_new);
    }
    if (!proof.state && !loaded_new)
        return failed(PROOF_NOTHING_NEW, "");
    if (!proof.state && lists_kernels && !ran_its_own_kernel(b, run))
        return failed(PROOF_NO_KERNEL, "");
    return proof;
}
