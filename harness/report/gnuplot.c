#include "harness/report/gnuplot.h"

#include "harness/home.h"
#include "harness/report/phrase.h"
#include "harness/report/report.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define NO_GNUPLOT "gnuplot is not installed (on Debian: gnuplot-nox)"

bool report_lacks_gnuplot(const failure *of_drawing) {
    return text_is(of_drawing->message, NO_GNUPLOT);
}

void gnuplot_init(gnuplot *g) {
    g->input = draft_open(&g->data, NULL);
}

/* Every byte is an octal escape, so gnuplot's scanner meets no quote, backtick or macro. Single
 * quotes would not do: it misreads a doubled one at the start of a string. */
static void put_escaped(FILE *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        (void)fprintf(out, "\\%03o", (unsigned char)text[i]);
}

/* Even with enhanced text off, gnuplot 6 expands the first, and the SVG terminal passes the others
 * on as XML. */
static bool starts_markup(const char *text) {
    return text_starts(text, "\\U+") || text_starts(text, "&#x") || text_starts(text, "]]>");
}

void gnuplot_text(gnuplot *g, const char *variable, const char *text) {
    static const char word_joiner[] = "\u2060"; /* which is invisible */
    char *line = text_printable(text);
    (void)fprintf(g->input, "%s = \"", variable);
    for (const char *c = line; *c; c++) {
        put_escaped(g->input, c, 1);
        if (starts_markup(c))
            put_escaped(g->input, word_joiner, strlen(word_joiner));
    }
    (void)fputs("\"\n", g->input);
    free(line);
}

/* Ends with a zero byte that its size does not count. */
static void read_back(file_content *content, FILE *file) {
    off_t size = lseek(fileno(file), 0, SEEK_END);
    content->bytes = allocated(calloc(size > 0 ? (size_t)size + 1 : 1, 1));
    ssize_t got = size > 0 ? pread(fileno(file), content->bytes, (size_t)size, 0) : 0;
    content->size = got == size ? (size_t)got : 0;
}

/* Its three standard streams are files in memory, so nothing is left behind and no pipe fills. */
static bool run(file_content *picture, FILE *const streams[3], failure *why) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++)
        posix_spawn_file_actions_adddup2(&actions, fileno(streams[i]), i);
    /* gnuplot ignores a failed write, so a file-size limit must end it. */
    posix_spawnattr_t attributes;
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGXFSZ);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &fatal);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    pid_t child = 0;
    char *arguments[] = {"gnuplot", "--default-settings", "/dev/stdin", NULL};
    int status = 0,
        error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error == ENOENT)
        return fail(why, EXIT_BAD_INPUT, NO_GNUPLOT);
    if (error || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0)
        return fail(why, EXIT_BAD_INPUT, "cannot run gnuplot: %s", strerror(error ? error : errno));
    read_back(picture, streams[STDOUT_FILENO]);
    if (status == 0 && picture->size > 0)
        return true;
    if (WIFSIGNALED(status))
        return fail(why, EXIT_BAD_INPUT, "gnuplot could not draw %s: %s", picture->name,
                    strsignal(WTERMSIG(status)));
    file_content messages = {0};
    read_back(&messages, streams[STDERR_FILENO]);
    fail(why, EXIT_BAD_INPUT, "gnuplot could not draw %s:\n%s", picture->name,
         phrase_name(messages.bytes, 600).text);
    free(messages.bytes);
    return false;
}

static bool render(file_content *picture, const gnuplot *g, const char *name, const char *terminal,
                   failure *why) {
    FILE *streams[3];
    bool ok = true;
    for (size_t i = 0; i < 3; i++) {
        int descriptor = memfd_create("gnuplot", MFD_CLOEXEC);
        streams[i] = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
        ok = ok && streams[i];
    }
    if (ok) {
        char *scripts = allocated(home_path("plots/"));
        (void)fputs("scripts = \"", streams[0]);
        put_escaped(streams[0], scripts, strlen(scripts));
        (void)fputs("\"\n", streams[0]);
        free(scripts);
        (void)fprintf(streams[0],
                      "set encoding utf8\nset terminal %s noenhanced background 'white'\n"
                      "load scripts.'theme.gp'\n%s\nload scripts.'%s.gp'\n",
                      terminal, g->data.bytes, name);
        ok = fseek(streams[0], 0, SEEK_SET) == 0 && !ferror(streams[0]);
    }
    ok = ok ? run(picture, streams, why)
            : fail(why, EXIT_BAD_INPUT, "cannot run gnuplot: %s", strerror(errno));
    for (size_t i = 0; i < 3; i++)
        if (streams[i])
            (void)fclose(streams[i]);
    return ok;
}

bool gnuplot_draw(gnuplot *g, const char *name, int width, int height, const char *folder,
                  failure *why) {
    draft_close(g->input);
    /* Cairo sizes fonts in points and SVG in pixels. */
    phrase png = phrase_of("pngcairo size %d,%d font 'DejaVu Sans,11'", width, height);
    phrase svg =
        phrase_of("svg size %d,%d dynamic font 'sans-serif,11' fontscale 1.3", width, height);
    phrase names[] = {phrase_of("%s.png", name), phrase_of("%s.svg", name)};
    file_content pictures[] = {{.name = names[0].text}, {.name = names[1].text}};
    bool drawn = render(&pictures[0], g, name, png.text, why) &&
                 render(&pictures[1], g, name, svg.text, why) &&
                 replace_prepare_folder(folder, why) && replace_files(folder, pictures, 2, why);
    free(pictures[0].bytes);
    free(pictures[1].bytes);
    free(g->data.bytes);
    *g = (gnuplot){0};
    return drawn;
}
