#include "harness/answer/plot/plots.h"
#include "harness/answer/report/report.h"
#include "tests/support/made_up_rows.h"
#include "tests/support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static chart the_chart;

/* The scripts come from the source tree, and the pictures go to a folder of this name. */
static const char *draw(results *r, const char *name) {
    if (run_command("command -v gnuplot").status != 0) {
        results_clear(r);
        skip();
    }
    assert_int_equal(setenv("PCRBENCH_HOME", ".", 1), 0);
    failure why;
    if (!plots_draw(r, scratch_path(name), &why))
        fail_msg("%s", why.message);
    results_clear(r);
    return run_command("cd %s && LC_ALL=C ls -A | xargs", scratch_path(name)).out;
}

static void each_suite_gets_its_plots(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"standard",
         "accuracy-speed.png accuracy-speed.svg error-condition.png "
         "error-condition.svg gain-error.png gain-error.svg throughput.png throughput.svg\n"},
        {"shapes", "shapes.png shapes.svg\n"},
        {"sweep", "sweep.png sweep.svg\n"},
        {"workloads", "drift.png drift.svg\n"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        results r;
        made_up_suite(&r, cases[i][0]);
        assert_string_equal(draw(&r, cases[i][0]), cases[i][1]);
    }
    assert_true(text_starts(file_text(scratch_path("sweep/sweep.png")), "\x89PNG"));
    assert_contains(file_text(scratch_path("sweep/sweep.svg")), "No Such Card");
}

static void names_are_drawn_as_they_are(void **state) {
    (void)state;
    results r;
    results_init(&r);
    text_set(&r.gpu, "`echo ran` '.system('echo ran').' @ink\nquit\\");
    text_set(&made_up_row(&r, "a_b^{c}\"`id`", 1, 0)->family, "<x>&\xE9");
    made_up_failure(made_up_row(&r, "thomas", 1, 0));
    made_up_row(&r, "'7' =a|ö", 1, 0);
    made_up_row(&r, "\\U+221E &#x ]]>", 1, 0);
    draw(&r, "names");
    const char *svg = file_text(scratch_path("names/accuracy-speed.svg"));
    assert_contains(svg, "`echo ran` '.system('echo ran').' @ink quit\\");
    assert_contains(svg, "a_b^{c}\"`id`");
    assert_contains(svg, "&lt;x>&amp;\\xE9");
    assert_contains(svg, "'7' =a|ö");
    assert_contains(svg, "\\\u2060U+221E &amp;\u2060#x ]\u2060]>");
    assert_contains(svg, ">failed<");
}

static void an_earlier_runs_plots_do_not_outlive_it(void **state) {
    (void)state;
    results r;
    failure why;
    made_up_suite(&r, "workloads");
    draw(&r, "reused");
    made_up_row(&r, "thomas", NAN, 1e-7);
    assert_contains(draw(&r, "reused"), "accuracy.png accuracy.svg drift.png");
    made_up_row(&r, "thomas", NAN, 1e-7);
    assert_true(report_write_folder(&r, scratch_path("reused"), &why));
    assert_contains(draw(&r, "reused"), "accuracy.png accuracy.svg report.md");
}

static void builds_without_an_error_get_no_plot_of_gain_and_error(void **state) {
    (void)state;
    results r;
    results_init(&r);
    static const char *const builds[][2] = {{"program-precise", "precise"},
                                            {"program-fastmath", "fastmath"}};
    for (size_t i = 0; i < 2; i++) {
        result_row *row = made_up_row(&r, builds[i][0], 1, NAN);
        text_set(&row->kernel, "program"), text_set(&row->flag_set, "%s", builds[i][1]);
        text_set(&row->baseline, "program-precise");
        row->role = ROLE_PROGRAM, text_set(&row->verdict, "inconclusive");
    }
    plot_gain_error(&the_chart, &r);
    assert_int_equal(the_chart.panel_count, 0);
    r.rows[1].forward_error = 1e-6;
    plot_gain_error(&the_chart, &r);
    assert_int_equal(the_chart.panel_count, 1);
    chart_clear(&the_chart), results_clear(&r);
}

static void a_missing_gnuplot_is_named(void **state) {
    (void)state;
    results r;
    failure why;
    made_up_suite(&r, "workloads");
    char *whole_path = allocated(strdup(text_or(getenv("PATH"), "")));
    assert_int_equal(setenv("PATH", scratch_path("nowhere"), 1), 0);
    bool drawn = plots_draw(&r, scratch_path("missing"), &why);
    assert_int_equal(setenv("PATH", whole_path, 1), 0);
    free(whole_path);
    assert_false(drawn);
    assert_contains(why.message, "gnuplot is not installed");
    results_clear(&r);
}

static void labels_never_overlap(void **state) {
    (void)state;
    const double gap = 0.05, heights[] = {0, 0.3, 1};
    for (size_t cluster = 0; cluster < 3; cluster++) {
        chart_panel *panel = chart_add_panel(&the_chart, (phrase){0}, AXIS_LINEAR, AXIS_LINEAR);
        for (size_t i = 0; i < 18; i++)
            chart_add_point(chart_add_curve(panel, phrase_of("x"), chart_guide_style), 1,
                            heights[i < 9 ? cluster : i % 3]);
        chart_lay_out(panel, gap);
        for (const chart_curve *a = panel->curves; a < panel->curves + 18; a++) {
            assert_true(a->label_height > -1e-9 && a->label_height < 1 + 1e-9);
            for (const chart_curve *b = panel->curves; b < a; b++) {
                assert_true(fabs(a->label_height - b->label_height) > gap - 1e-9);
                assert_true((a->points->y - b->points->y) * (a->label_height - b->label_height) >=
                            0);
            }
        }
        chart_clear(&the_chart);
    }
}

static void names_beside_named_rows_form_one_key(void **state) {
    (void)state;
    chart_panel *panel = chart_add_panel(&the_chart, (phrase){0}, AXIS_LINEAR, AXIS_NAMES);
    const char *const rows[] = {"top", "middle", "bottom"};
    for (size_t i = 0; i < 3; i++)
        chart_add_point(chart_add_curve(panel, phrase_of("x"), chart_guide_style), 1,
                        -(double)name_list_index(&panel->names, rows[i]));
    chart_lay_out(panel, 0.05);
    for (size_t i = 0; i < 3; i++)
        assert_true(fabs(panel->curves[i].label_height - (1 - 0.05 * (double)i)) < 1e-9);
    chart_clear(&the_chart);
}

static void the_front_holds_only_the_undominated(void **state) {
    (void)state;
    results r;
    results_init(&r);
    made_up_row(&r, "fastest", 1, 4e-7);
    made_up_row(&r, "faster-by-noise", 0.99, 5e-7);
    made_up_row(&r, "beaten", 3, 2e-7);
    made_up_row(&r, "most-accurate", 2, 1e-7);
    made_up_failure(made_up_row(&r, "broken", 0.1, 0));
    selection s;
    selection_init(&s, &r, (row_filter){0});
    plot_accuracy_speed(&the_chart, &s);
    const chart_curve *front = the_chart.panels->curves;
    assert_int_equal(front->count, 2);
    assert_true(front->points[0].x == 4e-7 && front->points[1].x == 1e-7);
    chart_clear(&the_chart);
    selection_clear(&s);
    results_clear(&r);
}

static chart_style style_of(const char *variant) {
    results r;
    results_init(&r);
    const chart_style style = chart_variant_style(made_up_row(&r, variant, 1, 0));
    results_clear(&r);
    return style;
}

static bool look_alike(const char *left, const char *right) {
    chart_style a = style_of(left), b = style_of(right);
    return text_is(a.colour, b.colour) && a.marker == b.marker;
}

static void a_new_variant_looks_like_no_other(void **state) {
    (void)state;
    const char *const added[] = {"pcr-novel", "novel", "novel-precise", "novel-fastmath"};
    const char *const known[] = {"pcr-precise",   "pcr-fastmath", "pcr-fdividef", "pcr-ftz",
                                 "pcr-noprecdiv", "pcr-nofma",    "thomas",       "gsl"};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        for (size_t k = 0; k < sizeof added / sizeof *added; k++)
            assert_false(look_alike(known[i], added[k]));
    assert_false(look_alike(added[2], added[3]));
    assert_string_equal(style_of(added[2]).colour, style_of(added[3]).colour);
    assert_string_equal(style_of(added[0]).colour, style_of("pcr-precise").colour);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_suite_gets_its_plots),
        cmocka_unit_test(names_are_drawn_as_they_are),
        cmocka_unit_test(an_earlier_runs_plots_do_not_outlive_it),
        cmocka_unit_test(builds_without_an_error_get_no_plot_of_gain_and_error),
        cmocka_unit_test(a_missing_gnuplot_is_named),
        cmocka_unit_test(a_new_variant_looks_like_no_other),
        cmocka_unit_test(labels_never_overlap),
        cmocka_unit_test(names_beside_named_rows_form_one_key),
        cmocka_unit_test(the_front_holds_only_the_undominated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
