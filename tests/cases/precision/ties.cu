// A comparison of constants that comes out otherwise in float, and changes no count of operations. The argument chooses a kernel.
#include "real.cuh"
#include <cstring>
#define TIE (R(0.1) * 3 > R(0.3)) // true in double, and false in float
#define KERNEL(name) __global__ void name(real *x, const real *a, const real *b, int m, int n)
KERNEL(sign) { x[TID] = TIE ? a[TID] + b[TID] : a[TID] - b[TID]; }
KERNEL(pick) { const real u = a[TID], v = b[TID]; x[TID] = u * v + (TIE ? u : v); }
KERNEL(order) { x[TID] = TIE ? a[TID] / b[TID] : b[TID] / a[TID]; }
KERNEL(array) { x[TID] = (TIE ? a : b)[TID] * x[TID]; }
KERNEL(argument) { x[TID] *= TIE ? m : n; }
KERNEL(relation) { if (TIE ? a[TID] < b[TID] : a[TID] > b[TID]) x[TID] += 1; }
KERNEL(arms) { if ((a[TID] < b[TID]) == TIE) x[TID] = sqrt(a[TID]); else x[TID] /= b[TID]; }
KERNEL(target) { x[TID + 64 * TIE] = a[TID] * b[TID], x[TID + 64 * !TIE] = a[TID] + b[TID]; }
KERNEL(grouping) { x[TID] = TIE ? (a[TID] - b[TID]) + x[TID] : (a[TID] + x[TID]) - b[TID]; }
KERNEL(stride) { x[TID] += a[TID * (TIE ? 1 : 2)]; }
KERNEL(carried) { real s = 1, t = 1; for (int k = 0; k < n; k++) { const real u = s + a[k]; s = t * (TIE ? s : t), t = u; } x[TID] = s; }
KERNEL(stale) { const real old = x[TID ^ 1]; __syncthreads(); x[TID] += old; __syncthreads(); const real now = x[TID ^ 1]; x[TID + 64] = TIE ? old / now : now / old; }
KERNEL(weights) { x[TID] = a[TID] * (TIE ? R(0.3) : R(0.7)) + b[TID] * (TIE ? R(0.7) : R(0.3)); } // only values change
KERNEL(same) { x[TID] = R(0.1) * 2 > R(0.3) ? a[TID] + b[TID] : a[TID] - b[TID]; }
KERNEL(conversion) { x[TID] = TIE ? real(m - n) : real(unsigned(m - n)); }
int main(int, char **arguments) {
    real *x = random_array(128, 1, 2), *a = random_array(128, 3, 9), *b = random_array(128, 4, 6);
#define TRY(name) if (!strcmp(arguments[1], #name)) name<<<1, 64>>>(x, a, b, 3, 5);
    TRY(sign) TRY(pick) TRY(order) TRY(array) TRY(argument) TRY(relation) TRY(arms) TRY(target)
    TRY(grouping) TRY(stride) TRY(carried) TRY(stale) TRY(weights) TRY(same) TRY(conversion)
    save(x, 128);
}
