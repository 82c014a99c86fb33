#include "harness/answer/report/precision.h"

#include "harness/answer/report/phrase.h"
#include "harness/answer/report/program.h"
#include "harness/model/tolerance.h"

#include <math.h>
#include <stdlib.h>

enum {
    TERMINAL_OUTPUTS = 6,
    TERMINAL_RANGES = 4,
    TERMINAL_LINES = 16,
    MOST_NAMES = 10,
    LAUNCHES_SHOWN = 5
};

/* The rows are program-precise, program-float if the program is in double, and program-mixed. */
const result_row *precision_mix(const results *r) {
    const size_t place = r->row_count > 0 && r->rows->in_double ? 2 : 1;
    return place < r->row_count && r->rows->about_precision ? &r->rows[place] : NULL;
}

static size_t lines_kept(const results *r) {
    size_t kept = 0;
    for (size_t i = 0; i < r->line_count; i++)
        kept += r->lines[i].keep_precise;
    return kept;
}

/* Several arrays may go by one line, and then all of them stay double if one must. */
static phrase arrays_that(const results *r, bool stay_double) {
    name_list seen = {0};
    phrase names = {""};
    size_t count = 0;
    for (int pass = 1; pass >= (int)stay_double; pass--)
        for (size_t i = 0; i < r->array_count; i++)
            if (r->arrays[i].keep_double == pass && name_list_add(&seen, r->arrays[i].name) &&
                pass == stay_double && count++ < MOST_NAMES)
                phrase_add(&names, ", ", "%s", text_or(r->arrays[i].name, "?"));
    if (count > MOST_NAMES)
        phrase_add(&names, " ", "and more, which results.json lists");
    return names;
}

static bool keeps_any(const results *r) {
    return lines_kept(r) > 0 || *arrays_that(r, true).text;
}

/* Float will do, as long as the constants stay double. */
static bool lacks_only_constants(const result_row *in_float) {
    return in_float->reason == REASON_NO_TWIN || in_float->reason == REASON_CONSTANTS;
}

static const char *left_in_double(const result_row *row) {
    return row->constants_in_float ? "host code" : "host code and constants";
}

static phrase figure(double error) {
    return isfinite(error) ? phrase_error(error) : phrase_of("-");
}

static phrase digits_left(double error) {
    if (!(error < 0.1))
        return phrase_of("no digit");
    return phrase_of("about %s",
                     phrase_counted(lround(-log10(fmax(error, 0x1p-24))), "digit").text);
}

/* Of a program in float, as it is written. */
static double own_error(const results *r) {
    const field_SERIES *curve = &precision_mix(r)->error_by_kept;
    return curve->count > 0 && !r->rows->chaotic ? curve->points->value : r->rows->rounding_noise;
}

static void print_variants(const page *p, const results *r) {
    table t;
    table_init(&t, "variant|<verdict|error");
    for (const result_row *row = r->rows; row < r->rows + r->row_count; row++) {
        if (row == precision_mix(r) && !keeps_any(r) && !p->markdown &&
            !lacks_only_constants(row - 1))
            continue;
        table_row(&t, text_or(row->variant, "?"));
        table_cell(&t, text_or(row->verdict, "-"));
        table_cell(
            &t, figure(row == r->rows && !row->in_double ? own_error(r) : row->forward_error).text);
    }
    table_finish(&t, p);
}

static int worst_first(const void *left, const void *right) {
    const double a = fmin(((const result_output *)left)->float_error, INFINITY),
                 b = fmin(((const result_output *)right)->float_error, INFINITY);
    return a != b ? (a < b) - (a > b)
                  : text_order(((const result_output *)left)->name,
                               ((const result_output *)right)->name);
}

static void print_outputs(const page *p, const results *r) {
    result_output *sorted = allocated(calloc(r->output_count, sizeof *sorted));
    for (size_t i = 0; i < r->output_count; i++)
        sorted[i] = r->outputs[i];
    qsort(sorted, r->output_count, sizeof *sorted, worst_first);
    const bool is_cut = !p->markdown && r->output_count > TERMINAL_OUTPUTS;
    table t;
    table_init(&t, keeps_any(r) ? "result|in float|mixed" : "result|in float");
    for (size_t i = 0; i < (is_cut ? TERMINAL_OUTPUTS : r->output_count); i++) {
        table_row(&t, text_or(sorted[i].name, "?"));
        table_cell(&t, isfinite(sorted[i].float_error) ? figure(sorted[i].float_error).text
                                                       : "not finite");
        if (keeps_any(r))
            table_cell(&t, figure(sorted[i].mixed_error).text);
    }
    table_finish(&t, p);
    if (is_cut)
        page_paragraph(p, "These are the worst of %zu results; results.json has more.",
                       r->output_count);
    free(sorted);
}

/* Launches that lie evenly on a logarithmic scale. */
static void print_launches(const page *p, const result_row *row) {
    const field_SERIES *series = &row->change_by_launch;
    if (series->count < 2 || !isfinite(series->points->value))
        return;
    const struct series_point *last = &series->points[series->count - 1];
    phrase words = {""};
    double next = 0;
    for (const struct series_point *at = series->points; at <= last; at++)
        if ((double)at->step >= next || at == last) {
            phrase_add(&words, ", ", "%s at %s%s",
                       isfinite(at->value) ? figure(at->value).text : "NaN or infinite",
                       *words.text ? "" : "launch ", phrase_count(at->step).text);
            next = (double)at->step * pow((double)last->step, 1.0 / (LAUNCHES_SHOWN - 1));
        }
    page_paragraph(p, "In float, the error of what %s writes is %s.",
                   text_or(row->plotted_kernel, "?"), words.text);
}

/* As a compiler prints an error, so never wrapped. */
static void print_at(const page *p, size_t *printed, size_t most, const result_line *l,
                     phrase words) {
    if (!p->markdown && ++*printed > most) {
        fputs(*printed == most + 1
                  ? "(report.md and results.json, under --out, have more such lines)\n"
                  : "",
              p->out);
        return;
    }
    const phrase place = l->line > 0
                             ? phrase_of("%s:%lld", text_or(l->file, "?"), (long long)l->line)
                             : phrase_of("%s", text_or(l->file, "?"));
    char *text = text_printable(phrase_of("%s: %s", place.text, words.text).text);
    if (p->markdown)
        page_paragraph(p, "%s", text);
    else
        fprintf(p->out, "%s%s\n", *printed == 1 ? "\n" : "", text);
    free(text);
}

static void print_lines(const page *p, const results *r) {
    size_t ranges = 0, strays = 0, charges = 0;
    for (const result_line *l = r->lines; l && l < r->lines + r->line_count; l++)
        if (l->out_of_range > 1 && (!l->guilty || isfinite(l->error)))
            print_at(p, &ranges, TERMINAL_RANGES, l,
                     phrase_of("a value of %.1e would overflow in float", l->out_of_range));
    for (const result_line *l = r->lines; l && l < r->lines + r->line_count; l++)
        if (l->out_of_range < 1)
            print_at(p, &ranges, TERMINAL_RANGES, l,
                     phrase_of("a value of %.1e would %svanish in float", l->out_of_range,
                               l->out_of_range < 0x1p-150 ? "" : "all but "));
    for (const result_line *l = r->lines; l && l < r->lines + r->line_count; l++)
        if (l->stray)
            print_at(p, &strays, TERMINAL_LINES, l,
                     phrase_of("stray double, %s: %s",
                               l->operations_run < 0
                                   ? "not counted"
                                   : phrase_counted(l->operations_run, "operation").text,
                               text_or(l->stray_cause, "?")));
    for (const result_line *l = r->lines; l && l < r->lines + r->line_count; l++)
        if (l->guilty)
            print_at(p, &charges, TERMINAL_LINES, l, phrase_of("%s", text_or(l->witness, "?")));
    if (!p->markdown && ranges + strays + charges > 0)
        fputc('\n', p->out);
}

static void print_advice(const page *p, const results *r) {
    const phrase doubles = arrays_that(r, true), floats = arrays_that(r, false);
    phrase text = {""};
    if (lines_kept(r) > 0)
        phrase_add(&text, " ",
                   "Keep in double the variables of the lines that stay double, and every "
                   "constant, variable and argument that carries a value to them.");
    if (*doubles.text)
        phrase_add(&text, " ",
                   "Keep these arrays in double, under whatever name they are passed: %s.",
                   doubles.text);
    if (*floats.text && *doubles.text)
        phrase_add(&text, " ", "The others may be stored as floats: %s.", floats.text);
    else if (*floats.text)
        phrase_add(&text, " ", "Every array may be stored as floats.");
    if (precision_mix(r)->halved_share >= 0)
        phrase_add(&text, " ", "Of the bytes that the kernels write, %s would halve.",
                   phrase_percent(precision_mix(r)->halved_share).text);
    if (*text.text)
        page_paragraph(p, "%s", text.text);
}

static bool has_strays(const results *r) {
    bool any = false;
    for (size_t i = 0; i < r->line_count; i++)
        any |= r->lines[i].stray;
    return any;
}

static phrase of_strays(const results *r) {
    const double change = precision_mix(r)->stray_change;
    if (!has_strays(r))
        return phrase_of("No line computes in double.");
    if (!isfinite(change))
        return phrase_of("With the stray doubles in float, the results break, so some are needed.");
    return phrase_of(
        "With the stray doubles in float, the results change by %s%s.", figure(change).text,
        change > 10 * fmax(r->rows->rounding_noise, 0x1p-23) ? ", so some are needed"
                                                             : ", which rounding explains");
}

static void print_limits(const page *p, const results *r) {
    const result_row *mixed = precision_mix(r);
    bool has_lines = false;
    for (size_t i = 0; i < r->line_count; i++)
        has_lines |= r->lines[i].line > 0;
    phrase text =
        mixed->in_double
            ? phrase_of(
                  "Float was emulated, which gives no time. It left %s in double, so keep %s so, "
                  "and check your port with --candidate.",
                  left_in_double(mixed), mixed->constants_in_float ? "that" : "them")
            : of_strays(r);
    if (mixed->in_double && mixed->halved_share >= 0 && row_verdict(mixed) != SAFE && !keeps_any(r))
        phrase_add(&text, " ", "In float, %s of the bytes that the kernels write would halve.",
                   phrase_percent(mixed->halved_share).text);
    if (mixed->in_double && (r->rows[1].reason == REASON_CRASH ||
                             r->rows[1].reason == REASON_HANG || r->rows[1].reason == REASON_WORDS))
        phrase_add(&text, " ",
                   "If the program has a check or a loop with a bound that only double can meet, "
                   "loosen it.");
    if (mixed->in_double && r->rows[1].printed_number_fails && row_verdict(&r->rows[1]) == UNSAFE)
        phrase_add(&text, " ",
                   "Every printed number counts as a result, on standard error too. To leave out a "
                   "count of iterations or a log, "
                   "give --ignore, or name the results with --output, where - is standard output.");
    if (mixed->lines_not_run > 0)
        phrase_add(&text, " ", "Nothing is known of %s that did not run.",
                   phrase_counted(mixed->lines_not_run, "line").text);
    if (mixed->lines_not_run < 0)
        phrase_add(&text, " ",
                   "The run with counters failed, so there are no operands, and values beyond "
                   "float's range were not looked for.");
    if (!has_lines)
        phrase_add(&text, " ",
                   "The code has no lines, so each kernel counts as one; build with -lineinfo "
                   "under nvcc, -g under gfortran, or -gpu=lineinfo under nvfortran.");
    page_paragraph(p, "%s", text.text);
}

void section_precision(const page *p, const results *r) {
    page_heading(p, "%s%s", text_or(r->rows->family, "The program"),
                 r->rows->in_double  ? ", in double"
                 : r->line_count > 0 ? ", in float"
                                     : "");
    print_variants(p, r);
    if (r->output_count > 0)
        print_outputs(p, r);
    if (r->rows->in_double)
        print_launches(p, &r->rows[1]);
    section_program_findings(p, r);
    print_lines(p, r);
    if (r->rows->in_double && row_verdict(precision_mix(r)) == SAFE &&
        (lines_kept(r) < r->line_count || lines_kept(r) == 0))
        print_advice(p, r);
    if (r->line_count > 0)
        print_limits(p, r);
}

static phrase against(const results *r, const result_row *row) {
    const assessment a = tolerance_assess(tolerances_of(r), row->forward_error, row->absolute_error,
                                          row->entry_error);
    return phrase_of("%serror %s against your %g",
                     a.measure == MEASURE_ABSOLUTE ? "absolute "
                     : a.measure == MEASURE_ENTRY  ? "an entry's "
                                                   : "",
                     figure(a.error).text, a.tolerance);
}

static phrase throughout(const result_row *row) {
    return isfinite(row->forward_error) ? phrase_of("it is %s", figure(row->forward_error).text)
                                        : program_reason_phrase(row);
}

static phrase of_doubles(const results *r, const result_row *in_float, const result_row *mixed) {
    const size_t kept = lines_kept(r);
    const char *spread =
        mixed->loss_is_spread
            ? "The loss is spread, so more lines were kept in double than are named above. "
            : "";
    if (in_float->chaotic && in_float->late_error >= 0)
        return phrase_of("This program is chaotic, so its last results have no digits even in "
                         "double. From the same state, one launch in float keeps %s (error %s). To "
                         "judge float, name averages with --output and give --tol.",
                         digits_left(in_float->late_error).text, figure(in_float->late_error).text);
    if (row_verdict(in_float) == SAFE || lacks_only_constants(in_float))
        return phrase_of("Float will do%s: %s, with %s in double.%s",
                         r->line_count > 1 ? phrase_of(" for all %zu lines", r->line_count).text
                                           : "",
                         against(r, in_float).text, left_in_double(in_float),
                         in_float->forward_error == 0 ? " But no rounding shows in these results, "
                                                        "so try an input that is less regular too."
                                                      : "");
    if (in_float->reason == REASON_NO_TOLERANCE)
        return phrase_of(
            "In float, the results keep %s: error %s. Give --tol to learn which lines need double.",
            digits_left(in_float->forward_error).text, figure(in_float->forward_error).text);
    if (row_verdict(mixed) == SAFE && kept < r->line_count)
        return phrase_of("%sFloat will do for %zu of %zu lines: %s, with %s in double. "
                         "In float throughout, %s.",
                         spread, r->line_count - kept, r->line_count, against(r, mixed).text,
                         left_in_double(mixed), throughout(in_float).text);
    if (row_verdict(mixed) == SAFE ||
        (row_verdict(in_float) == UNSAFE && !keeps_any(r) && row_verdict(r->rows) == SAFE))
        return phrase_of("%s%s: %s.", spread,
                         row_verdict(in_float) == UNSAFE ? "Float will not do" : "Inconclusive",
                         isfinite(in_float->forward_error) && in_float->reason == REASON_TOLERANCE
                             ? against(r, in_float).text
                             : program_reason_phrase(in_float).text);
    const result_row *doubtful = row_verdict(r->rows) == SAFE ? mixed : r->rows;
    return phrase_of(
        "%s: %s. %s, the error is %s.",
        row_verdict(doubtful) == PRECISE_ALSO_FAILS ? "Even double will not do" : "Inconclusive",
        program_reason_phrase(doubtful).text,
        doubtful->reason == REASON_UNREACHED ? "With all other code in float"
                                             : "In float throughout",
        isfinite(in_float->forward_error) ? figure(in_float->forward_error).text : "unknown");
}

static phrase of_floats(const results *r, const result_row *mixed) {
    const double error = own_error(r);
    const size_t kept = lines_kept(r);
    const bool was_searched = kept > 0 || mixed->loss_is_spread;
    if (r->line_count == 0 && row_verdict(r->rows) == SAFE)
        return phrase_of("No kernel that ran rounds anything.");
    if (!was_searched && row_verdict(r->rows) != SAFE)
        return phrase_of("%s: %s.",
                         row_verdict(r->rows) == INCONCLUSIVE || r->line_count == 0
                             ? "Inconclusive"
                             : "Float will not do",
                         program_reason_phrase(r->rows).text);
    phrase words =
        mixed->chaotic
            ? phrase_of("This program is chaotic, so its lines were ranked by its early launches.")
        : !was_searched && tolerances_given(tolerances_of(r))
            ? phrase_of("%s will do: rounding costs %s, within your tolerance.",
                        has_strays(r) ? "Its present mix of float and double" : "Float",
                        figure(error).text)
            : phrase_of("The results keep %s: rounding costs %s.", digits_left(error).text,
                        figure(error).text);
    if (was_searched && row_verdict(r->rows) != SAFE && tolerances_given(tolerances_of(r)))
        phrase_add(&words, " ", "They are not shown to meet your tolerance.");
    if (mixed->loss_is_spread)
        phrase_add(&words, " ",
                   "The loss is spread over many of the %zu lines, so no few of them in double "
                   "would bring a digit back.",
                   r->line_count);
    else if (kept > 0 && mixed->chaotic)
        phrase_add(&words, " ",
                   "With %s of %zu in double, they would keep their digits longer, and still lose "
                   "them all.",
                   phrase_counted((int64_t)kept, "line").text, r->line_count);
    else if (kept > 0)
        phrase_add(&words, " ",
                   "With %s of %zu in double, and all that is stored there, they would keep %s "
                   "(error %s, by estimate).",
                   phrase_counted((int64_t)kept, "line").text, r->line_count,
                   digits_left(mixed->forward_error).text, figure(mixed->forward_error).text);
    else if (!tolerances_given(tolerances_of(r)) && !(r->rows->input_error > 0))
        phrase_add(&words, " ", "No line loses more than float must.");
    if (r->rows->input_error > 0)
        phrase_add(&words, " ",
                   "But unless the inputs that cancel are exact as floats, they keep %s.",
                   digits_left(r->rows->input_error).text);
    return words;
}

phrase precision_sentence(const results *r) {
    return r->rows->in_double ? of_doubles(r, &r->rows[1], precision_mix(r))
                              : of_floats(r, precision_mix(r));
}
