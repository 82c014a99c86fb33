// Each kernel is wrong in float, in a way that is easily overlooked. The argument chooses one.
#include "real.cuh"
#include <cstring>
#define TIE (R(0.1) * 3 > R(0.3)) // true in double, and false in float
constexpr int LEVEL = R(0.3) / R(0.1); // 2 in double, and 3 in float
struct Ocean { int nx, ny; real nu, kappa, dt, density[4]; const Ocean *parent; };
__constant__ Ocean ocean = {1, 2, 3, 4, 5, {6, 7, 8, 9}};
__global__ void member(real *x, Ocean o) { x[TID] *= TIE ? o.nu : o.kappa; }
__global__ void table(real *x, Ocean) { x[TID] *= ocean.density[LEVEL]; }
__global__ void pointer(real *x, const Ocean *o) { x[TID] *= TIE ? o->kappa : o->nu; } // at half the offset
__global__ void parent(real *x, Ocean o) { x[TID] *= TIE ? o.parent->kappa : o.parent->nu; }
__global__ void late(real *x, Ocean o) { if (o.ny + 1 == LEVEL) x[TID] += 1; } // does nothing in double
__global__ void history(real *x, Ocean o) {
    real f1 = 0, f2 = 0, f3 = 0, f4 = 0, sum = 0;
#pragma unroll 1
    for (int k = 0; k < 5 * o.ny; k++) sum += f4 * ((1 + R(3e-6)) - 1), f4 = f3, f3 = f2, f2 = f1, f1 = x[64 + k];
    x[TID] = sum * R(1e5);
}
__global__ void untyped(real *x, const void *o) { x[TID] *= TIE ? ((const Ocean *)o)->kappa : ((const Ocean *)o)->nu; }
__global__ void bytes(real *x, const char *o) { x[TID] *= TIE ? ((const Ocean *)o)->kappa : ((const Ocean *)o)->nu; }
int main(int, char **arguments) {
    real *x = random_array(128, 1, 2);
#define TRY(name) if (!strcmp(arguments[1], #name)) name<<<1, 64>>>(x, Ocean{1, 2, 3, 4});
    TRY(member) TRY(table) TRY(late) TRY(history)
    save(x, 64);
}
