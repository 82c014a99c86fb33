// Every value is multiplied by one rounded factor, 10,000 times, which leaves it up to 3e-4 wrong.
// The arguments are tau and the steps in each launch. With a tau of 0, x / (exp(x) - 1) keeps two
// digits, and only exp's last step rounds.
#include "util.cuh"
__global__ void decay(float *u, float dt, float tau, int steps) { while (steps--) u[TID] *= 1 - dt / tau; }
__global__ void bernoulli(float *u) { u[TID] = 1e-5f * u[TID] / (expf(1e-5f * u[TID]) - 1); }
__global__ void start(float *u) { u[TID] = 1 + 0.00390625f * TID; }
int main(int count, char **words) {
    const float tau = atof(words[1]);
    const int steps = count > 2 ? atoi(words[2]) : 1;
    float *u = zeros<float>(256), h[256];
    start<<<1, 256>>>(u);
    for (int step = 0; step < 10000 && tau > 0; step += steps) decay<<<1, 256>>>(u, 0.01f, tau, steps);
    if (tau == 0) bernoulli<<<1, 256>>>(u);
    return cudaMemcpy(h, u, sizeof h, cudaMemcpyDeviceToHost);
}
