/* nvcc inlines its math library, and marks none of it. That code may be rounded to float like the
 * user's own, except for a few idioms that rely on the width of a double. They are found here. */
#include "harness/base/hash.h"
#include "harness/base/table.h"
#include "harness/program/precision/constant.h"
#include "harness/program/precision/survey.h"
#include "harness/program/ptx/value.h"

#include <math.h>

/* The factor by which sinf and its kin end the reduction of a huge argument, in double. */
#define PI_BY_2_TO_63 "0d3BF921FB54442D19"
#define HIGH_WORD_OF_2_TO_52 0x43300000

/* What the latest instruction to set a register left in it. */
typedef struct {
    uint64_t name;
    double constant; /* or NAN */
    bool is_double;
    bool holds_integer; /* a double that stands for the integer in its bits */
    ptx_span terms[2];  /* of a sum */
} content;

static content content_of(step_reader *r, ptx_span word) {
    content c = {hash_bytes(0, word.start, (size_t)word.length), .constant = NAN};
    content *const *known = tfind(&c, &r->registers, table_order);
    if (known || word.length == 0 || *word.start < '0' || *word.start > '9')
        return known ? **known : c;
    const uint64_t bits = constant_bits(word);
    c.constant = !constant_is_real(word) ? strtod(word.start, NULL)
                 : word.start[1] == 'd'  ? (double_word){bits}.value
                                         : (float_word){(uint32_t)bits}.value;
    return c;
}

static void set_content(step_reader *r, ptx_span word, content c) {
    c.name = content_of(r, word).name;
    *(content *)table_entry(&r->registers, &c, sizeof c) = c;
}

void step_reader_clear(step_reader *r) {
    tdestroy(r->registers, free);
    *r = (step_reader){0};
}

/* A program may use the library's idioms itself, and they then fail in float. The twin tells the
 * two apart, as only the program's constants are floats there. */
static bool is_programs_own(const step_reader *r, double constant) {
    const uint32_t bits = (float_word){.value = (float)constant}.bits;
    const size_t size = (size_t)r->twin.length, length = strlen("0f00000000");
    return size && (memmem(r->twin.start, size, phrase_of("0f%08X", bits).text, length) ||
                    memmem(r->twin.start, size, phrase_of("0f%08X", bits ^ 1U << 31).text, length));
}

static bool is_shifter(const step_reader *r, content c, word_type type) {
    return c.holds_integer ||
           (type == WORD_DOUBLE ? fabs(c.constant) == 0x1.8p52 && !is_programs_own(r, c.constant)
                                : fabs(c.constant) == 0x1.8p23);
}

/* An integer is put into a real's last bits by adding 1.5 * 2^52 or 1.5 * 2^23, or by setting its
 * high word, and taken out by a subtraction. Its leading bit is found by a product with 2^54. */
static bool works_on_integer(step_reader *r, const ptx_instruction *i) {
    const content last = content_of(r, i->operands[i->operand_count - 1]);
    const word_type type = opcode_types_of(i->opcode).result;
    if (!type)
        return false;
    if (opcode_is_one_of(i->opcode, " mul "))
        return last.constant == 0x1p54;
    return opcode_is_one_of(i->opcode, " add sub fma mad ") &&
           (is_shifter(r, last, type) ||
            (i->operand_count == 3 && is_shifter(r, content_of(r, i->operands[1]), type)));
}

static void note_result(step_reader *r, const ptx_instruction *i, bool loads_double) {
    const content last = content_of(r, i->operands[i->operand_count - 1]);
    const bool moves = opcode_is_one_of(i->opcode, " mov ");
    content c = {.constant = NAN, .holds_integer = works_on_integer(r, i) && last.constant > 0};
    ptx_span words[STEP_MOST_ELEMENTS];
    if (opcode_is_one_of(i->opcode, " add sub ") && i->operand_count == 3)
        c.terms[0] = i->operands[1], c.terms[1] = i->operands[2];
    if (moves && ptx_elements(words, 2, i->operands[1]) == 2)
        c.holds_integer = content_of(r, words[1]).constant == HIGH_WORD_OF_2_TO_52;
    else if (moves && *i->operands[0].start != '{')
        c = last;
    c.is_double |= loads_double || opcode_types_of(i->opcode).result == WORD_DOUBLE;
    for (int n = ptx_elements(words, STEP_MOST_ELEMENTS, i->operands[0]);
         *i->operands[0].start != '[' && n-- > 0;)
        set_content(r, words[n], c);
}

/* Cody and Waite's reduction takes k times a constant from x, and then k times the constant's far
 * smaller tail. A float library splits it in its own way, so the head must keep its digits. */
static void find_split_constant(step *s, step *previous, step_reader *r) {
    const ptx_span factor = r->last_factor, *operands = s->instruction.operands;
    const double head = r->last_constant;
    r->last_factor = operands[1];
    r->last_constant = s->kind == STEP_SUM && s->instruction.operand_count == 4
                           ? content_of(r, operands[2]).constant
                           : NAN;
    if (!previous ||
        !(fabs(r->last_constant) < fabs(head) * (s->type == WORD_DOUBLE ? 0x1p-40 : 0x1p-20)) ||
        !ptx_equal(factor, operands[1]) || !ptx_equal(*previous->instruction.operands, operands[3]))
        return;
    if (s->type != WORD_DOUBLE || !is_programs_own(r, head))
        previous->inputs &= ~(1U << 2);
    s->is_deliberate = true;
}

/* As (a + b) - a does in a compensated sum. */
static bool takes_back_a_term(step_reader *r, const ptx_instruction *i) {
    for (int k = 1; k <= 2 && i->operand_count == 3; k++) {
        const content sum = content_of(r, i->operands[k]);
        for (int t = 0; t < 2 && sum.terms->start; t++)
            if (ptx_equal(sum.terms[t], i->operands[3 - k]))
                return opcode_is_one_of(i->opcode, " sub ");
    }
    return false;
}

static int vector_length(ptx_span opcode) {
    return ptx_has(opcode, ".v2") ? 2 : ptx_has(opcode, ".v4") ? 4 : 1;
}

static bool recognise_access(step *s, const step_reader *r, word_type memory) {
    const ptx_instruction *i = &s->instruction;
    const opcode_types types = opcode_types_of(i->opcode);
    const bool loads = opcode_is_one_of(i->opcode, " ld ldu ");
    if (!s->type && types.bytes == (memory == WORD_DOUBLE ? 8 : 4) &&
        (memory == WORD_DOUBLE || memory == WORD_FLOAT))
        s->type = memory;
    s->kind = ptx_has(i->opcode, ".param") ? STEP_ARITHMETIC : loads ? STEP_LOAD : STEP_STORE;
    s->gives_real = loads && s->type, s->inputs = !loads && s->type ? 1U << 1 : 0;
    if (s->kind == STEP_ARITHMETIC)
        return s->type && (!loads || r->follows_call);
    s->bytes = types.bytes * vector_length(i->opcode);
    return s->type || !loads;
}

static bool recognise(step *s, step_reader *r, word_type memory) {
    const ptx_instruction *i = &s->instruction;
    const opcode_types types = opcode_types_of(i->opcode);
    s->type = types.result == WORD_DOUBLE || types.operands == WORD_DOUBLE ? WORD_DOUBLE
              : types.result == WORD_FLOAT                                 ? WORD_FLOAT
                                                                           : 0;
    if (opcode_is_one_of(i->opcode, " ld ldu st "))
        return recognise_access(s, r, memory);
    if (opcode_is_one_of(i->opcode, " mov ")) {
        const content whole = content_of(r, i->operands[1]);
        s->kind = STEP_TRANSFER, s->type = WORD_DOUBLE, s->inputs = 1U << 1;
        return *i->operands[0].start == '{' && whole.is_double && !whole.holds_integer;
    }
    if (!s->type || opcode_is_one_of(i->opcode, " selp slct neg abs copysign testp ") ||
        ptx_is(i->opcode, "cvt.f64.f32") || ptx_is(i->opcode, "cvt.ftz.f64.f32") ||
        ptx_is(i->operands[2], PI_BY_2_TO_63))
        return false;
    s->gives_real = types.result == s->type && !opcode_is_one_of(i->opcode, " setp set red ");
    s->inputs = types.operands != s->type                   ? 0
                : opcode_is_one_of(i->opcode, " setp set ") ? 3U << 1
                                                            : (1U << i->operand_count) - 2;
    s->is_atomic = opcode_is_one_of(i->opcode, " atom red ") && ptx_has(i->opcode, ".add") &&
                   i->operand_count == 2 + s->gives_real && vector_length(i->opcode) == 1;
    if (s->is_atomic)
        s->inputs = 1U << (i->operand_count - 1), s->bytes = types.bytes;
    s->kind = s->is_atomic || opcode_is_one_of(i->opcode, " add sub fma mad ") ? STEP_SUM
              : opcode_is_one_of(i->opcode,
                                 " mul div rcp sqrt rsqrt ex2 lg2 sin cos tanh min max setp set ")
                  ? STEP_ARITHMETIC
              : opcode_is_one_of(i->opcode, " cvt ") ? STEP_CONVERSION
                                                     : STEP_UNKNOWN;
    s->is_deliberate = s->kind == STEP_SUM && takes_back_a_term(r, i);
    return s->kind != STEP_UNKNOWN || s->type == WORD_DOUBLE;
}

/* The math library calls fma by name, and the compiler then keeps each constant in a register. In a
 * multiply-add that it has fused itself, a constant is spelled out. A sum may start from 0. */
static bool is_library_sum(step_reader *r, const step *s) {
    const ptx_instruction *i = &s->instruction;
    bool reads = false;
    for (int k = 1; k < 4 && s->kind == STEP_SUM && i->operand_count == 4; k++)
        reads |= *i->operands[k].start == '%' && fabs(content_of(r, i->operands[k]).constant) > 0;
    return reads;
}

bool step_recognise(step *found, step *previous, step_reader *r, const ptx_instruction *i,
                    word_type memory) {
    *found = (step){.instruction = *i, .line = NO_PART, .array = NO_PART, .becomes = NO_PART};
    const bool is_step =
        i->operand_count > 1 && !works_on_integer(r, i) && recognise(found, r, memory);
    r->follows_call =
        opcode_is_one_of(i->opcode, " call ") || (r->follows_call && ptx_has(i->opcode, ".param"));
    found->is_in_library = is_step && is_library_sum(r, found);
    if (is_step)
        find_split_constant(found, previous, r);
    note_result(r, i, is_step && found->kind == STEP_LOAD && found->type == WORD_DOUBLE);
    return is_step;
}

bool step_rounds_floats(const step *s) {
    return step_rounds(s) && opcode_types_of(s->instruction.opcode).result == WORD_FLOAT &&
           !opcode_is_one_of(s->instruction.opcode, " ld st setp set min max ") &&
           (s->kind != STEP_CONVERSION || s->type == WORD_DOUBLE);
}

/* GCC loads and stores a pair as one register, whose halves are NAME.x and NAME.y. */
element_list step_elements(const step *s, int operand) {
    const ptx_span whole = s->instruction.operands[operand];
    ptx_span words[STEP_MOST_ELEMENTS] = {whole};
    const bool is_listed = *whole.start == '{';
    element_list list = {.count = is_listed ? ptx_elements(words, STEP_MOST_ELEMENTS, whole)
                                            : vector_length(s->instruction.opcode)};
    for (int k = 0; k < list.count; k++)
        if (is_listed || list.count == 1)
            (void)snprintf(list.each[k], sizeof *list.each, "%.*s", PTX_SPAN(words[k]));
        else
            (void)snprintf(list.each[k], sizeof *list.each, "%.*s.%c", PTX_SPAN(whole), "xyzw"[k]);
    return list;
}
