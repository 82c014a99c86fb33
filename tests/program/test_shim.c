/* The real nvcc under the shim, and the noise that is added to the PTX which the shim keeps. No GPU
 * is needed. */
#include "harness/base/file.h"
#include "harness/base/phrase.h"
#include "harness/program/compile/math_flags.h"
#include "harness/program/inject/device_code.h"
#include "harness/program/ptx/noise.h"
#include "kernels/watch/plan.h"
#include "tests/support/testing.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char plain[] =
    "extern \"C\" __global__ void k(float *x, double *y) {\n"
    "    x[0] = sqrtf(x[1] / x[2]) + x[3] * x[4] - 1 / x[5];\n"
    "    y[0] = sqrt(y[1] / y[2]) + y[3] * y[4] - 1 / y[5], x[6] = float(y[6]);\n"
    "    y[7] = atomicAdd(x + 7, 0.1f) + atomicAdd(y + 8, exp(y[9]));\n}\n";

static const char unusual[] =

    "#include <cuda_fp16.h>\n"
    "__global__ void k(float *x, __half2 *h) {\n"

    "    __shared__ float sum;\n"
    "    atomicAdd_block(&sum, x[1] + __shfl_down_sync(~0U, x[2], 1));\n"
    "    h[0] = h2exp(h[1]) / h[2] + __float2half2_rn(sum), atomicAdd(h + 3, h[4]);\n"
    "    asm(\"{ .reg .pred p; .reg .f32 t; setp.gt.f32 p, %0, 0.0; mul.f32 t, %0, -1.5;\"\n"
    "        \"@!p add.f32 %0, t, 1e-3; @p red.relaxed.gpu.add.f32 [%1+4], t; }\"\n"
    "        : \"+f\"(x[0]) : \"l\"(x));\n}\n";

/* Builds in the scratch folder, and takes the PTX of each fat binary as a unit of image 7. */
static device_code build(program_build *b, const char *before, const char *arguments) {
    const char *nvcc = nvcc_or_skip();
    assert_int_equal(chdir(scratch_path("")), 0);
    failure why;
    if (!build_make(b, &(sandbox){0}, phrase_of("%s '%s' %s", before, nvcc, arguments).text, &why))
        fail_msg("%s\n%s", why.message, job_last_words(&b->job, &(sandbox){0}));
    device_code code = {calloc(4, sizeof *code.units), .compute_capability = 90};
    size_t position = 0;
    uint64_t image = 0;
    for (const char *line; (line = log_next(&b->job.log, LOG_IMAGE, &position)) && code.count < 4;)
        if (strtoull(line, NULL, 16) != image) {
            image = strtoull(line, NULL, 16);
            code.units[code.count++] = (device_unit){7, 7, job_ptx(&b->job, image, INT_MAX)};
            assert_true(build_made_image(b, image));
        }
    assert_true(code.count > 0 && code.units->ptx);
    return code;
}

static void the_builds_own_fast_flags_give_way(void **state) {
    (void)state;
    scratch_text("k.cu", plain);
    program_build b = {.recipe = {"narrow", .flags = "-prec-sqrt=false"}};
    device_code code = build(&b, "echo '--prec-div false' > options; NVCC_APPEND_FLAGS=-ftz=true",
                             "--use_fast_math -optf options -fmad=false -c k.cu");
    assert_contains(code.units->ptx, "div.rn.f32");
    assert_contains(code.units->ptx, "sqrt.approx.f32");
    assert_contains(code.units->ptx, "mul.rn.f32");
    assert_non_null(log_first(&b.job.log, LOG_UNIT));
    assert_string_equal(log_first(&b.job.log, LOG_REMOVED), "--prec-div=false");
    device_code_clear(&code), build_clear(&b);
}

static void a_flag_that_changes_no_instruction_gives_the_same_images(void **state) {
    (void)state;
    scratch_text("k.cu", "extern \"C\" __global__ void k(float *x) { x[0] /= x[1]; }\n");
    program_build builds[] = {{.recipe = {"precise", .flags = ""}},
                              {.recipe = {"root", .flags = "-prec-sqrt=false"}},
                              {.recipe = {"division", .flags = "-prec-div=false"}}};
    for (int i = 0; i < 3; i++) {
        device_code code = build(&builds[i], "", "-c k.cu");
        device_code_clear(&code);
    }
    assert_true(build_has_same_images(&builds[1], &builds[0]));
    assert_false(build_has_same_images(&builds[2], &builds[0]));
    assert_false(build_has_same_images(&(program_build){0}, &(program_build){0}));
    for (int i = 0; i < 3; i++)
        build_clear(&builds[i]);
}

/* watch.so writes the seed over each mark. */
static void assert_assembles(device_code *code, const program_build *b, int compute_capability) {
    job images = {0};
    failure why;
    code->compute_capability = compute_capability;
    assert_true(device_code_assemble(&images, 0, code, b, noise_write, NULL, &why));
    const char *said = file_text(phrase_of("%s/stderr", images.folder).text);
    if (!process_succeeded(images.end) && !strstr(said, "Unsupported gpu architecture"))
        fail_msg("%s", said);
    size_t size = 0;
    char *image = file_read(phrase_of("%s/tmp/7", images.folder).text, &size);
    assert_true(!process_succeeded(images.end) ||
                (image && memmem(image, size, &(uint64_t){WATCH_SEED_MARK}, sizeof(uint64_t))));
    free(image), job_clear(&images);
}

static void check_noise(const char *source, const char *arguments, const int *cards) {
    scratch_text("k.cu", source);
    program_build b = {.recipe = {"precise", .flags = ""}};
    device_code code = build(&b, "", arguments);
    for (size_t i = 0; i < code.count; i++)
        code.units[i].part = code.count > 1 ? i + 8 : 7;
    for (; *cards; cards++)
        assert_assembles(&code, &b, *cards);
    device_code_clear(&code), build_clear(&b);
}

static void ptxas_takes_the_noise_for_each_card(void **state) {
    (void)state;
    check_noise(plain, "-gencode arch=compute_75,code=sm_75 -c k.cu", (int[]){75, 90, 100, 0});
}

static void ptxas_takes_the_noise_in_a_debug_build(void **state) {
    (void)state;
    check_noise(plain, "-arch=sm_90 -G -c k.cu", (int[]){90, 0});
}

static void ptxas_takes_the_noise_in_inline_assembly(void **state) {
    (void)state;
    check_noise(unusual, "-gencode arch=compute_90a,code=sm_90a -lineinfo -c k.cu", (int[]){90, 0});
}

static void files_with_noise_are_linked(void **state) {
    (void)state;
    scratch_text("f.cu", "__device__ float f(float x) { return x * x + 3; }\n");
    check_noise("__device__ float f(float);\n__global__ void k(float *x) { *x += f(*x); }\n",
                "-arch=sm_90 -rdc=true -c k.cu f.cu", (int[]){90, 0});
}

static void other_settings_than_were_asked_for_are_seen(void **state) {
    (void)state;
    word_list none = {0}, fast = {0}, precise_cicc = {0}, fast_cicc = {0};
    words_split(&fast, "-Xptxas -fmad=false '-use_fast_math'");
    words_split(&precise_cicc, "cicc -ftz=0 -prec_div=1 -prec_sqrt=1 -fmad=1");
    words_split(&fast_cicc, "cicc -ftz=1 -prec_div=0 -prec_sqrt=0 -fmad=1 -fast-math");
    assert_true(math_flags_arrived(&none, precise_cicc.words));
    assert_true(math_flags_arrived(&fast, fast_cicc.words));
    assert_false(math_flags_arrived(&none, fast_cicc.words));
    assert_false(math_flags_arrived(&fast, precise_cicc.words));
    words_clear(&fast), words_clear(&precise_cicc), words_clear(&fast_cicc);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_builds_own_fast_flags_give_way),
        cmocka_unit_test(a_flag_that_changes_no_instruction_gives_the_same_images),
        cmocka_unit_test(ptxas_takes_the_noise_for_each_card),
        cmocka_unit_test(ptxas_takes_the_noise_in_a_debug_build),
        cmocka_unit_test(ptxas_takes_the_noise_in_inline_assembly),
        cmocka_unit_test(files_with_noise_are_linked),
        cmocka_unit_test(other_settings_than_were_asked_for_are_seen)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
