#include "harness/program/sandbox/log.h"

#include "harness/base/file.h"
#include "harness/base/text.h"

#include <stdlib.h>
#include <string.h>

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void log_read(event_log *log, const char *folder) {
    *log = (event_log){.text = file_read_in(folder, JOB_LOG)};
    size_t capacity = 0, count = 0;
    for (char *rest = log->text, *line; (line = strsep(&rest, "\n"));) {
        log->lines = array_grown(log->lines, &capacity, count, sizeof *log->lines);
        log->lines[count++] = line;
    }
    if (count > 0)
        qsort(log->lines, count, sizeof *log->lines, by_text);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || strcmp(log->lines[i], log->lines[log->count - 1]) != 0)
            log->lines[log->count++] = log->lines[i];
}

void log_clear(event_log *log) {
    free(log->text);
    free(log->lines);
    *log = (event_log){0};
}

const char *log_next(const event_log *log, log_kind kind, size_t *position) {
    while (*position < log->count)
        if (*log->lines[(*position)++] == (char)kind)
            return log->lines[*position - 1] + 1;
    return NULL;
}

const char *log_first(const event_log *log, log_kind kind) {
    size_t position = 0;
    return log_next(log, kind, &position);
}

size_t log_count(const event_log *log, log_kind kind) {
    size_t count = 0;
    for (size_t position = 0; log_next(log, kind, &position);)
        count++;
    return count;
}

void log_write(const char *folder, log_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *line = text_format(format, arguments), *path = text_of("%s/" JOB_LOG, folder);
    va_end(arguments);
    text_set(&line, "%c%s\n", kind, line);
    file_write(path, "a", line, strlen(line));
    free(line), free(path);
}

static const char *next_field(const char *fields) {
    fields += strcspn(fields, "\t");
    return fields + (*fields == '\t');
}

bool log_next_kernel(logged_kernel *kernel, const event_log *log, size_t *position) {
    const char *rest = log_next(log, LOG_KERNEL, position);
    if (!rest)
        return false;
    kernel->calls = strtoll(rest, NULL, 10);
    kernel->ms = 1e-6 * strtod(rest = next_field(rest), NULL);
    rest = next_field(rest);
    (void)snprintf(kernel->process, sizeof kernel->process, "%.*s", (int)strcspn(rest, "\t"), rest);
    rest = next_field(rest);
    kernel->symbol = allocated(strndup(rest, strcspn(rest, "\t")));
    kernel->name = next_field(rest);
    return true;
}

bool log_next_image(logged_image *image, const event_log *log, size_t *position) {
    const char *rest = log_next(log, LOG_LOADED, position);
    if (rest)
        *image = (logged_image){strtoull(rest, NULL, 16), strtoull(next_field(rest), NULL, 16),
                                next_field(next_field(rest))};
    return rest != NULL;
}

process_end log_ending(const event_log *log, const char **project) {
    const char *how = text_or(log_first(log, LOG_ENDING), ""), *code = next_field(how);
    if (project)
        *project = next_field(next_field(code));
    return (process_end){(unsigned)strtol(how, NULL, 10), (int)strtol(code, NULL, 10),
                         strtod(next_field(code), NULL)};
}
