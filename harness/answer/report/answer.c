#include "harness/answer/report/answer.h"

#include "harness/answer/report/diagnosis.h"
#include "harness/answer/report/program.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The macros that select a built-in kernel's source mean nothing in another build. */
static phrase flags_of(const advice *a, const standing *s) {
    phrase flags = phrase_flags(s->row);
    const phrase macros = phrase_of("%s ", text_or(a->subject->row->flags, ""));
    if (s->row->role == ROLE_TEXTBOOK && text_starts(flags.text, macros.text))
        return phrase_of("%s", flags.text + page_text_width(macros.text));
    return s->row->rank > 0 ? flags : phrase_of("%s", text_or(s->row->variant, "?"));
}

/* "error 4.0e-07 against your 1e-05" */
static phrase error_of(const advice *a, const standing *s) {
    static const char *const measures[MEASURE_COUNT] = {"error", "absolute error",
                                                        "an entry's error of"};
    const assessment *e = &s->assessment;
    const result_row *row = s->row;
    if (row->systems_failed > 0 || (!isfinite(e->error) && !row_is_ok(row)))
        return phrase_of("no usable answer (%s)", text_or(row->status, "?"));
    phrase words = e->error >= FLT_MAX || isinf(e->error)
                       ? phrase_of("an error far above the true value")
                       : phrase_of("%s %s", measures[e->measure], phrase_error(e->error).text);
    if (row->late_launches > 0 && row->chaotic)
        return phrase_of("a change within the rounding noise of this chaotic program");
    if (row->role == ROLE_PROGRAM && !row->against_reference && e->error < FLT_MAX)
        words = phrase_of("a change of %s", phrase_error(e->error).text);
    if (e->tolerance >= 0)
        phrase_add(&words, " ", "against %s %g",
                   row->purpose == PURPOSE_OWN ? "your" : "a tolerance of", e->tolerance);
    else if (row->rounding_noise >= 0)
        phrase_add(&words, " ", "against the program's own rounding noise of %s",
                   phrase_error(row->rounding_noise).text);
    if (a->problems.count > 1)
        phrase_add(&words, " ", "(%s, n = %s)", phrase_name(row->family, 24).text,
                   phrase_count(row->n).text);
    if (row->steps > 1)
        phrase_add(&words, " ", "after %s", phrase_steps(row).text);
    return words;
}

static phrase yes(const advice *a, const char *flags, const char *error) {
    const result_row *row = a->about->row;
    phrase words =
        phrase_of("Yes: %s is %s faster", flags, phrase_ratio(a->about->gain.median).text);
    if (row->kernels_timed)
        phrase_add(&words, " ", "in the kernels (%s in the whole run)",
                   phrase_ratio(a->subject->row->wall_ms / row->wall_ms).text);
    phrase_add(&words, ", ", "with %s", error);
    if (a->asked && a->asked->verdict != SAFE)
        phrase_add(&words, ", ", "but %s is %s", flags_of(a, a->asked).text,
                   a->asked->verdict == INCONCLUSIVE ? "not shown to be safe" : "unsafe");
    return words;
}

static phrase no_gain(const standing *s, const char *flags) {
    if (s->gain.median >= 1 + TIE_MARGIN)
        return phrase_of(
            "No clear gain: %s is safe, but its speed-up of %s is within the timing noise", flags,
            phrase_speedup(s->gain).text);
    return phrase_of(
        "No need: %s is safe, but runs at %s the precise speed, and no safe flag set is faster",
        flags, phrase_ratio(s->gain.median).text);
}

static phrase sentence(const advice *a) {
    const standing *s = a->about;
    const phrase flags = flags_of(a, s), error = error_of(a, s);
    phrase words = {0};
    if (a->asked && a->asked->row->same_code && a->asked->verdict == SAFE && !a->chosen)
        return phrase_of(a->asked->row->is_command
                             ? "No difference: %s runs the same code, with the same results"
                             : "No need: %s changes no instruction of this program",
                         flags_of(a, a->asked).text);
    if (s->row->role == ROLE_PROGRAM && a->answer == ANSWER_PRECISE_FAILS)
        return phrase_of("No: even without fast math, %s", program_reason_phrase(s->row).text);
    switch (a->answer) {
    case ANSWER_NONE:
    case ANSWER_NOT_RUN:
        break;
    case ANSWER_ONE_BUILD:
        return phrase_of("%s: %s gives %s", s->verdict == SAFE ? "Yes" : "No", flags.text,
                         error.text);
    case ANSWER_YES:
        return yes(a, flags.text, error.text);
    case ANSWER_UNTIMED:
        return phrase_of("Yes%s (not timed): %s gives %s",
                         s->row->modelled ? ", in the CPU model" : "", flags.text, error.text);
    case ANSWER_NO_GAIN:
        return no_gain(s, flags.text);
    case ANSWER_DOUBLE:
        return phrase_of("Trivially safe: this problem is in double, which nvcc's fast math leaves "
                         "alone; to judge float, add --precision f32");
    case ANSWER_MENDS:
        return phrase_of("Use %s: the precise build misses the tolerance, and this one gives %s",
                         flags.text, error.text);
    case ANSWER_NO:
        words = s->row->role == ROLE_PROGRAM
                    ? phrase_of("No: with %s, %s", flags.text, program_reason_phrase(s->row).text)
                    : phrase_of("No: %s gives %s", flags.text, error.text);
        if (a->chosen)
            phrase_add(&words, ", ", "but %s is safe, at %s the precise speed",
                       flags_of(a, a->chosen).text, phrase_ratio(a->chosen->gain.median).text);
        else if (a->quickest && isfinite(a->quickest->gain.median))
            phrase_add(&words, ", ", "and no safe flag set is clearly faster");
        break;
    case ANSWER_PRECISE_FAILS:
        return phrase_of("No: even without fast math, %s gives %s", flags.text, error.text);
    case ANSWER_INCONCLUSIVE:
        return phrase_of(
            "Inconclusive for %s: %s", flags.text,
            (s->row->role == ROLE_PROGRAM ? program_reason_phrase : diagnosis_of_doubt)(s->row)
                .text);
    }
    return words;
}

/* Whatever a program's answer is about, it says what holds for the flag that most users ask about,
 * and names one that removes the precise build's NaN. */
static void add_other_builds(phrase *words, const advice *a) {
    const standing *fast = NULL;
    for (const standing *s = a->standings; s < a->standings + a->count; s++) {
        fast = flags_use_fast_math(s->row->flags) ? s : fast;
        if (s->row->reason == REASON_REMOVES_NAN && !strstr(words->text, "removes"))
            phrase_add(words, "; ", "%s removes those NaN", flags_of(a, s).text);
    }
    if (!strstr(words->text, "use_fast_math") && (fast || !a->subject->row->other_compiler))
        phrase_add(words, "; ", "-use_fast_math %s",
                   !fast                     ? "was not judged"
                   : fast->verdict == SAFE   ? "is safe too"
                   : fast->verdict == UNSAFE ? "is unsafe"
                                             : "is not shown to be safe");
}

phrase answer_sentence(const advice *a) {
    if (a->answer == ANSWER_NONE)
        return phrase_of("Inconclusive: nothing was judged.");
    if (a->answer == ANSWER_NOT_RUN)
        return phrase_of(
            "Inconclusive: %s, which you require, did not run on %s.", a->results->required,
            a->problems.count + a->problems_left_out > 1 ? "every problem" : "this problem");
    phrase words = sentence(a);
    const result_row *row = a->about->row;
    const bool total_misses =
        tolerance_misses_in_total(a->results, row) && row->total_error > 1.01 * row->forward_error;
    if (a->about->verdict == SAFE && total_misses)
        phrase_add(&words, ", ", "but rounding the inputs to float brings the total to %s",
                   phrase_error(row->total_error).text);
    if (a->increment && (total_misses || a->subject->verdict != SAFE))
        phrase_add(&words, "; ", "the increment form gives %s%s",
                   phrase_error(a->increment->row->total_error).text,
                   a->increment->row->rank > 0 ? ", with fast math" : "");
    if (row->role == ROLE_PROGRAM)
        add_other_builds(&words, a);
    return phrase_of("%s.", words.text);
}

static void print_choice(const page *p, const advice *a) {
    const standing *quickest = a->quickest, *chosen = a->chosen;
    if (a->answer != ANSWER_MENDS && quickest != chosen &&
        quickest->gain.median > chosen->gain.median)
        page_paragraph(p, "%s is safe too (%s), but %s.", flags_of(a, quickest).text,
                       phrase_ratio(quickest->gain.median).text,
                       quickest->gain.low > 1
                           ? "it changes more of your math, and is at most 10% faster"
                           : "its gain is within the timing noise");
    if (chosen->row->source_edit && a->results->line_count > 0)
        page_paragraph(p, "Make:   %s", chosen->row->source_edit);
    else if (chosen->row->source_edit)
        page_paragraph(p, "Write:  %s in place of each a / b in the kernel; it needs no flag",
                       chosen->row->source_edit);
    else
        page_paragraph(p, "Add:    %s", flags_of(a, chosen).text);
}

void answer_print_flags(const page *p, const advice *a) {
    if (a->about && a->about->row->is_command)
        return;
    if (a->chosen)
        print_choice(p, a);
    const bool rules_out =
        a->chosen ? !flags_use_fast_math(a->chosen->row->flags) : a->answer == ANSWER_NO;
    if (rules_out && a->subject->row->removed_flags)
        page_paragraph(p, "Remove: %s, which your build has now", a->subject->row->removed_flags);
    else if (rules_out && !a->subject->row->other_compiler)
        page_paragraph(
            p, "Remove: -use_fast_math, if your build has it; no other flag turns all of it off");
}

void answer_print(FILE *out, const advice *a) {
    answer_print_flags(&(page){.out = out, .brief = true}, a);
    char *line = text_printable(answer_sentence(a).text);
    (void)fprintf(out, "%s\n", line);
    free(line);
}
