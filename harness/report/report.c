/* Puts the sections in order, for the terminal and for a results folder. */
#include "harness/report/report.h"

#include "harness/report/draft.h"
#include "harness/report/sections.h"

#include <math.h>
#include <stdlib.h>

static void print_machine(const page *p, const results *r) {
    phrase card = phrase_device(r), host = {0};
    if (r->compute_capability > 0)
        phrase_add(&card, " ", "(sm_%lld)", (long long)r->compute_capability);
    if (r->driver)
        phrase_add(&card, ", ", "driver %s", r->driver);
    if (r->cuda)
        phrase_add(&card, ", ", "CUDA %s", r->cuda);
    if (r->sm_clock_high_mhz > 0)
        phrase_add(&card, ", ", "SM clock %s to %s MHz", phrase_count(r->sm_clock_low_mhz).text,
                   phrase_count(r->sm_clock_high_mhz).text);
    if (r->memory_clock_mhz > 0)
        phrase_add(&card, ", ", "memory clock %s MHz", phrase_count(r->memory_clock_mhz).text);
    if (r->throttling)
        phrase_add(&card, ", ", "throttling: %s", r->throttling);
    if (r->cpu)
        phrase_add(&card, ". ", "Host: %s, %s", r->cpu,
                   phrase_counted(r->cpu_threads, "thread").text);
    phrase_add(&host, "", "pcrbench %s", text_or(r->version, "?"));
    if (r->commit)
        phrase_add(&host, ", ", "commit %s", r->commit);
    if (r->seed != -1)
        phrase_add(&host, ", ", "seed %llu", (unsigned long long)r->seed);
    if (r->date)
        phrase_add(&host, ", ", "%s", r->date);
    if (isfinite(r->seconds))
        phrase_add(&host, ", ", "%s s", phrase_number(r->seconds).text);
    page_paragraph(p, "%s. %s.", card.text, host.text);
}

static void print_legend(const page *p, const results *r) {
    bool timed = false;
    for (size_t i = 0; i < r->row_count; i++)
        timed |= isfinite(row_ceiling_share(&r->rows[i], COLD));
    page_paragraph(p,
                   "Error is max|x - x*| / max|x*| in the worst system, with x* from MPFR on the "
                   "same input bits. Rounded is the share of entries that are correctly rounded.%s",
                   timed ? " Times are medians for one solve of the batch: cold is with the L2 "
                           "cache flushed, sustained is back to back. The ceiling is a kernel that "
                           "only reads a, b, c, d and writes x."
                         : "");
}

static void print_studies(const page *p, const results *r) {
    section_engineer(p, r);
    name_list studies = {0};
    for (size_t i = 0; i < r->row_count; i++)
        name_list_place(&studies, r->rows[i].study);
    for (size_t i = 0; i < studies.count; i++)
        if (text_is(studies.names[i], "sweep"))
            section_sweep(p, r);
        else if (!text_is(studies.names[i], "engineer"))
            section_study(p, r, studies.names[i]);
    if (r->row_count == 0)
        page_paragraph(p, "These results have no rows.");
}

static void print_about(const page *p, const results *r) {
    page_heading(p, "About this run");
    print_legend(p, r);
    print_machine(p, r);
}

void report_print_tables(FILE *out, const results *r) {
    page p = {.out = out};
    print_studies(&p, r);
    if (r->suite)
        page_paragraph(&p, "These tables are abridged; report.md has them in full.");
    print_about(&p, r);
}

void verdict_print(FILE *out, const results *r) {
    section_verdict(&(page){.out = out}, r);
}

static void write_markdown(FILE *out, const results *r) {
    page p = {.out = out, .markdown = true};
    (void)fputs("# pcrbench: ", out);
    page_paragraph(&p, "%s", phrase_device(r).text);
    print_studies(&p, r);
    section_verdict(&p, r);
    print_about(&p, r);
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

bool report_prepare_folder(const char *folder, failure *why) {
    return replace_prepare_folder(folder, why);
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
