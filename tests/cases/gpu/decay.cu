// Every value is multiplied by one rounded factor, 10,000 times, which leaves it 2.3e-4 wrong.
// With an argument, x / (exp(x) - 1) keeps two digits, and only exp's last step rounds.
#include "util.cuh"
__global__ void decay(float *u, float dt, float tau) { u[TID] *= 1 - dt / tau; }
__global__ void bernoulli(float *u) { u[TID] = 1e-5f * u[TID] / (expf(1e-5f * u[TID]) - 1); }
__global__ void start(float *u) { u[TID] = 1 + 0.00390625f * TID; }
int main(int count, char **) {
    float *u = zeros<float>(256), h[256];
    start<<<1, 256>>>(u);
    for (int step = 0; step < 10000 && count == 1; step++) decay<<<1, 256>>>(u, 0.01f, 600);
    if (count > 1) bernoulli<<<1, 256>>>(u);
    return cudaMemcpy(h, u, sizeof h, cudaMemcpyDeviceToHost);
}
