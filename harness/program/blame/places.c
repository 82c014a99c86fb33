#include "harness/program/blame/places.h"

#include "harness/base/hash.h"
#include "harness/base/table.h"
#include "harness/base/text.h"

#include <ctype.h>

enum { MOST_FILES = 1 << 16 };

/* "inlined_at" names a position, and means the latest .loc of that position. */
typedef struct {
    uint64_t position;
    place place;
} frame;

typedef struct {
    source_file **files;
    void *frames;
    struct stretch now;
} reader;

/* Returns the latest at that position, which is added if there is none. */
static frame *read_frame(place *at, reader *r, const char **text) {
    long position[3]; /* file, line, column */
    for (int i = 0; i < 3; i++)
        position[i] = strtol(*text, (char **)text, 10);
    const bool known = position[0] >= 0 && position[0] < MOST_FILES;
    *at = (place){known ? r->files[position[0]] : NULL, position[1], SOURCE_USER, SOURCE_USER};
    return table_entry(&r->frames, &(frame){hash_bytes(0, position, sizeof position), *at},
                       sizeof(frame));
}

static place inlined_into(place inner, place outer) {
    if (!inner.file || inner.file->kind == SOURCE_USER || !outer.file)
        return inner;
    if (inner.file->kind >= SOURCE_WRAPPER)
        outer.wrapper = inner.file->kind;
    else if (outer.through != SOURCE_LIBRARY)
        outer.through = inner.file->kind;
    return outer;
}

static void read_location(reader *r, const char *text) {
    place own;
    frame *here = read_frame(&own, r, &text);
    const char *inlined = memmem(text, strcspn(text, "\n"), "inlined_at", strlen("inlined_at"));
    if (inlined) {
        inlined += strlen("inlined_at");
        here->place = inlined_into(own, read_frame(&(place){0}, r, &inlined)->place);
    }
    r->now.place = here->place;
    r->now.hoisted = own.line == 0 || here->place.line == 0;
}

/* Returns whether a new stretch starts at this line. */
static bool read_line(reader *r, const char *line) {
    if (text_starts(line, ".loc") && isspace((unsigned char)line[4])) {
        read_location(r, line + 4);
    } else if (text_starts(line, "// begin inline asm") || text_starts(line, "// end inline asm")) {
        r->now.handwritten = line[3] == 'b';
    } else if (text_starts(line, "}") && !r->now.handwritten && line[-1] == '\n') {
        r->now = (struct stretch){.function = r->now.function + 1};
        tdestroy(r->frames, free);
        r->frames = NULL;
    } else {
        return false;
    }
    return true;
}

static const char *next_line(const char *line) {
    line = strchrnul(line, '\n');
    return line + strspn(line, " \t\r\n");
}

void places_read(place_map *map, const char *ptx, source_list *sources) {
    reader r = {allocated(calloc(MOST_FILES, sizeof(source_file *))), NULL, {0}};
    for (const char *line = next_line(ptx); *line; line = next_line(line)) {
        char *name = NULL;
        const long number = text_starts(line, ".file") ? strtol(line + 5, &name, 10) : -1;
        if (number >= 0 && number < MOST_FILES && text_starts(name, " \""))
            r.files[number] = sources_find(sources, name + 1);
    }
    *map = (place_map){0};
    for (const char *line = ptx; line == ptx || *line; line = next_line(line)) {
        if (line == ptx || read_line(&r, line)) {
            r.now.start = line;
            map->stretches = array_grown(map->stretches, &map->capacity, map->count, sizeof r.now);
            map->stretches[map->count++] = r.now;
        }
        if (!*line)
            break;
        map->stretches[map->count - 1].divides |=
            text_starts(line, "div.") || text_starts(line, "rcp.");
    }
    tdestroy(r.frames, free);
    free(r.files);
}

void places_clear(place_map *map) {
    free(map->stretches);
    *map = (place_map){0};
}
