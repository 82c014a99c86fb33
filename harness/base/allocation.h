/* Allocations too small to be worth a way back when they fail. */
#ifndef HARNESS_BASE_ALLOCATION_H
#define HARNESS_BASE_ALLOCATION_H

#include <stddef.h>

/* Returns `memory`, or ends the program if it is NULL. */
void *allocated(void *memory) __attribute__((returns_nonnull));
/* Returns `array` with room for element `count`. */
void *array_grown(void *array, size_t *capacity, size_t count, size_t element_size)
    __attribute__((returns_nonnull));

#endif
