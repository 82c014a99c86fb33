// Each of CUDA's math functions in double, into a file of its own.
#include "real.cuh"
constexpr int N = 256;
#define FUNCTIONS(F)                                                                                   \
    F(acos, -1, 1, acos(x)) F(acosh, 1, 50, acosh(x)) F(asin, -1, 1, asin(x)) F(asinh, -50, 50, asinh(x))     \
    F(atan, -9, 9, atan(x)) F(atan2, -9, 9, atan2(x, y)) F(atanh, -0.9, 0.9, atanh(x)) F(cbrt, -99, 99, cbrt(x)) \
    F(cos, -9, 9, cos(x)) F(cosh, -9, 9, cosh(x)) F(cospi, -9, 9, cospi(x)) F(erf, -3, 3, erf(x))              \
    F(erfc, -3, 6, erfc(x)) F(erfcinv, 0.01, 1.9, erfcinv(x)) F(erfcx, -2, 40, erfcx(x))                       \
    F(erfinv, -0.99, 0.99, erfinv(x)) F(exp, -20, 20, exp(x)) F(exp10, -9, 9, exp10(x)) F(exp2, -20, 20, exp2(x)) \
    F(expm1, -0.1, 2, expm1(x)) F(hypot, -9, 9, hypot(x, y)) F(i0, 0, 20, cyl_bessel_i0(x))                    \
    F(j0, 0, 30, j0(x)) F(j1, 0, 30, j1(x)) F(y0, 0.1, 30, y0(x)) F(lgamma, 0.1, 20, lgamma(x))                \
    F(log, 0.01, 99, log(x)) F(log10, 0.01, 99, log10(x)) F(log1p, -0.1, 3, log1p(x)) F(log2, 0.01, 99, log2(x)) \
    F(norm3d, -9, 9, norm3d(x, y, x)) F(normcdf, -6, 6, normcdf(x)) F(normcdfinv, 0.01, 0.99, normcdfinv(x))   \
    F(pow, 0.1, 5, pow(x, y)) F(rcbrt, 0.1, 99, rcbrt(x)) F(rsqrt, 0.1, 99, rsqrt(x)) F(sin, -9, 9, sin(x))    \
    F(sin_of_whole, 0, 1e5, sin(floor(x / 64) * 64)) F(sinh, -9, 9, sinh(x)) F(sinpi, -9, 9, sinpi(x))         \
    F(tan, -1.4, 1.4, tan(x)) F(tanh, -4, 4, tanh(x)) F(tgamma, 0.1, 15, tgamma(x))                            \
    F(fmod, 1, 99, fmod(x, R(7))) F(remainder, 1, 99, remainder(x, R(7))) F(round, -99, 99, round(x))          \
    F(ldexp, -9, 9, ldexp(x, 5))
#define KERNEL(name, low, high, call) \
    __global__ void of_##name(real *out, const real *in) { real x = in[TID], y = in[TID ^ 1]; out[TID] = call + 0 * y; }
FUNCTIONS(KERNEL)
#define RUN(name, low, high, call) of_##name<<<1, N>>>(out, random_array(N, low, high)), save(out, N, #name ".bin");
int main() {
    real *out = random_array(N, 0, 0);
    FUNCTIONS(RUN)
}
