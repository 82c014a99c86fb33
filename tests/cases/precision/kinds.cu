// Four kinds of computation, chosen by the argument: options, bodies, sum or atomic.
#include "real.cuh"
#include <cstring>
constexpr int N = 512;
__global__ void options(real *price, const real *spot, const real *strike, const real *years) {
    real s = spot[TID], k = strike[TID], t = years[TID], rate = R(0.02), sigma = R(0.3);
    real d1 = (log(s / k) + (rate + sigma * sigma / 2) * t) / (sigma * sqrt(t)), d2 = d1 - sigma * sqrt(t);
    price[TID] = s * normcdf(d1) - k * exp(-rate * t) * normcdf(d2);
}
__global__ void kick(real *v, const real *x) {
    real force[3] = {0, 0, 0};
    for (int j = 0; j < N; j++) {
        real dx = x[3 * j] - x[3 * TID], dy = x[3 * j + 1] - x[3 * TID + 1], dz = x[3 * j + 2] - x[3 * TID + 2];
        real r = rsqrt(dx * dx + dy * dy + dz * dz + R(1e-3)), pull = r * r * r / N;
        force[0] += pull * dx, force[1] += pull * dy, force[2] += pull * dz;
    }
    for (int k = 0; k < 3; k++) v[3 * TID + k] += R(0.01) * force[k];
}
__global__ void drift(real *x, const real *v) { x[TID] += R(0.01) * v[TID]; }
__global__ void sum(real *total, const real *terms) {
    real s = total[TID];
    for (int j = 0; j < 200000; j++) s += terms[(TID + j) % 64];
    total[TID] = s;
}
__global__ void atomic(real *total, const real *terms) { atomicAdd(&total[blockIdx.x % 4], terms[TID % 64]); }
int main(int, char **arguments) {
    real *out = random_array(3 * N, 0, 0);
    if (!strcmp(arguments[1], "options")) {
        real *spot = random_array(N, 5, 30), *strike = random_array(N, 1, 100), *years = random_array(N, 0.25, 10);
        options<<<N / 128, 128>>>(out, spot, strike, years);
    }
    real *x = random_array(3 * N, -1, 1), *terms = random_array(64, 1e-5, 3e-5);
    for (int step = 0; step < 40 && !strcmp(arguments[1], "bodies"); step++)
        kick<<<N / 128, 128>>>(out, x), drift<<<3 * N / 128, 128>>>(x, out);
    if (!strcmp(arguments[1], "sum")) sum<<<1, 32>>>(out = random_array(3 * N, 1, 5), terms);
    if (!strcmp(arguments[1], "atomic")) atomic<<<8192, 256>>>(out, terms);
    save(out, 3 * N);
}
