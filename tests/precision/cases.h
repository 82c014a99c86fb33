/* Programs whose need of precision is known. tests/gpu/test_precision.c runs them on a card, and
 * test_recorded.c goes through what `make recordings` saved of those runs. */
#ifndef TESTS_PRECISION_CASES_H
#define TESTS_PRECISION_CASES_H

#include "harness/base/phrase.h"
#include "tests/cli/outcome.h"

typedef struct {
    const char *name, *arguments;
    int status;
    const char *verdicts;       /* of all its rows */
    const char *guilty, *stray; /* the numbers of all such lines, as they are ranked */
    const char *words[3];       /* in what it prints */
    const char *needs;          /* a command that must succeed for it to run on a card; or NULL */
    bool is_large;              /* too large to be recorded */
} precision_case;

#define BUILD_FORTRAN(name, flags)                                                                 \
    "test -x " name " || gfortran @offload.flags " flags " heat.f90 -o " name
#define BUILD_PORT(flags)                                                                          \
    "--build 'nvcc -arch=native planted.cu && nvcc -arch=native " flags " planted.cu -o port' "    \
    "--output out.bin:f64 --tol 1e-5 --require program-port "

// clang-format off
static const precision_case precision_cases[] = {
    {"precision-one", BUILD_PORT("-DFLOAT -DSTRAIN=float") "--run ./a.out --candidate port=./port",
     0, "safe unsafe safe safe", "48", "", .words = {"this sum needs double", "Float will do for 49 of 50 lines", "Every array may be"}},
    {"precision-two", BUILD_PORT("-DFLOAT") "--run './a.out x' --candidate 'port=./port x'",
     0, "safe unsafe safe safe", "26 48", "", .words = {"this difference needs double", " - 1 cancels to ", "48 of 50 lines"}},
    {"precision-range", "range.cu --tol 1e-5 --require program-float",
     1, "safe unsafe safe", "5 10", "", .words = {"e+54 overflows", "they are passed: argument 1 of creep.", "128,000 terms"}},
    {"precision-enough", "kinds.cu --atol 1e-4 -- options",
     0, "safe safe safe", "", "", .words = {"with host code in double", "100% would halve", "lines that did not run"}},
    {"precision-thin", "kinds.cu --tol 1e-3 -- sum",
     1, "safe inconclusive safe", "22", "", .words = {"so near the tolerance"}},
    {"precision-digits", "kinds.cu -- atomic",
     0, "safe inconclusive inconclusive", "", "", .words = {"the results keep about 3 digits", "left host code"}},
    {"precision-chaos", "ring.cu",
     0, "safe inconclusive inconclusive", "", "", .words = {"is chaotic", "one launch in float keeps about 7 digits"}},
    {"precision-library", "--build 'nvcc -arch=native library.cu -lcublas' --run ./a.out --output - --tol 1e-5",
     1, "safe inconclusive inconclusive", "", "", .words = {"a kernel from a library"}},
    {"precision-variance", "variance.cu",
     0, "safe inconclusive", NULL, "8", .words = {"variance.cu:19: this difference loses", "variance.cu:15: this sum loses", "64,000 operations"}},
    {"precision-clean", "clean.cu",
     0, "safe safe", "", "", .words = {"No line computes in double", "No line loses more"}},
    {"precision-stamps", "stamps.cu --tol 1e-5",
     1, "inconclusive inconclusive", "5", "", .words = {"unless the inputs that cancel are exact"}},
    {"precision-register", "register.cu --tol 1e-5",
     0, "safe unsafe safe", "6", "", .words = {"they are passed: argument 1 of warm."}},
    {"precision-folded", "folded.cu --tol 1e-5 --require program-float -- interest",
     1, "safe unsafe safe", "7", "", .words = {"these constants need double", "come to 3.4570694e-06 and not 3.4246575e-06", "with host code in double"}},
    {"precision-table", "folded.cu --tol 1e-5 -- table",
     0, "safe unsafe safe", "0", "", .words = {"the initial value of losses: these constants need double"}},
    {"precision-turns", "folded.cu --tol 1e-5 --require program-float -- steps",
     1, "safe inconclusive safe", "", "", .words = {"folded.cu:21. A real build", "with host code and constants in double"}},
    {"precision-no-twin", "--run './folded interest' --tol 1e-5",
     0, "safe inconclusive safe", "", "", .words = {"nvcc did not compile that here", "with host code and constants in double"}, "test -x folded || nvcc -arch=sm_75 -lineinfo folded.cu -o folded"},
    {"precision-iterations", "iterations.cu --tol 1e-5",
     1, "safe unsafe safe", NULL, "", .words = {"line 1 of standard error", "Every printed number counts as a result"}},
    {"precision-adi", "--build 'nvcc -arch=native -DFLOAT adi.cu' --run ./a.out",
     0, "safe inconclusive", NULL, "", .words = {"adi.cu:10: this sum loses"}, .is_large = true},
    {"precision-functions", "functions.cu --output '*.bin:f64' --tol 1e-5",
     0, "safe safe safe", "", "", .words = {"the worst of 47 results"}, .is_large = true},
    {"precision-fortran", "--run ./heat-double --tol 6e-5",
     0, "safe unsafe safe", NULL, "", .words = {"heat.f90:51: this line needs double"}, BUILD_FORTRAN("heat-double", "-fdefault-real-8"), true},
    {"precision-fortran-float", "--run ./heat-float",
     0, "safe inconclusive", NULL, "", .words = {"heat.f90:51: this line loses"}, BUILD_FORTRAN("heat-float", ""), true}};
// clang-format on
enum { PRECISION_CASE_COUNT = sizeof precision_cases / sizeof *precision_cases };

/* The start of a shell command, which goes on in a folder that holds the programs. */
static inline phrase among_precision_cases(void) {
    return phrase_of(
        "top=$PWD; to=%s; mkdir -p $to && cp tests/cases/precision/* examples/heat.f90 "
        "examples/*.flags $to && cd $to && ",
        scratch_path("cases"));
}

/* `before` goes in front of pcrbench. Returns what it printed. */
static inline const char *check_precision_case(const precision_case *c, const char *before) {
    const char *said = unwrapped(expect(c->status, "%s %s pcrbench precision --out ../%s %s",
                                        among_precision_cases().text, before, c->name, c->arguments)
                                     .out);
    const results *r = results_in(c->name);
    phrase verdicts = {""}, guilty = {""}, stray = {""};
    for (size_t i = 0; i < r->row_count; i++)
        phrase_add(&verdicts, " ", "%s", r->rows[i].verdict);
    for (size_t i = 0; i < r->line_count; i++) {
        if (r->lines[i].guilty)
            phrase_add(&guilty, " ", "%d", (int)r->lines[i].line);
        if (r->lines[i].stray)
            phrase_add(&stray, " ", "%d", (int)r->lines[i].line);
    }
    if (!text_is(verdicts.text, c->verdicts) || (c->guilty && !text_is(guilty.text, c->guilty)) ||
        !text_is(stray.text, c->stray))
        fail_msg("verdicts '%s', guilty '%s', stray '%s' in: %s", verdicts.text, guilty.text,
                 stray.text, said);
    for (size_t i = 0; i < COUNT(c->words) && c->words[i]; i++)
        assert_contains(said, c->words[i]);
    return said;
}

#endif
