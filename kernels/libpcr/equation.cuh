// Rows and equations, and the steps of elimination between them.
#ifndef KERNELS_LIBPCR_EQUATION_CUH
#define KERNELS_LIBPCR_EQUATION_CUH

#include "portable.cuh"

#include <type_traits>

namespace pcr {

// a * left + b * x + c * right = d
template <typename Number, typename Rhs = Number>
struct Row {
    Number a, b, c;
    Rhs d;
};

// a * left + x + c * right = d
template <typename Number, typename Rhs = Number>
struct Equation {
    Number a, c;
    Rhs d;
};

template <typename Number, typename Rhs = Number>
__device__ __forceinline__ Equation<Number, Rhs> equals_left() {
    return {Number(-1), Number(0), Rhs(0)};
}

template <typename Number, typename Rhs = Number>
__device__ __forceinline__ Equation<Number, Rhs> equals_right() {
    return {Number(0), Number(-1), Rhs(0)};
}

// The compiler would spend an addition on the sign of a double, were it free to move that.
template <typename Left, typename Right>
__device__ __forceinline__ auto negated_product(Left left, Right right) {
    if constexpr (std::is_same_v<Right, double>)
        return __dmul_rn(-left, right);
    else
        return -left * right;
}

// from - left * right. Were the compiler to choose which product it fuses, a short cut could give
// other bits than the long way.
template <typename From, typename Left, typename Right>
__device__ __forceinline__ auto less_product(From from, Left left, Right right) {
    if constexpr (std::is_floating_point_v<decltype(from - left * right)>)
        return fma(-left, right, from);
    else
        return from - left * right;
}

// Whatever multiplies a right-hand side passes through `factors`, which may keep it or replace it.
struct FreshFactors {
    static constexpr bool needs_matrix = true;

    template <typename Factor>
    __device__ Factor operator()(Factor factor) const {
        return factor;
    }
    // Called wherever the number of factors so far is not known to the compiler.
    __device__ void realign() const {}
};

template <typename Number, typename Rhs, typename Factors>
__device__ __forceinline__ Rhs evaluate(const Equation<Number, Rhs> &equation, Rhs left, Rhs right,
                                        Factors &&factors) {
    const Rhs rest = less_product(equation.d, factors(equation.a), left);
    return less_product(rest, factors(equation.c), right);
}

// Replaces the unknown to a row's left by its equation, whose right is the row's own unknown.
template <typename Entry, typename Given, typename Number, typename Rhs, typename Factors>
__device__ __forceinline__ Row<Number, Rhs>
eliminate_left(const Row<Entry, Given> &row, const Equation<Number, Rhs> &left, Factors &&factors) {
    return {negated_product(row.a, left.a), less_product(row.b, row.a, left.c), row.c,
            less_product(row.d, factors(row.a), left.d)};
}

template <typename Number, typename Rhs, typename Factors>
__device__ __forceinline__ Row<Number, Rhs> eliminate_right(const Row<Number, Rhs> &row,
                                                            const Equation<Number, Rhs> &right,
                                                            Factors &&factors) {
    return {row.a, less_product(row.b, row.c, right.a), negated_product(row.c, right.c),
            less_product(row.d, factors(row.c), right.d)};
}

// Replaces the unknown to an equation's right by its equation, which has the same left.
template <typename Number, typename Rhs, typename Factors>
__device__ __forceinline__ Equation<Number, Rhs>
reach_further(const Equation<Number, Rhs> &equation, const Equation<Number, Rhs> &right,
              Factors &&factors) {
    return {less_product(equation.a, equation.c, right.a), negated_product(equation.c, right.c),
            less_product(equation.d, factors(equation.c), right.d)};
}

// A row over its diagonal, given one over that.
template <typename Number, typename Inverse>
__device__ __forceinline__ Equation<Number> scaled(const Row<Number> &row, Inverse inverse) {
    return {row.a * inverse, row.c * inverse, row.d * inverse};
}

} // namespace pcr

#endif
