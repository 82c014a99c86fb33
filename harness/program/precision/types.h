/* PTX knows a struct only as bytes, and float moves its members. But nvcc also writes the device's
 * declarations in plain C, and these tell which member lies at an offset. */
#ifndef HARNESS_PROGRAM_PRECISION_TYPES_H
#define HARNESS_PROGRAM_PRECISION_TYPES_H

#include "harness/program/ptx/ptx.h"

/* A file, a type, a variable, a member or a function. A scalar is a number or a pointer. */
typedef struct declared {
    ptx_span name;
    struct declared *type;               /* it is `count` of these, or points to one */
    struct declared *members, *previous; /* or parameters, listed from the last */
    size_t count, alignment, size, scalars;
    size_t offset, rank, index; /* the bytes, scalars and members that come before it */
    bool is_pointer, holds_double, holds_other;
    bool has_mixed_struct; /* of a file: one holds both, so its offsets need not halve in float */
} declared;

/* To be freed. It points into the text. */
declared *types_read(const char *text);
/* NULL if it is not declared. */
declared *types_find(const declared *file, ptx_span name);
/* The last scalar that starts at or before `*offset`. The offset becomes what it would be if all
 * the scalars before were as wide as this one, without padding. */
const declared *types_scalar_at(size_t *offset, const declared *whole);

#endif
