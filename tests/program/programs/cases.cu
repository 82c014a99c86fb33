// Small programs whose right verdicts are known. Each writes a file of its own name.
#include <cstdio>
#include <ctime>
#include <unistd.h>

constexpr int threads = 256;
__device__ float v[threads];

// clang-format off
__global__ void power() { v[0] = powf(v[0], v[1]); }
__global__ void sine() { v[0] = sinf(v[0]); }
__global__ void quotient() { v[0] = truncf(v[0] / v[1]); }
__global__ void product() { v[0] = v[0] * v[1]; }
__global__ void products() { v[0] = v[0] * v[1] + v[2] * v[3]; }
__global__ void softmax() { v[0] = exp2f(v[0] * v[2] - __fmul_rn(v[1], v[2])); }
// clang-format on

__global__ void kahan(int count) {
    float sum = 0, lost = 0;
    for (int i = 0; i < count; i++) {
        const float term = v[i] - lost, next = sum + term;
        lost = (next - sum) - term;
        sum = next;
    }
    v[0] = sum;
}

__global__ void harmless() {
    float x = 1 + float(threadIdx.x) / 77;
    for (int i = 0; i < 200; i++)
        x += sqrt(x) / (3 + x * x);
    v[threadIdx.x] = x;
}

__global__ void chaotic() {
    float x = float(threadIdx.x + 1) / 300;
    for (int i = 0; i < 1000; i++)
        x = 11 * x * (1 - x) / 2.8f;
    v[threadIdx.x] = x;
}

__global__ void atomics() {
    const unsigned i = blockIdx.x * threads + threadIdx.x;
    atomicAdd(&v[i % 61], 1 / sqrt(float(i + 1)));
}

static void set(float a, float b = 0, float c = 0, float d = 0) {
    const float values[] = {a, b, c, d};
    cudaMemcpyToSymbol(v, values, sizeof values);
}

static void save(const char *name, int count = 1) {
    float result[threads];
    FILE *out = fopen(name, "w");
    if (!out || cudaMemcpyFromSymbol(result, v, sizeof result) != cudaSuccess)
        _exit(1);
    const time_t now = time(nullptr);
    if (count > 1)
        fprintf(out, "process %d on %selapsed %.3f ms\n", getpid(), ctime(&now), 1e-3 * clock());
    for (int i = 0; i < count; i++)
        fprintf(out, "result = %.9g\n", result[i]);
    fclose(out);
}

int main() {
    atomics<<<1024, threads>>>(), save("atomics", 61);
    harmless<<<1, threads>>>(), save("harmless", threads);
    chaotic<<<1, threads>>>(), save("chaotic", threads);
    set(-3, 2), power<<<1, 1>>>(), save("power");
    set(131071), sine<<<1, 1>>>(), save("sine");
    set(41, 41), quotient<<<1, 1>>>(), save("quotient");
    set(0x1p-126f, 0.5f), product<<<1, 1>>>(), save("product");
    set(4097, 4097, -4097, 4097), products<<<1, 1>>>(), save("products");
    set(3e10f, 3e10f, 0.18033688f), softmax<<<1, 1>>>(), save("softmax");
    set(0x1p24f, 1, 1), kahan<<<1, 1>>>(3), save("kahan");
}
