// Every form of instruction that is edited, and one that cannot be. It is only assembled.
#include <cstdio>
__constant__ double weights[8];
__device__ double total;
__device__ __noinline__ double2 scaled(double2 v, double s) { return make_double2(v.x * s, v.y + s); }
__global__ void doubles(double2 *pairs, double *x, double h) {
    extern __shared__ double tile[];
    int i = threadIdx.x;
    tile[i] = x[i] * weights[i & 7] + __shfl_down_sync(~0u, x[i], 1);
    __syncthreads();
    double own[9];
    for (int j = 0; j < 9; j++) own[j] = tile[j] / j;
    pairs[i] = scaled(pairs[i], own[(int)tile[i ^ 1]]);
    x[i] = fmax(exp(h), sin(x[i])) > 0.3 ? atomicAdd(&total, h) : atomicAdd(tile, 1.0);
    printf("%f\n", pow(tile[3], h));
}
__global__ void floats(float4 *q, double h) {
    float4 v = q[threadIdx.x];
    v.x = sinf(v.x) - __expf(v.y) * v.z + float(h * v.w);
    atomicAdd(&q[0].y, v.z);
    q[threadIdx.x] = v;
}
__global__ void matrix(double *x) {
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};" : "+d"(x[0]), "+d"(x[1]) : "d"(x[2]), "d"(x[3]));
}
