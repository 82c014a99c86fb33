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
    // Allowing for one rounding would miss some singular rings. Doubles have little room for more
    // than two, which already flag a few matrices with a condition number of 0.1 / u.
    static constexpr int rounding_exponent = sizeof(Real) == sizeof(float) ? -48 : -52;
    static constexpr double rounding = 1 / double(int64_t(1) << -rounding_exponent);
    static constexpr int row_bits = 63;
    using Pivot = std::conditional_t<sizeof(Real) == sizeof(float), ModeratePivot, AnyPivot>;

  public:
    bool finite = true, regular = true;

    // There are two rows or more, unless the system has only one.
    __device__ Strip(const Tile<Real> &tile, int rows_in_thread)
        : rows(tile.rows), begin(tile.seat.position == 0 ? rows.absent : 0), end(rows_in_thread) {}

    // Only a strip that `Keeps` can substitute afterwards.
    template <bool Keeps>
    __device__ __forceinline__ Segment reduce() {
        const Relation<3> first = read(begin);
        if (begin + 1 == end)
            return of_single_row(first);
        const Relation<3> second = read(begin + 1);
        // The unknowns: the pair on the left, x[i - 1] and x[i].
        Segment segment = {
            {{{first.of[0], first.of[1], first.of[2], 0}, first.d, first.noise},
             {{0, second.of[0], second.of[1], second.of[2]}, second.d, second.noise}},
            {}};
        segment.cancellation.note_d(first), segment.cancellation.note_d(second);
        int i = begin + 2;
        if (seems_dominant() && take_rows<Keeps, Order::natural, 4>(segment, i))
            take_rows<Keeps, Order::natural, 1>(segment, i);
        take_rows<Keeps, Order::pivoted, 2>(segment, i);
        take_rows<Keeps, Order::pivoted, 1>(segment, i);
        return segment;
    }

    // Leaves the unknowns in place of d. Their noise is followed along with them, since a null
    // vector may peak between the ends of a strip.
    __device__ __forceinline__ void substitute(const Pair &left, const Pair &right) {
        struct Known {
            Real before, first, next, after;
        };
        Known x = {Real(left.before.x), Real(left.after.x), Real(right.before.x),
                   Real(right.after.x)};
        Known noise = {Real(left.before.noise), Real(left.after.noise), Real(right.before.noise),
                       Real(right.after.noise)};
        const Real own_noise = Real(of_magnitude(noisiest));
        int most_noise = max(magnitude(noise.first), magnitude(noise.next));
#pragma unroll 4
        for (int i = end - 1; i > begin + 1; i--, from_new_row >>= 1) {
            const Real far = word(array_a, i), first = word(array_b, i), next = word(array_c, i);
            const auto advance = [&](Known &known, Real own) {
                const Real value = own - first * known.first -
                                   far * (from_new_row & 1 ? known.after : known.before) -
                                   next * known.next;
                known.after = known.next, known.next = value;
            };
            advance(x, word(array_d, i));
            word(array_d, i) = x.after;
            advance(noise, 0);
            if (i == (noisiest & row_bits))
                noise.next += copysign(own_noise, noise.next);
            most_noise = max(most_noise, magnitude(noise.next));
        }
        word(array_d, min(begin + 1, end - 1)) = x.next, word(array_d, begin) = x.first;
        // An unknown that is not finite has spoiled all that were found after it.
        finite = isfinite(x.next) && isfinite(x.first);
        regular = most_noise < magnitude(Real(1)) ||
                  (!left.cancellation.was_seen() && outgrows(most_noise, left.cancellation));
    }

  private:
    // Whether x has three digits left, if its error is this noise times the largest d.
    __device__ bool outgrows(int most_noise, Cancellation system) const {
        int largest = 0;
#pragma unroll 1
        for (int i = begin; i < end; i++)
            largest = max(largest, magnitude(word(array_d, i)));
        constexpr int shift = sizeof(Real) == sizeof(float) ? 23 : exponent_shift;
        return (largest - most_noise) >> shift > system.exponent_of_d() + rounding_exponent + 10;
    }

    __device__ __forceinline__ Real &word(int array, int i) const {
        return shared_word<Real>(array * rows.array_step, rows.start + i * rows.step);
    }

    __device__ __forceinline__ Relation<3> read(int i) const {
        const double a = word(array_a, i), b = word(array_b, i), c = word(array_c, i);
        return {{a, b, c},
                word(array_d, i),
                fma(fabs(a), rounding, fma(fabs(b), rounding, fabs(c) * rounding))};
    }

    // Its unknown stands in both pairs, and the second relation says that they agree.
    static __device__ __forceinline__ Segment of_single_row(const Relation<3> &row) {
        const double diagonal = row.of[0] + row.of[1] + row.of[2];
        Cancellation cancellation = {};
        cancellation.watch(diagonal, row.of[1]);
        return {{{{0, diagonal, 0, 0}, row.d, row.noise}, {{0, 0, diagonal, 0}, row.d, row.noise}},
                cancellation};
    }

    // The substitution for x[i - 1], which takes the place of row i. Only a pivot from that new row
    // reaches x[i + 1], and only the others reach the pair on the left, so four words and a bit
    // hold either.
    struct Kept {
        double far, first, next, d; // far: of x[i + 1], or of the unknown before the strip
        double noise;
        bool from_new_row;
    };

    enum class Order { natural, pivoted };

    // A dominant pivot makes no other relation grow, so there is no need to look for a better one.
    // The slack is for the rows of a Laplacian, which are dominant only to within their rounding.
    static constexpr double most_off_diagonal = 1 + 0x1p-6;

    // Three rows make a wrong guess rare, even among a warp's random strips.
    __device__ __forceinline__ bool seems_dominant() const {
        const auto is_dominant = [&](int i) {
            return fabs(word(array_a, i)) + fabs(word(array_c, i)) <
                   Real(most_off_diagonal) * fabs(word(array_b, i));
        };
        const bool first = is_dominant(begin + 1), middle = is_dominant((begin + end) >> 1),
                   last = is_dominant(end - 2);
        return first & middle & last;
    }

    // Takes in the rows from `i` on, `Count` at a time, since the compiler may not move one row's
    // reads above another's writes. Returns false if it stopped before a pivot that is too small.
    template <bool Keeps, Order order, int Count>
    __device__ __forceinline__ bool take_rows(Segment &segment, int &i) {
#pragma unroll 1
        for (; i + Count <= end; i += Count) {
            Segment longer = segment;
            Kept kept[Count];
            bool sound = true;
#pragma unroll
            for (int k = 0; k < Count; k++)
                if constexpr (order == Order::natural) {
                    kept[k] = take_in_order(longer, read(i + k));
                    sound &= fabs(kept[k].first) + fabs(kept[k].next) < most_off_diagonal;
                } else {
                    kept[k] = take_in(longer, read(i + k));
                }
            if (!sound)
                return false;
            segment = longer;
#pragma unroll
            for (int k = 0; k < Count; k++) {
                noisiest = max(noisiest, (magnitude(kept[k].noise) & ~row_bits) | (i + k));
                if constexpr (Keeps)
                    keep(i + k, kept[k]);
            }
        }
        return true;
    }

    // take_in at half the cost. It needs one.of[3] and two.of[0] to be zero, as they are until a
    // strip's first search for a pivot.
    static __device__ __forceinline__ Kept take_in_order(Segment &segment, const Relation<3> &row) {
        auto &[one, two] = segment.relations;
        const double inverse = Pivot::invert(two.of[2]);
        const Kept kept = {0,
                           two.of[1] * inverse,
                           two.of[3] * inverse,
                           two.d * inverse,
                           two.noise * fabs(inverse),
                           false};
        Cancellation &cancellation = segment.cancellation;
        cancellation.note_d(row);
        const double factor = one.of[2];
        one = {{one.of[0], cancellation.subtract(one.of[1], factor, kept.first),
                negated_product(factor, kept.next), 0},
               fma(-factor, kept.d, one.d),
               fma(fabs(factor), kept.noise, one.noise)};
        const auto &[a, b, c] = row.of;
        two = {{0, negated_product(a, kept.first), cancellation.subtract(b, a, kept.next), c},
               fma(-a, kept.d, row.d),
               fma(fabs(a), kept.noise, row.noise)};
        return kept;
    }

    // This is eliminate_last for the segment and one more row, less the work on its zeros. A double
    // costs two selections but one multiplication, so the pivot is chosen by a weight of zero.
    static __device__ __forceinline__ Kept take_in(Segment &segment, const Relation<3> &row) {
        auto &[one, two] = segment.relations;
        const auto merit_of = [](const Relation<4> &old, double weight) {
            return merit_as_pivot(old.of[2],
                                  fma(fabs(old.of[0]) + fabs(old.of[1]), weight, fabs(old.of[3])));
        };
        const int of_one = merit_of(one, handicap), of_two = merit_of(two, 1);
        const Relation<4> better = either(of_two > of_one, two, one),
                          worse = either(of_two > of_one, one, two);
        const auto &[a, b, c] = row.of;
        const bool is_new = merit_as_pivot(a, fabs(b) + fabs(c)) > max(of_one, of_two);

        const double inverse = Pivot::invert(is_new ? a : better.of[2]);
        const double of_new = is_new ? inverse : 0, of_old = is_new ? 0 : inverse;
        const double before = better.of[0] * of_old, after = c * of_new;
        const Kept kept = {before + after,
                           better.of[1] * of_old,
                           fma(b, of_new, better.of[3] * of_old),
                           fma(row.d, of_new, better.d * of_old),
                           fma(row.noise, fabs(of_new), better.noise * fabs(of_old)),
                           is_new};

        Cancellation &cancellation = segment.cancellation;
        cancellation.note_d(row);
        const double factor = worse.of[2];
        one = {{cancellation.subtract(worse.of[0], factor, before),
                cancellation.subtract(worse.of[1], factor, kept.first),
                cancellation.subtract(worse.of[3], factor, kept.next),
                negated_product(factor, after)},
               fma(-factor, kept.d, worse.d),
               fma(fabs(factor), kept.noise, worse.noise)};

        // Whichever of the better relation and the row was not the pivot. Weights are quicker here
        // too, but one is a quotient of two rows, which for doubles may be out of range.
        if constexpr (sizeof(Real) == sizeof(float)) {
            const double of_row = fma(better.of[2], of_new, is_new ? 0.0 : 1.0);
            const double of_better = fma(a, of_old, is_new ? 1.0 : 0.0);
            two = {{negated_product(of_better, better.of[0]),
                    negated_product(of_better, better.of[1]),
                    cancellation.subtract(of_row * b, of_better, better.of[3]), of_row * c},
                   fma(-of_better, better.d, of_row * row.d),
                   fma(fabs(of_better), better.noise, fabs(of_row) * row.noise)};
        } else {
            const Relation<5> rest =
                either<5>(is_new,
                          {{better.of[0], better.of[1], better.of[2], better.of[3], 0},
                           better.d,
                           better.noise},
                          {{0, 0, a, b, c}, row.d, row.noise});
            const double share = rest.of[2];
            two = {{fma(-share, before, rest.of[0]), fma(-share, kept.first, rest.of[1]),
                    cancellation.subtract(rest.of[3], share, kept.next),
                    fma(-share, after, rest.of[4])},
                   fma(-share, kept.d, rest.d),
                   fma(fabs(share), kept.noise, rest.noise)};
        }
        return kept;
    }

    __device__ __forceinline__ void keep(int i, const Kept &kept) {
        if (kept.from_new_row)
            from_new_row |= 1u << (end - 1 - i);
        word(array_a, i) = Real(kept.far);
        word(array_b, i) = Real(kept.first);
        word(array_c, i) = Real(kept.next);
        word(array_d, i) = Real(kept.d);
    }

    const OwnRows<Real> rows;
    const int begin, end;
    unsigned from_new_row = 0; // a bit for each row but the first two
    int noisiest = 0;          // the magnitude of the most noise in a substitution, and its row
};

} // namespace pcr

#endif
