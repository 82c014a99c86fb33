#include "harness/program/blame/edit.h"

#include "harness/base/draft.h"
#include "harness/base/text.h"
#include "harness/program/blame/census.h"
#include "harness/program/blame/places.h"
#include "harness/program/blame/rewrite.h"
#include "harness/program/ptx/noise.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* From the shim in front of nvcc to the one in front of the compiler that nvcc starts. */
#define ENV_UNIT "PCRBENCH_UNIT"

static bool names_source(const char *argument) {
    static const char *const endings[] = {".cu", ".cpp", ".cc", ".cxx", ".c"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (text_is(strrchr(argument, '.'), endings[i]))
            return access(argument, R_OK) == 0;
    return false;
}

static void add_flags(FILE *out, const edit_input *in, const mix *m, const source_list *sources) {
    char *arguments = text_of("%s", in->text), *unit = text_of("%s", "");
    for (char *rest = arguments, *argument; (argument = strsep(&rest, "\n"));)
        if (names_source(argument)) {
            char *path = sources_user_path(sources, argument);
            text_set(&unit, "%s%s%s", unit, *unit ? "\t" : "", path);
            free(path);
        }
    setenv(ENV_UNIT, unit, 1);
    if (strstr(in->text, "\n-G\n") || strstr(in->text, "\n--device-debug\n"))
        census_write_debugging(in->notes);
    else
        fputs(mix_has_unit(m, unit) ? "-use_fast_math" : "-lineinfo", out);
    /* A probe takes registers, and a block of any size must still fit. */
    if ((m->kind == MIX_COUNTING || m->kind == MIX_WITNESSING) && !strstr(in->text, "maxrregcount"))
        fputs(" -maxrregcount=64", out);
    free(arguments), free(unit);
}

/* Comments at the end of the PTX keep what the next mix is made from: each file with its kind, and
 * the PTX as it was. The fat binary drops them. */
#define KEPT_FILE "//~"
#define KEPT_LINE "//|"

static void keep_original(FILE *out, const char *ptx, const source_list *sources) {
    for (size_t i = 0; i < sources->count; i++) {
        fprintf(out, "\n" KEPT_FILE "%d\"", sources->files[i]->kind);
        /* ptxas takes only ASCII, even in a comment. */
        for (const char *c = sources->files[i]->real; *c; c++)
            fprintf(out, *c < ' ' || *c > '~' || strchr("\"\\", *c) ? "\\%03o" : "%c",
                    (unsigned char)*c);
    }
    for (const char *line = ptx, *end; *line; line = end + (*end != '\0'))
        fprintf(out, "\n" KEPT_LINE "%.*s", (int)((end = strchrnul(line, '\n')) - line), line);
    fputc('\n', out);
}

void edit_read_kinds(source_list *sources, const char *ptx) {
    for (const char *at = ptx; (at = strstr(at, "\n" KEPT_FILE));) {
        at += strlen("\n" KEPT_FILE);
        sources_find(sources, at + 1)->kind = (source_kind)(*at - '0');
    }
}

/* To be freed. */
static char *restore_original(source_list *sources, const char *ptx, const char *prefix) {
    file_content original;
    FILE *out = draft_open(&original, NULL);
    sources_init(sources, prefix);
    edit_read_kinds(sources, ptx);
    for (const char *line = ptx; (line = strchr(line, '\n')) && *++line;) {
        const char *rest = line + strlen(KEPT_LINE);
        if (text_starts(line, KEPT_LINE))
            fprintf(out, "%.*s\n", (int)strcspn(rest, "\n"), rest);
    }
    draft_close(out);
    return original.bytes;
}

void edit_mix_again(FILE *out, const char *ptx, const char *mix_text, const char *prefix) {
    source_list sources;
    char *original = restore_original(&sources, ptx, prefix);
    mix m;
    mix_from_text(&m, mix_text);
    rewrite_ptx(out, NULL, original, &m, &sources);
    noise_declare_seed(out);
    mix_clear(&m), sources_clear(&sources), free(original);
}

void edit_find_lines(mix *lines, const char *ptx, const char *symbol, const char *prefix) {
    source_list sources;
    char *original = restore_original(&sources, ptx, prefix);
    place_map places;
    places_read(&places, original, &sources);
    ptx_function f;
    for (const char *next = original; ptx_next_function(&f, &next);)
        for (const struct stretch *s = places.stretches;
             ptx_is(f.name, symbol) && s < places.stretches + places.count; s++)
            if (s->place.file && s->start > f.body.start && s->start < next)
                mix_add_line(lines, s->place.file->path, s->place.line, 0);
    places_clear(&places), sources_clear(&sources), free(original);
}

static void note_files(FILE *out, const edit_input *in, source_list *sources) {
    fputs(in->text, out);
    long unused;
    for (const char *at = in->text; in->stage == EDIT_SOURCE && (at = strstr(at, "\n# "));)
        sources_follow_marker(sources, ++at, &unused);
    if (in->stage == EDIT_PTX)
        keep_original(out, "", sources);
}

bool edit_mix(FILE *out, const edit_input *in) {
    /* The PTX stage needs what the source stage, in the same process, has learnt of the files. */
    static source_list sources;
    if (in->stage == EDIT_TWIN)
        return false;
    if (in->stage != EDIT_PTX || !sources.prefix) {
        sources_clear(&sources);
        sources_init(&sources, in->prefix);
    }
    mix m;
    mix_from_text(&m, in->argument);
    const char *unit = text_or(getenv(ENV_UNIT), "");
    const bool edits = in->stage == EDIT_FLAGS || !mix_has_unit(&m, unit);
    if (in->stage == EDIT_FLAGS) {
        add_flags(out, in, &m, &sources);
    } else if (m.kind == MIX_UNCHANGED) {
        note_files(out, in, &sources);
    } else if (edits && in->stage == EDIT_SOURCE) {
        rewrite_source(out, in->text, &m, &sources);
    } else if (edits) {
        census_write_unit(in->notes, unit);
        rewrite_ptx(out, in->notes, in->text, &m, &sources);
        if (m.kind == MIX_AS_FLAG)
            keep_original(out, in->text, &sources);
    }
    mix_clear(&m);
    return edits;
}
