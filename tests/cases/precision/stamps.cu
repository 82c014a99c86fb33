// In float. The kernel rounds harmlessly, but time stamps in seconds lost their digits as floats.
#define FLOAT
#include "real.cuh"
__global__ void rate(float *per_second, const float *stamp) {
    float interval = stamp[TID + 1] - stamp[TID];
    per_second[TID] = 7 / interval;
}
int main() {
    float stamps[65], *stamp = random_array(65, 0, 0), *per_second = random_array(64, 0, 0);
    for (int i = 0; i < 65; i++) stamps[i] = 1.7e9 + 60000.3 * i;
    cudaMemcpy(stamp, stamps, sizeof stamps, cudaMemcpyHostToDevice);
    rate<<<1, 64>>>(per_second, stamp);
    save(per_second, 64);
}
