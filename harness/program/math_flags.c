#include "harness/program/math_flags.h"

#include "harness/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void words_add(word_list *list, const char *word) {
    list->words = array_grown(list->words, &list->capacity, list->count + 1, sizeof *list->words);
    list->words[list->count++] = text_of("%s", word);
    list->words[list->count] = NULL;
}

void words_split(word_list *list, const char *text) {
    char *word = allocated(malloc(strlen(text) + 1));
    while (*(text += strspn(text, " \t\r\n\v\f"))) {
        size_t length = 0;
        for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++)
            if (*text == '\\' && text[1] && quote != '\'')
                word[length++] = *++text;
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote = (char)(quote ^ *text);
            else
                word[length++] = *text;
        word[length] = '\0';
        words_add(list, word);
    }
    free(word);
}

void words_clear(word_list *list) {
    for (size_t i = 0; i < list->count; i++)
        free(list->words[i]);
    free(list->words);
    *list = (word_list){0};
}

math_flag math_flag_at(char *const *words, size_t *length) {
    static const char *const names[] = {"-use_fast_math", "-ftz", "-prec-div", "-prec-sqrt",
                                        "-fmad"};
    const char *word = *words + text_starts(*words, "--");
    size_t name_length = strcspn(word, "=");
    math_flag flag = MATH_FAST;
    while (flag < MATH_OTHER &&
           (strlen(names[flag]) != name_length || !text_starts(word, names[flag])))
        flag++;
    /* What follows -Xptxas or --compiler-options is another tool's. */
    bool passes_on = text_starts(word, "-X") || strstr(word, "-options") == strrchr(word, '-');
    bool has_value = flag == MATH_OTHER ? *word == '-' && passes_on : flag != MATH_FAST;
    *length = has_value && !word[name_length] && words[1] ? 2 : 1;
    return flag;
}

/* 1 or 0 as the last such flag sets it, or else `otherwise`. */
static int setting(const word_list *flags, math_flag wanted, int otherwise) {
    for (size_t i = 0, length; i < flags->count; i += length)
        if (math_flag_at(flags->words + i, &length) == wanted)
            otherwise = !strstr(flags->words[i + length - 1], "false");
    return otherwise;
}

bool math_flags_include(const word_list *flags, math_flag flag) {
    return setting(flags, flag, -1) >= 0;
}

static bool has(char *const *arguments, const char *word) {
    while (*arguments && !text_is(*arguments, word))
        arguments++;
    return *arguments != NULL;
}

bool math_flags_arrived(const word_list *flags, char *const *cicc_arguments) {
    int fast = setting(flags, MATH_FAST, 0), fma = setting(flags, MATH_FMA, -1);
    return has(cicc_arguments, "-fast-math") == fast &&
           has(cicc_arguments, "-ftz=1") == setting(flags, MATH_FTZ, fast) &&
           has(cicc_arguments, "-prec_div=1") == setting(flags, MATH_DIV, !fast) &&
           has(cicc_arguments, "-prec_sqrt=1") == setting(flags, MATH_SQRT, !fast) &&
           (fma < 0 || has(cicc_arguments, "-fmad=1") == fma);
}
