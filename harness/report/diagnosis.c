#include "harness/report/diagnosis.h"

#include "harness/verdict/judge.h"

#include <float.h>
#include <math.h>

/* Approximate division gives 0 above 2^126, and flushing gives 0 below 2^-126. */
enum { FAST_MATH_EXPONENT = 126 };
/* Plain rounding gives an error of about the condition number times the unit roundoff, and a
 * residual ratio near 1. This many times more is a breakdown. */
#define BREAKDOWN 1e3

static double unit_roundoff(const result_row *row) {
    return (row_is_double(row) ? DBL_EPSILON : FLT_EPSILON) / 2;
}

static double first_solve_error(const result_row *row) {
    return row->drift.count > 0 ? row->drift.points[0].value : row_error(row);
}

static bool broke_down(const result_row *row) {
    double explained = row->condition * unit_roundoff(row);
    if (explained > 0.1 || first_solve_error(row) <= BREAKDOWN * explained)
        return false;
    return row->systems_failed > 0 || row->residual_ratio > BREAKDOWN;
}

/* Whether entries are subnormal, or a product of two can leave the format's normal range. */
static bool near_range_limit(const result_row *row) {
    double largest = row_is_double(row) ? DBL_MAX : FLT_MAX;
    double smallest = row_is_double(row) ? DBL_MIN : FLT_MIN;
    return row->largest_diagonal > sqrt(largest) || row->smallest_magnitude < smallest;
}

/* Whether the spacing of subnormals, beside the smallest solution, accounts for the miss. */
static bool has_decayed(const results *r, const result_row *row) {
    double spacing = row_is_double(row) ? DBL_TRUE_MIN : FLT_TRUE_MIN;
    double explained = fmin(spacing / row->smallest_solution, 1);
    return row->smallest_solution > 0 && explained > r->tolerance &&
           row_error(row) > explained / 10;
}

static phrase cause_over_steps(const results *r, const result_row *row, phrase help) {
    phrase steps = phrase_counted(row->steps, "step");
    if (!has_decayed(r, row))
        return phrase_of("The precision is at fault: one solve passes, but %s's rounding adds up "
                         "over %s. What would help: %s.",
                         precision_word(row), steps.text, help.text);
    return phrase_of(
        "One solve passes, but within %s the true solution decays to below %s's range, "
        "where no solver keeps relative accuracy. What would help: an absolute "
        "tolerance (--atol), or fewer steps.",
        steps.text, precision_word(row));
}

/* It crashed, left output unwritten, or broke down where the textbook kernel did not. */
static bool kernel_is_at_fault(const results *r, const row_group *g, const result_row *row) {
    if (row->systems_checked <= 0 || text_starts(row->status, "output not written"))
        return true;
    return text_starts(row->variant, "user-") && broke_down(row) && !near_range_limit(row) &&
           verdict_of(r, g, group_find(g, "pcr-precise")) == SAFE;
}

static phrase cause_of_breakdown(const result_row *row) {
    if (near_range_limit(row))
        return phrase_of("The precision is at fault: the entries lie near the end of %s's range. "
                         "What would help: scaling the rows%s.",
                         precision_word(row),
                         row_is_double(row) ? "" : ", or double (--precision f64)");
    return phrase_of("The matrix is at fault: this kernel does not pivot, and %s on it. What would "
                     "help: a pivoting solver, such as cusparse-pivot or LAPACK's gtsv.",
                     row->systems_failed > 0 ? "breaks down" : "is unstable");
}

static phrase more_digits(const results *r, const row_group *g, const result_row *row) {
    phrase help =
        phrase_of("%s", row_is_double(row) ? "a looser tolerance" : "double (--precision f64)");
    if (verdict_of(r, g, group_find(g, "accurate")) <= INCONCLUSIVE)
        phrase_add(&help, ", or ", "the solver accurate");
    return help;
}

static phrase cause_of_failure(const results *r, const row_group *g, const result_row *row) {
    const char *format = precision_word(row);
    if (kernel_is_at_fault(r, g, row))
        return phrase_of("The kernel itself is at fault (%s). What would help: mending it; "
                         "compute-sanitizer finds bad accesses and races.",
                         row_is_ok(row) ? "its residual is large" : text_or(row->status, "?"));
    if (broke_down(row))
        return cause_of_breakdown(row);
    if (row->systems_failed > 0 && isfinite(first_solve_error(row)))
        return phrase_of("The precision is at fault: one solve is finite, but the solution leaves "
                         "%s's range within %s. What would help: scaling the problem%s.",
                         format, phrase_counted(row->steps, "step").text,
                         row_is_double(row) ? "" : ", or double (--precision f64)");
    if (r->tolerance < unit_roundoff(row) && !verdict_is_absolute(r, row))
        return phrase_of("The precision is at fault: the tolerance is below one rounding of %s, "
                         "%s. What would help: %sa looser tolerance.",
                         format, phrase_error(unit_roundoff(row)).text,
                         row_is_double(row) ? "" : "double (--precision f64), or ");
    if (row->steps > 1 && row->drift.count > 0 && first_solve_error(row) <= r->tolerance)
        return cause_over_steps(r, row, more_digits(r, g, row));
    if (row->condition * DBL_EPSILON / 2 > r->tolerance && row->condition > BREAKDOWN)
        return phrase_of("The matrix is at fault: its condition number, %s, is too large even for "
                         "double. What would help: a better scaled or posed system, or the solver "
                         "accurate with --precision f64.",
                         phrase_number(row->condition).text);
    phrase magnified = {0};
    if (row->condition > 10)
        magnified = phrase_of(", which a condition number of %s magnifies",
                              phrase_number(row->condition).text);
    if (row_error(row) > 10 * first_solve_error(row))
        phrase_add(&magnified, "", ", and it adds up over %s",
                   phrase_counted(row->steps, "step").text);
    return phrase_of(
        "The precision is at fault: this is %s's ordinary rounding%s. What would help: %s.", format,
        magnified.text, more_digits(r, g, row).text);
}

phrase diagnosis_of_failure(const results *r, const row_group *g, const result_row *precise) {
    phrase diagnosis = cause_of_failure(r, g, precise), safe = {0};
    for (size_t i = 0; i < g->count; i++)
        if (!verdict_has_flags(g, g->rows[i]) && verdict_of(r, g, g->rows[i]) == SAFE)
            phrase_add(&safe, ", ", "%s", text_or(g->rows[i]->variant, "?"));
    if (*safe.text)
        phrase_add(&diagnosis, " ", "Safe here: %s.", safe.text);
    return diagnosis;
}

static phrase distance(double powers_of_two, const char *safe_side, const char *other_side) {
    return phrase_of("a factor of %s %s", phrase_number(exp2(fabs(powers_of_two))).text,
                     powers_of_two >= 0 ? safe_side : other_side);
}

phrase diagnosis_headroom(const result_row *row) {
    phrase headroom = {0};
    if (row_is_double(row))
        return phrase_of(
            "Not needed in double, where division stays precise and nothing is flushed.");
    if (row->largest_diagonal > 0 && isfinite(row->largest_diagonal))
        phrase_add(
            &headroom, " ",
            "The largest diagonal entry, %s, is %s 2^126, beyond which approximate division gives "
            "0.",
            phrase_number(row->largest_diagonal).text,
            distance(FAST_MATH_EXPONENT - log2(row->largest_diagonal), "below", "ABOVE").text);
    if (row->smallest_magnitude > 0 && isfinite(row->smallest_magnitude))
        phrase_add(
            &headroom, " ",
            "The smallest magnitude, %s, is %s 2^-126, under which flushing gives 0.",
            phrase_number(row->smallest_magnitude).text,
            distance(log2(row->smallest_magnitude) + FAST_MATH_EXPONENT, "above", "BELOW").text);
    return headroom;
}
