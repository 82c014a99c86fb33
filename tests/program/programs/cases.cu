// Small programs whose right verdicts are known. The argument picks one.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <unistd.h>

#ifndef REAL
#define REAL float
#endif

constexpr int threads = 256;
__device__ REAL v[threads];

// clang-format off
__global__ void power() { v[0] = powf(v[0], v[1]); }
__global__ void sine() { v[0] = sinf(v[0]); }
__global__ void quotient() { v[0] = truncf(v[0] / v[1]); }
__global__ void product() { v[0] = v[0] * v[1]; }
__global__ void products() { v[0] = v[0] * v[1] + v[2] * v[3]; }
__global__ void softmax() { v[0] = exp2f(v[0] * v[2] - __fmul_rn(v[1], v[2])); }
// clang-format on

__global__ void kahan(int count) {
    REAL sum = 0, lost = 0;
    for (int i = 0; i < count; i++) {
        const REAL term = v[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    v[0] = sum;
}

__global__ void harmless() {
    REAL x = 1 + REAL(threadIdx.x) / 77;
    for (int i = 0; i < 200; i++)
        x += sqrt(x) / (3 + x * x);
    v[threadIdx.x] = x;
}

__global__ void chaotic() {
    REAL x = REAL(threadIdx.x + 1) / 300;
    for (int i = 0; i < 1000; i++)
        x = 11 * x * (1 - x) / REAL(2.8);
    v[threadIdx.x] = x;
}

__global__ void atomics() {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    atomicAdd(&v[i % 61], 1 / sqrt(REAL(i + 1)));
}

static void set(float a, float b = 0, float c = 0, float d = 0) {
    const REAL values[] = {a, b, c, d};
    cudaMemcpyToSymbol(v, values, sizeof values);
}

int main(int, char **argv) {
    const auto is = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    int count = 1;
    // clang-format off
    if (is("power"))    set(-3, 2), power<<<1, 1>>>();
    if (is("sine"))     set(131071), sine<<<1, 1>>>();
    if (is("quotient")) set(41, 41), quotient<<<1, 1>>>();
    if (is("product"))  set(0x1p-126f, 0.5f), product<<<1, 1>>>();
    if (is("products")) set(4097, 4097, -4097, 4097), products<<<1, 1>>>();
    if (is("softmax"))  set(3e10f, 3e10f, 0.18033688f), softmax<<<1, 1>>>();
    if (is("kahan"))    set(0x1p24f, 1, 1), kahan<<<1, 1>>>(3);
    if (is("harmless")) count = threads, harmless<<<1, threads>>>();
    if (is("chaotic"))  count = threads, chaotic<<<1, threads>>>();
    if (is("atomics"))  count = 61, atomics<<<1024, threads>>>();
    if (is("idle"))     set(1.2345678f);
    // clang-format on
    REAL result[threads];
    if (cudaMemcpyFromSymbol(result, v, sizeof result) != cudaSuccess)
        return 1;
    const time_t now = time(nullptr);
    printf("process %d on %selapsed %.3f ms\n", getpid(), ctime(&now), 1e-3 * double(clock()));
    for (int i = 0; i < count; i++)
        printf("result = %.17g\n", double(result[i]));
}
