// Moves a block's tile between global and shared memory, by its threads or by the copy engine.
// Every thread of the block calls these together.
#ifndef KERNELS_LIBPCR_TRANSFER_CUH
#define KERNELS_LIBPCR_TRANSFER_CUH

#include "engine_copies.cuh"
#include "thread_copies.cuh"

namespace pcr {

template <typename Stored>
class Transfer : protected Footprint<Stored> {
  public:
    // Starts to copy the arrays from `First` on. await_engine() and await_copies() must follow.
    // `turn` counts the block's earlier loads into the same stage.
    template <int First>
    __device__ __forceinline__ void start_load(int turn) const {
        if (!uses_engine())
            start_load_by_threads<First>();
        else if (is_first_warp())
            start_load_by_engine<First>(footprint(), turn);
    }
    __device__ void await_engine(int turn) const {
        if (uses_engine() && threadIdx.x == 0)
            engine::await(arrival_of(footprint()), turn);
    }

    // Writes out what the threads have left in place of d.
    __device__ __forceinline__ void store() const {
        if (uses_engine())
            engine::show_writes();
        __syncthreads();
        if (!uses_engine())
            for_each_unit(footprint(), [&](auto unit, int offset, int64_t at) {
                this->template store_unit<decltype(unit)>(offset, at);
            });
        else if (is_first_warp())
            store_by_engine(footprint());
    }
    // Before a load into the same place. store() has waited for the engine, but not for the lanes
    // that copy the ragged ends.
    __device__ void await_store() const {
        if (uses_engine())
            __syncwarp();
        else
            __syncthreads();
    }

  protected:
    using Footprint<Stored>::Footprint;

    template <int First>
    __device__ __forceinline__ void start_load_by_threads() const {
        for_each_unit(footprint(), [&](auto unit, int offset, int64_t at) {
            this->template load_unit<First, decltype(unit)>(offset, at);
        });
    }

  private:
    __device__ const Footprint<Stored> &footprint() const { return *this; }
    __device__ bool uses_engine() const {
        return engine::is_compiled && std::is_floating_point_v<Stored> &&
               this->tiling.mover != Mover::threads;
    }
};

} // namespace pcr

#endif
