// A chaotic ring (Lorenz 1996).
#include "real.cuh"
constexpr int N = 64;
__global__ void stage(real *out, const real *base, const real *x, real dt) {
    int i = threadIdx.x;
    real slope = (x[(i + 1) % N] - x[(i + N - 2) % N]) * x[(i + N - 1) % N] - x[i] + 8;
    out[i] = base[i] + dt * slope;
}
int main() {
    real *x = random_array(N, 0, 8), *half = random_array(N, 0, 0), *next = random_array(N, 0, 0);
    for (int step = 0; step < 4096; step++) {
        stage<<<1, N>>>(half, x, x, R(0.005));
        stage<<<1, N>>>(next, x, half, R(0.01));
        std::swap(x, next);
    }
    save(x, N);
}
