#include "harness/program/blame/census.h"
#include "harness/program/blame/probe.h"
#include "harness/program/blame/rewrite.h"

/* A user's edit changes one operation, and flushes nothing else on its line. */
static operation_set fast_operations(const site *s, const mix *m, const mix_line *chosen) {
    if (!chosen || m->kind == MIX_COUNTING || m->kind == MIX_WITNESSING)
        return 0;
    if (m->kind == MIX_AS_FLAG)
        return chosen->operations;
    if (!site_is_editable(s) || !(chosen->operations & OPERATION_BIT(s->operation)))
        return 0;
    const bool flushes = operation_needs_helper(s->operation, m->kind == MIX_FLUSHING);
    return OPERATION_BIT(s->operation) | (flushes ? OPERATION_BIT(OPERATION_FLUSH) : 0);
}

static void write_site(FILE *out, const site *s, const mix *m) {
    const ptx_instruction *i = &s->instruction;
    const mix_line *chosen =
        s->place.file ? mix_find_line(m, s->place.file->path, s->place.line) : NULL;
    if (chosen && m->kind == MIX_COUNTING && s->operation != OPERATION_FLUSH)
        probe_count(out, s, (size_t)(chosen - m->lines));
    if (chosen && m->kind == MIX_WITNESSING)
        probe_witness(out, s, (size_t)(chosen - m->lines));

    const operation_set fast = fast_operations(s, m, chosen);
    if (!s->is_marker) {
        fprintf(out, "%.*s%s", PTX_SPAN(i->guard), i->guard.length ? " " : "");
        site_write(out, s, fast, i->operands[0]);
    } else if (m->kind != MIX_WITNESSING) {
        fprintf(out, "mov.b32 %.*s, %d;", PTX_SPAN(i->operands[0]),
                (fast & OPERATION_BIT(s->operation)) != 0);
    }
}

void rewrite_ptx(FILE *out, FILE *notes, const char *text, const mix *m, source_list *sources) {
    const char *written = ptx_copy_header(out, text);
    const bool probes = written > text && (m->kind == MIX_COUNTING || m->kind == MIX_WITNESSING);
    if (probes)
        probe_declare(out, m);

    place_map places;
    places_read(&places, text, sources);
    mix changed = {0}, editable = {0};
    ptx_instruction found;
    site s;
    for (const char *next = written; ptx_next_instruction(&found, &next);) {
        if (!site_recognise(&s, &found, &places))
            continue;
        fwrite(written, 1, (size_t)(found.whole.start - written), out);
        write_site(out, &s, m);
        written = next;
        if (s.place.file)
            mix_add_line(&changed, s.place.file->path, s.place.line, OPERATION_BIT(s.operation));
        if (s.place.file && site_is_editable(&s))
            mix_add_line(&editable, s.place.file->path, s.place.line, OPERATION_BIT(s.operation));
    }
    fputs(written, out);
    if (probes)
        probe_define(out, text);

    if (notes)
        census_write_notes(notes, &changed, &editable);
    mix_clear(&changed), mix_clear(&editable);
    places_clear(&places);
}
