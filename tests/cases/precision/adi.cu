// The adi workload: implicit heat steps along lines of 256 cells, by PCR. The argument is the count of steps.
#include "real.cuh"
constexpr int N = 256, LINES = 8;
__global__ void form(real *a, real *b, real *c, const real *face) {
    int i = threadIdx.x, at = TID;
    real lambda = 1000 >> blockIdx.x;
    real left = i > 0 ? -lambda * face[at] : 0;
    real right = i < N - 1 ? -lambda * face[at + 1] : 0;
    a[at] = left, c[at] = right;
    b[at] = 1 - left - right; // the diagonal
}
__global__ void solve(real *x, const real *lower, const real *diagonal, const real *upper) {
    __shared__ real a[N], b[N], c[N], d[N];
    int i = threadIdx.x;
    a[i] = lower[TID], b[i] = diagonal[TID], c[i] = upper[TID], d[i] = x[TID];
    for (int reach = 1; reach < N; reach *= 2) {
        __syncthreads();
        int low = max(i - reach, 0), high = min(i + reach, N - 1);
        real k1 = a[i] / b[low];
        real k2 = c[i] / b[high];
        real new_b = b[i] - k1 * c[low] - k2 * a[high];
        real new_d = d[i] - k1 * d[low] - k2 * d[high];
        real new_a = -k1 * a[low];
        real new_c = -k2 * c[high];
        __syncthreads();
        a[i] = new_a, b[i] = new_b, c[i] = new_c, d[i] = new_d;
    }
    x[TID] = d[i] / b[i];
}
int main(int count, char **arguments) {
    real *face = random_array(N * LINES, 0.5, 1.5), *x = random_array(N * LINES, 0, 1);
    real *a = random_array(N * LINES, 0, 0), *b = random_array(N * LINES, 0, 0), *c = random_array(N * LINES, 0, 0);
    form<<<LINES, N>>>(a, b, c, face);
    for (int step = count > 1 ? atoi(arguments[1]) : 1000; step > 0; step--)
        solve<<<LINES, N>>>(x, a, b, c);
    save(x, N * LINES);
}
