// What every method does on the host: it lays a plan over the arrays, and launches a block a tile.
#ifndef KERNELS_LIBPCR_LAUNCHER_CUH
#define KERNELS_LIBPCR_LAUNCHER_CUH

#include "outcome.cuh"
#include "overlap.cuh"
#include "planner.cuh"
#include "request.h"

namespace pcr {

template <typename Stored>
class Launcher {
  public:
    Launcher(const Card &limits, const pcr_shape &shape, const Arrays<Stored> &global,
             const Plan &chosen)
        : card(limits), arrays(global), plan(chosen),
          tiling(lay_out_tiles(shape, plan, alignment_of(shape), lead_of(shape))) {
        tiling.mover = choose_mover();
        // Far enough ahead to hide the latency of memory, and near enough to be still in the cache.
        const int share_of_cache = !tiling.across ? 9 : tiling.rows < 160 ? 12 : 6;
        if (!is_long() && plan.prefetch != Prefetch::declined &&
            !(tiling.across && tiling.mover == Mover::tma_by_box) &&
            !card.caches(shape, sizeof(Stored)))
            tiling.blocks_ahead =
                card.cache_bytes / share_of_cache /
                ((shape.shared_matrix ? 2 : array_count) * plan.size.array_bytes());
    }

    bool fits_grid() const { return tiling.blocks <= INT32_MAX / 2; }

  protected:
    bool is_long() const { return tiling.parts > 1; }
    int64_t system_count() const { return tiling.shape.systems * tiling.shape.groups; }

    template <typename Kernel, typename... Rest>
    cudaError_t launch_tiles(Kernel kernel, int64_t blocks, size_t shared_bytes,
                             cudaStream_t stream, const Rest &...rest) const {
        constexpr size_t granted_unasked = size_t(48) * 1024;
        if (shared_bytes > granted_unasked)
            if (cudaError_t error = cudaFuncSetAttribute(
                    kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, card.shared_bytes))
                return error;
        return launch_overlapping(kernel, blocks, tiling.threads, shared_bytes, stream, tiling,
                                  arrays, rest...);
    }

    Card card;
    Arrays<Stored> arrays;
    Plan plan;
    Tiling tiling;

  private:
    Mover choose_mover() {
        if (!arrays.x || !plan.by_tma || !card.suits_tma(tiling.shape) || !tiling.vectors ||
            tiling.gap_shift != no_gaps)
            return Mover::threads;
        if (tiling.single_run)
            return Mover::tma_by_run;
        return describe_arrays() ? Mover::tma_by_box : Mover::threads;
    }

    // Fails if the arrays do not start, and their runs and groups do not lie, on whole vectors.
    bool describe_arrays() {
        const pcr_shape &shape = tiling.shape;
        constexpr auto bytes = [](int64_t count) { return uint64_t(count) * sizeof(Stored); };
        const int64_t length = tiling.across ? shape.systems : shape.n,
                      runs = tiling.across ? shape.n : shape.systems;
        if (!plan.size.boxed || tiling.lead > 0 || bytes(length) % vector_bytes != 0 ||
            bytes(plan.size.length()) % sector_bytes != 0 || shape.systems > INT32_MAX)
            return false;
        const uint64_t counts[] = {uint64_t(length), uint64_t(runs), uint64_t(shape.groups)};
        const uint64_t strides[] = {
            bytes(tiling.run_stride),
            bytes(shape.groups > 1 ? shape.group_stride : tiling.run_stride * runs)};
        const Stored *const all[] = {arrays.a, arrays.b, arrays.c, arrays.d, arrays.x};
        for (int array = shape.shared_matrix ? array_d : array_a; array <= array_count; array++)
            if (!tma::describe(arrays.maps[array], all[array], sizeof(Stored), counts, strides,
                               unsigned(tiling.pitch), unsigned(tiling.runs_in_box)))
                return false;
        return true;
    }

    // Where every run across the systems would start equally far inside a sector, as with a halo,
    // tiles start where memory's lines do. The halves of a complex system stay together.
    int lead_of(const pcr_shape &shape) const {
        const size_t address = reinterpret_cast<size_t>(arrays.d), size = sizeof(Stored);
        const size_t run = size_t(plan.size.systems) * size;
        const bool helps = plan.size.across && shape.system_stride == 1 &&
                           shape.systems > plan.size.systems && address % sector_bytes != 0 &&
                           size_t(shape.row_stride | shape.group_stride) * size % vector_bytes == 0;
        return helps && address % (size << arrays.is_complex) == 0
                   ? int(address % std::gcd(run, size_t(line_bytes)) / size)
                   : 0;
    }

    Alignment alignment_of(const pcr_shape &shape) const {
        const auto offset = [](const Stored *array) {
            return reinterpret_cast<size_t>(array) % vector_bytes;
        };
        const size_t of_d = offset(arrays.d);
        if (offset(arrays.x) != of_d ||
            (!shape.shared_matrix &&
             (offset(arrays.a) != of_d || offset(arrays.b) != of_d || offset(arrays.c) != of_d)))
            return Alignment::unlike;
        return of_d == 0 && size_t(shape.group_stride) * sizeof(Stored) % vector_bytes == 0
                   ? Alignment::on_it
                   : Alignment::alike;
    }
};

// A Solver is a Launcher that is made from a card, a shape, arrays and perhaps a plan, and offers
// workspace_bytes() and queue().
template <typename Solver, typename Stored>
pcr_status run_solver(size_t *workspace_needed, const Request &request) {
    Card card;
    if (card.read() != cudaSuccess)
        return PCR_CUDA_FAILURE;
    const auto typed = [](const void *array) { return static_cast<const Stored *>(array); };
    const Solver solver(card, request.shape,
                        {typed(request.a), typed(request.b), typed(request.c), typed(request.d),
                         static_cast<Stored *>(request.x), typed(request.shifts), request.pinned,
                         request.is_complex},
                        request.plan);
    if (!solver.fits_grid())
        return PCR_BAD_SHAPE;

    // With room to align it, the caller's workspace may start anywhere.
    const size_t bytes = solver.workspace_bytes();
    *workspace_needed = bytes > 0 ? bytes + vector_bytes : 0;
    if (!request.x)
        return PCR_OK;
    if (bytes > 0 && (!request.workspace || request.workspace_bytes < *workspace_needed))
        return PCR_WORKSPACE_TOO_SMALL;
    char *workspace = static_cast<char *>(request.workspace);
    if (bytes > 0)
        workspace += vector_bytes - reinterpret_cast<size_t>(workspace) % vector_bytes;

    model_flush_to_zero(sizeof(Stored));
    return solver.queue({request.system_status, {}}, workspace, request.stream) == cudaSuccess
               ? PCR_OK
               : PCR_CUDA_FAILURE;
}

template <template <typename> class Solver>
pcr_status run_in_precision(size_t *workspace_needed, const Request &request) {
    return request.element_size == sizeof(float)
               ? run_solver<Solver<float>, float>(workspace_needed, request)
               : run_solver<Solver<double>, double>(workspace_needed, request);
}

} // namespace pcr

#endif
