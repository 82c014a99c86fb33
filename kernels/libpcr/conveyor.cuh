// Brings a block tile after tile of d. They take turns in two stages, so that one arrives while
// the other is solved.
#ifndef KERNELS_LIBPCR_CONVEYOR_CUH
#define KERNELS_LIBPCR_CONVEYOR_CUH

#include "passes.cuh"

namespace pcr {

template <typename Stored, int Rows>
class Conveyor {
  public:
    // Each stage keeps its shifts from `shifts_offset` on in shared memory, unless that is zero.
    __device__ Conveyor(const Tiling &plan, const Arrays<Stored> &global, int shifts_offset)
        : tiling(plan), arrays(global), shifts(shifts_offset),
          has_shifts(shifts_offset > 0 && arrays.shifts) {
#pragma unroll 1
        for (int stage = 0; stage < stage_count; stage++)
            fetch(int(blockIdx.x) + stage * int(gridDim.x), stage, 0);
    }

    __device__ Tile<Stored> tile_at(int block, int stage) const {
        return {tiling, arrays, block, {Rows}, Extent::whole, int(threadIdx.x), stage};
    }

    // Calls solve(tile, its thread's shift).
    template <typename Solve>
    __device__ __forceinline__ void for_each_tile(const Outcome &outcome, Solve solve) const {
        for (int block = int(blockIdx.x), stage = 0, turn = 0; block < int(tiling.blocks);
             block += int(gridDim.x), turn += stage, stage ^= 1) {
            const Tile<Stored> tile = tile_at(block, stage);
            outcome.clear(tile);
            tile.await_tma(turn);
            await_copies<1>();
            deliver(outcome, tile, solve(tile, has_shifts ? shift(stage, tile.system) : Stored(0)));
            tile.await_store();
            fetch(block + stage_count * int(gridDim.x), stage, turn + 1);
        }
    }

  private:
    __device__ Stored &shift(int stage, int system) const {
        return (&shared_at<Stored>(shifts))[stage * tiling.systems + system];
    }

    __device__ __forceinline__ void fetch(int block, int stage, int turn) const {
        if (block < int(tiling.blocks)) {
            const Tile<Stored> tile = tile_at(block, stage);
            tile.template start_load<array_d>(turn);
            if (const int system = int(threadIdx.x); has_shifts && system < tile.system_count())
                copy_to_shared<Stored>(&shift(stage, system), tile.shift_of(system));
        }
        end_group_of_copies();
    }

    const Tiling &tiling;
    const Arrays<Stored> &arrays;
    int shifts;
    bool has_shifts;
};

} // namespace pcr

#endif
