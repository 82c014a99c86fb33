// In double, with a sum that cuBLAS takes, and that no edit can reach.
#include "real.cuh"
#include <cublas_v2.h>
__global__ void square(double *x) { x[TID] = x[TID] * x[TID] + 1; }
int main() {
    double *x = random_array<double>(256, 1, 2), sum = 0;
    cublasHandle_t blas;
    cublasCreate(&blas);
    square<<<1, 256>>>(x);
    cublasDasum(blas, 256, x, 1, &sum);
    printf("%.15g\n", sum);
}
