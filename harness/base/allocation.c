#include "harness/base/allocation.h"

#include "harness/base/failure.h"

#include <stdio.h>
#include <stdlib.h>

void *allocated(void *memory) {
    if (memory)
        return memory;
    (void)fputs("pcrbench: out of memory\n", stderr);
    exit(EXIT_BAD_INPUT);
}

void *array_grown(void *array, size_t *capacity, size_t count, size_t element_size) {
    if (count < *capacity)
        return array;
    *capacity = 2 * count + 16;
    return allocated(reallocarray(array, *capacity, element_size));
}
