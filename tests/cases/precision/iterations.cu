// Float gets the answer, but after fewer iterations, and their count is printed on standard error.
#include "real.cuh"
__global__ void relax(real *u, int *moving) {
    const real next = R(0.6) * u[TID] + R(0.37) * (TID + 1);
    if (fabs(next - u[TID]) > R(1e-12)) *moving = 1;
    u[TID] = next;
}
int main() {
    real *u = random_array(32, 0, 1);
    int *moving = random_array<int>(1, 0, 0), again = 1, count = 0;
    for (; again && count < 200; count++) {
        cudaMemset(moving, 0, 4);
        relax<<<1, 32>>>(u, moving);
        cudaMemcpy(&again, moving, 4, cudaMemcpyDeviceToHost);
    }
    fprintf(stderr, "converged after %d iterations\n", count);
    save(u, 32);
}
