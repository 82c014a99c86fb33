// Everyday code that the compiler lays out otherwise in float, and whose twin must still agree. Only compiled.
#include "real.cuh"
#include <cub/block/block_reduce.cuh>
struct Grid { int nx, ny; real dx, dt, *u; bool is_on; real c[3]; };
__constant__ Grid grid;
__global__ void passed(Grid g) { if (TID < g.nx * g.ny && g.is_on) g.u[TID] = g.u[TID] * g.dt / g.dx + g.c[1]; }
__global__ void constant(real *x) { if (TID < grid.nx) x[TID] *= grid.dt * grid.c[2]; }
__global__ void pitched(real *x, size_t pitch) { ((real *)((char *)x + blockIdx.y * pitch))[TID] *= R(0.3); }
__global__ void sparse(real *y, const real *v, const int *row, const int *column) {
    for (int k = row[TID]; k < row[TID + 1]; k++) y[TID] += v[k] * v[column[k]];
}
__global__ void warps(real *x) {
    __shared__ real sums[32];
    real sum = x[TID];
    for (int step = 16; step; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (TID % 32 == 0) sums[threadIdx.x / 32] = sum;
    __syncthreads();
    x[TID] = sums[TID % 4];
}
__global__ void blocks(real *x) {
    __shared__ cub::BlockReduce<real, 128>::TempStorage room;
    atomicAdd(x, cub::BlockReduce<real, 128>(room).Sum(x[TID]));
}
__global__ void cases(real *x, int n) {
    switch (n) {
    case 0: x[TID] = pow(x[TID], R(1.8)); break;
    case 1: x[TID] = -1 / x[TID]; break;
    case 2: x[TID] = log(x[TID]) + R(0.7); break;
    case 3: printf("%d %f\n", n, x[TID]);
    }
}
enum Scheme { UPWIND, CENTRED, QUICK, WENO };
template <class T> struct Range { bool is_open; T low, high; };
typedef real vector[3];
struct Model : Range<real> {
    Scheme scheme; dim3 size; unsigned steps; real dt; short halo[3]; alignas(32) vector gravity; Range<real> axes[2];
    real (*flux)(real); size_t pitch; union { int seed; real noise; }; uint8_t kind; float2 scale; const Grid *grid; real last;
};
#define USE(m) x[TID] = (m).scheme == QUICK ? (m).high * (m).dt + (m).size.z : (m).gravity[1] * (m).axes[1].low + (m).noise * (m).scale.y / (m).last + (m).grid->dt
__constant__ struct { Scheme scheme; bool is_on; real dt; int n, m, k; real c[2]; } settings = {WENO, true, R(0.1), 0, 4, 0, {0, R(0.3)}};
__global__ void by_value(real *x, Model m) { USE(m); }
__global__ void by_pointer(real *x, const Model *m) { USE(*m); }
__global__ void indexed(real *x) { x[TID] *= grid.c[TID % 3] * settings.c[TID % 2]; }
