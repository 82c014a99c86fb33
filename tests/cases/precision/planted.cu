// Fifty lines of arithmetic. One sum needs double, and with an argument, one difference does too.
// The ports that keep only those lines in double are -DFLOAT -DSTRAIN=float, and -DFLOAT.
#include "real.cuh"
#ifndef STRAIN
#define STRAIN double
#endif
constexpr int N = 64, TERMS = 200000;
__global__ void prepare(real *first, real *second, STRAIN strain) {
    real v = first[TID], w = second[TID];
    v = v * R(0.51) + R(0.11);
    w = sqrt(w * w + R(0.58) * v);
    v = (v + w) / R(2.17);
    w = w * R(0.72) + exp(-v);
    v = v + R(0.31) * sin(w);
    w = log(R(2.26) + w) + R(0.36) * v;
    v = v * R(0.53) + R(0.11);
    w = sqrt(w * w + R(0.60) * v);
    v = (v + w) / R(2.35);
    w = w * R(0.74) + exp(-v);
    v = v + R(0.31) * sin(w);
    w = log(R(2.44) + w) + R(0.36) * v;
    v = v * R(0.55) + R(0.11);
    w = sqrt(w * w + R(0.62) * v);
    v = (v + w) / R(2.53);
    w = w * R(0.76) + exp(-v);
    v = (sqrt(1 + strain * v) - 1) / strain; // NEEDS DOUBLE, with an argument
    v = (v + w) / R(2.13);
    w = w * R(0.60) + exp(-v);
    v = v + R(0.23) * sin(w);
    w = log(R(2.22) + w) + R(0.28) * v;
    v = v * R(0.81) + R(0.33);
    w = sqrt(w * w + R(0.88) * v);
    v = (v + w) / R(2.31);
    w = w * R(0.62) + exp(-v);
    v = v + R(0.23) * sin(w);
    w = log(R(2.40) + w) + R(0.28) * v;
    v = v * R(0.83) + R(0.33);
    w = sqrt(w * w + R(0.90) * v);
    v = (v + w) / R(2.49);
    w = w * R(0.64) + exp(-v);
    first[TID] = v, second[TID] = w;
}
__global__ void gather(real *out, const real *first, const real *second) {
    double total = first[TID];
    real term = R(2e-5) * second[TID];
#pragma unroll 1
    for (int j = 0; j < TERMS; j++)
        total += term; // NEEDS DOUBLE
    real v = total, w = first[TID];
    v = v + R(0.15) * sin(w);
    w = log(R(2.18) + w) + R(0.20) * v;
    v = v * R(0.69) + R(0.25);
    w = sqrt(w * w + R(0.76) * v);
    v = (v + w) / R(2.27);
    w = w * R(0.90) + exp(-v);
    v = v + R(0.15) * sin(w);
    w = log(R(2.36) + w) + R(0.20) * v;
    v = v * R(0.71) + R(0.25);
    w = sqrt(w * w + R(0.78) * v);
    v = (v + w) / R(2.45);
    w = w * R(0.52) + exp(-v);
    v = v + R(0.15) * sin(w);
    w = log(R(2.54) + w) + R(0.20) * v;
    v = v * R(0.73) + R(0.25);
    w = sqrt(w * w + R(0.80) * v);
    out[TID] = v + w;
}
int main(int count, char **) {
    real *first = random_array(N, 0.5, 1.5), *second = random_array(N, 0.5, 1.5), *out = random_array(N, 0, 0);
    prepare<<<1, N>>>(first, second, count > 1 ? 1e-7 : 1);
    gather<<<1, N>>>(out, first, second);
    save(out, N);
}
