// In float, with nothing to find. Some arguments of sinf are large enough for its path in double.
#define FLOAT
#include "real.cuh"
__global__ void wave(float *y, const float *x) {
    float phase = x[TID];
    y[TID] = 2 + 0.5f * sinf(phase) + std::cos(phase) * expf(-0.25f);
    if (phase < 0) printf("%f\n", phase);
}
int main() {
    float *x = random_array(1024, 0, 1e6), *y = random_array(1024, 0, 0);
    wave<<<4, 256>>>(y, x);
    save(y, 1024);
}
