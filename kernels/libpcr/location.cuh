// Where a block's tile lies: in the caller's arrays, and in shared memory, where a, b, c and d come
// one after another.
#ifndef KERNELS_LIBPCR_LOCATION_CUH
#define KERNELS_LIBPCR_LOCATION_CUH

#include "async_copy.cuh"
#include "tiling.cuh"
#include "tma.cuh"

namespace pcr {

template <typename Stored>
struct Arrays {
    const Stored *a, *b, *c, *d;
    Stored *x;

    // These count only with a shared matrix. They and the status go by the caller's systems.
    const Stored *shifts = nullptr;
    int64_t pinned = PCR_NO_PIN;
    int is_complex = 0;     // each of those is two here, its real part and its imaginary part
    bool is_coarse = false; // these are the rows that join_tiles made

    tma::Map maps[array_count + 1] = {}; // of a, b, c, d and x, if they move by the box

    // Calls visit(index, array) for each input from `First` on.
    template <int First, typename Visit>
    __device__ __forceinline__ void for_each_input(Visit visit) const {
        const Stored *const inputs[] = {a, b, c, d};
#pragma unroll
        for (int array = First; array < array_count; array++)
            visit(array, inputs[array]);
    }
};

// Whether a tile is known to hold whole systems, which saves much of the work of placing it.
enum class Extent { whole, any };

// In global memory. Neighbouring blocks take neighbouring memory.
struct Location {
    int part = 0, column = 0, group; // which tile of the rows, and of the systems of a group
    int rows, systems;
    int skipped;      // of the lead, before this tile
    int length, runs; // rows and systems, as the tile lies in memory
    int64_t origin;

    __device__ Location(const Tiling &tiling, int block, Extent extent) {
        const Divisor &parts = tiling.row_cut.tiles, &columns = tiling.system_cut.tiles;
        if (extent == Extent::whole)
            group = columns.divide(column, block);
        else if (tiling.across)
            group = parts.divide(part, columns.divide(column, block));
        else
            group = columns.divide(column, parts.divide(part, block));
        rows = extent == Extent::whole ? tiling.rows : tiling.row_cut.size_of(part);
        skipped = column > 0 ? tiling.lead : 0;
        systems = tiling.system_cut.size_of(column) - (tiling.lead - skipped);
        length = tiling.across ? systems : rows, runs = tiling.across ? rows : systems;
        origin = unsigned(part) * tiling.row_cut.step + unsigned(column) * tiling.system_cut.step +
                 unsigned(group) * tiling.shape.group_stride - skipped;
    }
};

// The whole vectors in a run. Its ragged ends go element by element, so nothing outside the systems
// is ever touched.
struct Core {
    int head, length, ragged; // in elements: before it, in it, and at both ends

    __device__ int ragged_element(int index) const { return index < head ? index : index + length; }
};

// In both memories. Offsets in shared memory are in bytes, and those in the arrays in elements.
template <typename Stored>
struct Footprint {
    static constexpr int size = int(sizeof(Stored)), width = vector_bytes / size;

    const Tiling &tiling;
    const Arrays<Stored> &arrays;
    const Location location;
    const int stage_start;
    int first_byte; // a box starts a line; anything else lies in a line as it does in the arrays

    __device__ Footprint(const Tiling &plan, const Arrays<Stored> &global, int block, Extent extent,
                         int stage)
        : tiling(plan), arrays(global), location(plan, block, extent),
          stage_start(stage * tiling.stage_step) {
        const unsigned address =
            tiling.mover == Mover::tma_by_box
                ? 0
                : unsigned(reinterpret_cast<size_t>(arrays.d + location.origin));
        first_byte = stage_start + vector_bytes + int((address - vector_bytes) % line_bytes);
    }

    __device__ Stored &entry(int array, int offset) const {
        return shared_at<Stored>(array * tiling.array_step + offset);
    }

    __device__ Core core_of(int run_length) const {
        const int head = -first_byte / size & (width - 1);
        const int length = tiling.vectors && run_length > head ? (run_length - head) & -width : 0;
        return {head, length, run_length - length};
    }

    // Starts to copy one unit of each array from `First` on. d alone has had no prefetch.
    template <int First, typename Unit>
    __device__ __forceinline__ void load_unit(int offset, int64_t at) const {
        arrays.template for_each_input<First>([&](int array, const Stored *input) {
            copy_to_shared<Unit, First == array_d ? 256 : 64>(&entry(array, offset), input + at);
        });
    }
    template <typename Unit>
    __device__ __forceinline__ void store_unit(int offset, int64_t at) const {
        *reinterpret_cast<Unit *>(arrays.x + at) = reinterpret_cast<Unit &>(entry(array_d, offset));
    }
};

} // namespace pcr

#endif
