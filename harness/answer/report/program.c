#include "harness/answer/report/program.h"

#include "harness/answer/report/phrase.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TERMINAL_KERNELS = 4, REPORT_KERNELS = 100 };

static phrase gain(estimate time, estimate precise) {
    return phrase_speedup(estimate_speedup(time, precise));
}

static estimate wall_time(const result_row *row) {
    return (estimate){row->wall_ms, row->wall_low_ms, row->wall_high_ms};
}

static phrase duration(double ms) {
    if (isnan(ms))
        return phrase_of("-");
    return phrase_of("%s %s", phrase_number(ms < 1000 ? ms : ms / 1000).text,
                     ms < 1000 ? "ms" : "s");
}

static void print_builds(const page *p, const results *r) {
    const result_row *precise = r->rows;
    table t;
    table_init(&t, "variant|<flags|<verdict");
    table_cell(&t, precise->against_reference ? "error" : "change");
    if (precise->kernels_timed)
        table_cell(&t, "kernels");
    table_cell(&t, "whole run");
    for (const result_row *row = r->rows; row < r->rows + r->row_count; row++) {
        table_row(&t, text_or(row->variant, "?"));
        table_cell(&t, phrase_name(text_or(row->flags, ""), 24).text);
        table_cell(&t, text_or(row->verdict, "-"));
        table_cell(&t, phrase_error(row->forward_error).text);
        if (row->same_code || row->card_shared) {
            table_note(&t, !row->same_code   ? "not timed"
                           : row->is_command ? "runs the same code"
                                             : "changes no instruction");
            continue;
        }
        if (precise->kernels_timed)
            table_cell(&t, row == precise
                               ? duration(row->time_ms).text
                               : gain(row_time(row, COLD), row_time(precise, COLD)).text);
        table_cell(&t, row == precise ? duration(row->wall_ms).text
                                      : gain(wall_time(row), wall_time(precise)).text);
    }
    table_finish(&t, p);
}

/* Builds with the same words share a paragraph. Two reasons are left to the answer itself. */
static void print_reasons(const page *p, const results *r) {
    for (size_t i = 0; i < r->row_count; i++) {
        phrase words = program_reason_phrase(&r->rows[i]), names = {""};
        size_t first = r->row_count, count = 0;
        for (size_t k = 0; k < r->row_count; k++)
            if (text_is(program_reason_phrase(&r->rows[k]).text, words.text)) {
                first = count++ ? first : k;
                phrase_add(&names, ", ", "%s", text_or(r->rows[k].variant, "?"));
            }
        if (first != i || !*words.text || r->rows[i].reason == REASON_NO_TOLERANCE ||
            r->rows[i].reason == REASON_ESTIMATED)
            continue;
        page_paragraph(p, "%s: %s.%s", count == r->row_count ? "Every build" : names.text,
                       words.text, program_remedy(&r->rows[i]).text);
        if (r->rows[i].ignore_options)
            page_command(p, "%s", r->rows[i].ignore_options);
    }
}

static int by_time(const void *left, const void *right) {
    double a = (*(const result_kernel *const *)left)->time_ms;
    double b = (*(const result_kernel *const *)right)->time_ms;
    return (a < b) - (a > b);
}

static phrase kernel_gain(const page *p, const results *r, const result_kernel *precise,
                          const result_row *row) {
    for (const result_kernel *k = r->kernels; k < r->kernels + r->kernel_count; k++)
        if (text_is(k->variant, row->variant) && text_is(k->name, precise->name))
            return p->markdown ? gain((estimate){k->time_ms, k->time_low_ms, k->time_high_ms},
                                      (estimate){precise->time_ms, precise->time_low_ms,
                                                 precise->time_high_ms})
                               : phrase_ratio(precise->time_ms / k->time_ms);
    return phrase_of("-");
}

static void print_kernels(const page *p, const results *r) {
    const result_kernel **busiest = allocated(calloc(r->kernel_count + 1, sizeof(result_kernel *)));
    size_t count = 0, most = p->markdown ? REPORT_KERNELS : TERMINAL_KERNELS;
    double in_libraries = 0;
    for (const result_kernel *k = r->kernels; k < r->kernels + r->kernel_count; k++)
        if (text_is(k->variant, r->rows->variant)) {
            busiest[count++] = k;
            in_libraries += k->from_library ? k->time_ms : 0;
        }
    qsort(busiest, count, sizeof(result_kernel *), by_time);
    if (count > 1 || (count > 0 && p->markdown)) {
        table t;
        table_init(&t, "kernel|calls|precise");
        for (size_t i = 1; i < r->row_count; i++)
            table_cell(&t, text_or(r->rows[i].flag_set, "?"));
        for (size_t k = 0; k < count && k < most; k++) {
            table_row(&t, phrase_kernel(text_or(busiest[k]->name, "?")).text);
            table_cell(&t, phrase_count(busiest[k]->calls).text);
            table_cell(&t, duration(busiest[k]->time_ms).text);
            for (size_t i = 1; i < r->row_count; i++)
                table_cell(&t, kernel_gain(p, r, busiest[k], &r->rows[i]).text);
        }
        table_finish(&t, p);
    }
    if (count > most)
        page_paragraph(p, "These are the busiest of %zu kernels; results.json has all.", count);
    if (in_libraries > 0)
        page_paragraph(
            p, "Some kernels come from %s, so neither flags nor noise reached them. They take %s.",
            text_or(r->rows->libraries, "a library"), duration(in_libraries).text);
    free(busiest);
}

static void print_noise(const page *p, const result_row *precise) {
    phrase text = phrase_of("%s compared", phrase_counted(precise->values_compared, "value").text);
    if (precise->launches_seen > 0)
        phrase_add(&text, ", ", "with %s of its launches watched",
                   phrase_count(precise->launches_seen).text);
    phrase_add(&text, "", ".");
    double noise = precise->rounding_noise;
    if (isnan(noise))
        phrase_add(&text, " ", "Rounding noise was not measured%s%s.",
                   precise->lacks_ptx                ? ", since the program holds no PTX"
                   : text_is(precise->device, "cpu") ? ", since that takes a GPU"
                                                     : "",
                   precise->against_reference ? ""
                                              : ", so the precise build's own error is unknown");
    else if (precise->late_launches > 0 && precise->chaotic)
        phrase_add(&text, " ",
                   "The program is chaotic: rounding alone moves its results by %s. So builds were "
                   "compared while there were digits, and in %s later launches that started from "
                   "the precise run's state.",
                   phrase_error(noise).text, phrase_count(precise->late_launches).text);
    else if (noise > 0.1)
        phrase_add(&text, " ", "Rounding alone leaves some of the results no good digit.");
    else if (noise > 0)
        phrase_add(&text, " ", "Rounding noise is %s, so the precise build has about %s at best.",
                   phrase_error(noise).text,
                   phrase_counted(lround(-log10(noise)), "good digit").text);
    else
        phrase_add(&text, " ", "Random rounding moved none of them%s.",
                   precise->values_moved ? "" : ", so make sure that they depend on the kernels");
    if (precise->run_to_run > 0)
        phrase_add(&text, " ", "Its own runs differ by %s.",
                   phrase_error(precise->run_to_run).text);
    if (precise->values_not_finite > 0)
        phrase_add(&text, " ", "It has NaN or infinity in %s.",
                   phrase_counted(precise->values_not_finite, "place").text);
    page_paragraph(p, "%s", text.text);
}

static void print_notes(const page *p, const result_row *precise) {
    phrase text = {""};
    if (precise->removed_flags)
        phrase_add(&text, " ", "Your build has %s, which was taken out for precise.",
                   precise->removed_flags);
    if (precise->forced_flags)
        phrase_add(&text, " ",
                   "The library that compiles the kernels forces %s on every build, precise too.",
                   precise->forced_flags);
    if (precise->lacks_ptx)
        phrase_add(&text, " ",
                   "nvcc adds PTX with -arch=sm_NN or code=compute_NN, and clang with "
                   "--cuda-include-ptx=all; under any compiler, --build gets at it.");
    if (precise->unread_file)
        phrase_add(&text, " ", "Written by the run, but not compared: %s.", precise->unread_file);
    if (precise->card_shared)
        phrase_add(&text, " ", "Other processes were using the card, so no time can be trusted.");
    if (precise->varying_places && precise->launches_seen > 0 && precise->reason != REASON_VARIES)
        phrase_add(&text, " ",
                   "Left out, since they vary from run to run and arrays carry the verdict: %s.",
                   precise->varying_places);
    if (precise->coarse_places && precise->reason != REASON_NO_RESULT)
        phrase_add(&text, " ", "With too few digits to show an error: %s.", precise->coarse_places);
    if (!precise->kernels_timed && precise->time_ms > 0 && text_is(precise->device, "gpu"))
        phrase_add(&text, " ", "CUPTI is not at hand, so only whole runs were timed.");
    if (*text.text)
        page_paragraph(p, "%s", text.text);
}

void section_program_findings(const page *p, const results *r) {
    if (!isnan(r->rows->run_to_run) && r->rows->values_compared > 0)
        print_noise(p, r->rows);
    print_notes(p, r->rows);
    print_reasons(p, r);
}

void section_program(const page *p, const results *r) {
    if (r->row_count == 0)
        return;
    page_heading(p, "%s", text_or(r->rows->family, "The program"));
    print_builds(p, r);
    print_kernels(p, r);
    section_program_findings(p, r);
    for (size_t i = 0; p->markdown && i < r->row_count; i++)
        if (r->rows[i].reason == REASON_NONE && r->rows[i].worst_place)
            page_paragraph(p, "%s: at worst, %s.", text_or(r->rows[i].variant, "?"),
                           program_worst_phrase(&r->rows[i]).text);
}
