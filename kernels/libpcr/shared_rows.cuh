// A block's one copy of a shared matrix, its factors, and a thread's view of both.
#ifndef KERNELS_LIBPCR_SHARED_ROWS_CUH
#define KERNELS_LIBPCR_SHARED_ROWS_CUH

#include "tile.cuh"

namespace pcr {

// These two stand in for FreshFactors.
template <typename Number>
struct Recorder {
    static constexpr bool needs_matrix = true;
    Number *tape;
    bool writes; // every system's team finds the same

    __device__ Number operator()(Number factor) {
        if (writes)
            *tape = factor;
        tape++;
        return factor;
    }
};

template <typename Number>
struct Player {
    static constexpr bool needs_matrix = false;
    const Number *tape;

    __device__ Number operator()(Number /*not worked out*/) { return *tape++; }
};

template <typename Stored>
struct MatrixRow {
    Stored a, b, c;
};

// Only d is the thread's own.
template <typename Stored>
struct SharedRows : OwnRows<Stored> {
    const MatrixRow<Stored> *matrix;

    template <typename Number = Stored>
    __device__ Row<Number> at(int i) const {
        return {matrix[i].a, matrix[i].b, matrix[i].c, OwnRows<Stored>::at(i).d};
    }
    __device__ SharedRows afresh() const { return {OwnRows<Stored>::afresh(), matrix}; }
};

template <typename Stored>
struct ShiftedRows : SharedRows<Stored> {
    Stored shift;

    __device__ Row<Stored> at(int i) const {
        Row<Stored> row = SharedRows<Stored>::at(i);
        if (i >= this->absent)
            row.b += shift;
        return row;
    }
};

// The fillers are written out, and there is room for the two threads that may be pinned.
template <typename Stored, int Rows>
class SharedMatrix {
  public:
    static int bytes(int team_size) {
        return (team_size + 2) * Rows * int(sizeof(MatrixRow<Stored>));
    }

    // A barrier must follow.
    __device__ SharedMatrix(const Tiling &tiling, const Arrays<Stored> &arrays, int shared_offset)
        : spares(&shared_at<MatrixRow<Stored>>(shared_offset)), copy(spares + 2 * Rows) {
        const int fillers = tiling.team_size * Rows - tiling.rows, last = tiling.rows - 1;
        const bool closed = !tiling.shape.periodic;
        for (int row = int(threadIdx.x) - fillers; row <= last; row += int(blockDim.x))
            copy[row + fillers] =
                row < 0 ? MatrixRow<Stored>{-1, 1, 0}
                        : MatrixRow<Stored>{closed && row == 0 ? 0 : arrays.a[row], arrays.b[row],
                                            closed && row == last ? 0 : arrays.c[row]};
        if (threadIdx.x == 0)
            shared_at<Stored>(0) = 0;
    }

    __device__ SharedRows<Stored> rows_of(const Tile<Stored> &tile) const {
        return {tile.rows, copy + Rows * tile.seat.position};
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
