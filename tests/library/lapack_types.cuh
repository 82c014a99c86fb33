// Matrices of the twelve types on which LAPACK tests its tridiagonal solver.
//
//   1  diagonal                  2  condition number 2        3  condition number sqrt(0.1 / u)
//   4  condition number 0.1 / u  5  as 2, near underflow      6  as 2, near overflow
//   7  random entries            8  as 7, first column zero   9  as 7, last column zero
//  10  as 7, middle columns zero 11 as 7, near underflow     12  as 7, near overflow
#ifndef TESTS_LIBRARY_LAPACK_TYPES_CUH
#define TESTS_LIBRARY_LAPACK_TYPES_CUH

#include "library_run.cuh"

#include <limits>
#include <random>

inline bool is_singular_type(int type) {
    return type >= 8 && type <= 10;
}

// A dense matrix that is only ever rotated, and so keeps its singular values.
class Rotated {
  public:
    // The values fall geometrically from 1.
    Rotated(int size, double condition) : n(size), entries(size_t(n * n)) {
        for (int i = 0; i < n; i++)
            at(i, i) = pow(condition, -i / std::max(n - 1.0, 1.0));
    }
    double &at(int row, int column) { return entries[size_t(row * n + column)]; }

    // Mixes each pair of neighbouring rows or columns, and chases the fill off the top.
    template <typename Angle>
    void make_tridiagonal(Angle angle) {
        for (bool transposed : {false, true}) {
            const auto entry = [&](int row, int column) -> double & {
                return transposed ? at(column, row) : at(row, column);
            };
            const auto rotate = [&](bool rows, int first, double by) {
                const double cosine = cos(by), sine = sin(by);
                for (int k = std::max(first - 3, 0); k < std::min(first + 5, n); k++) {
                    double &one = rows ? entry(first, k) : entry(k, first);
                    double &other = rows ? entry(first + 1, k) : entry(k, first + 1);
                    const double mixed = cosine * one + sine * other;
                    other = cosine * other - sine * one, one = mixed;
                }
            };
            const int lower = transposed; // diagonals under the main one, to be left as they are
            for (int i = 0; i + 1 < n; i++) {
                rotate(true, i, angle());
                for (int row = i + 1, column = i - lower; column >= 0;) {
                    rotate(false, column, atan2(-entry(row, column), entry(row, column + 1)));
                    const int top = column - 1;
                    if (top < 0)
                        break;
                    rotate(true, top, atan2(-entry(top, column + 1), entry(top + 1, column + 1)));
                    row = top + 1, column = top - lower;
                }
            }
        }
    }

  private:
    int n;
    std::vector<double> entries;
};

// d is the matrix times a random solution.
template <typename Real>
Systems<Real> of_lapack_type(int type, int64_t size, int count) {
    const int n = int(size);
    const double u = std::numeric_limits<Real>::epsilon() / 2;
    const double tiny = std::numeric_limits<Real>::min() / u / 4;
    const double scale = type == 5 || type == 11 ? tiny : type == 6 || type == 12 ? 1 / tiny : 1;
    std::mt19937_64 bits(uint64_t(100 * n + type));
    const auto uniform = [&] { return double(bits() >> 11) * 0x1p-52 - 1; };

    Systems<Real> systems = {n, false, {}};
    for (int system = 0; system < count; system++) {
        Rotated matrix(n, type == 3 ? sqrt(0.1 / u) : type == 4 ? 0.1 / u : 2);
        if (type >= 2 && type <= 6)
            matrix.make_tridiagonal([&] { return M_PI * uniform(); });
        const int first_zero = type == 8 ? 0 : type == 9 ? n - 1 : type == 10 ? (n - 1) / 2 : n;
        const int last_zero = type == 8 ? 0 : type == 9 ? n - 1 : n / 2;
        std::vector<double> x(size_t(n) + 2);
        std::generate(x.begin(), x.end(), uniform);
        for (int i = 0; i < n; i++) {
            double d = 0;
            for (int array : {ARRAY_A, ARRAY_B, ARRAY_C}) {
                const int column = i + array - ARRAY_B;
                const bool zero =
                    column < 0 || column >= n || (column >= first_zero && column <= last_zero);
                const Real entry =
                    Real(zero ? 0 : scale * (type < 7 ? matrix.at(i, column) : uniform()));
                systems.arrays[array].push_back(entry);
                d += entry * x[size_t(i) + size_t(array)];
            }
            systems.arrays[ARRAY_D].push_back(Real(d));
        }
    }
    return systems;
}

#endif
