// A static kernel. Under -rdc its symbol holds the compiler's process id, since main is weak and
// nothing else names the module. It prints only a time. With an argument, the phases are large.
#include "util.cuh"
#include <chrono>
static __global__ void wave(real *u, real offset) {
    u[TID] = 2 + sin(offset + TID / real(512)) / sqrt(real(3)); // GUILTY, with an argument
}
__attribute__((weak)) int main(int count, char **) {
    const auto began = std::chrono::steady_clock::now();
    real *u = zeros<real>(1024);
    wave<<<4, 256>>>(u, count > 1 ? 3e4f : 0);
    down(u, 1024);
    printf("took %g s\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
}
