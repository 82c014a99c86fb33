// In double: a product of masses that float cannot hold, and a state that must be stored in double.
#include "real.cuh"
__global__ void attract(real *force, const real *mass, const real *distance) {
    real r = distance[TID];
    real pull = R(6.674e-11) * (mass[TID] * mass[TID ^ 1]) / (r * r); // OVERFLOWS
    force[TID] = pull * R(1e-22);
}
__global__ void creep(real *position, const real *force) {
    real push = R(1e-7) * sqrt(force[TID]);
    position[TID] += push; // NEEDS DOUBLE, and so does its array
}
int main() {
    real *mass = random_array(64, 1e27, 2e27), *distance = random_array(64, 1e11, 2e11);
    real *force = random_array(64, 0, 0), *position = random_array(64, 1, 2);
    attract<<<1, 64>>>(force, mass, distance);
    for (int step = 0; step < 2000; step++) creep<<<1, 64>>>(position, force);
    save(position, 64);
}
