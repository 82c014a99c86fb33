// The method that computes in the type it stores: PCR_HYBRID. passes.cuh says what a method offers.
#ifndef KERNELS_LIBPCR_PLAIN_CUH
#define KERNELS_LIBPCR_PLAIN_CUH

#include "sharing.cuh"

namespace pcr {

template <typename Real>
struct Plain {
    using Stored = Real;
    using Working = Real;
    using Coarser = Plain;
    static constexpr bool has_short_cut = false, summarises_quickly = false, warns = false;

    // Doubles have registers for fewer grains.
    static constexpr int most_threads = 4096 / int(sizeof(Real));
    static constexpr Grain grains[] = {
        {9, most_threads}, {17, most_threads / 2}, {33, most_threads * 3 / 8}};
    static constexpr int grain_count = sizeof(Real) == sizeof(float) ? 3 : 2;
    static constexpr Grain factored_grain = {17, sizeof(Real) == sizeof(float) ? 1024 : 640};
    static constexpr Grain shifted_grain = {17, sizeof(Real) == sizeof(float) ? 640 : 384};

    static size_t shared_bytes(const TileSize &size, bool /*summarising*/) {
        return Team<Real>::shared_bytes(size.threads());
    }

    template <int Rows, typename RowsOf, typename Factors = FreshFactors>
    static __device__ __forceinline__ Answer<Real, Rows>
    solve_rows(const Tile<Real> &tile, const RowsOf &rows, Ends<Real> ends, Factors factors = {}) {
        Team<Real> team(tile.seat, tile.free_shared());
        Reduction<Real, Rows, AnyPivot, Real, Factors> reduction(team, factors);
        return {reduction.solve(ends, rows.absent, [&](int i) { return rows.at(i); }), true};
    }

    template <int Rows, bool Tight>
    static __device__ __forceinline__ Answer<Real, Rows> solve(const Tile<Real> &tile, EndKind kind,
                                                               Warnings) {
        return solve_rows<Rows>(tile, tile.rows, {kind});
    }

    template <int Rows>
    static __device__ __forceinline__ Answer<Real, Rows> finish(const Tile<Real> &tile,
                                                                Ends<Real> ends, int /*warning*/) {
        return solve_rows<Rows>(tile, tile.rows, ends);
    }

    template <int Rows>
    static __device__ __forceinline__ Summary<Real> summarise(const Tile<Real> &tile, Warnings) {
        Team<Real> team(tile.seat, tile.free_shared());
        const auto row_at = [&](int i) { return tile.rows.at(i); };
        return Reduction<Real, Rows>(team).summarise(tile.rows.absent, row_at);
    }

    struct Findings {};

    template <int Rows>
    static __device__ __forceinline__ Findings factor(const Tile<Real> &tile,
                                                      const SharedRows<Real> &rows,
                                                      Recorder<Real> recorder, EndKind kind) {
        solve_rows<Rows>(tile, rows, {kind}, recorder);
        return {};
    }

    template <int Rows>
    static __device__ __forceinline__ Answer<Real, Rows>
    apply(const Tile<Real> &tile, const SharedRows<Real> &rows, Player<Real> player, EndKind kind,
          Findings) {
        return solve_rows<Rows>(tile, rows, {kind}, player);
    }
};

} // namespace pcr

#endif
