/* A program in several files, with many harmless lines and a few on which fast math does harm. Each
 * argument that it is given, such as "sine", feeds one of those the operands that show its fault.
 */
#ifndef TESTS_GPU_TEST_BLAME_PLANTED_H
#define TESTS_GPU_TEST_BLAME_PLANTED_H

#include <stdio.h>

static const char planted_physics[] = "#pragma once\n"
                                      "#include <cmath>\n"
                                      "template <class T> __device__ T power(T x, T y) {\n"
                                      "    return std::pow(x, y);\n"
                                      "}\n"
                                      "__device__ inline float cell(float a, float b) {\n"
                                      "    return truncf(a / b);\n"
                                      "}\n"
                                      "__device__ inline float smooth(float x) {\n"
                                      "    float s = 1;\n";

static const char planted_faults[] = "#include \"physics.cuh\"\n"
                                     "__global__ void faults(float *out, const float *in) {\n"
                                     "    out[0] = power(in[0], in[1]);\n"
                                     "    out[1] = sinf(in[2]);\n"
                                     "    out[2] = cell(in[3], in[4]);\n"
                                     "    out[3] = in[5] * in[6];\n"
                                     "    const float east = in[7] / in[8];\n"
                                     "    const float west = in[9] / in[10];\n"
                                     "    out[4] = (int)east + (int)west > 0 ? east : 7;\n"
                                     "    out[5] = smooth(in[11]);\n"
                                     "}\n";

/* Its loop's three lines give the gain. */
static const char planted_march[] =
    "#include \"physics.cuh\"\n"
    "__global__ void march(float *field, int steps) {\n"
    "    const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
    "    float u = 0.5f + 1e-7f * i, sum = 0;\n"
    "    for (int step = 0; step < steps; step++) {\n"
    "        const float wave = std::sin(u), depth = 2 + u, push = u + wave;\n"
    "        const float flux = push / depth;\n"
    "        sum = 0.5f * sum + logf(1 + flux);\n"
    "        u = 0.5f + 0.25f * flux;\n"
    "    }\n"
    "    float x = u + sum, s = 1;\n";

static const char planted_main[] =
    "#include <cstdio>\n"
    "#include <cstring>\n"
    "__global__ void faults(float *out, const float *in);\n"
    "__global__ void march(float *field, int steps);\n"
    "int main(int count, char **words) {\n"
    "    auto has = [&](const char *fault) {\n"
    "        for (int i = 1; i < count; i++) if (!strcmp(words[i], fault)) return true;\n"
    "        return false; };\n"
    "    const float pair = has(\"pair\") ? 41 : 60;\n"
    "    float in[] = {has(\"power\") ? -3.f : 3.f, 2, has(\"sine\") ? 131071.f : 1.f,\n"
    "                  has(\"quotient\") ? 41.f : 60.f, 41, has(\"product\") ? 0x1p-126f : 1.f, "
    "0.5f,\n"
    "                  pair, 41, pair, 41, 0.7f}, out[7], *card;\n"
    "    cudaMalloc(&card, 4 * (32 + (1 << 20)));\n"
    "    cudaMemcpy(card, in, sizeof in, cudaMemcpyHostToDevice);\n"
    "    faults<<<1, 1>>>(card + 26, card);\n"
    "    march<<<1 << 12, 256>>>(card + 32, 1000);\n"
    "    if (cudaMemcpy(out, card + 26, sizeof out, cudaMemcpyDeviceToHost)) return 1;\n"
    "    const char *names[] = {\"power\", \"sine\", \"cell\", \"product\", \"pair\", \"smooth\", "
    "\"field\"};\n"
    "    for (int i = 0; i < 7; i++) printf(\"%s %.8e\\n\", names[i], out[i]);\n"
    "}\n";

static const char planted_makefile[] = "model: faults.o march.o main.o\n\tnvcc $^ -o $@\n"
                                       "%.o: %.cu\n\tnvcc -arch=native -c $< -o $@\n";

/* Each takes x to s. */
static void plant_harmless_lines(FILE *out, int count, int first) {
    static const char *const calls[] = {"sinf",     "std::cos",  "expf",
                                        "1 + logf", "std::sqrt", "1 / "};
    for (int i = 0; i < count; i++)
        fprintf(out, "    s = 0.5f * s + %s(x * 0.%03df + 0.75f);\n", calls[i % 6], first + i);
}

static FILE *plant_file(const char *name, const char *text) {
    FILE *out = fopen(name, "w");
    fputs(text, out);
    return out;
}

/* In the current folder. model.cu is the same program as one compilation. */
static void plant_program(int harmless_lines) {
    FILE *out = plant_file("physics.cuh", planted_physics);
    plant_harmless_lines(out, harmless_lines - 12, 100);
    fputs("    return s;\n}\n", out);
    fclose(out);
    out = plant_file("march.cu", planted_march);
    plant_harmless_lines(out, 12, 500);
    fputs("    field[i] = s;\n}\n", out);
    fclose(out);
    fclose(plant_file("faults.cu", planted_faults));
    fclose(plant_file("main.cu", planted_main));
    fclose(plant_file("Makefile", planted_makefile));
    fclose(plant_file("model.cu",
                      "#include \"faults.cu\"\n#include \"march.cu\"\n#include \"main.cu\"\n"));
}

#endif
