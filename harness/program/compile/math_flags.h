/* The flags for float arithmetic that we know, of every compiler, in each of their spellings. */
#ifndef HARNESS_PROGRAM_COMPILE_MATH_FLAGS_H
#define HARNESS_PROGRAM_COMPILE_MATH_FLAGS_H

#include "harness/base/word_list.h"

typedef enum { MATH_FAST, MATH_FTZ, MATH_DIV, MATH_SQRT, MATH_FMA, MATH_OTHER } math_flag;

/* Which of nvcc's flags starts at this word, and how many words it takes with its value. */
math_flag math_flag_at(char *const *words, size_t *length);
bool math_flags_include(const word_list *flags, math_flag flag);
/* Whether cicc's arguments are what nvcc makes of these flags. */
bool math_flags_arrived(const word_list *flags, char *const *cicc_arguments);
/* Whether they are all nvcc's own, and so leave host code alone. */
bool math_flags_spare_host(const char *flags);

/* Whether a command has the flag, and no later word undoes it. */
bool math_flag_in_force(const word_list *command, const char *flag);
/* Whether no later word may even weaken it. A baseline is not precise for such a word, since
 * clang then still links the code that flushes subnormals. */
bool math_flag_in_full_force(const word_list *command, const char *flag);
/* Whether it lets another compiler than nvcc change results. Those cannot be taken out of a build.
 */
bool math_flag_is_foreign(const char *word);

typedef struct {
    const char *names;     /* a pattern */
    const char *fast_math; /* its flags for that */
    bool is_for_gpus;      /* a build that uses it is likely to have device code from it */
} known_compiler;

/* NULL for nvcc, and for any other that is not known. */
const known_compiler *math_flags_compiler(const char *program);

#endif
