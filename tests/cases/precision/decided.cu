// In float, each kernel gives another result, through what the compiler decides from constants. Only compiled.
#include "real.cuh"
constexpr int CELLS = R(0.3) / R(0.1); // 2 in double, and 3 in float
constexpr real START = R(1.7e9), DT = 60, ELAPSED = (START + DT) - START; // 0 in float
__global__ void upwind(real *x, real *y) { x[TID] = y[TID + CELLS]; }
__global__ void shift(real *x, real *y) { x[TID] += y[TID + CELLS - 2]; }
__global__ void probe(real *x, real *y) { x[TID] *= y[CELLS - 1]; }
__global__ void stride(real *x, real *y) { x[TID] += y[TID * CELLS]; }
__global__ void bound(real *x, size_t i) { if (i < size_t(CELLS)) x[TID] = 0; }
__global__ void wall(real *x, real *y) { if (R(0.1) * 3 > R(0.3)) x[TID] = y[TID]; }
__global__ void clamp(real *x, real *y) { x[TID] = fmax(x[TID], R(0)) * ELAPSED + y[TID]; }
__global__ void step(real *x) { x[TID] += DT; } // the one that is the same
__global__ void layers(real *x, real *y) { x[TID] = x[TID] * floor(R(0.3) / R(0.1)) + y[TID] * 3; }
__constant__ struct { int n, m; real dt, elapsed; } clock_at_start = {3, 4, DT, ELAPSED};
__constant__ int source[] = {CELLS == 1, CELLS == 2, CELLS == 3, 0}; // only the zeros move
__device__ real low[] = {1, 2}, high[] = {3, 4}, *chosen = CELLS == 2 ? low : high;
