#include "harness/program/compile/math_flags.h"

#include "harness/base/text.h"

#include <fnmatch.h>
#include <string.h>

/* nvcc's come first, in the order of math_flag. The rest are patterns. */
// clang-format off
static const char *const names[] = {
    "-use_fast_math", "-ftz", "-prec-div", "-prec-sqrt", "-fmad",
    /* GCC and clang, also as passed on to an offload compiler */
    "?(-foffload*[= ])@(-Ofast|-ffast-math|-funsafe-math-optimizations)?( *)",
    "-f@(associative-math|reciprocal-math|finite-math-only|approx-func|cx-limited-range)",
    "-f@(cuda|gpu)-@(approx-transcendentals|flush-denormals-to-zero)",
    "-ffp-model=@(fast|aggressive)", "-mrecip?(=*)", "-mdaz-ftz",
    /* NVIDIA's HPC compilers */
    "-M@(fprelaxed|fpapprox)?(=*)", "-M@(flushz|daz)",
    "-@(gpu=|Mcuda=|ta=)?(*[,:])@(fastmath|flushz)?(,*)",
    /* Intel's */
    "-fp-model[= ]fast?(=*)", "-no-prec-@(div|sqrt)", "-fast-transcendentals"};
// clang-format on

math_flag math_flag_at(char *const *words, size_t *length) {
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

bool math_flags_spare_host(const char *flags) {
    word_list words = {0};
    words_split(&words, flags);
    bool spares = true;
    for (size_t i = 0, length; i < words.count; i += length)
        spares &= math_flag_at(words.words + i, &length) != MATH_OTHER;
    words_clear(&words);
    return spares;
}

static bool undoes(const char *later, const char *flag) {
    if (text_is(later, "-fno-fast-math") && text_starts(flag, "-f") && math_flag_is_foreign(flag))
        return true;
    return (text_starts(flag, "-O") && text_starts(later, "-O")) ||
           (text_starts(flag, "-f") && text_starts(later, "-fno-") &&
            text_is(later + 5, flag + 2)) ||
           (text_starts(flag, "-M") && text_starts(later, "-Mno") &&
            text_starts(flag + 2, later + 4));
}

bool math_flag_in_force(const word_list *command, const char *flag) {
    for (size_t i = command->count; i-- > 0;)
        if (text_is(command->words[i], flag) || undoes(command->words[i], flag))
            return text_is(command->words[i], flag);
    return false;
}

bool math_flag_in_full_force(const word_list *command, const char *flag) {
    static const char *const restraints =
        "@(-fno-fast-math|-fno-unsafe-math-optimizations|-?(f)fp-model=@(precise|strict))";
    for (size_t i = command->count; i-- > 0 && !text_is(command->words[i], flag);)
        if (math_flag_is_foreign(flag) && fnmatch(restraints, command->words[i], FNM_EXTMATCH) == 0)
            return false;
    return math_flag_in_force(command, flag);
}

bool math_flag_is_foreign(const char *word) {
    for (size_t i = MATH_OTHER; *word == '-' && i < sizeof names / sizeof *names; i++)
        if (fnmatch(names[i], word, FNM_EXTMATCH) == 0)
            return true;
    return false;
}

const known_compiler *math_flags_compiler(const char *program) {
    static const known_compiler compilers[] = {
        {"@(nvfortran|nvc|nvc++|pgfortran|pgf90|pgcc|pgc++)", "-gpu=fastmath", true},
        {"?(*-)@(gfortran|gcc|g++|clang|clang++|flang|flang-new)?(-+([0-9]))", "-ffast-math",
         false}};
    for (size_t i = 0; i < sizeof compilers / sizeof *compilers; i++)
        if (fnmatch(compilers[i].names, program, FNM_EXTMATCH) == 0)
            return &compilers[i];
    return NULL;
}
