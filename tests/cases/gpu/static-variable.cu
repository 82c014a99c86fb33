// Static variables. Under -rdc their symbols hold the compiler's process id, since main is weak and
// nothing else names the module. With an argument, the phases are large.
#include "util.cuh"
static __device__ real height[1024];
namespace tide { static __device__ real pull[1024]; }
static __global__ void wave(real offset) {
    height[TID] = 2 + sin(offset + TID / real(512)) / sqrt(real(3)); // GUILTY, with an argument
    tide::pull[TID] = 1 / real(TID + 3);
}
static __global__ void add(real *u) { u[TID] = height[TID] + tide::pull[TID]; }
__attribute__((weak)) int main(int count, char **) {
    real *u = zeros<real>(1024);
    wave<<<4, 256>>>(count > 1 ? 3e4f : 0);
    add<<<4, 256>>>(u);
    down(u, 1024);
}
