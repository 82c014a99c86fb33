#include <cstdio>

__device__ float wave(float angle);

__global__ void show(float angle) {
    printf("%.9e\n", wave(angle + float(threadIdx.x)));
}

int main() {
    show<<<1, 32>>>(131071);
    return cudaDeviceSynchronize() != cudaSuccess;
}
