// Rods heated by a moving laser: implicit steps of the heat equation, each solved by PCR.
//
//   pcrbench judge examples/heat.cu [-- STEPS]
#include <cstdio>
#include <cstdlib>

constexpr int cells = 512, rods = 4096;

__global__ void add_source(float *u, float centre, float flatness) {
    const float offset = (float(threadIdx.x) / cells - centre) / 0.1f;
    u[blockIdx.x * cells + threadIdx.x] += 0.01f * expf(-powf(offset, flatness));
}

// One block a rod, with insulated ends.
__global__ void diffuse(float *u) {
    __shared__ float as[cells], bs[cells], cs[cells], ds[cells];
    const int i = int(threadIdx.x), at = int(blockIdx.x) * cells + i;
    const float lambda = 3.3f + 0.001f * float(blockIdx.x);
    float a = i > 0 ? -lambda : 0, c = i < cells - 1 ? -lambda : 0, b = 1 - a - c, d = u[at];
    for (int stride = 1; stride < cells; stride *= 2) {
        as[i] = a, bs[i] = b, cs[i] = c, ds[i] = d;
        __syncthreads();
        const int left = max(i - stride, 0), right = min(i + stride, cells - 1);
        const float from_left = -a / bs[left], from_right = -c / bs[right];
        b += from_left * cs[left] + from_right * as[right];
        d += from_left * ds[left] + from_right * ds[right];
        a = from_left * as[left];
        c = from_right * cs[right];
        __syncthreads();
    }
    u[at] = d / b;
}

int main(int argc, char **argv) {
    const int steps = argc > 1 ? atoi(argv[1]) : 5000;
    static float result[rods][cells];
    float *u = nullptr;
    cudaMalloc(&u, sizeof result);
    cudaMemset(u, 0, sizeof result);
    for (int step = 0; step < steps; step++) {
        add_source<<<rods, cells>>>(u, float(step) / float(steps), 4);
        diffuse<<<rods, cells>>>(u);
    }
    if (cudaError_t error = cudaMemcpy(result, u, sizeof result, cudaMemcpyDeviceToHost)) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    for (int rod = 0; rod < rods; rod += 64)
        printf("rod %d: %.9g\n", rod, result[rod][cells / 2]);
}
