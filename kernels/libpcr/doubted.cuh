// A right-hand side or an unknown, with a bound on what rounding has done to it. The bound goes
// through the same elimination as the value, with every sign taken at its worst. It counts
// roundings of the system's largest unknown, so it depends on the matrix alone: no d can hide a bad
// one.
#ifndef KERNELS_LIBPCR_DOUBTED_CUH
#define KERNELS_LIBPCR_DOUBTED_CUH

#include "equation.cuh"
#include "magnitude.cuh"

namespace pcr {

struct Doubted {
    // Times any row's entries, this neither overflows nor is lost.
    static constexpr double one_rounding = 0x1p-40;
    static constexpr int rounding_exponent = -40;
    double value, doubt;

    Doubted() = default;
    __device__ explicit Doubted(double plain, double bound = one_rounding)
        : value(plain), doubt(bound) {}
};

__device__ __forceinline__ Doubted operator*(double left, Doubted right) {
    return Doubted(left * right.value, fabs(left) * right.doubt);
}
__device__ __forceinline__ Doubted operator*(Doubted left, double right) {
    return right * left;
}
__device__ __forceinline__ Doubted operator-(double left, Doubted right) {
    return Doubted(left - right.value, right.doubt);
}
__device__ __forceinline__ Doubted operator-(Doubted left, Doubted right) {
    return Doubted(left.value - right.value, left.doubt + right.doubt);
}

// Every term that an elimination rounds is at most 1 or c times a doubt that it inherits, so only
// the division by a pivot need add one: a rounding of each of the two unknowns that are left.
__device__ __forceinline__ double doubt_of_step(double c, double rounding = Doubted::one_rounding) {
    return fma(fabs(c), rounding, rounding);
}

__device__ __forceinline__ Equation<double, Doubted> scaled(const Row<double, Doubted> &row,
                                                            double inverse) {
    const double c = row.c * inverse;
    return {row.a * inverse, c,
            Doubted(row.d.value * inverse, fma(row.d.doubt, fabs(inverse), doubt_of_step(c)))};
}

// Keeps the doubts of many equations in one register, as the largest multiple of their own steps'.
template <typename Rhs>
struct CommonDoubt {
    __device__ Equation<Rhs> take_from(const Equation<Rhs> &equation) const { return equation; }
    __device__ Equation<Rhs> give_to(const Equation<Rhs> &equation) const { return equation; }
};

template <>
struct CommonDoubt<Doubted> {
    int multiple = 0; // as a difference of magnitudes

    __device__ Equation<double> take_from(const Equation<double, Doubted> &equation) {
        multiple =
            larger(multiple, magnitude(equation.d.doubt) - magnitude(doubt_of_step(equation.c)));
        return {equation.a, equation.c, equation.d.value};
    }
    __device__ Equation<double, Doubted> give_to(const Equation<double> &equation) const {
        const double rounding = of_magnitude(magnitude(Doubted::one_rounding) + multiple);
        return {equation.a, equation.c, Doubted(equation.d, doubt_of_step(equation.c, rounding))};
    }
};

} // namespace pcr

#endif
