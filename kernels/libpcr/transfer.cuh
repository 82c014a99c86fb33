// Moves a block's tile between global and shared memory, where a, b, c and d lie one after another.
#ifndef KERNELS_LIBPCR_TRANSFER_CUH
#define KERNELS_LIBPCR_TRANSFER_CUH

#include "async_copy.cuh"
#include "tiling.cuh"

namespace pcr {

template <typename Stored>
struct Arrays {
    const Stored *a, *b, *c, *d;
    Stored *x;

    // These count only with a shared matrix. They and the status go by the caller's systems.
    const Stored *shifts = nullptr;
    int64_t pinned = PCR_NO_PIN;
    int is_complex = 0; // each of those is two here, its real part and its imaginary part
};

struct __align__(vector_bytes) Vector {
    unsigned words[4];
};

// Where one block's tile lies. Neighbouring blocks take neighbouring memory.
struct Place {
    int inner, outer, group; // which tile
    int length, runs;
    int64_t origin;

    __device__ Place(const Tiling &tiling, int block) {
        group = tiling.outer.tiles.divide(outer, tiling.inner.tiles.divide(inner, block));
        length = tiling.inner.size_of(inner);
        runs = tiling.outer.size_of(outer);
        origin = unsigned(inner) * tiling.inner.step + unsigned(outer) * tiling.outer.step +
                 unsigned(group) * tiling.shape.group_stride;
    }
};

template <typename Stored>
class Transfer {
  protected:
    static constexpr int size = int(sizeof(Stored)), width = vector_bytes / size;

    __device__ Transfer(const Tiling &plan, const Arrays<Stored> &global, int block)
        : tiling(plan), arrays(global), place(plan, block) {
        const unsigned address = unsigned(reinterpret_cast<size_t>(arrays.d + place.origin));
        first_byte = vector_bytes + int((address - vector_bytes) % line_bytes);
    }

    __device__ Stored &entry(int array, int offset) const {
        return shared_at<Stored>(array * tiling.array_step + offset);
    }

  public:
    // These only start the copies.
    __device__ void copy_rows() const {
        for_each_chunk([&](auto unit, int offset, int64_t at) {
            copy_to_shared<decltype(unit)>(&entry(array_a, offset), arrays.a + at);
            copy_to_shared<decltype(unit)>(&entry(array_b, offset), arrays.b + at);
            copy_to_shared<decltype(unit)>(&entry(array_c, offset), arrays.c + at);
            copy_to_shared<decltype(unit)>(&entry(array_d, offset), arrays.d + at);
        });
    }

    __device__ void copy_rhs() const {
        for_each_chunk([&](auto unit, int offset, int64_t at) {
            copy_to_shared<decltype(unit)>(&entry(array_d, offset), arrays.d + at);
        });
    }

    // Keeps memory busy while this block computes, even if no other block shares its
    // multiprocessor.
    __device__ void prefetch(int block) const {
        if (block >= tiling.blocks || (tiling.dense && threadIdx.x != 0))
            return;
        const Place later(tiling, block);
        const auto for_each_input = [&](auto fetch) {
            if (!tiling.shape.shared_matrix)
                fetch(arrays.a), fetch(arrays.b), fetch(arrays.c);
            fetch(arrays.d);
        };
        if (tiling.dense)
            return for_each_input([&](const Stored *array) {
                prefetch_range(array + later.origin, later.runs * later.length * size);
            });
        // Blocks whose runs share lines take those lines in turn.
        const int turn = later.inner & (tiling.runs_in_line - 1);
#pragma unroll 1
        for (int k = int(threadIdx.x) * tiling.runs_in_line + turn;
             k < later.runs * tiling.lines_in_run.value;
             k += int(blockDim.x) * tiling.runs_in_line) {
            int line, run = tiling.lines_in_run.divide(line, k);
            const int i = line * (line_bytes / size);
            const int64_t at =
                later.origin + unsigned(run) * tiling.outer.stride + (i < later.length ? i : 0);
            for_each_input([&](const Stored *array) { prefetch_line(array + at); });
        }
    }

    // Writes out what the threads have left in place of d.
    __device__ void store() const {
        __syncthreads();
        for_each_chunk([&](auto unit, int offset, int64_t at) {
            using Unit = decltype(unit);
            *reinterpret_cast<Unit *>(arrays.x + at) =
                reinterpret_cast<Unit &>(entry(array_d, offset));
        });
    }

  protected:
    const Tiling &tiling;
    const Arrays<Stored> &arrays;
    const Place place;
    int first_byte; // keeps shared and global addresses alike within a line

  private:
    // Calls move(unit, shared offset, global index) for this thread's share of the tile. The ragged
    // ends of a run go element by element, so nothing outside the systems is ever touched.
    template <typename Move>
    __device__ __forceinline__ void for_each_chunk(Move move) const {
        const int runs = tiling.single_run ? 1 : place.runs;
        const int length = tiling.single_run ? place.runs * place.length : place.length;
        const int head = -first_byte / size & (width - 1);
        const int vectors = tiling.vectors && length > head ? (length - head) / width : 0;
        const auto each = [&](const Crew &crew, int count, auto visit) {
            int index, first_run = crew.lanes.divide(index, int(threadIdx.x));
#pragma unroll 1
            for (; index < count && first_run < crew.runs; index += crew.lanes.value)
#pragma unroll 1
                for (int run = first_run; run < runs; run += crew.runs)
                    visit(index, first_byte + run * tiling.pitch * size,
                          place.origin + unsigned(run) * tiling.outer.stride);
        };
        const auto move_vector = [&](int index, int offset, int64_t at) {
            const int i = head + index * width;
            move(Vector(), offset + i * size, at + unsigned(i));
        };
        if (tiling.single_run) {
#pragma unroll 1
            for (int index = int(threadIdx.x); index < vectors; index += int(blockDim.x))
                move_vector(index, first_byte, place.origin);
        } else {
            each(tiling.vector_crew, vectors, move_vector);
        }
        if (vectors * width < length)
            each(tiling.single_crew, length - vectors * width,
                 [&](int index, int offset, int64_t at) {
                     const int i = index < head ? index : index + vectors * width;
                     move(Stored(), offset + i * size, at + unsigned(i) * tiling.inner.stride);
                 });
    }
};

} // namespace pcr

#endif
