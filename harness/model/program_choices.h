/* The enums of a program's rows, as in choices.h. */
#ifndef HARNESS_MODEL_PROGRAM_CHOICES_H
#define HARNESS_MODEL_PROGRAM_CHOICES_H

/* Why a program's build is not safe: REASON(its enum, its name in results.json). */
// clang-format off
#define PROGRAM_REASONS(REASON)                                                                    \
    REASON(CRASH, "crash")                       REASON(HANG, "hang")                              \
    REASON(NO_OUTPUT, "no-output")               REASON(COUNT, "count")                            \
    REASON(NOT_FINITE, "not-finite")             REASON(TOLERANCE, "tolerance")                    \
    REASON(DIGITS, "lost-digits")                REASON(NOISE, "noise")                            \
    REASON(PRECISE_ERROR, "precise-error")       REASON(PRECISE_NOT_FINITE, "precise-not-finite")  \
    REASON(CHAOS, "chaos")                       REASON(CLOSE_CALL, "close-call")                  \
    REASON(COARSE, "coarse")                     REASON(NO_YARDSTICK, "no-yardstick")              \
    REASON(UNSTEADY, "unsteady")                 REASON(FRAGILE, "fragile")                        \
    REASON(WORDS, "words")                       REASON(NO_RESULT, "no-result")                    \
    REASON(NO_KERNEL, "no-kernel")               REASON(NO_COMPILER, "no-compiler")                \
    REASON(OTHER_SETTINGS, "other-settings")     REASON(NOT_PRECISE, "not-precise")                \
    REASON(STALE, "stale")                       REASON(ZEROS_PASS, "zeros-pass")                  \
    REASON(VARIES, "varies")                     REASON(MAY_BE_TIMING, "may-be-timing")            \
    REASON(GARBLED, "garbled")                   REASON(FEW_SOURCES, "few-sources")               \
    REASON(HIDDEN, "hidden")                     REASON(UNREAD, "unread")                          \
    REASON(EXTRA_OUTPUT, "extra-output")         REASON(NOTHING_NEW, "nothing-new")                \
    REASON(STALE_KERNELS, "stale-kernels")       REASON(UNSEEN, "unseen")                          \
    REASON(UNTYPED, "untyped")                   REASON(RANDOM, "random")                          \
    REASON(FLIPS, "flips")                       REASON(PARTS, "other-launches")                   \
    REASON(LATE_UNSEEN, "late-unseen")           REASON(REMOVES_NAN, "removes-nan")                \
    REASON(CONTRARY, "contrary-rounding")        REASON(NO_CONTRARY, "no-contrary-rounding")       \
    REASON(RACE, "race")                         REASON(UNREACHED, "unreached")                    \
    REASON(NO_TOLERANCE, "no-tolerance")         REASON(THIN_MARGIN, "thin-margin")                \
    REASON(ESTIMATED, "estimated")               REASON(INPUTS, "rounded-inputs")                  \
    REASON(NO_TWIN, "no-float-twin")             REASON(CONSTANTS, "folded-constants")
// clang-format on

#define AS_ENUM(code, name) REASON_##code,
typedef enum { REASON_NONE, PROGRAM_REASONS(AS_ENUM) } program_reason;
#undef AS_ENUM

extern const char *const program_reason_names[];

#endif
