/* What each instruction makes of its operands. Integers and conditions obey the laws of a field, so
 * any two ways to one index agree. Reals are scrambled after each operation, since their grouping
 * decides their rounding. */
#include "harness/base/allocation.h"
#include "harness/base/text.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/flow_term.h"

#include <math.h>

void flow_add_mark(flow_state *s, flow_mark m, mark_kind kind, uint64_t print) {
    if (s->reach == 0)
        return;
    m.kind = kind, m.print = magnitude(print), m.position = s->marks.count;
    m.instruction = m.instruction ? m.instruction : s->at.whole.start;
    s->marks.each = array_grown(s->marks.each, &s->marks.capacity, s->marks.count, sizeof m);
    s->marks.each[s->marks.count++] = m;
}

uint64_t flow_made_from(flow_state *s, const term *in, int count, uint64_t print) {
    for (int k = 0; k < count; k++)
        if (in[k].literal.instruction)
            flow_add_mark(s, in[k].literal, MARK_CONSTANT, print);
    return print;
}

/* 0, 1 and 2 stand for themselves, since the compiler makes x + x of 2 x. */
static uint64_t print_of_real(const flow_state *s, float value) {
    const float size = s->folds ? fabsf(value) : INFINITY;
    const uint64_t print = size == 0 || size == 1 || size == 2
                               ? (uint64_t)size
                               : mixed(0, (float_word){.value = size}.bits);
    return signbit(value) ? minus(0, print) : print;
}

term flow_constant(const flow_state *s, ptx_span word) {
    const uint64_t bits = constant_bits(word);
    if (!constant_may_be_real(word, s->at.opcode) || word.start[-1] == '+')
        return term_integer(*word.start == '-' ? minus(0, -bits % PRIME) : bits % PRIME);
    const fold *f = s->folds ? folds_at(s->folds, word) : NULL;
    return (term){print_of_real(s, f ? f->value : constant_as_float(word)),
                  .literal = {.instruction = s->at.whole.start, .constant = word}};
}

term flow_choice(flow_state *s, uint64_t condition, term yes, term no) {
    const term result = term_sum(no, condition, term_sum(yes, PRIME - 1, no));
    flow_made_from(s, (term[]){yes, no}, 2, result.print);
    return result;
}

/* It keeps the sign, which the compiler moves from one operation to another. */
static uint64_t scrambled(uint64_t operation, uint64_t a) {
    return times(mixed(operation, magnitude(a)), a > PRIME / 2 ? PRIME - 1 : a > 0);
}

static term real_step(flow_state *s, term a, term b, uint64_t print) {
    flow_add_mark(s, (flow_mark){0}, MARK_STEP, print);
    return (term){.print = flow_made_from(s, (term[]){a, b}, 2, print)};
}

static term real_sum(flow_state *s, term a, uint64_t sign, term b) {
    return real_step(s, a, b, scrambled(0, term_sum(a, sign, b).print));
}

static term real_product(flow_state *s, term a, term b) {
    const uint64_t product = times(a.print, b.print);
    return real_step(s, a, b,
                     magnitude(a.print) == 1 || magnitude(b.print) == 1 ? product
                                                                        : scrambled(0, product));
}

static term real_quotient(flow_state *s, term a, term b) {
    b.print = b.print ? scrambled('/', b.print) : mixed('/', 0);
    return real_product(s, a, b);
}

static term integer_product(term a, term b) {
    const uint64_t whole = times(a.print, b.print);
    return (term){
        whole, .scaled = minus(whole, times(minus(a.print, a.scaled), minus(b.print, b.scaled)))};
}

/* A double's sign is where a float's would be. */
static term shifted_right(term a, uint64_t bits) {
    return (term){.print = times(a.print, inverse(UINT64_C(1) << (bits == 63 ? 31 : bits)))};
}

/* The compiler shifts a mask along with its index, to make bytes of it. */
static term masked(uint64_t operation, term a, uint64_t mask) {
    const uint64_t unit = mask & -mask,
                   units = mixed(mixed(operation, mask / unit), times(a.print, inverse(unit)));
    term result = integer_product(term_integer(unit), (term){.print = units});
    result.literal = a.literal;
    return result;
}

static uint64_t are_equal(uint64_t a, uint64_t b) {
    return mixed('=', magnitude(minus(a, b)));
}

/* As the compiler spells it out where a float meets a double. */
static term with_sign(flow_state *s, term sign, term a) {
    const uint64_t size =
        a.literal.instruction ? magnitude(a.print) : mixed('|', magnitude(a.print));
    return flow_choice(s, are_equal(masked('a', shifted_right(sign, 31), 1).print, 1),
                       (term){minus(0, size), .literal = a.literal}, (term){.print = size});
}

static bool is_unsigned(const flow_state *s) {
    return ptx_has(s->at.opcode, ".u16") || ptx_has(s->at.opcode, ".u32") ||
           ptx_has(s->at.opcode, ".u64");
}

/* The compiler negates a comparison as suits its branches. 0 if it is none of these. */
static uint64_t compared(flow_state *s, const term *in) {
    static const char *const tests[] = {"lt", "ge", "gt", "le", "eq", "ne"};
    /* pow asks whether a constant exponent is odd, by a test that depends on its last bits. */
    const bool tests_bits = !opcode_types_of(s->at.opcode).operands &&
                            constant_is_real(in->literal.constant) &&
                            is_constant(s->at.operands[2]);
    const uint64_t a = in[0].print, b = tests_bits ? 0 : in[1].print;
    for (int k = 0; k < 6; k++)
        if (text_starts(s->at.opcode.start + strlen("setp."), tests[k])) {
            const uint64_t holds = flow_made_from(s, in, 2,
                                                  k < 2   ? mixed(mixed(is_unsigned(s), a), b)
                                                  : k < 4 ? mixed(mixed(is_unsigned(s), b), a)
                                                          : are_equal(a, b));
            return k % 2 ? minus(1, holds) : holds;
        }
    return 0;
}

/* The opcode without what only tells types and widths. */
static uint64_t operation_of(ptx_span opcode) {
    uint64_t print = 0;
    for (ptx_span part = {opcode.start, 0};
         (part.start += part.length) < opcode.start + opcode.length;) {
        part.length = 1 + (int)strcspn(part.start + 1, ". \t\n;");
        if (!opcode_types_of(part).bytes && !ptx_is(part, ".rn"))
            print = hash_bytes(print, part.start, (size_t)part.length);
    }
    return print;
}

static term lawless(flow_state *s, const term *in, int count) {
    const bool commutes = opcode_is_one_of(s->at.opcode, " min max and or xor ");
    uint64_t print = is_unsigned(s);
    for (int k = 0; k < count; k++)
        print = plus(print, mixed(commutes ? 0 : (uint64_t)k, in[k].print));
    return (term){.print = flow_made_from(s, in, count, mixed(operation_of(s->at.opcode), print))};
}

#define IS(names) opcode_is_one_of(s->at.opcode, " " names " ")

// clang-format off
static term on_reals(flow_state *s, const term *in, int count) {
    if (IS("add sub"))  return real_sum(s, in[0], IS("sub") ? PRIME - 1 : 1, in[1]);
    if (IS("mul"))      return real_product(s, in[0], in[1]);
    if (IS("fma"))      return real_sum(s, real_product(s, in[0], in[1]), 1, in[2]);
    if (IS("div"))      return real_quotient(s, in[0], in[1]);
    if (IS("rcp"))      return real_quotient(s, (term){.print = print_of_real(s, 1)}, in[0]);
    if (IS("abs"))      return (term){.print = mixed('|', magnitude(in->print))};
    if (IS("copysign")) return with_sign(s, in[0], in[1]);
    return lawless(s, in, count);
}

static term on_integers(flow_state *s, const term *in, int count) {
    const uint64_t b = in[1].print;
    const bool by_constant = count == 2 && is_constant(s->at.operands[2]) && b > 0;
    if (IS("add sub"))                      return term_sum(in[0], IS("sub") ? PRIME - 1 : 1, in[1]);
    if (IS("mul mad") && !ptx_has(s->at.opcode, ".hi"))
                                            return term_sum(in[2], 1, integer_product(in[0], in[1]));
    if (IS("shl") && by_constant && b < 64) return integer_product(in[0], term_integer((UINT64_C(1) << b) % PRIME));
    if (IS("shr") && by_constant && b < 64) return shifted_right(in[0], b);
    if (IS("or") && by_constant)            return term_sum(in[0], 1, in[1]);
    if (IS("and xor") && by_constant)       return masked((uint64_t)*s->at.opcode.start, in[0], b);
    return lawless(s, in, count);
}

static uint64_t on_conditions(const flow_state *s, uint64_t a, uint64_t b) {
    if (IS("mov")) return a == PRIME - 1 ? 1 : a;
    if (IS("not")) return minus(1, a);
    if (IS("and")) return times(a, b);
    return minus(plus(a, b), times(times(a, b), IS("xor") ? 2 : 1));
}
// clang-format on

term flow_result(flow_state *s, const term *in, int count) {
    const opcode_types types = opcode_types_of(s->at.opcode);
    const uint64_t comparison = IS("setp") && count == 2 ? compared(s, in) : 0;
    if (comparison)
        return (term){.print = comparison};
    if (IS("mov not and or xor") && ptx_has(s->at.opcode, ".pred"))
        return (term){.print = on_conditions(s, in[0].print, in[1].print)};
    if (IS("mov cvta") || (IS("cvt") && !types.result == !types.operands &&
                           operation_of(s->at.opcode) == hash_bytes(0, "cvt", 3)))
        return *in;
    if (IS("neg"))
        return flow_choice(s, PRIME - 1, *in, (term){0});
    if (IS("selp"))
        return flow_choice(s, in[2].print, in[0], in[1]);
    return types.result ? on_reals(s, in, count) : on_integers(s, in, count);
}
