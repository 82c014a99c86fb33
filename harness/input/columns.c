#include "harness/input/columns.h"

#include <string.h>

/* Names count only as a whole set, since LAPACK's d and b are our b and d. */
static const char *const name_sets[][ARRAY_COUNT] = {
    {"a", "b", "c", "d"},
    {"a", "b", "c", "rhs"},
    {"a", "b", "c", "r"},
    {"dl", "d", "du", "b"},
    {"dl", "d", "du", "rhs"},
    {"lower", "diag", "upper", "rhs"},
    {"lower", "diagonal", "upper", "rhs"},
    {"sub", "diag", "super", "rhs"},
};

/* A subscript or a unit may follow the name: a(i), d [K]. */
static bool is_named(const char *field, const char *name) {
    size_t length = strlen(name);
    if (strncasecmp(field, name, length) != 0)
        return false;
    char next = field[length + strspn(field + length, BLANKS)];
    return next == '\0' || next == '(' || next == '[';
}

static size_t find_name(const record *r, const char *name, const char **twice) {
    size_t found = NO_COLUMN;
    for (size_t i = 0; i < r->filled && i < LIMIT_COLUMNS; i++) {
        if (!is_named(r->fields[i], name))
            continue;
        if (found != NO_COLUMN)
            *twice = name;
        found = i;
    }
    return found;
}

static bool match_header(columns *c, const char **twice, const record *r, char delimiter) {
    for (size_t set = 0; set < sizeof name_sets / sizeof *name_sets; set++) {
        columns found = {.delimiter = delimiter, .count = r->filled, .named = true};
        const char *repeated = NULL;
        bool all = true;
        for (int array = 0; all && array < ARRAY_COUNT; array++) {
            found.arrays[array] = find_name(r, name_sets[set][array], &repeated);
            all = found.arrays[array] != NO_COLUMN;
        }
        if (!all)
            continue;
        found.system = find_name(r, "system", &repeated);
        found.row = find_name(r, "row", &repeated);
        *c = found;
        *twice = repeated;
        return true;
    }
    return false;
}

bool columns_repeated(const columns *c, const record *r) {
    columns again;
    const char *twice;
    return c->named && match_header(&again, &twice, r, c->delimiter) &&
           memcmp(again.arrays, c->arrays, sizeof c->arrays) == 0 && again.system == c->system &&
           again.row == c->row;
}

bool columns_from_header(columns *c, const char **twice, record *r, const char *line) {
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        if (*delimiter == '\t' && strstr(line, "\t\t") && line[strlen(line) - 1] != '\t')
            continue; /* tabs that only align */
        record_split(r, line, *delimiter);
        if (match_header(c, twice, r, *delimiter)) {
            c->may_have_index = *delimiter == ' ' && *line == ' ';
            return true;
        }
    }
    return false;
}

bool columns_use(const columns *c, size_t column) {
    for (int array = 0; array < ARRAY_COUNT; array++)
        if (c->arrays[array] == column)
            return true;
    return column == c->system || column == c->row;
}

void columns_adopt_delimiter(columns *c, record *first_row, const char *line) {
    for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
        record_split(first_row, line, *delimiter);
        if (first_row->count == c->count) {
            c->delimiter = *delimiter;
            return;
        }
    }
    record_split(first_row, line, c->delimiter);
}

bool columns_skip_index(columns *c, const record *first_row, const char *line) {
    if (!c->may_have_index || first_row->count != c->count + 1 || strncmp(line, "0 ", 2) != 0)
        return false;
    c->count++;
    for (int array = 0; array < ARRAY_COUNT; array++)
        c->arrays[array]++;
    c->system += c->system != NO_COLUMN;
    c->row += c->row != NO_COLUMN;
    return true;
}
