/* Between flow.c and flow_operations.c. A number modulo a prime stands for each value. */
#ifndef HARNESS_PROGRAM_PRECISION_FLOW_TERM_H
#define HARNESS_PROGRAM_PRECISION_FLOW_TERM_H

#include "harness/base/hash.h"
#include "harness/program/precision/flow.h"

#define PRIME ((UINT64_C(1) << 61) - 1)

typedef struct {
    uint64_t print;
    uint64_t scaled;   /* the share of `print` with a constant factor that may be a size in bytes */
    flow_mark literal; /* if it is a real constant, or some of its bits */
    const declared *target; /* what it points into, if that is known */
} term;

static inline uint64_t plus(uint64_t a, uint64_t b) {
    return (a + b) % PRIME;
}

static inline uint64_t minus(uint64_t a, uint64_t b) {
    return plus(a, PRIME - b);
}

static inline uint64_t times(uint64_t a, uint64_t b) {
    __extension__ const unsigned __int128 product = (unsigned __int128)a * b;
    return plus((uint64_t)product & PRIME, (uint64_t)(product >> 61));
}

static inline uint64_t inverse(uint64_t a) {
    uint64_t power = 1;
    for (uint64_t n = PRIME - 2; n > 0; n /= 2, a = times(a, a))
        power = n % 2 ? times(power, a) : power;
    return power;
}

static inline uint64_t magnitude(uint64_t a) {
    return a > PRIME / 2 ? PRIME - a : a;
}

/* The result of an operation that obeys no law. */
static inline uint64_t mixed(uint64_t a, uint64_t b) {
    return magnitude(hash_add(hash_add(hash_add(0, a), b), 0) % PRIME);
}

static inline term term_integer(uint64_t n) {
    return (term){n, .scaled = magnitude(n) < sizeof(float) ? 0 : n};
}

/* a + factor b */
static inline term term_sum(term a, uint64_t factor, term b) {
    return (term){plus(a.print, times(factor, b.print)),
                  .scaled = plus(a.scaled, times(factor, b.scaled)),
                  .target = a.target ? a.target : b.target};
}

typedef struct {
    ptx_instruction at;
    const fold_list *folds;
    mark_list marks;
    uint64_t reach; /* the condition under which `at` is reached */
} flow_state;

void flow_add_mark(flow_state *s, flow_mark m, mark_kind kind, uint64_t print);
/* Marks the uses of the real constants among `in`, and returns `print`. */
uint64_t flow_made_from(flow_state *s, const term *in, int count, uint64_t print);
term flow_constant(const flow_state *s, ptx_span word);
term flow_choice(flow_state *s, uint64_t condition, term yes, term no);
/* The result of `at`. After its operands, `in` must hold zeros up to a length of three. */
term flow_result(flow_state *s, const term *in, int count);

#endif
