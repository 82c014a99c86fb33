/* What is said of one line: why it loses digits, and why it computes in double. */
#include "harness/program/blame/words.h"
#include "harness/program/compile/language.h"
#include "harness/program/precision/precision.h"
#include "harness/program/precision/tally.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* Each has the constant as its second group. */
#define DOUBLE_IN_C                                                                                \
    "(^|[^[:alnum:]_.])(([0-9]+[.][0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?|[0-9]+[eE][-+]?[0-9]+|M_[A-" \
    "Z0-9_]+)($|[^[:alnum:]_.])"
#define DOUBLE_IN_FORTRAN                                                                          \
    "(^|[^[:alnum:]_.])([0-9]*[.]?[0-9]+[.]?([dD][-+]?[0-9]+|([eE][-+]?[0-9]+)?_(8|dp|real64)))"

static phrase constant_on(const part *line) {
    const bool is_fortran = language_of(line->file->path) == LANGUAGE_FORTRAN;
    const char *start = sources_line(line->file, line->line);
    phrase text = phrase_of("%.*s", (int)strcspn(start, is_fortran ? "!\n" : "\n"), start),
           words = {""};
    for (char *slash = text.text; (slash = strchr(slash, '/')); slash++)
        if (slash[1] == '/' || slash[1] == '*')
            *slash = slash[1] = '\0';
    regex_t pattern;
    regmatch_t found[3];
    if (regcomp(&pattern, is_fortran ? DOUBLE_IN_FORTRAN : DOUBLE_IN_C, REG_EXTENDED) != 0)
        return words;
    if (regexec(&pattern, text.text, 3, found, 0) == 0) {
        const char *constant = text.text + found[2].rm_so;
        words = phrase_of("the constant %.*s %s", (int)(found[2].rm_eo - found[2].rm_so), constant,
                          is_fortran || *constant == 'M' ? "is a double" : "has no f");
    }
    regfree(&pattern);
    return words;
}

static phrase cause_of_stray(const precision_study *p, size_t line) {
    EACH_STEP (s, &p->survey)
        if (s->line == line && s->array != NO_PART)
            return phrase_of("it uses an array of doubles");
    const phrase constant =
        p->survey.parts[line].file ? constant_on(&p->survey.parts[line]) : (phrase){""};
    return *constant.text ? constant
                          : phrase_of("a variable, a macro or a function there is in double");
}

static int64_t operations_run(const precision_study *p, size_t line, word_type type) {
    uint64_t turns = 0;
    EACH_STEP (s, &p->survey)
        if (s->line == line && s->kind <= STEP_ARITHMETIC && s->type == type)
            turns += s->tally.turns;
    return p->is_counted ? tally_as_count(turns) : -1;
}

/* With digits enough to show where they differ. */
static phrase cancellation(const double terms[2]) {
    const double sum = terms[0] + terms[1];
    const int digits = (int)fmin(fmax(ceil(log10(fabs(terms[0] / sum))) + 2, 3), 17);
    return phrase_of("%.*g - %.*g cancels to %.2g", digits, fabs(terms[terms[0] < 0]), digits,
                     fabs(terms[terms[0] >= 0]), sum);
}

static phrase swamping(const precision_study *p, const step *worst) {
    const double *terms = worst->tally.swamping;
    const bool first_is_small = fabs(terms[0]) < fabs(terms[1]);
    uint64_t turns = 0;
    EACH_STEP (s, &p->survey)
        if (s->line == worst->line && !s->is_in_library &&
            2 * tally_swamped(s) > tally_swamped(worst))
            turns += s->tally.turns;
    return phrase_of("%s such as %.3g on %.3g", phrase_counted(tally_as_count(turns), "term").text,
                     terms[!first_is_small], terms[first_is_small]);
}

static phrase loss_of(double error) {
    const long digits = lround(log10(error / FLOAT_ROUNDING));
    if (!(error < NO_DIGITS))
        return phrase_of(isinf(error) ? "breaks the results" : "leaves no digit");
    return digits > 0 ? phrase_of("loses %s (error %s)", phrase_counted(digits, "digit").text,
                                  phrase_error(error).text)
                      : phrase_of("gives an error of %s", phrase_error(error).text);
}

/* The line's constant that float's folding spoils most, if by more than a sum that is remarked on.
 */
static const fold *worst_fold(const precision_study *p, size_t line) {
    const fold *worst = NULL;
    double most = ldexp(FLOAT_ROUNDING, TALLY_TELLING_BITS);
    for (size_t i = 0; p->in_double && i < p->survey.folds.count; i++) {
        const fold *f = &p->survey.folds.each[i];
        const double error = fmin(fabs(f->value / f->in_double - 1), INFINITY);
        if (f->part == line && f->kind != FOLD_UNKNOWN && error > most)
            most = error, worst = f;
    }
    return worst;
}

/* The operands only illustrate: that the line is guilty was shown by runs. */
static phrase charge(const precision_study *p, size_t line, double out_of_range) {
    const part_finding *f = &p->parts[line];
    const step *cancels = NULL, *swamps = NULL;
    EACH_STEP (s, &p->survey) {
        if (s->line != line || s->is_in_library)
            continue;
        if (tally_cancelled(s) >= (cancels ? tally_cancelled(cancels) : TALLY_TELLING_BITS))
            cancels = s;
        if (tally_swamped(s) >= (swamps ? tally_swamped(swamps) : TALLY_TELLING_BITS))
            swamps = s;
    }
    if (cancels && swamps && !f->by_terms && 2 * tally_cancelled(cancels) < tally_swamped(swamps))
        cancels = NULL;
    const char *noun = cancels                      ? "difference"
                       : swamps                     ? "sum"
                       : p->survey.parts[line].file ? "line"
                                                    : "code";
    phrase words = phrase_of(p->in_double ? "this %s needs double: in float it %s" : "this %s %s",
                             noun, loss_of(f->error).text);
    if (cancels || swamps)
        phrase_add(&words, cancels ? ", as " : ", with ", "%s",
                   (cancels ? cancellation(cancels->tally.cancelling) : swamping(p, swamps)).text);
    if (p->in_double &&
        (out_of_range > 1 ? isinf(f->error) : out_of_range > 0 && !cancels && !swamps))
        words = phrase_of("this line needs double: in float, %.1e %s", out_of_range,
                          out_of_range > 1 ? "overflows" : "vanishes");
    const fold *folded = worst_fold(p, line);
    if (folded)
        words = phrase_of(
            "these constants need double: in float they come to %.8g and not %.8g, which %s",
            (double)folded->value, folded->in_double, loss_of(f->error).text);
    if (f->is_together)
        phrase_add(&words, "; ", "that is too much only together with other lines");
    return words;
}

void precision_describe_line(result_line *entry, const precision_study *p, size_t line) {
    const part *at = &p->survey.parts[line];
    const part_finding *f = &p->parts[line];
    entry->file = text_of("%s", at->file ? blame_short_path(at->file->path) : at->name);
    entry->line = at->line;
    entry->guilty = f->is_guilty, entry->keep_precise = f->is_kept, entry->error = f->error;
    entry->stray = precision_is_stray(p, line);
    entry->operations_run =
        operations_run(p, line, p->in_double || entry->stray ? WORD_DOUBLE : WORD_FLOAT);
    EACH_STEP (s, &p->survey)
        if (s->line == line && !(entry->out_of_range > 1) && !isnan(tally_out_of_range(s)))
            entry->out_of_range = tally_out_of_range(s);
    if (f->is_guilty)
        entry->witness = text_of("%s", charge(p, line, entry->out_of_range).text);
    if (entry->stray)
        entry->stray_cause = text_of("%s", cause_of_stray(p, line).text);
}
