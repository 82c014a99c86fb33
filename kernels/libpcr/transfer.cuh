// Moves a block's tile between global and shared memory, by its threads or by TMA.
// Every thread of the block calls these together.
#ifndef KERNELS_LIBPCR_TRANSFER_CUH
#define KERNELS_LIBPCR_TRANSFER_CUH

#include "thread_copies.cuh"
#include "tma_copies.cuh"

namespace pcr {

template <typename Stored>
class Transfer : public Footprint<Stored> {
  public:
    // Starts to copy the arrays from `First` on. await_tma() and await_copies() must follow.
    // `turn` counts the block's earlier loads into the same stage.
    template <int First>
    __device__ __forceinline__ void start_load(int turn) const {
        if (!uses_tma())
            start_load_by_threads<First>();
        else if (is_first_warp())
            start_load_by_tma<First>(*this, turn);
    }
    __device__ void await_tma(int turn) const {
        if (uses_tma() && threadIdx.x == 0)
            tma::await(arrival_of(*this), turn);
    }

    __device__ bool stores_directly() const { return !uses_tma() && this->tiling.direct; }

    // Writes out what the threads have left in place of d.
    __device__ __forceinline__ void store() const {
        if (uses_tma())
            tma::show_writes();
        __syncthreads();
        if (!uses_tma())
            for_each_unit(*this, [&](auto unit, int offset, int64_t at) {
                this->template store_unit<decltype(unit)>(offset, at);
            });
        else if (is_first_warp())
            store_by_tma(*this);
    }
    // Before a load into the same place. store() has waited for TMA, but not for the lanes
    // that copy the ragged ends.
    __device__ void await_store() const {
        if (uses_tma())
            __syncwarp();
        else
            __syncthreads();
    }

  protected:
    using Footprint<Stored>::Footprint;

    template <int First>
    __device__ __forceinline__ void start_load_by_threads() const {
        const auto load = [&](auto unit, int offset, int64_t at) {
            this->template load_unit<First, decltype(unit)>(offset, at);
        };
        if (!for_each_skewed_vector(*this, load))
            for_each_unit(*this, load);
    }

  private:
    __device__ bool uses_tma() const {
        return tma::is_compiled && std::is_floating_point_v<Stored> &&
               this->tiling.mover != Mover::threads;
    }
};

} // namespace pcr

#endif
