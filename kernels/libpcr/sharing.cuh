// Kernels for one matrix and many right-hand sides. A block keeps one copy of the matrix, and takes
// tile after tile of d alone.
//
// Without shifts, it first runs the reduction on the matrix, and records every factor on a tape,
// one for each position in a team. Replaying those costs five multiplications a row, and no
// division.
#ifndef KERNELS_LIBPCR_SHARING_CUH
#define KERNELS_LIBPCR_SHARING_CUH

#include "passes.cuh"
#include "shared_rows.cuh"

namespace pcr {

// Where things lie in shared memory, after what the method needs.
struct SharingLayout {
    int matrix, tapes, tape_length, end;
};

template <typename Stored, typename Solve>
__device__ __forceinline__ void for_each_tile(const Tiling &tiling, const Arrays<Stored> &arrays,
                                              const Outcome &outcome, Share share, Solve solve) {
    for (int block = int(blockIdx.x); block < tiling.blocks; block += int(gridDim.x)) {
        const Tile<Stored> tile(tiling, arrays, block, share);
        __syncthreads();
        tile.copy_rhs();
        tile.prefetch(block + int(gridDim.x));
        outcome.clear(tile);
        deliver(outcome, tile, solve(tile));
    }
}

template <typename Method, int Rows, int Threads>
__global__ void __launch_bounds__(Threads, 1)
    solve_factored(Tiling tiling, Arrays<typename Method::Stored> arrays, Outcome outcome,
                   SharingLayout layout) {
    using Stored = typename Method::Stored;
    const EndKind kind = tiling.shape.periodic ? EndKind::periodic : EndKind::closed;
    const auto tape_of = [&](const Tile<Stored> &tile) {
        return &shared_at<typename Method::Working>(layout.tapes) +
               layout.tape_length * tile.seat.position;
    };
    const Tile<Stored> first(tiling, arrays, int(blockIdx.x), {Rows});
    first.prefetch(int(blockIdx.x));
    const SharedMatrix<Stored, Rows> matrix(tiling, arrays, layout.matrix);
    __syncthreads();
    const auto findings = Method::template factor<Rows>(
        first, matrix.rows_of(first), {tape_of(first), first.active && first.system == 0}, kind);

    for_each_tile(tiling, arrays, outcome, {Rows}, [&](const Tile<Stored> &tile) {
        await_copies();
        return Method::template apply<Rows>(tile, matrix.rows_of(tile), {tape_of(tile)}, kind,
                                            findings);
    });
}

template <typename Method, int Rows, int Threads>
__global__ void __launch_bounds__(Threads, 1)
    solve_shifted(Tiling tiling, Arrays<typename Method::Stored> arrays, Outcome outcome,
                  SharingLayout layout) {
    using Stored = typename Method::Stored;
    const EndKind kind = tiling.shape.periodic ? EndKind::periodic : EndKind::closed;
    const SharedMatrix<Stored, Rows> matrix(tiling, arrays, layout.matrix);
    for_each_tile(tiling, arrays, outcome, {Rows}, [&](const Tile<Stored> &tile) {
        ShiftedRows<Stored> rows = {matrix.rows_of(tile), tile.shift_of(tile.system)};
        await_copies();
        if (tile.starts_pinned_system())
            matrix.pin(rows, tile.system);
        return Method::template solve_rows<Rows>(tile, rows, {kind});
    });
}

} // namespace pcr

#endif
