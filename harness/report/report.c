/* Puts the sections in order, for the terminal and for a results folder. */
#include "harness/report/report.h"

#include "harness/base/draft.h"
#include "harness/report/sections.h"

#include <stdlib.h>

static void print_studies(const page *p, const results *r) {
    section_engineer(p, r);
    section_shapes_key(p, r);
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

void report_print_tables(FILE *out, const results *r) {
    page p = {.out = out};
    print_studies(&p, r);
    if (r->suite)
        page_paragraph(&p, "These tables are abridged; report.md has them in full.");
    section_about(&p, r);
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
