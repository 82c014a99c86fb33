#include "harness/report/advice.h"

#include "harness/report/phrase.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define PRECISE_FLAGS "-prec-div=true -ftz=false -fmad=true"

static estimate gain_over(verdict_scope scope, estimate time, const char *baseline) {
    return estimate_speedup(time, verdict_total_time(scope, baseline));
}

static void add_ties(phrase *sentences, verdict_scope scope, const name_list *ties) {
    for (size_t i = 0; i < ties->count; i++)
        phrase_add(sentences, i ? ", " : ". About as fast, and safe: ", "%s (%s ms)",
                   ties->names[i],
                   phrase_number(verdict_total_time(scope, ties->names[i]).median).text);
}

/* The macros that select a built-in kernel's source mean nothing in another build. */
static phrase compiler_flags(const result_row *row) {
    phrase all = phrase_of("%s", text_or(row->flags, "")), kept = {0};
    for (char *rest = all.text, *flag; (flag = strsep(&rest, " "));)
        if (*flag && !text_starts(flag, "-D"))
            phrase_add(&kept, " ", "%s", flag);
    return kept;
}

static void print_precise_advice(const page *p, verdict_choice choice) {
    phrase reason = phrase_of("No other flag set is both safe and faster");
    if (isnan(choice.time.median)) {
        reason = phrase_of("Nothing was timed, so no gain is known");
        for (size_t i = 0; i < choice.ties.count; i++)
            phrase_add(&reason, i ? ", " : ". Accurate enough too: ", "%s", choice.ties.names[i]);
    } else if (choice.ties.count) {
        reason = phrase_of("No safe flag set gains more than the noise between runs");
    }
    page_paragraph(
        p,
        "Recommended flags: stay precise (%s). %s. The precise flags, which are nvcc's defaults:",
        choice.row->variant, reason.text);
    page_command(p, PRECISE_FLAGS);
}

static void print_flag_advice(const page *p, verdict_scope scope, verdict_choice choice,
                              const char *precise) {
    phrase reason = phrase_of("It is safe here");
    estimate gain = gain_over(scope, choice.time, precise);
    if (isfinite(gain.median))
        phrase_add(&reason, " ", "and takes %s ms, %s the speed of %s",
                   phrase_number(choice.time.median).text, phrase_speedup(gain).text, precise);
    if (isfinite(gain.median))
        add_ties(&reason, scope, &choice.ties);
    for (const row_group *g = scope.groups; g < scope.groups + scope.count; g++)
        if (verdict_of(scope.results, g, group_find(g, precise)) == PRECISE_ALSO_FAILS) {
            phrase_add(&reason, ". ", "Since %s misses the tolerance, this pass may be luck",
                       precise);
            break;
        }
    bool intrinsic = strstr(text_or(choice.row->flags, ""), "-DUSE_FDIVIDEF");
    page_paragraph(p, "Recommended flags: those of %s. %s.%s", choice.row->variant, reason.text,
                   intrinsic ? " Keep nvcc's default flags, and write the kernel's divisions as:"
                             : "");
    if (intrinsic)
        page_command(p, "__fdividef(a, b)");
    if (*compiler_flags(choice.row).text)
        page_command(p, "%s", compiler_flags(choice.row).text);
}

static void print_fastest_solver(const page *p, verdict_scope scope, const char *precise) {
    verdict_choice solver = verdict_choose_solver(scope);
    if (!solver.row) {
        page_paragraph(p, "Fastest safe solver: none of those that ran is safe.");
        return;
    }
    if (isnan(solver.time.median)) {
        page_paragraph(p, "Fastest safe solver: unknown, since no safe one was timed on a GPU.");
        return;
    }
    phrase line =
        phrase_of("%s, %s ms", solver.row->variant, phrase_number(solver.time.median).text);
    estimate gain = gain_over(scope, solver.time, precise);
    if (isfinite(gain.median) && !text_is(solver.row->variant, precise))
        phrase_add(&line, ", ", "%s the speed of %s", phrase_speedup(gain).text, precise);
    add_ties(&line, scope, &solver.ties);
    page_paragraph(p, "Fastest safe solver: %s.", line.text);
}

static bool kernel_ran(const row_group *g, const char *precise) {
    for (size_t i = 0; i < g->count; i++)
        if (variant_same_kernel(g->rows[i]->variant, precise) && row_ran(g->rows[i]))
            return true;
    return false;
}

/* A problem that the kernel refuses says nothing about its flags. */
static void print_flags(const page *p, verdict_scope all, const char *precise) {
    row_group *taken = allocated(calloc(all.count, sizeof *taken));
    verdict_scope scope = {all.results, taken, 0};
    for (size_t i = 0; i < all.count; i++)
        if (kernel_ran(&all.groups[i], precise))
            taken[scope.count++] = all.groups[i];
    if (scope.count > 0 && scope.count < all.count)
        page_paragraph(p, "The kernel of %s takes %zu of them, and the flags are for those.",
                       precise, scope.count);
    verdict_choice flags = scope.count ? verdict_choose_flags(scope, precise) : (verdict_choice){0};
    if (scope.count == 0)
        page_paragraph(p,
                       "Recommended flags: none, since no kernel with flag sets took the problem.");
    else if (!flags.row)
        page_paragraph(
            p, "Recommended flags: none. Neither %s nor another build of it was shown to be safe.",
            precise);
    else if (text_is(flags.row->variant, precise))
        print_precise_advice(p, flags);
    else
        print_flag_advice(p, scope, flags, precise);
    if (flags.rival)
        page_paragraph(p, "This is a close call: another run may choose %s, which is safe too.",
                       flags.rival->variant);
    free(taken);
}

/* Textbook PCR is what most come to ask about, so its absence must not pass unnoticed. */
static void print_layout_hint(const page *p, const row_group *g) {
    const result_row *textbook = group_find(g, "pcr-precise");
    if (textbook && !row_ran(textbook) && !textbook->periodic && !textbook->shared_matrix &&
        strstr(text_or(textbook->status, ""), "contiguous"))
        page_paragraph(p,
                       "Textbook PCR takes only contiguous systems. To judge it on the same data, "
                       "leave out --layout; for a raw file, --raw-layout gives the file's order.");
}

void advice_print(const page *p, verdict_scope scope) {
    variant_name precise = verdict_subject(scope.groups);
    for (size_t i = 1; i < scope.count; i++)
        if (!*precise.text || text_is(verdict_subject(&scope.groups[i]).text, "pcr-precise"))
            precise = verdict_subject(&scope.groups[i]);
    if (scope.count > 1)
        page_heading(p, "For all %zu problems%s", scope.count,
                     isnan(verdict_total_time(scope, precise.text).median)
                         ? ""
                         : ", with their times added");
    print_layout_hint(p, scope.groups);
    print_flags(p, scope, precise.text);
    print_fastest_solver(p, scope, precise.text);
}
