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

    template <typename Number = Stored>
    __device__ Row<Number> at(int i) const {
        Row<Stored> row = SharedRows<Stored>::at(i);
        if (i >= this->absent)
            row.b += shift;
        return {row.a, row.b, row.c, row.d};
    }
    __device__ ShiftedRows afresh() const { return {SharedRows<Stored>::afresh(), shift}; }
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

    // With zero for every d, so that the tile need not have arrived.
    __device__ SharedRows<Stored> bare_rows_of(const Tile<Stored> &tile) const {
        return {{0, 0, 0, tile.rows.absent}, rows_of(tile).matrix};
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
