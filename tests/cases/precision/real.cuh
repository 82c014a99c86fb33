// Shared by the programs for `pcrbench precision`. They are in double, or with -DFLOAT in float.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>
#ifdef FLOAT
typedef float real;
#else
typedef double real;
#endif
#define R(constant) real(constant)
#define TID (blockIdx.x * blockDim.x + threadIdx.x)
template <class T = real> T *random_array(size_t n, double low, double high) {
    std::vector<T> host(n);
    for (T &v : host) v = low + (high - low) * drand48();
    T *p;
    cudaMalloc(&p, n * sizeof(T));
    cudaMemcpy(p, host.data(), n * sizeof(T), cudaMemcpyHostToDevice);
    return p;
}
// Both builds write doubles, so that their files can be compared.
template <class T> void save(const T *p, size_t n, const char *name = "out.bin") {
    std::vector<T> host(n);
    if (cudaMemcpy(host.data(), p, n * sizeof(T), cudaMemcpyDeviceToHost)) exit(3);
    const std::vector<double> wide(host.begin(), host.end());
    FILE *file = fopen(name, "wb");
    fwrite(wide.data(), sizeof(double), n, file);
    fclose(file);
}
