// A block's one copy of a shared matrix, and a thread's view of it.
#ifndef KERNELS_LIBPCR_SHARED_ROWS_CUH
#define KERNELS_LIBPCR_SHARED_ROWS_CUH

#include "tile.cuh"

namespace pcr {

// A row of floats is read as one vector.
template <typename Stored>
struct alignas(sizeof(Stored) == sizeof(float) ? vector_bytes : sizeof(Stored)) MatrixRow {
    Stored a, b, c;
};

// Only d is the thread's own.
template <typename Stored>
struct SharedRows : OwnRows<Stored> {
    const MatrixRow<Stored> *matrix;

    template <typename Number = Stored>
    __device__ Row<Number> at(int i) const {
        const MatrixRow<Stored> row = matrix[i];
        return {row.a, row.b, row.c, this->template read<Stored>(array_d, i)};
    }
    __device__ SharedRows afresh() const { return {OwnRows<Stored>::afresh(), matrix}; }
};

template <typename Stored>
struct ShiftedRows : SharedRows<Stored> {
    Stored shift;
    bool is_dominant;

    template <typename Number = Stored>
    __device__ Row<Number> at(int i) const {
        Row<Stored> row = SharedRows<Stored>::at(i);
        if (i >= this->absent)
            row.b += shift;
        return {row.a, row.b, row.c, row.d};
    }
    __device__ ShiftedRows afresh() const {
        return {SharedRows<Stored>::afresh(), shift, is_dominant};
    }
};

// The fillers are written out, and there is room for the two threads that may be pinned.
template <typename Stored>
int shared_matrix_bytes(const Plan &plan) {
    return (plan.size.team_size + 2) * plan.share.rows * int(sizeof(MatrixRow<Stored>));
}

template <typename Stored, int Rows>
class SharedMatrix {
  public:
    // A barrier must follow.
    __device__ SharedMatrix(const Tiling &tiling, const Arrays<Stored> &arrays, int shared_offset)
        : spares(&shared_at<MatrixRow<Stored>>(shared_offset)), copy(spares + 2 * Rows) {
        const int fillers = tiling.team.value * Rows - tiling.rows, last = tiling.rows - 1;
        const bool closed = !tiling.shape.periodic;
#pragma unroll 4
        for (int row = int(threadIdx.x) - fillers; row <= last; row += int(blockDim.x))
            copy[row + fillers] =
                row < 0 ? MatrixRow<Stored>{-1, 1, 0}
                        : MatrixRow<Stored>{closed && row == 0 ? 0 : arrays.a[row], arrays.b[row],
                                            closed && row == last ? 0 : arrays.c[row]};
        if (threadIdx.x == 0)
            shared_at<Stored>(0) = 0;
    }

    __device__ SharedRows<Stored> rows_of(const Tile<Stored> &tile) const {
        return {{tile.rows.start, tile.rows.step, 0, tile.rows.absent},
                copy + Rows * tile.seat.position};
    }

    // Returns a test of whether a shift makes this thread's rows as dominant as Dominance asks. The
    // share of b covers rounding. A barrier must come first.
    __device__ auto dominance_test(const Tiling &tiling) const {
        int beside, position, fillers = tiling.team.value * Rows - tiling.rows;
        tiling.team.divide(position, tiling.abreast.divide(beside, int(threadIdx.x)));
        Stored below = INFINITY, above = -INFINITY;
#pragma unroll 4
        for (int i = max(position * Rows, fillers); i < (position + 1) * Rows; i++) {
            const auto [a, b, c] = copy[i];
            const Stored reach =
                (fabs(a) + fabs(c)) * Stored(1 + 0x1p-14) + fabs(b) * Stored(0x1p-20);
            below = fmin(below, -reach - b), above = fmax(above, reach - b);
        }
        return [=](Stored shift) { return shift < below || shift > above; };
    }

    // Gives the first thread of a system a copy of its own, whose first row is x = 0.
    __device__ void pin(ShiftedRows<Stored> &rows, int system) const {
        MatrixRow<Stored> *const spare = spares + system % 2 * Rows;
#pragma unroll 1
        for (int i = 0; i < Rows; i++) {
            const Row<Stored> row = rows.at(i);
            spare[i] = {row.a, row.b, row.c};
        }
        spare[rows.absent] = {0, 1, 0};
        rows.entry(array_d, rows.absent) = 0;
        rows.matrix = spare, rows.shift = 0;
    }

  private:
    MatrixRow<Stored> *spares, *copy;
};

} // namespace pcr

#endif
