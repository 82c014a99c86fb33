#include "harness/program/ptx/ptx.h"

#include <ctype.h>
#include <string.h>

#define SPACES " \t\r\n"

enum { LONGEST_WORD = 1 << 20 };

/* Two colons join the parts of a qualifier, as in st.global.L2::evict_last. */
static ptx_span word_at(const char *text) {
    const char *end = text;
    while (end - text < LONGEST_WORD && *end &&
           (isalnum((unsigned char)*end) || strchr("_$%.", *end) || strncmp(end, "::", 2) == 0))
        end += 1 + (*end == ':');
    return (ptx_span){text, (int)(end - text)};
}

static const char *past_blanks(const char *text) {
    for (;;) {
        text += strspn(text, SPACES);
        if (text[0] != '/' || (text[1] != '/' && text[1] != '*'))
            return text;
        const char *end = text[1] == '/' ? strchr(text, '\n') : strstr(text + 2, "*/");
        text = end ? end + (text[1] == '/' ? 1 : 2) : text + strlen(text);
    }
}

ptx_span ptx_next_token(const char **text) {
    ptx_span token = word_at(past_blanks(*text));
    if (token.length == 0 && *token.start) {
        token.length = 1;
        if (*token.start == '"')
            while (token.length < LONGEST_WORD && token.start[token.length] &&
                   !strchr("\"\n", token.start[token.length++]))
                ;
    }
    *text = token.start + token.length;
    return token;
}

bool ptx_equal(ptx_span one, ptx_span other) {
    return one.length == other.length && memcmp(one.start, other.start, (size_t)one.length) == 0;
}

bool ptx_is(ptx_span span, const char *text) {
    return ptx_equal(span, (ptx_span){text, (int)strlen(text)});
}

static bool read_operands(ptx_instruction *found, const char **text) {
    const char *at = *text;
    ptx_span operand = {0};
    found->operand_count = 0;
    for (int i = 0; i < PTX_MOST_OPERANDS; i++)
        found->operands[i] = (ptx_span){at, 0};
    for (int depth = 0; found->operand_count < PTX_MOST_OPERANDS;) {
        const ptx_span token = ptx_next_token(&at);
        const char mark = *token.start;
        if (mark == ';' || (mark == ',' && depth == 0)) {
            if (operand.length == 0)
                return false;
            found->operands[found->operand_count++] = operand;
            operand.length = 0;
            if (mark == ';')
                return (*text = at) != NULL;
        } else if (!mark || (depth += !!strchr("[{(", mark) - !!strchr("]})", mark)) < 0) {
            return false;
        } else {
            operand.start = operand.length ? operand.start : token.start;
            operand.length = (int)(at - operand.start);
        }
    }
    return false;
}

/* No name holds a dot but a vector's element, and no operand follows that without a comma. */
static bool is_opcode(ptx_span token) {
    return ptx_is(token, "call") ||
           (islower((unsigned char)*token.start) && memchr(token.start, '.', (size_t)token.length));
}

bool ptx_next_statement(ptx_instruction *found, const char **text) {
    for (ptx_span token = ptx_next_token(text); token.length > 0; token = ptx_next_token(text)) {
        const char *start = token.start;
        found->guard = (ptx_span){start, 0};
        if (*start == '@') {
            if (*ptx_next_token(text).start == '!')
                ptx_next_token(text);
            found->guard.length = (int)(*text - start);
            token = ptx_next_token(text);
        }
        found->opcode = token;
        if (is_opcode(token) && read_operands(found, text)) {
            found->whole = (ptx_span){start, (int)(*text - start)};
            return true;
        }
    }
    return false;
}

bool ptx_next_instruction(ptx_instruction *found, const char **text) {
    while (ptx_next_statement(found, text)) {
        bool is_plain = true;
        for (int i = 0; i < found->operand_count; i++)
            is_plain &= word_at(found->operands[i].start).length == found->operands[i].length;
        if (is_plain)
            return true;
    }
    return false;
}

/* From just after an opening bracket to just before the one that closes it. */
static ptx_span read_enclosed(const char **text, const char brackets[2]) {
    const char *start = *text;
    ptx_span token = {start, 1};
    for (int depth = 1; depth > 0 && token.length > 0;) {
        token = ptx_next_token(text);
        depth += (*token.start == brackets[0]) - (*token.start == brackets[1]);
    }
    return (ptx_span){start, (int)(token.start - start)};
}

bool ptx_next_function(ptx_function *found, const char **text) {
    for (ptx_span token = ptx_next_token(text); token.length > 0; token = ptx_next_token(text)) {
        *found = (ptx_function){.is_kernel = ptx_is(token, ".entry")};
        if (!found->is_kernel && !ptx_is(token, ".func"))
            continue;
        while ((token = ptx_next_token(text)).length > 0 && *token.start != ';') {
            if (*token.start == '{') {
                found->body = read_enclosed(text, "{}");
                return true;
            }
            if (*token.start == '"') /* a pragma, which has a semicolon of its own */
                ptx_next_token(text);
            else if (*token.start == '(' && found->name.length == 0) /* the result */
                read_enclosed(text, "()");
            else if (*token.start == '(')
                found->parameters = read_enclosed(text, "()");
            else if (*token.start != '.' && found->name.length == 0)
                found->name = token;
        }
    }
    return false;
}

bool ptx_next_variable(ptx_span *name, const char **text) {
    bool declares = false;
    for (*name = ptx_next_token(text); name->length > 0; *name = ptx_next_token(text)) {
        if (*name->start == '{' || *name->start == '(')
            read_enclosed(text, *name->start == '{' ? "{}" : "()");
        else if (declares && *name->start != '.' && !isdigit((unsigned char)*name->start))
            return true;
        declares |= ptx_is(*name, ".global") || ptx_is(*name, ".const");
    }
    return false;
}

int ptx_elements(ptx_span *words, int most, ptx_span operand) {
    int count = 0;
    for (const char *next = operand.start; count < most && next < operand.start + operand.length;) {
        words[count] = ptx_next_token(&next);
        if (*words[count].start == '-')
            words[count].length += ptx_next_token(&next).length;
        count += !strchr("[]{}(),+|!", *words[count].start);
    }
    return count;
}

bool ptx_has(ptx_span opcode, const char *part) {
    for (; opcode.length > 0; opcode.start++, opcode.length--)
        if (*opcode.start == *part && ptx_take(&(ptx_span){opcode.start, opcode.length}, part))
            return true;
    return false;
}

bool ptx_take(ptx_span *opcode, const char *part) {
    int length = (int)strlen(part);
    if (opcode->length < length || memcmp(opcode->start, part, (size_t)length) != 0 ||
        (opcode->length > length && opcode->start[length] != '.'))
        return false;
    opcode->start += length;
    opcode->length -= length;
    return true;
}

void ptx_emit(FILE *out, const char *code) {
    for (; *code; code++)
        if (*code == '~')
            fputs("%pcrbench_", out);
        else
            fputc(*code, out);
}

const char *ptx_copy_header(FILE *out, const char *ptx) {
    const char *last = strstr(ptx, ".address_size");
    const char *rest = last ? strchrnul(last, '\n') : ptx;
    fwrite(ptx, 1, (size_t)(rest - ptx), out);
    return rest;
}
