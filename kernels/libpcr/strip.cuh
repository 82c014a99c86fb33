// One thread's rows under pivoting. It reduces them to a segment, and keeps each substitution in
// the tile, in place of a row that it has read. Float rows are eliminated in double, so that what
// is merely ill conditioned for floats can be told from what is singular.
#ifndef KERNELS_LIBPCR_STRIP_CUH
#define KERNELS_LIBPCR_STRIP_CUH

#include "segment.cuh"
#include "tile.cuh"

namespace pcr {

template <typename Real>
class Strip {
    // For floats there is room to suspect more than a single rounding.
    static constexpr double rounding = sizeof(Real) == sizeof(float) ? 0x1p-48 : 0x1p-53;
    using Pivot = std::conditional_t<sizeof(Real) == sizeof(float), ModeratePivot, AnyPivot>;

  public:
    bool finite = true, regular = true;

    // There are two rows or more, unless the system has only one.
    __device__ Strip(const Tile<Real> &tile, int rows_in_thread)
        : rows(tile.rows), begin(tile.seat.position == 0 ? rows.absent : 0), end(rows_in_thread) {}

    __device__ __forceinline__ Segment reduce() {
        const Relation<3> first = read(begin);
        if (begin + 1 == end)
            return of_single_row(first);
        const Relation<3> second = read(begin + 1);
        // The unknowns: the pair on the left, x[i - 1] and x[i].
        Segment segment = {
            {{{first.of[0], first.of[1], first.of[2], 0}, first.d, first.noise},
             {{0, second.of[0], second.of[1], second.of[2]}, second.d, second.noise}},
            false};
#pragma unroll 2
        for (int i = begin + 2; i < end; i++) {
            const auto &[one, two] = segment.relations;
            const Relation<3> row = read(i);
            const Relation<5> three[] = {
                {{one.of[0], one.of[1], one.of[3], 0, one.of[2]}, one.d, one.noise},
                {{two.of[0], two.of[1], two.of[3], 0, two.of[2]}, two.d, two.noise},
                {{0, 0, row.of[1], row.of[2], row.of[0]}, row.d, row.noise}};
            // The outer two coefficients cancel only along with the inner two.
            keep(i - 1, eliminate_last<Pivot, 1, 2>(segment.relations, segment.cancelled, three));
        }
        return segment;
    }

    // Leaves the unknowns in place of d.
    __device__ __forceinline__ void substitute(const Pair &left, const Pair &right) {
        const Real before = Real(left.before.x), first = Real(left.after.x);
        Real next = Real(right.before.x), after = Real(right.after.x);
        regular = !left.cancelled ||
                  (regular && fabs(left.after.noise) < 1 && fabs(right.before.noise) < 1);
        put(begin, first), put(end - 1, next);
#pragma unroll 2
        for (int i = end - 2; i > begin; i--, from_new_row >>= 1) {
            const Real x = rows.entry(array_d, i) - rows.entry(array_b, i) * first -
                           rows.entry(array_a, i) * (from_new_row & 1 ? after : before) -
                           rows.entry(array_c, i) * next;
            put(i, x);
            after = next, next = x;
        }
    }

  private:
    __device__ __forceinline__ Relation<3> read(int i) const {
        const double a = rows.entry(array_a, i), b = rows.entry(array_b, i),
                     c = rows.entry(array_c, i);
        return {{a, b, c},
                rows.entry(array_d, i),
                fma(fabs(a), rounding, fma(fabs(b), rounding, fabs(c) * rounding))};
    }

    // Its unknown stands in both pairs, and the second relation says that they agree.
    static __device__ __forceinline__ Segment of_single_row(const Relation<3> &row) {
        const double diagonal = row.of[0] + row.of[1] + row.of[2];
        return {{{{0, diagonal, 0, 0}, row.d, row.noise}, {{0, 0, diagonal, 0}, row.d, row.noise}},
                cancels(diagonal, row.of[1])};
    }

    // Only a pivot from the new row reaches x[i + 2], and only the others reach the pair on the
    // left, so four words and a bit hold either.
    __device__ __forceinline__ void keep(int i, const Substitution<4> &solved) {
        const bool is_new = solved.of[3] != 0;
        from_new_row = from_new_row << 1 | is_new;
        rows.entry(array_a, i) = Real(is_new ? solved.of[3] : solved.of[0]);
        rows.entry(array_b, i) = Real(solved.of[1]);
        rows.entry(array_c, i) = Real(solved.of[2]);
        rows.entry(array_d, i) = Real(solved.d);
        regular &= solved.noise < 1;
    }

    __device__ __forceinline__ void put(int i, Real x) {
        rows.entry(array_d, i) = x;
        finite &= isfinite(x);
    }

    const OwnRows<Real> rows;
    const int begin, end;
    unsigned from_new_row = 0; // a bit for each row but the first and the last
};

} // namespace pcr

#endif
