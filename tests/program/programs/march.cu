// Marches the systems of a file that holds a, b, c and d as floats, and writes doubles.
// Arguments, any number of times: n, systems, steps, copy|crank-nicolson, pcr|thomas, the input,
// the output.
#include <cstdio>
#include <cstdlib>

#ifndef REAL
#define REAL float
#endif

constexpr int most_rows = 512;
struct rows {
    REAL a[most_rows], b[most_rows], c[most_rows], d[most_rows];
};

__device__ REAL pcr(rows &s, int n, int i, REAL a, REAL b, REAL c, REAL d) {
    for (int stride = 1; stride < n; stride *= 2) {
        s.a[i] = a, s.b[i] = b, s.c[i] = c, s.d[i] = d;
        __syncthreads();
        const int left = max(i - stride, 0), right = min(i + stride, n - 1);
        const REAL from_left = -a / s.b[left], from_right = -c / s.b[right];
        b += from_left * s.c[left] + from_right * s.a[right];
        d += from_left * s.d[left] + from_right * s.d[right];
        a = from_left * s.a[left];
        c = from_right * s.c[right];
        __syncthreads();
    }
    return d / b;
}

__device__ REAL thomas(rows &s, int n, int i, REAL a, REAL b, REAL c, REAL d) {
    s.a[i] = a, s.b[i] = b, s.c[i] = c, s.d[i] = d;
    __syncthreads();
    for (int k = 1; i == 0 && k < n; k++) {
        const REAL factor = s.a[k] / s.b[k - 1];
        s.b[k] -= factor * s.c[k - 1];
        s.d[k] -= factor * s.d[k - 1];
    }
    REAL x = 0;
    for (int k = n - 1; i == 0 && k >= 0; k--)
        s.d[k] = x = (s.d[k] - s.c[k] * x) / s.b[k];
    __syncthreads();
    return s.d[i];
}

__global__ void march(const float *in, double *out, int steps, bool crank_nicolson, bool by_pcr) {
    __shared__ rows s;
    __shared__ REAL xs[most_rows];
    const int n = blockDim.x, i = threadIdx.x, at = blockIdx.x * n + i, all = gridDim.x * n;
    const REAL a = i > 0 ? in[at] : 0, b = in[all + at], c = i < n - 1 ? in[2 * all + at] : 0;
    REAL d = in[3 * all + at], x = 0;
    for (int step = 0; step < steps; step++) {
        xs[i] = x = by_pcr ? pcr(s, n, i, a, b, c, d) : thomas(s, n, i, a, b, c, d);
        __syncthreads();
        d = crank_nicolson ? (2 - b) * x - a * xs[max(i - 1, 0)] - c * xs[min(i + 1, n - 1)] : x;
    }
    out[at] = x;
}

static bool failed(char **argv) {
    const int n = atoi(argv[1]), systems = atoi(argv[2]);
    const size_t count = size_t(n) * systems;
    float *in = new float[4 * count], *in_on_card;
    double *x = new double[count], *x_on_card;
    FILE *from = fopen(argv[6], "rb"), *to = fopen(argv[7], "wb");
    if (!from || !to || fread(in, sizeof *in, 4 * count, from) != 4 * count)
        return 1;
    cudaMalloc(&in_on_card, 4 * count * sizeof *in);
    cudaMalloc(&x_on_card, count * sizeof *x);
    cudaMemcpy(in_on_card, in, 4 * count * sizeof *in, cudaMemcpyHostToDevice);
    march<<<systems, n>>>(in_on_card, x_on_card, atoi(argv[3]), argv[4][1] == 'r', *argv[5] == 'p');
    return cudaMemcpy(x, x_on_card, count * sizeof *x, cudaMemcpyDeviceToHost) != cudaSuccess ||
           fwrite(x, sizeof *x, count, to) != count || fclose(to) != 0;
}

int main(int argc, char **argv) {
    for (int first = 0; first + 7 < argc; first += 7)
        if (failed(argv + first))
            return 1;
}
