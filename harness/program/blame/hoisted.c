/* The compiler drops the line of an instruction that it moves out of a loop or a branch. Its result
 * is still used at or just after that line. */
#include "harness/program/blame/places.h"

#include <ctype.h>
#include <string.h>

enum { MOST_HOPS = 16, LINES_BACK = 12 };

const struct stretch *places_stretch_at(const place_map *map, const char *text) {
    size_t low = 0, high = map->count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(map->stretches[middle].start <= text ? &low : &high) = middle;
    }
    return &map->stretches[low];
}

/* The start of the next line of this function that names the register; or NULL. */
static const char *next_use(const place_map *map, const ptx_instruction *instruction) {
    const ptx_span result = instruction->operands[0];
    const char *from = instruction->whole.start + instruction->whole.length;
    const size_t function = places_stretch_at(map, from)->function;
    for (const char *at = from; (at = strchr(at, *result.start)); at++) {
        if (places_stretch_at(map, at)->function != function)
            return NULL;
        if (strncmp(at, result.start, (size_t)result.length) != 0 ||
            isalnum((unsigned char)at[result.length]))
            continue;
        while (at > from && at[-1] != '\n')
            at--;
        return at;
    }
    return NULL;
}

static const struct stretch *first_placed_use(const place_map *map, ptx_instruction instruction) {
    for (int hop = 0; hop < MOST_HOPS; hop++) {
        const char *use = next_use(map, &instruction);
        const struct stretch *there = use ? places_stretch_at(map, use + strspn(use, " \t")) : NULL;
        if (!there || !there->hoisted)
            return there;
        if (!ptx_next_instruction(&instruction, &use))
            break;
    }
    return NULL;
}

static bool seems_to_divide_floats(const char *line) {
    line += strspn(line, " \t");
    if (strncmp(line, "int ", 4) == 0 || strncmp(line, "for", 3) == 0 || strchr("#*", *line))
        return false;
    const char *slash = line + strcspn(line, "/\n");
    return *slash == '/' && slash[1] != '/' && slash[1] != '*';
}

static bool has_placed_division(const place_map *map, const source_file *file, long line) {
    for (const struct stretch *s = map->stretches; s < map->stretches + map->count; s++)
        if (s->divides && s->place.file == file && s->place.line == line)
            return true;
    return false;
}

/* The nearest line whose division is missing, or else the nearest that has one at all. */
static long line_of_division(const place_map *map, place use) {
    long nearest = 0;
    for (long line = use.line; line > 0 && line > use.line - LINES_BACK; line--) {
        const char *text = sources_line(use.file, line);
        if (*text == '}') /* the function before */
            break;
        if (!seems_to_divide_floats(text))
            continue;
        if (!has_placed_division(map, use.file, line))
            return line;
        nearest = nearest ? nearest : line;
    }
    return nearest ? nearest : use.line;
}

place places_of(const place_map *map, const ptx_instruction *instruction) {
    const struct stretch *own = places_stretch_at(map, instruction->whole.start);
    if (!own->hoisted || strchr("[{(", *instruction->operands[0].start))
        return own->place;
    const struct stretch *use = first_placed_use(map, *instruction);
    if (!use || !use->place.file)
        return (place){0};
    place found = {use->place.file, use->place.line, own->place.through, own->place.wrapper};
    ptx_span opcode = instruction->opcode;
    if (ptx_take(&opcode, "div") || ptx_take(&opcode, "rcp"))
        found.line = line_of_division(map, found);
    return found;
}
