/* Puts the sections in order, for the terminal and for a results folder. */
#include "harness/answer/report/report.h"

#include "harness/answer/report/answer.h"
#include "harness/answer/report/precision.h"
#include "harness/answer/report/program.h"
#include "harness/answer/report/sections.h"
#include "harness/base/draft.h"

#include <math.h>
#include <stdlib.h>

static void print_studies(const page *p, const results *r) {
    section_headline(p, r);
    section_shapes_key(p, r);
    name_list studies = {0};
    for (const result_row *row = r->rows; row < r->rows + r->row_count; row++) {
        const size_t known = studies.count;
        if (name_list_index(&studies, row->study) < known || row->purpose == PURPOSE_HEADLINE)
            continue;
        if (row->purpose == PURPOSE_SWEEP)
            section_sweep(p, r);
        else
            section_study(p, r, text_or(row->study, ""));
    }
    if (r->row_count == 0)
        page_paragraph(p, "These results have no rows.");
    section_hard_families(p, r);
}

static bool is_of_a_program(const results *r) {
    return r->row_count > 0 && r->rows->role == ROLE_PROGRAM;
}

static void print_advised(FILE *out, const results *r, report_length length) {
    advice *a = advice_new(r);
    const page p = {.out = out, .brief = length != REPORT_WHOLE && a->answer != ANSWER_NONE};
    if (is_of_a_program(r)) {
        section_program(&p, r);
        advice_free(a);
        return;
    }
    if (!p.brief) {
        print_studies(&p, r);
        section_about(&p, r);
        section_each_verdict(&p, a);
    } else if (length == REPORT_BRIEF) {
        section_problem(&p, a->about->problem);
        if (a->problems.count > 1)
            page_paragraph(&p, "That is one of %zu problems; the verdict has each variant's worst.",
                           a->problems.count);
        if (isfinite(a->subject->row->time_ms))
            page_paragraph(&p, "Cold has the cache flushed, and sustained is back to back. Ceiling "
                               "is the share of memory's top speed, and rounded is the share of "
                               "entries that equal MPFR's, correctly rounded.");
        section_headline(&p, r);
        section_hard_families(&p, r);
        (void)fputc('\n', out);
    }
    section_verdict(&p, a);
    advice_free(a);
}

static void print_advice(FILE *out, const results *r) {
    advice *a = advice_new(r);
    if (a->answer != ANSWER_NONE)
        answer_print(out, a);
    advice_free(a);
}

static void write_advised(const page *p, const results *r) {
    advice *a = advice_new(r);
    page_paragraph(p, "%s",
                   a->answer != ANSWER_NONE
                       ? answer_sentence(a).text
                       : phrase_of("pcrbench: %s", phrase_device(r).text).text);
    answer_print_flags(p, a);
    if (is_of_a_program(r)) {
        section_program(p, r);
    } else {
        section_verdict(p, a);
        print_studies(p, r);
        section_each_verdict(p, a);
    }
    advice_free(a);
}

static void print_precision(FILE *out, const results *r, report_length length) {
    section_precision(&(page){.out = out, .brief = length != REPORT_WHOLE}, r);
}

static void print_precision_answer(FILE *out, const results *r) {
    page_paragraph(&(page){.out = out, .brief = true}, "%s", precision_sentence(r).text);
}

static void write_precision(const page *p, const results *r) {
    page_paragraph(p, "%s", precision_sentence(r).text);
    section_precision(p, r);
}

typedef struct {
    void (*print)(FILE *out, const results *r, report_length length);
    void (*print_answer)(FILE *out, const results *r);
    void (*write)(const page *p, const results *r); /* from the title's words on */
} report_form;

/* Results say either which flags to take, or how much precision is needed. */
static report_form form_of(const results *r) {
    return precision_mix(r)
               ? (report_form){print_precision, print_precision_answer, write_precision}
               : (report_form){print_advised, print_advice, write_advised};
}

void report_print(FILE *out, const results *r, report_length length) {
    form_of(r).print(out, r, length);
}

void report_print_answer(FILE *out, const results *r) {
    form_of(r).print_answer(out, r);
}

static void write_markdown(FILE *out, const results *r) {
    const page p = {.out = out, .markdown = true};
    (void)fputs("# ", out);
    form_of(r).write(&p, r);
    section_about(&p, r);
    if (r->command)
        page_command(&p, "%s", r->command);
}

static file_content render(const char *name, void (*write)(FILE *, const results *),
                           const results *r) {
    file_content content;
    FILE *out = draft_open(&content, name);
    write(out, r);
    draft_close(out);
    return content;
}

bool report_write_folder(const results *r, const char *folder, failure *why) {
    if (!replace_prepare_folder(folder, why))
        return false;
    file_content files[] = {render("results.json", results_write_json, r),
                            render("results.csv", results_write_csv, r),
                            render("report.md", write_markdown, r)};
    size_t count = sizeof files / sizeof *files;
    bool written = replace_files(folder, files, count, why);
    for (size_t i = 0; i < count; i++)
        free(files[i].bytes);
    return written;
}
