/* A constant as PTX spells it, and as bits. */
#ifndef HARNESS_PROGRAM_PRECISION_CONSTANT_H
#define HARNESS_PROGRAM_PRECISION_CONSTANT_H

#include "harness/program/ptx/value.h"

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

/* A real that is only moved may be spelled as an integer, which then has so many digits. */
enum { DIGITS_OF_FLOAT = 8, DIGITS_OF_DOUBLE = 19 };

static inline bool constant_may_be_real(ptx_span word, ptx_span opcode) {
    return constant_is_real(word) ||
           (opcode_is_one_of(opcode, " mov st selp ") &&
            (opcode_types_of(opcode).bytes == sizeof(float) ? word.length >= DIGITS_OF_FLOAT
                                                            : word.length >= DIGITS_OF_DOUBLE));
}

static inline bool constant_is_double(ptx_span word) {
    return constant_is_real(word) ? word.start[1] == 'd' : word.length >= DIGITS_OF_DOUBLE;
}

static inline float constant_as_float(ptx_span word) {
    const uint64_t bits = constant_bits(word);
    return constant_is_double(word) ? (float)(double_word){bits}.value
                                    : (float_word){(uint32_t)bits}.value;
}

#endif
