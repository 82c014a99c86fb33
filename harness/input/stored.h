/* Arrays of floats or doubles as they lie in a binary file, and their copy into a problem. */
#ifndef HARNESS_INPUT_STORED_H
#define HARNESS_INPUT_STORED_H

#include "harness/input/input.h"
#include "harness/input/source.h"

#define HOST_IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

typedef struct {
    source *source;
    const unsigned char *bytes;
    precision precision;
    bool swapped;
    int64_t n, batch;
    int64_t row_step, system_step; /* in elements */
} stored_array;

double stored_get(const stored_array *array, int64_t system, int64_t row);

/* d gives the sizes. a and c may lack their corner, and one matrix may serve every system. */
bool stored_load(input_systems *systems, const stored_array arrays[ARRAY_COUNT],
                 const input_request *request);

#endif
