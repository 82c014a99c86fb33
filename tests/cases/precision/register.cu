// nvcc keeps the temperature in a register throughout the loop. As floats, it would never warm.
#include "real.cuh"
__global__ void warm(real *temperature, const real *flux, int steps) {
    real rise = flux[TID] / real(4.1e6);
    for (int step = 0; step < steps; step++)
        temperature[TID] += rise;
}
int main() {
    real *temperature = random_array(64, 280, 290), *flux = random_array(64, 40, 50);
    warm<<<1, 64>>>(temperature, flux, 20000);
    save(temperature, 64);
}
