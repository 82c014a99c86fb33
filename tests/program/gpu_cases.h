/* Programs whose answers are known. tests/gpu/test_judge.c runs them on a card, and test_replay.c
 * goes through what `make recordings` saved of those runs. */
#ifndef TESTS_PROGRAM_GPU_CASES_H
#define TESTS_PROGRAM_GPU_CASES_H

#include "harness/base/phrase.h"
#include "tests/cli/outcome.h"

typedef struct {
    const char *name, *command, *arguments;
    const char *verdict; /* on fast math */
    const char *words;   /* in what it prints */
    const char *needs;   /* a command that must succeed for it to run on a card; or NULL */
} gpu_case;

#define BUILD_HEAT "--build 'gfortran @offload.flags {flags} heat.f90' "
#define BUILD_MIXED "--build 'make -f mixed.mk FFLAGS=\"{flags}\"' --variants program-fastmath "
#define BUILD_MODEL "--build './nvfortran -cuda {flags} model.cuf -o model' "
#define BUILD_STATIC "--build 'nvcc -arch=sm_90 -rdc=true static.cu' "
#define BUILD_VARIABLE "--build 'nvcc -arch=sm_90 -rdc=true static-variable.cu' "
#define FAST_ONLY "--variants program-fastmath "
#define OFFLOAD "test -f $(gfortran -print-file-name=accel/nvptx-none/mkoffload)"
#define CUPY "python3 -c 'import cupy'"

// clang-format off
static const gpu_case gpu_cases[] = {
    {"nan-in-file",    "judge", "nan-in-file.cu",     "unsafe",       .words = "100 of 256"},
    {"one-noisy-row",  "judge", "one-noisy-row.cu",   "unsafe",       .words = "further off than rounding"},
    {"pow-index",      "judge", "pow-index.cu",       "unsafe",       .words = "launch 1"},
    {"roi-pool",       "judge", "roi-pool.cu",        "unsafe",       .words = "pool"},
    {"fma-sqrt",       "judge", "fma-sqrt.cu",        "precise-also-fails", .words = "-fmad=false removes"},
    {"mc-option",      "judge", "mc-option.cu",       "safe",         .words = "Rounding noise is"},
    {"weather",        "judge", "weather.cu",         "safe",         .words = "is chaotic"},
    {"weather-fault",  "judge", "weather.cu -- x",    "unsafe",       .words = "force (launch 1, argument 1)"},
    {"pass-only",      "judge", "pass-only.cu",       "safe",         .words = "Rounding noise is"},
    {"pass-fault",     "judge", "pass-only.cu -- x",  "unsafe",       .words = "wave (launch 1, argument 1)"},
    {"residuals",      "judge", "residuals.cu",       "safe",         .words = "launches watched"},
    {"late-harmless",  "judge", "late-fault.cu",      "safe",         .words = "later launches"},
    {"late-fault",     "judge", "late-fault.cu -- x", "unsafe",       .words = "stage"},
    {"two-fields",     "judge", "two-fields.cu",      "unsafe",       .words = "state (launch 1"},
    {"clock-seed",     "judge", "clock-seed.cu",      "inconclusive", .words = "clock"},
    {"idle",           "judge", "idle.cu --tol 1e-3", "inconclusive", .words = "no kernel"},
    {"lookup",         "judge", "lookup.cu",          "inconclusive", .words = "fragile"},
    {"too-fine",       "judge", "pass-only.cu --tol 1e-9", "precise-also-fails", .words = "rounding"},
    {"book",           "judge", FAST_ONLY "book.cu",      "unsafe",       .words = "is 10 where precise has"},
    {"vorticity",      "judge", FAST_ONLY "vorticity.cu", "unsafe",       .words = "step (launch"},
    {"stress",         "judge", FAST_ONLY "stress.cu --tol 1e-4", "unsafe", .words = "value (launch 2,"},
    {"decay",          "judge", FAST_ONLY "decay.cu --tol 5e-5 -- 600", "precise-also-fails", .words = "rounding alone"},
    {"contrary",       "judge", FAST_ONLY "decay.cu --tol 5e-5 -- 567 10000", "inconclusive", .words = "rounding the other way"},
    {"bernoulli",      "judge", FAST_ONLY "decay.cu --tol 1e-5 -- 0", "precise-also-fails", .words = "rounding"},
    {"cells",          "judge", FAST_ONLY "cells.cu",          "safe",         .words = "bin (launch 1, argument 1)"},
    {"cells-fault",    "judge", FAST_ONLY "cells.cu -- x",     "unsafe",       .words = "push (launch 1,"},
    {"cells-check",    "judge", FAST_ONLY "cells.cu -- check", "inconclusive", .words = "differ at bin"},
    {"static",         "judge", FAST_ONLY BUILD_STATIC "--run ./a.out",     "safe",   .words = "Left out, since they vary"},
    {"static-fault",   "judge", FAST_ONLY BUILD_STATIC "--run './a.out x'", "unsafe", .words = "wave (launch 1, argument 1)"},
    {"static-variable",  "judge", FAST_ONLY BUILD_VARIABLE "--run ./a.out",     "safe",   .words = "values compared"},
    {"static-var-fault", "judge", FAST_ONLY BUILD_VARIABLE "--run './a.out x'", "unsafe", .words = "wave (launch 1, variable height"},
    {"heat",           "judge", "heat.cu",            "unsafe",       .words = "of add_source (launch 2"},
    {"blame-heat",     "blame", "heat.cu -- 200",     "unsafe",       .words = "heat.cu:11: powf("},
    {"blame-roi-pool", "blame", "roi-pool.cu",        "unsafe",       .words = "roi-pool.cu:6: "},
    {"no-ptx",         "judge", "--build 'nvcc -gencode arch=compute_90,code=sm_90 pass-only.cu' --run './a.out x'", "unsafe", .words = "wave (launch 1", "nvidia-smi --query-gpu=compute_cap --format=csv | grep 9.0"},
    {"fortran",        "judge", BUILD_HEAT "--run ./a.out",         "safe",   .words = "Rounding noise is", OFFLOAD},
    {"blame-fortran",  "blame", BUILD_HEAT "--run './a.out 10000'",   "unsafe", .words = "heat.f90:32: ",     OFFLOAD},
    {"mixed",          "judge", BUILD_MIXED "--run './mixed 0 0'",   "safe",   .words = "Rounding noise is", OFFLOAD},
    {"mixed-cuda",     "judge", BUILD_MIXED "--run './mixed 4000 0'", "unsafe", .words = "wave (launch 1",    OFFLOAD},
    {"mixed-fortran",  "judge", BUILD_MIXED "--run './mixed 0 4000'", "unsafe", .words = "(launch 1",         OFFLOAD},
    {"stand-in",       "judge", BUILD_MODEL "--run ./model",        "safe",   .words = "-gpu=fastmath"},
    {"blame-stand-in", "blame", BUILD_MODEL "--run './model x'",    "unsafe", .words = "model.cuf:5: "},
    {"cupy",           "judge", "--run 'python3 cosine.py 0'",      "safe",   .words = "good digits at best. The library that compiles the kernels forces -ftz",            CUPY},
    {"cupy-fault",     "judge", "--run 'python3 cosine.py 4000' --variants program-fastmath", "unsafe", .words = "wave (launch 1", CUPY}};
// clang-format on
enum { GPU_CASE_COUNT = sizeof gpu_cases / sizeof *gpu_cases };

/* The start of a shell command, which goes on in a folder that holds the programs. */
static inline phrase among_gpu_cases(void) {
    return phrase_of("top=$PWD; to=%s; mkdir -p $to && cp tests/cases/gpu/* examples/heat.* "
                     "examples/*.flags $to && cd $to && ",
                     scratch_path("cases"));
}

/* `folder` has the results, and beside it, FOLDER.txt has what was printed. */
static inline void check_gpu_case(const gpu_case *c, const char *folder) {
    const char *said = unwrapped(file_text(scratch_path(phrase_of("%s.txt", folder).text)));
    assert_contains(said, c->words);
    if (strcmp(row_in(results_in(folder), "program-fastmath", 0)->verdict, c->verdict) != 0)
        fail_msg("fast math is not %s in: %s", c->verdict, said);
}

static inline void add_gpu_cases(struct CMUnitTest *tests, CMUnitTestFunction test) {
    for (size_t i = 0; i < GPU_CASE_COUNT; i++)
        tests[i] =
            (struct CMUnitTest){gpu_cases[i].name, test, .initial_state = (void *)&gpu_cases[i]};
}

#endif
