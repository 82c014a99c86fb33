// Two of the math library's idioms in a program's own code, where float breaks them. The argument chooses one.
#include "real.cuh"
#include <cstring>
__global__ void nearest(real *x) {
    const real shifter = R(6755399441055744.0), weights[] = {1, R(0.3), R(0.7), R(1.1), R(1.3)};
    x[TID] = ((7 * x[TID] + shifter) - shifter) * weights[TID % 5]; // NEEDS DOUBLE
}
__global__ void phase(real *x) {
    const real t = 100000 + TID, turns = rint(t * R(0.15915494309189535));
    x[TID] = t - turns * R(6.283185307179586) - turns * R(2.4492935982947064e-16); // NEEDS DOUBLE
}
int main(int, char **arguments) {
    real *x = random_array(64, 1, 2);
    strcmp(arguments[1], "phase") ? nearest<<<1, 64>>>(x) : phase<<<1, 64>>>(x);
    save(x, 64);
}
