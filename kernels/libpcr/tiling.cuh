// How a shape is cut into tiles, one for each block. A tile is some rows of some systems. It lies
// in shared memory as it does in global memory: as runs, which go along the systems or across them.
// Whatever the host can work out is worked out here, since every thread would have to repeat it.
#ifndef KERNELS_LIBPCR_TILING_CUH
#define KERNELS_LIBPCR_TILING_CUH

#include "pcr.h"
#include "team.cuh"

#include <algorithm>

namespace pcr {

constexpr int warp_size = 32, vector_bytes = 16, sector_bytes = 32, line_bytes = 128;

enum ArrayIndex { array_a, array_b, array_c, array_d, array_count };

constexpr int64_t ceil_div(int64_t dividend, int64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}
constexpr int round_up(int number, int multiple) {
    return int(ceil_div(number, multiple)) * multiple;
}

// Division of a number below 2^31 by a fixed one, as a multiplication.
struct Divisor {
    int value;
    unsigned multiplier, shift = 0;

    Divisor(int64_t divisor = 1) : value(int(std::clamp<int64_t>(divisor, 1, INT32_MAX))) {
        while ((int64_t(1) << shift) < value)
            shift++;
        multiplier = unsigned((((int64_t(1) << shift) - value) << 32) / value + 1);
    }
    __device__ int divide(int &remainder, int dividend) const {
        int quotient =
            int((__umulhi(unsigned(dividend), multiplier) + unsigned(dividend)) >> shift);
        remainder = dividend - quotient * value;
        return quotient;
    }
};

// The rows, or the systems of a group, cut into tiles.
struct Cut {
    int full, last;       // in a tile
    int64_t stride, step; // from one to the next, and from tile to tile
    Divisor tiles;

    Cut() = default;
    Cut(int64_t count, int size, int64_t spacing)
        : full(size), last(int((count - 1) % size + 1)), stride(spacing), step(size * spacing),
          tiles(ceil_div(count, size)) {}
    __device__ int size_of(int tile) const { return tile == tiles.value - 1 ? last : full; }
};

// How a block's threads share out copies: `lanes` of them to a run, and so many runs at a time.
struct Crew {
    Divisor lanes;
    int runs;

    Crew() = default;
    Crew(int copies_in_run, int threads)
        : lanes(std::min(copies_in_run, threads)), runs(threads / lanes.value) {}
};

// How a team shares out its rows. Each thread has `rows` of them, but the first has what is left:
// from 1 + `spare` to `rows` + `spare`, unless the team has fewer.
struct Share {
    int rows, spare = 0;

    __host__ __device__ int threads_for(int count) const {
        return count > spare ? (count - spare + rows - 1) / rows : 1;
    }
};

// One build of a kernel. More rows a thread spread its fixed costs, but need more registers.
struct Grain {
    int rows;           // odd, so that a warp finds its rows in different banks of shared memory
    int most_threads;   // that a multiprocessor has registers for
    bool tight = false; // too few of them for a solution and its correction at once
};

inline bool runs_go_across(const pcr_shape &shape) {
    return shape.systems > 1 && shape.system_stride < shape.row_stride;
}

struct TileSize {
    int rows, systems, team_size;
    int element_size;
    bool across;
    bool rhs_only = false; // the tile has no a, b and c

    int threads() const { return round_up(systems * team_size, warp_size); }
    int runs() const { return across ? rows : systems; }
    int length() const { return across ? systems : rows; }
    int sectors() const { return std::max(length() * element_size / sector_bytes, 1); } // in a run
    int width() const { return vector_bytes / element_size; }
    // Short systems a multiple of 64 bytes apart would meet in the same banks.
    bool is_spread() const {
        return !across && systems > 1 && team_size < 12 && rows * element_size % 64 == 0;
    }
    int padded_length() const { return round_up(length() + is_spread(), width()); }
    // With room for the filler row, and to start anywhere in a line.
    int array_bytes() const {
        return round_up(runs() * padded_length() * element_size + vector_bytes, line_bytes) +
               line_bytes;
    }
    size_t bytes() const { return size_t(rhs_only ? 1 : array_count) * size_t(array_bytes()); }
};

struct Plan {
    int grain;
    Share share;
    TileSize size;
};

struct Tiling {
    pcr_shape shape;
    int rows, systems, team_size, threads; // of a full tile
    Share share;
    int parts; // tiles in a system
    int64_t blocks;

    int across;            // runs, and so neighbouring threads, go across the systems
    Cut inner, outer;      // along a run, and from run to run
    Divisor seats;         // splits a thread's index in the same way
    Divisor systems_apart; // splits it as if neighbours went across

    int dense;       // the runs touch in global memory
    int single_run;  // and in shared memory too, so they are copied as one
    int vectors;     // copies may move 16 bytes
    int pitch;       // from one run to the next in shared memory
    int array_step;  // from one array to the next in shared memory; 0 if there is only d
    int free_shared; // where the arrays end
    Crew vector_crew, single_crew, matrix_crew;

    int blocks_ahead; // whose tile a block asks the L2 cache to fetch
    Divisor lines_in_run;
    int runs_in_line;
};

inline void choose_copies(Tiling &tiling, const TileSize &size, bool aligned_alike) {
    const int length = size.length(), width = size.width(), run_bytes = length * size.element_size;
    tiling.dense = tiling.inner.stride == 1 && (size.runs() == 1 || tiling.outer.stride == length);
    tiling.single_run = tiling.dense && !size.is_spread();
    tiling.vectors = aligned_alike && tiling.inner.stride == 1 &&
                     (tiling.single_run || tiling.outer.stride % width == 0);
    tiling.pitch = tiling.single_run ? length : size.padded_length();
    tiling.array_step = size.rhs_only ? 0 : size.array_bytes();
    tiling.free_shared = int(size.bytes());

    const int copied = tiling.single_run ? size.runs() * length : length;
    tiling.vector_crew = {copied / width, tiling.threads};
    tiling.single_crew = {tiling.vectors ? 2 * (width - 1) : copied, tiling.threads};
    tiling.matrix_crew = {length, tiling.threads};
    tiling.lines_in_run = ceil_div(run_bytes, line_bytes);
    tiling.runs_in_line = size.across && line_bytes % run_bytes == 0 ? line_bytes / run_bytes : 1;
}

// `aligned_alike`: the five arrays lie equally far from a 16-byte boundary.
inline Tiling lay_out_tiles(const pcr_shape &shape, const Plan &plan, bool aligned_alike) {
    const TileSize &size = plan.size;
    Tiling tiling = {};
    tiling.shape = shape;
    tiling.across = size.across;
    tiling.rows = size.rows;
    tiling.systems = size.systems;
    tiling.team_size = size.team_size;
    tiling.threads = size.threads();

    const Cut rows(shape.n, size.rows, shape.row_stride);
    const Cut systems(shape.systems, size.systems, shape.system_stride);
    tiling.inner = size.across ? systems : rows;
    tiling.outer = size.across ? rows : systems;
    tiling.seats = size.across ? size.systems : size.team_size;
    tiling.systems_apart = size.systems;
    tiling.share = plan.share;
    tiling.parts = rows.tiles.value;
    tiling.blocks = tiling.parts * ceil_div(shape.systems, size.systems) * shape.groups;
    choose_copies(tiling, size, aligned_alike);
    return tiling;
}

} // namespace pcr

#endif
