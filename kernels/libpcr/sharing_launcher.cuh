// Plans and queues the kernels of sharing.cuh, with as many blocks as the card runs at once.
#ifndef KERNELS_LIBPCR_SHARING_LAUNCHER_CUH
#define KERNELS_LIBPCR_SHARING_LAUNCHER_CUH

#include "launcher.cuh"
#include "sharing.cuh"

namespace pcr {

template <typename Method, bool Shifted>
class SharingLauncher : Launcher<typename Method::Stored> {
    using Stored = typename Method::Stored;
    using Base = Launcher<Stored>;
    using Base::card, Base::plan, Base::tiling;
    static constexpr Grain grain = Shifted ? Method::shifted_grain : Method::factored_grain;
    static constexpr int element_size = int(sizeof(Stored));

  public:
    SharingLauncher(const Card &limits, const pcr_shape &shape, const Arrays<Stored> &global)
        : Base(limits, shape, global, choose(limits, shape)) {}

    bool fits() const { return resident_blocks(card, plan.size) > 0 && this->fits_grid(); }

    cudaError_t queue(const Outcome &outcome, cudaStream_t stream) const {
        const SharingLayout layout = lay_out(plan.size);
        const int64_t at_once = int64_t(card.multiprocessors) * resident_blocks(card, plan.size);
        return this->launch_tiles(kernel(), std::min(tiling.blocks, at_once), size_t(layout.end),
                                  stream, outcome, layout);
    }

  private:
    static auto kernel() {
        if constexpr (Shifted)
            return solve_shifted<Method, grain.rows, grain.most_threads>;
        else
            return solve_factored<Method, grain.rows, grain.most_threads>;
    }

    static SharingLayout lay_out(const TileSize &size) {
        int levels = 0;
        while (1 << levels < size.team_size)
            levels++;
        // Odd, so that neighbouring tapes lie in different banks.
        const int length = Shifted ? 0 : (5 * grain.rows + 3 * levels + 3) | 1;
        const int tapes = int(whole_vectors(size.bytes() + Method::shared_bytes(size, false)));
        const int matrix = tapes + size.team_size * length * int(sizeof(typename Method::Working));
        return {matrix, tapes, length,
                matrix + SharedMatrix<Stored, grain.rows>::bytes(size.team_size)};
    }

    static int resident_blocks(const Card &card, const TileSize &size) {
        if (size.threads() > card.threads)
            return 0;
        return std::min(grain.most_threads / size.threads(),
                        card.blocks_with(size_t(lay_out(size).end)));
    }

    // Blocks of four warps did best on an H100: smaller ones spend too much on their own tapes, and
    // larger ones leave too few to run while one waits. Runs across the systems are two sectors or
    // more, unless that leaves room for only one block.
    static Plan choose(const Card &card, const pcr_shape &shape) {
        constexpr int usual_threads = 4 * warp_size;
        const bool across = runs_go_across(shape);
        const int team_size = Share{grain.rows}.threads_for(int(shape.n));
        const auto tile_of = [&](int systems) {
            return TileSize{int(shape.n), int(std::min<int64_t>(systems, shape.systems)),
                            team_size,    element_size,
                            across,       true};
        };
        int systems = std::max(usual_threads / team_size, 1);
        if (across) {
            systems = 2 * sector_bytes / element_size;
            while (2 * systems * team_size <=
                   (Shifted ? usual_threads : grain.most_threads * 3 / 8))
                systems *= 2;
        }
        const int fewest = across ? sector_bytes / element_size : 1;
        while (systems / 2 >= fewest && resident_blocks(card, tile_of(systems)) < 2)
            systems /= 2;
        return {0, {grain.rows}, tile_of(systems)};
    }
};

} // namespace pcr

#endif
