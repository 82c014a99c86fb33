/* The colour, marker and dash of each variant. */
#include "harness/plot/chart.h"

#include <string.h>

const chart_style chart_guide_style = {"#444444", 0, 2};

/* Picks a style from the name alone, so that it is the same in every plot. */
static size_t hash_of(const char *text, size_t length) {
    size_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = 31 * hash + (unsigned char)text[i];
    return hash;
}

/* For a kernel or a flag set that has no style of its own. The colours are Paul Tol's. */
static chart_style spare_style(const char *name, size_t length) {
    static const chart_style spares[] = {{"#882255", 6, 5},
                                         {"#999933", 14, 4},
                                         {"#332288", 9, 3},
                                         {"#44AA99", 11, 2},
                                         {"#AA4499", 3, 5}};
    return spares[hash_of(name, length) % (sizeof spares / sizeof *spares)];
}

chart_style chart_variant_style(const char *variant) {
    /* Okabe and Ito's palette, which readers with any colour vision can tell apart. */
    static const struct {
        const char *prefix;
        chart_style style;
    } kernels[] = {{"pcr-", {"#0072B2", 7, 1}},     {"pcr5n-", {"#56B4E9", 7, 1}},
                   {"hybrid", {"#009E73", 7, 1}},   {"accurate", {"#D55E00", 13, 1}},
                   {"cusparse", {"#E69F00", 5, 1}}, {"thomas", {"#CC79A7", 15, 1}},
                   {"user", {"#000000", 7, 1}},     {"gsl", {"#888888", 3, 1}}};
    static const struct {
        const char *name;
        int marker, dash;
    } flag_sets[] = {{"fastmath", 8, 2},  {"fdividef", 10, 4}, {"ftz", 1, 3},
                     {"noprecdiv", 2, 5}, {"nofma", 12, 3},    {"pivot", 4, 2}};
    const char *name = text_or(variant, ""), *flags = variant_flag_set(name);
    chart_style style = {spare_style(name, strlen(name) - strlen(flags)).colour, 7, 1};
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        if (text_starts(name, kernels[i].prefix))
            style = kernels[i].style;
    if (*flags && !text_is(flags, "precise")) {
        chart_style spare = spare_style(flags, strlen(flags));
        style = (chart_style){style.colour, spare.marker, spare.dash};
    }
    for (size_t i = 0; i < sizeof flag_sets / sizeof *flag_sets; i++)
        if (text_is(flags, flag_sets[i].name))
            style = (chart_style){style.colour, flag_sets[i].marker, flag_sets[i].dash};
    return style;
}
