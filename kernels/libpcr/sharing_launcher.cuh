// Plans and queues the kernels of sharing.cuh, with as many blocks as the card runs at once.
#ifndef KERNELS_LIBPCR_SHARING_LAUNCHER_CUH
#define KERNELS_LIBPCR_SHARING_LAUNCHER_CUH

#include "launcher.cuh"
#include "sharing.cuh"

namespace pcr {

template <typename Method, bool Shifted>
class SharingLauncher : public Launcher<typename Method::Stored> {
    using Stored = typename Method::Stored;
    using Base = Launcher<Stored>;
    using Base::card, Base::plan, Base::tiling;
    static constexpr Builds builds = Shifted ? Method::shifted_builds : Method::factored_builds;

  public:
    static Planner planner(const Card &card, const pcr_shape &shape) {
        const auto bytes = [](const Plan &plan) { return size_t(lay_out(plan).end); };
        return {card, shape, builds, sizeof(Stored), true, bytes};
    }

    using Base::Base;

    cudaError_t queue(const Outcome &outcome, cudaStream_t stream) const {
        const SharingLayout layout = lay_out(plan);
        const int64_t at_once =
            int64_t(card.multiprocessors) *
            resident_blocks(card, plan, builds.grains[plan.grain].most_threads, size_t(layout.end));
        return with_known_index<builds.count()>(plan.grain, [&](auto index) {
            return this->launch_tiles(kernel<index>(), std::min(tiling.blocks, at_once),
                                      size_t(layout.end), stream, outcome, layout);
        });
    }

  private:
    template <int Index>
    static auto kernel() {
        constexpr Grain grain = builds.grains[Index];
        if constexpr (Shifted)
            return solve_shifted<Method, grain.rows, grain.most_threads,
                                 grain.room == Grain::tight>;
        else
            return solve_factored<Method, grain.rows, grain.most_threads>;
    }

    // The sweep, each level of PCR, a ring, the ends, and the substitution each start a frame.
    static int tape_frames(const Plan &plan) {
        const auto frames = [](int factors) {
            return int(ceil_div(factors, Frame<typename Method::Working>::width));
        };
        const int rows = plan.share.rows;
        return (frames(3 * rows) + (plan.size.levels() + 1) * frames(3) + frames(2) +
                frames(2 * (rows - 1))) |
               1;
    }

    static SharingLayout lay_out(const Plan &plan) {
        const TileSize &size = plan.size;
        const int extras = round_up(int(shared_bytes<Method>(size, false)), vector_bytes);
        const int frames = Shifted ? 0 : tape_frames(plan);
        const int shifts = Shifted ? stage_count * size.systems * size.element_size : 0;
        const int matrix =
            extras + round_up(shifts, vector_bytes) + size.team_size * frames * vector_bytes;
        return {matrix, matrix + shared_matrix_bytes<Stored>(plan), extras, frames};
    }
};

} // namespace pcr

#endif
