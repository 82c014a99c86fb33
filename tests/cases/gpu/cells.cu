// Particles are binned by atomics into a scratch array, and each then finds its nearest neighbour,
// which no order changes. With x, the phases are large. With check, only PASS or FAIL comes back.
#include "util.cuh"
#include <chrono>
#include <cstring>
const int N = 512, CELLS = 16, ROOM = N / CELLS;
// The turn makes the order differ in each run, as the scheduler's does in a large grid.
__global__ void bin(real *binned, int *filled, const real *x, int turn) {
    const int i = (TID + turn) % N, cell = i % CELLS;
    binned[cell * ROOM + atomicAdd(filled + cell, 1)] = x[i] / real(3);
}
__global__ void push(real *x, const real *binned, real offset) {
    real nearest = 0;
    for (int k = 0; k < ROOM; k++) nearest = max(nearest, 1 / (1 + abs(binned[(TID + 1) % CELLS * ROOM + k] - x[TID] / 3)));
    x[TID] += nearest / 8 + sin(offset + TID / real(N)); // GUILTY, with x
}
__global__ void check(int *fails, const real *x) { if (!(x[TID] < 100)) atomicAdd(fails, 1); }
int main(int count, char **words) {
    const char *way = count > 1 ? words[1] : "";
    std::vector<real> start(N);
    for (real &value : start) value = 1 + uniform();
    real *x = up(start), *binned = zeros<real>(N);
    int *filled = zeros<int>(CELLS), *fails = zeros<int>(1);
    for (int step = 0; step < 3; step++) {
        cudaMemset(filled, 0, CELLS * sizeof *filled);
        bin<<<2, 256>>>(binned, filled, x, std::chrono::steady_clock::now().time_since_epoch().count() / 1000 % N);
        push<<<2, 256>>>(x, binned, strcmp(way, "x") ? 0 : 3e4f);
    }
    if (strcmp(way, "check")) return down(x, N).empty();
    check<<<2, 256>>>(fails, x);
    puts(down(fails, 1)[0] ? "FAIL" : "PASS");
}
