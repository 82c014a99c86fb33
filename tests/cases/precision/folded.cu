// Constants that the compiler works out, and that come out otherwise in float. The argument chooses one.
#include "real.cuh"
#include <cstring>
constexpr real RATE = R(0.03), HOUR = R(1) / (365 * 24), SUN = R(1.989e30);
__global__ void interest(real *x) {
    const real growth = 1 + RATE * HOUR;
    x[TID] *= growth - 1; // NEEDS DOUBLE
}
__global__ void decay(real *x) {
    x[TID] *= 1 - exp(-RATE * HOUR); // NEEDS DOUBLE
}
__global__ void gravity(real *x) {
    real mass = SUN;
    x[TID] *= mass * mass * R(6.674e-11) * R(1e-30); // OVERFLOWS
}
__constant__ real losses[] = {R(0.1), 1 - R(0.9999), R(0.2), R(0.3)};
__global__ void table(real *x) { x[TID] *= losses[1]; }
__global__ void shift(real *x) { x[TID] += x[TID] * R(0.5); }
__global__ void steps(real *x) {
    const int count = R(0.3) / R(0.1); // 2 in double, and 3 in float
    for (int k = 0; k < count; k++) x[TID] = x[TID] * R(0.7) + R(0.1);
}
int main(int, char **arguments) {
    real *x = random_array(64, 1, 2);
    if (!strcmp(arguments[1], "interest")) interest<<<1, 64>>>(x);
    if (!strcmp(arguments[1], "decay")) decay<<<1, 64>>>(x);
    if (!strcmp(arguments[1], "gravity")) gravity<<<1, 64>>>(x);
    if (!strcmp(arguments[1], "table")) table<<<1, 64>>>(x);
    if (!strcmp(arguments[1], "steps")) steps<<<1, 64>>>(x);
    shift<<<1, 64>>>(x);
    save(x, 64);
}
