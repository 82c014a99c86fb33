// Picks the grain and the tile for a shape, within the limits of the current card. The choice
// depends on the shape alone, never on the data or its alignment, so answers repeat bit for bit.
#ifndef KERNELS_LIBPCR_PLANNER_CUH
#define KERNELS_LIBPCR_PLANNER_CUH

#include "tiling.cuh"

#include <math.h>

namespace pcr {

struct Card {
    int threads, shared_bytes, cache_bytes, multiprocessors;

    cudaError_t read() {
        int device = 0;
        cudaError_t error = cudaGetDevice(&device);
        const auto ask = [&](int &value, cudaDeviceAttr attribute) {
            error = error ? error : cudaDeviceGetAttribute(&value, attribute, device);
        };
        ask(threads, cudaDevAttrMaxThreadsPerBlock);
        ask(shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin);
        ask(cache_bytes, cudaDevAttrL2CacheSize);
        ask(multiprocessors, cudaDevAttrMultiProcessorCount);
        return error;
    }

    // How many blocks of that much shared memory a multiprocessor holds. Each costs it 1 KiB more.
    int blocks_with(size_t bytes) const {
        constexpr size_t reserved = 1024;
        return int((size_t(shared_bytes) + reserved) / (bytes + reserved));
    }
};

// How many systems a tile may have: enough to fill one to six warps, or across the systems, runs of
// a sector or more. Shorter runs would waste more than a second pass costs.
constexpr int tile_widths = 6;
inline int systems_to_try(const pcr_shape &shape, int element_size, int team_size, int step) {
    constexpr int side_by_side[tile_widths] = {4, 8, 16, 24, 32, 64};
    const int systems = runs_go_across(shape)
                            ? std::max(side_by_side[step], sector_bytes / element_size)
                            : (step + 1) * warp_size / team_size;
    return int(std::clamp<int64_t>(systems, 1, shape.systems));
}

template <typename Method>
size_t shared_bytes(const TileSize &size, bool summarising) {
    return size.bytes() + Method::shared_bytes(size, summarising);
}

template <typename Method>
class Planner {
    static constexpr int element_size = int(sizeof(typename Method::Stored));

  public:
    Planner(const Card &limits, const pcr_shape &systems)
        : card(limits), shape(systems), across(runs_go_across(shape)) {}

    // The cheapest tile of whole systems, or if none fits, a tile of part of them.
    Plan choose() const {
        Plan best = {};
        double least = INFINITY;
        for (int grain = 0; grain < Method::grain_count; grain++) {
            const int team_size = int(ceil_div(shape.n, Method::grains[grain].rows));
            for (int step = 0; step < tile_widths; step++) {
                const Plan plan = {grain,
                                   {Method::grains[grain].rows},
                                   {int(shape.n),
                                    systems_to_try(shape, element_size, team_size, step), team_size,
                                    element_size, across}};
                if (const double cost = cost_of(plan); cost < least)
                    best = plan, least = cost;
            }
        }
        return least < INFINITY ? best : split_systems();
    }

  private:
    // How many such blocks a multiprocessor holds at once.
    int resident_blocks(const Plan &plan, bool summarising) const {
        if (int64_t(plan.size.team_size) * plan.size.systems > card.threads)
            return 0;
        return std::min(Method::grains[plan.grain].most_threads / plan.size.threads(),
                        card.shared_bytes / int(shared_bytes<Method>(plan.size, summarising)));
    }

    // What runs across the systems add to the time for memory. Only systems too long for wider
    // tiles should have short runs, or those of three sectors, which straddle lines.
    static double cost_of_runs(const TileSize &size) {
        constexpr double one_sector = 0.42;       // and a quarter of that for two
        constexpr double needlessly_short = 0.16; // for one sector, where a tile has few rows
        constexpr double straddling = 0.02, needlessly_straddling = 0.2;
        const int sectors = size.sectors();
        return one_sector / (sectors * sectors) +
               (sectors < 8 && size.rows < 128 ? needlessly_short / sectors : 0) +
               (sectors % 3 != 0  ? 0
                : size.rows > 256 ? straddling
                                  : needlessly_straddling);
    }

    // A soft maximum of the times for memory and for arithmetic, in units of the memory ceiling.
    // The constants are fitted to every candidate's time on an H100; they only rank the candidates.
    double cost_of(const Plan &plan) const {
        // A thread's work beyond its sweep, in rows: to start and finish, and for a level of PCR.
        constexpr double thread_work = 6.8, level_work = 0.28;
        constexpr double row_time = 0.25;
        // A block that is alone on its multiprocessor leaves nothing to run while it waits, the
        // more so if it is a single warp. These shrink with the number of blocks.
        constexpr double lone_block = 1.2, lone_warp = 1.6, lone_block_memory = 0.13;
        // Memory rests while a thread sweeps a row, and for this many rows' time as a block starts.
        constexpr double rest_in_sweep = 0.0049, block_start = 15;
        // Blocks this small finish faster than the card starts them.
        constexpr double tiny_array_bytes = 1024, tiny_block = 0.1;

        const int blocks = resident_blocks(plan, false);
        if (blocks == 0)
            return INFINITY;
        const TileSize &size = plan.size;
        const double rows = size.rows * size.systems;
        const double work = (plan.share.rows + thread_work + level_work * log2(size.team_size)) *
                            size.threads() / rows;
        const double idling = (lone_block + lone_warp * warp_size / size.threads()) / blocks;
        const double arithmetic = row_time * work * (1 + idling);
        const double memory = 1 + (across ? cost_of_runs(size) : 0) + lone_block_memory / blocks +
                              rest_in_sweep * plan.share.rows + block_start / rows +
                              (rows * element_size <= tiny_array_bytes ? tiny_block : 0);
        const auto square = [](double time) { return time * time; };
        return square(square(memory)) + square(square(arithmetic));
    }

    Plan split_systems() const {
        const int rows = Method::grains[0].rows,
                  systems =
                      across ? int(std::min<int64_t>(line_bytes / element_size, shape.systems)) : 1;
        const int64_t threads_in_system = ceil_div(shape.n, rows);
        for (int threads = across ? 256 : 128;; threads /= 2) {
            const int team_size =
                int(ceil_div(threads_in_system, ceil_div(threads_in_system, threads / systems)));
            const Plan plan = {0,
                               {rows},
                               {int(std::min<int64_t>(shape.n, team_size * rows)), systems,
                                team_size, element_size, across}};
            if (threads == warp_size || resident_blocks(plan, true) > 0)
                return plan;
        }
    }

    const Card &card;
    const pcr_shape &shape;
    bool across;
};

} // namespace pcr

#endif
