#include "harness/program/precision/precision.h"

#include "harness/base/hash.h"
#include "harness/base/text.h"

#include <math.h>
#include <stdlib.h>

/* A real build in float rounds at other places than the emulation does, and in host code too. Its
 * error may be this many times the emulated one; see the table in docs/precision.md. */
enum { MARGIN = 3 };

bool rounded_run_has_result(const rounded_run *t, const finding *f) {
    return f->is_result && f->at.field->type.kind != VALUE_UNKNOWN && !f->deviation.is_list &&
           !finding_is_residue(f, &t->findings);
}

double precision_error_of(const finding *f) {
    return f->deviation.change.broken ? INFINITY
                                      : deviation_relative(&f->deviation, f->deviation.change.size);
}

/* Beside arrays, a verdict's figures leave out what the host makes of them. But that may be a
 * difference, of which float leaves nothing. A timing is not steady, and a sum of atomics is. */
static bool is_steady_output(const finding *f) {
    return !f->at.field->seen && f->is_paired && finding_has_digits(f) &&
           deviation_relative(&f->deviation, f->deviation.run_to_run.size) < FLOAT_ROUNDING;
}

void rounded_run_rule(rounded_run *t, precision_study *p) {
    ruling *r = &t->ruling;
    free(t->findings.each);
    evidence e = p->judgement->evidence;
    e.memo = &t->candidate->memo, e.others.count = 0;
    *r = verdict_with_findings(&t->findings, &e, &t->candidate->evidence);
    /* The program's own check may fail, and its arrays still be there to compare. */
    if (r->failed_run && t != &p->precise)
        t->findings = findings_of(&e, &t->candidate->evidence);
    t->absolute_error = t->error = r->failed_run ? INFINITY : NAN;
    for (size_t i = 0; i < t->findings.count; i++) {
        finding *f = &t->findings.each[i];
        f->is_result |= t != &p->precise && is_steady_output(f);
        if (!rounded_run_has_result(t, f))
            continue;
        t->error = fmax(t->error, precision_error_of(f));
        t->absolute_error =
            isinf(t->error) ? INFINITY : fmax(t->absolute_error, f->deviation.change.size);
        if (r->verdict == SAFE && t != &p->precise && MARGIN * f->deviation.change.share > 1)
            r->verdict = INCONCLUSIVE, r->reason = REASON_THIN_MARGIN;
    }
}

bool rounded_run_make(rounded_run *t, precision_study *p, rounding edit, failure *why) {
    judgement *j = p->judgement;
    edit.survey = &p->survey;
    const uint64_t key = hash_bytes(hash_add(edit.kind + 1, (uint64_t)edit.gain_bits), edit.chosen,
                                    p->survey.part_count);
    candidate *c =
        judgement_add_edited(j, j->precise,
                             edit.kind == ROUND_TO_FLOAT ? "the code with lines in float"
                                                         : "the code with its rounding amplified");
    *t = (rounded_run){c, .error = NAN};
    c->evidence.spares_host = c->evidence.spares_libraries = true;
    p->trials++;
    if (!judgement_assemble(j, c, key, &j->code, rounding_write, &edit, why) ||
        !judgement_watch(&c->evidence.runs, j, c, (watch_request){c->images, .seed = 1}, why))
        return false;
    if (log_first(&c->runs->job.log, LOG_UNPERTURBED))
        return fail(why, EXIT_NO_GPU, "the driver did not load %s", c->build.recipe.name);
    rounded_run_rule(t, p);
    return true;
}

void rounded_run_clear(rounded_run *t) {
    free(t->findings.each);
    if (t->candidate && t->candidate->images)
        judgement_retire(t->candidate);
    *t = (rounded_run){0};
}
