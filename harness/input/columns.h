/* What the columns of a text table mean, from the names in its header. */
#ifndef HARNESS_INPUT_COLUMNS_H
#define HARNESS_INPUT_COLUMNS_H

#include "harness/input/record.h"
#include "harness/problem/problem.h"

#define DELIMITERS ",;\t| "
#define NO_COLUMN SIZE_MAX

typedef struct {
    char delimiter;
    size_t count;
    size_t arrays[ARRAY_COUNT], system, row;
    bool named; /* by a header */
    bool may_have_index;
} columns;

/* If the line is a header, leaves its fields in `r`, and in `twice` any name that it repeats. */
bool columns_from_header(columns *c, const char **twice, record *r, const char *line);

/* Whether the record is the same header again, as in files that were joined. */
bool columns_repeated(const columns *c, const record *r);

bool columns_use(const columns *c, size_t column);

/* For a first row that the header's delimiter leaves in one piece, as when Fortran writes 'a,b,c,d'
 * above list-directed rows. Takes another delimiter if it gives the header's count. */
void columns_adopt_delimiter(columns *c, record *first_row, const char *line);

/* Between blanks, pandas' index has no field in the header. Returns whether it found one. */
bool columns_skip_index(columns *c, const record *first_row, const char *line);

#endif
