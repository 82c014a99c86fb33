/* The line of the user's source that each stretch of PTX came from, by its .loc directives. */
#ifndef HARNESS_PROGRAM_BLAME_PLACES_H
#define HARNESS_PROGRAM_BLAME_PLACES_H

#include "harness/program/blame/sources.h"
#include "harness/program/ptx/ptx.h"

typedef struct {
    /* The innermost of the user's lines that the code was inlined into, or with none a library's
     * line. NULL where that is unknown. */
    source_file *file;
    long line;
    /* What lies between that line and the code: a kind of library, and a kind of wrapper. Each is
     * SOURCE_USER if there is none. */
    source_kind through, wrapper;
} place;

typedef struct {
    struct stretch {
        const char *start;
        place place;
        bool hoisted;     /* the compiler moved it, and dropped its line */
        bool handwritten; /* inline assembly */
        bool divides;
        size_t function;
    } * stretches;
    size_t count, capacity;
} place_map;

void places_read(place_map *map, const char *ptx, source_list *sources);
void places_clear(place_map *map);

/* hoisted.c */
const struct stretch *places_stretch_at(const place_map *map, const char *text);
/* An instruction that has lost its line gets the likeliest one, if it sets a register. */
place places_of(const place_map *map, const ptx_instruction *instruction);

#endif
