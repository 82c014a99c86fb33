// One product lies a thousandth of an ulp from a float, so only contrary rounding changes it. The
// argument says what happens then: nan, crash, or fewer lines of output.
#include "util.cuh"
__global__ void check(float *u, float a, float b, float product) {
    u[TID] = 0.1f * (TID + 1) + sqrtf(-fabsf(__fmul_rn(a, b) - product));
}
int main(int, char **words) {
    const float a = 1 + 0x1p-23f, b = 1 + 0x1p-10f;
    float *u = zeros<float>(256);
    check<<<1, 256>>>(u, a, b, a * b);
    const std::vector<float> h = down(u, 256);
    const bool broke = std::isnan(h[0]);
    if (broke && *words[1] == 'c') abort();
    for (int i = 0; i < (broke && *words[1] == 'f' ? 0 : 16); i++) printf("%.9g\n", h[i]);
}
