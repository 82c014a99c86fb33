// How a shape is cut into tiles, one for each block. A tile is some rows of some systems. It lies
// in shared memory as it does in global memory: as runs, which go along the systems or across them.
// Whatever the host can work out is worked out here, since every thread would have to repeat it.
#ifndef KERNELS_LIBPCR_TILING_CUH
#define KERNELS_LIBPCR_TILING_CUH

#include "pcr.h"
#include "team.cuh"
#include "warp.cuh"

#include <algorithm>
#include <numeric>

namespace pcr {

constexpr int vector_bytes = 16, sector_bytes = 32, line_bytes = 128;
constexpr int line_shift = 7, no_gaps = 31, box_limit = 256;

// A tile that is only d has two stages. Its threads sit in pairs, which read each factor as one.
constexpr int stage_count = 2, sharing_abreast = 2;

enum ArrayIndex { array_a, array_b, array_c, array_d, array_count };

constexpr int64_t ceil_div(int64_t dividend, int64_t divisor) {
    return (dividend + divisor - 1) / divisor;
}
template <typename Number>
constexpr Number round_up(Number number, int multiple) {
    return Number(ceil_div(int64_t(number), multiple) * multiple);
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
    int full, last; // in a tile
    int64_t step;   // from tile to tile
    Divisor tiles;

    Cut() = default;
    Cut(int64_t count, int size, int64_t spacing)
        : full(size), last(int((count - 1) % size + 1)), step(size * spacing),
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

inline bool runs_go_across(const pcr_shape &shape) {
    return shape.systems > 1 && shape.system_stride < shape.row_stride;
}

struct TileSize {
    int rows, systems, team_size;
    int element_size;
    bool across;
    bool rhs_only = false; // the tile has no a, b and c
    bool boxed = false;    // it has room for whole boxes
    // Elements after each run, so that it lies as far from a 16-byte boundary as it does in the
    // arrays, and whole vectors can bring it.
    int skew = 0;

    int threads() const { return round_up(systems * team_size, warp_size); }
    int levels() const { return team_size > 1 ? 32 - __builtin_clz(unsigned(team_size - 1)) : 0; }
    int abreast() const {
        return across ? systems : rhs_only ? std::gcd(systems, sharing_abreast) : 1;
    }
    int runs() const { return across ? rows : systems; }
    int length() const { return across ? systems : rows; }
    int sectors() const { return std::max(length() * element_size / sector_bytes, 1); } // in a run
    int elements() const { return rows * systems; }
    int width() const { return vector_bytes / element_size; }
    // Short systems would meet in the same banks if they lay one sector apart, or an even number.
    // The gaps slow the copies. That costs more in a tile of d alone, so fewer of those spread.
    bool is_spread() const {
        const int bytes = rows * element_size;
        return !across && systems > 1 && team_size < (rhs_only ? 6 : 12) &&
               (bytes == sector_bytes || bytes % (2 * sector_bytes) == 0);
    }
    int padded_length() const { return round_up(length() + is_spread(), width()) + skew; }
    // A box that is longer than the systems leaves the gaps that spread them.
    bool suits_boxes(const pcr_shape &shape) const {
        const bool is_one_box = rows < box_limit && systems <= box_limit;
        return across ? shape.row_stride % width() == 0
                      : is_spread() && rows * element_size >= line_bytes && is_one_box;
    }
    // Every box starts a line of shared memory.
    int boxes() const { return int(ceil_div(runs(), box_limit)); }
    int runs_in_box() const {
        constexpr int sectors_in_line = line_bytes / sector_bytes;
        return boxes() == 1 ? runs() : round_up(int(ceil_div(runs(), boxes())), sectors_in_line);
    }
    // With room for the filler row, and to start anywhere in a line.
    int array_bytes() const {
        const int room = boxed ? boxes() * runs_in_box() : runs();
        return round_up(room * padded_length() * element_size + vector_bytes, line_bytes) +
               line_bytes;
    }
    size_t bytes() const {
        return size_t(rhs_only ? stage_count : array_count) * size_t(array_bytes());
    }
};

// Whether a block asks the L2 cache for a later block's tile. It is moot where that cannot be done.
enum class Prefetch { moot, declined, chosen };

struct Plan {
    int grain;
    Share share;
    TileSize size;
    Prefetch prefetch = Prefetch::moot;
    bool by_tma = true; // if the card and the arrays allow it
};

// What copies the bulk of a tile.
enum class Mover { threads, tma_by_run, tma_by_box };

struct Tiling {
    pcr_shape shape;
    int rows, systems, threads; // of a full tile
    Share share;
    int parts; // tiles in a system
    int64_t blocks;

    int across; // runs go across the systems
    Cut row_cut, system_cut;
    int lead; // systems that the first tile of a group lacks, so that the others start on a sector
    Divisor abreast;       // how many systems' threads alternate
    Divisor team;          // threads in a system
    Divisor systems_apart; // systems

    // In shared memory, in bytes.
    int row_step, system_step;
    int array_step; // 0 if there is only d
    int stage_step;
    int free_shared; // where the arrays end
    int gap_shift;   // a vector is left out after each 2^gap_shift bytes of a single run

    __device__ int with_gaps(int bytes) const {
        return bytes + (bytes >> gap_shift) * vector_bytes;
    }

    Mover mover;
    int boxes, runs_in_box;
    int dense;                          // the runs touch in global memory
    int single_run;                     // and in shared memory too, so they are copied as one
    int vectors;                        // copies may move 16 bytes
    int pitch;                          // from one run to the next in shared memory, in elements
    int64_t element_stride, run_stride; // in global memory
    Crew vector_crew, single_crew, matrix_crew, skew_crew;
    int direct; // each thread stores its own unknowns
    // From the second on, so many tiles of a group have neighbours to fill their skewed vectors.
    // Such a tile must start on a multiple of skew_mask + 1 bytes.
    int skewed_columns, skew_mask;

    int blocks_ahead;   // whose tile a block asks the L2 cache to fetch
    int stretch_blocks; // a power of two, whose runs lie end to end
    Divisor stretch_lines;
};

// How far the five arrays lie from a 16-byte boundary.
enum class Alignment { unlike, alike, on_it };

// The least skew with which no vector reaches from one run into the next. Doubles gain nothing.
inline int skew_for(const pcr_shape &shape, const TileSize &size) {
    constexpr int by_remainder[] = {0, 5, 2, 3};
    const bool may_skew = size.across && shape.system_stride == 1 && size.width() == 4;
    return may_skew ? by_remainder[shape.row_stride % 4] : 0;
}

inline void choose_copies(Tiling &tiling, const TileSize &size, Alignment alignment) {
    const int length = size.length(), width = size.width(), run_bytes = length * size.element_size;
    tiling.element_stride = size.across ? tiling.shape.system_stride : tiling.shape.row_stride;
    tiling.run_stride = size.across ? tiling.shape.row_stride : tiling.shape.system_stride;
    tiling.dense = tiling.element_stride == 1 && !size.skew &&
                   (size.runs() == 1 || tiling.run_stride == length);
    // A line that is copied in pieces costs as much as that many, so gaps come only between lines.
    const bool gaps =
        tiling.dense && size.is_spread() && run_bytes < line_bytes && alignment == Alignment::on_it;
    tiling.gap_shift = gaps ? line_shift : no_gaps;
    tiling.single_run = tiling.dense && (!size.is_spread() || gaps || run_bytes == sector_bytes);
    tiling.vectors = alignment != Alignment::unlike && tiling.element_stride == 1 &&
                     (tiling.single_run || tiling.run_stride % width == 0);
    tiling.pitch = tiling.single_run ? length : size.padded_length();
    tiling.boxes = size.boxes(), tiling.runs_in_box = size.runs_in_box();

    const int copied = tiling.single_run ? size.runs() * length : length;
    tiling.vector_crew = {copied / width, tiling.threads};
    tiling.single_crew = {tiling.vectors ? 2 * (width - 1) : copied, tiling.threads};
    tiling.matrix_crew = {length, tiling.threads};
    tiling.direct = size.across && !tiling.dense && run_bytes >= sector_bytes;
    if (const int lanes = length / width + 1;
        size.skew && alignment != Alignment::unlike && tiling.threads >= width * lanes) {
        tiling.skew_crew = {lanes, tiling.threads / (width * lanes) * width * lanes};
        tiling.skewed_columns = int(
            std::clamp<int64_t>((tiling.shape.systems - (width - 1)) / length - 1, 0, INT32_MAX));
        tiling.skew_mask = std::gcd(size.skew, width) * size.element_size - 1;
    }

    constexpr int stretch_bytes = 1024;
    tiling.stretch_blocks =
        size.across && stretch_bytes % run_bytes == 0 ? stretch_bytes / run_bytes : 1;
    tiling.stretch_lines = ceil_div(tiling.stretch_blocks * run_bytes, line_bytes);
}

inline Tiling lay_out_tiles(const pcr_shape &shape, const Plan &plan, Alignment alignment,
                            int lead) {
    const TileSize &size = plan.size;
    Tiling tiling = {};
    tiling.shape = shape, tiling.share = plan.share, tiling.across = size.across;
    tiling.rows = size.rows, tiling.systems = size.systems, tiling.threads = size.threads();
    tiling.row_cut = {shape.n, size.rows, shape.row_stride};
    tiling.system_cut = {shape.systems + lead, size.systems, shape.system_stride};
    tiling.lead = lead, tiling.parts = tiling.row_cut.tiles.value;
    tiling.blocks = tiling.parts * ceil_div(shape.systems + lead, size.systems) * shape.groups;
    tiling.abreast = size.abreast(), tiling.team = size.team_size;
    tiling.systems_apart = size.systems;

    choose_copies(tiling, size, alignment);
    tiling.row_step = (size.across ? tiling.pitch : 1) * size.element_size;
    tiling.system_step = (size.across ? 1 : tiling.pitch) * size.element_size;
    tiling.array_step = size.rhs_only ? 0 : size.array_bytes();
    tiling.stage_step = size.array_bytes();
    tiling.free_shared = int(size.bytes());
    return tiling;
}

} // namespace pcr

#endif
