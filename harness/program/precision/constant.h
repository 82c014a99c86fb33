/* A constant as PTX spells it, and as bits. */
#ifndef HARNESS_PROGRAM_PRECISION_CONSTANT_H
#define HARNESS_PROGRAM_PRECISION_CONSTANT_H

#include "harness/program/ptx/ptx.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>

typedef union {
    uint64_t bits;
    double value;
} double_word;

typedef union {
    uint32_t bits;
    float value;
} float_word;

static inline bool is_constant(ptx_span word) {
    return isdigit((unsigned char)word.start[*word.start == '-']);
}

static inline bool constant_is_real(ptx_span word) {
    return word.length > 2 && word.start[0] == '0' &&
           (word.start[1] == 'd' || word.start[1] == 'f');
}

static inline uint64_t constant_bits(ptx_span word) {
    return constant_is_real(word) ? strtoull(word.start + 2, NULL, 16)
                                  : strtoull(word.start, NULL, 0);
}

#endif
