// A block's tile as its threads see it: each has a seat in one system's team, and rows of its own.
// All that depends on the layout ends here; no method sees it. docs/library.md has a drawing.
#ifndef KERNELS_LIBPCR_TILE_CUH
#define KERNELS_LIBPCR_TILE_CUH

#include "transfer.cuh"

namespace pcr {

// The word at `common` + `own`, of which the first is the same in every thread. A mask that changes
// nothing keeps it in a uniform register, which saves an addition in code without branches.
template <typename Word, bool Straight>
__device__ __forceinline__ Word shared_word(int common, int own) {
#ifdef __CUDA_ARCH__
    if constexpr (Straight) {
        const size_t base = __cvta_generic_to_shared(dynamic_shared<char>());
        const unsigned start = (unsigned(base) + unsigned(common)) & 0xffffff;
        return *static_cast<Word *>(__cvta_shared_to_generic(start + unsigned(own)));
    }
#endif
    return shared_at<Word>(common + own);
}

// A thread's rows in shared memory. Offsets are in bytes, from the start of each array. There lies
// the filler row, x[i] = x[i-1], which a thread reads for the rows that it lacks.
template <typename Stored>
struct OwnRows {
    int start, step, array_step;
    int absent; // the first thread of a team may lack its first few rows

    template <typename Word = Stored>
    __device__ Word &entry(int array, int i) const {
        return shared_at<Word>(array * array_step + start + i * step);
    }
    template <typename Number = Stored>
    __device__ Row<Number> at(int i) const {
        const int offset = i >= absent ? start + i * step : 0;
        const auto of = [&](int array) {
            return shared_word<Stored, sizeof(Number) >= sizeof(double)>(array * array_step,
                                                                         offset);
        };
        return {of(array_a), of(array_b), of(array_c), of(array_d)};
    }
    template <typename Word>
    __device__ void replace(int array, int i, Word value) const {
        if (i >= absent)
            entry<Word>(array, i) = value;
    }

    // The filler's d: a zero that the compiler cannot see through.
    __device__ int hidden_zero() const { return shared_at<volatile int>(array_d * array_step); }
    // The same rows. The compiler would otherwise keep their addresses from one sweep for the next,
    // and run out of registers.
    __device__ OwnRows afresh() const {
        const int zero = hidden_zero();
        return {start + zero, step, array_step, absent + zero};
    }
};

enum class Load { first, again, rhs_again };

template <typename Stored>
class Tile : public Transfer<Stored> {
    using Base = Transfer<Stored>;
    using Base::arrays, Base::entry, Base::first_byte, Base::place, Base::size, Base::tiling;

  public:
    Seat seat;
    OwnRows<Stored> rows;
    int team_size; // of every system in this tile
    int part;      // which tile of its systems
    int system;    // within the tile
    bool active;   // threads to spare solve filler rows

    __device__ Tile(const Tiling &plan, const Arrays<Stored> &global, int block, Share share,
                    int thread = int(threadIdx.x))
        : Base(plan, global, block), last(share.rows - 1) {
        const bool across = tiling.across;
        int minor, major = tiling.seats.divide(minor, thread);
        part = across ? place.outer : place.inner;
        system = across ? minor : major;
        team_size = tiling.parts == 1 ? tiling.team_size : share.threads_for(row_count());
        seat = {across ? major : minor, team_size, tiling.team_size, across ? tiling.systems : 1};
        active = system < system_count() && seat.position < seat.size;

        const int first_row = row_count() - (seat.size - seat.position) * share.rows;
        const int step = across ? tiling.pitch : 1;
        rows = {first_byte + (system * (across ? 1 : tiling.pitch) + first_row * step) * size,
                step * size, tiling.array_step, active ? -first_row : share.rows};
        if (!active)
            system = seat.position = 0, seat.size = 1;
    }

    __device__ int free_shared() const { return tiling.free_shared; }
    __device__ int row_count() const { return tiling.across ? place.runs : place.length; }
    __device__ int system_count() const { return tiling.across ? place.length : place.runs; }

    // Counted over all groups.
    __device__ int64_t first_system() const {
        return unsigned(place.group) * tiling.shape.systems +
               int64_t(tiling.across ? place.inner : place.outer) * tiling.systems;
    }
    __device__ int64_t system_in_batch() const { return first_system() + system; }
    __device__ int64_t callers_system() const { return system_in_batch() >> arrays.is_complex; }
    __device__ bool starts_system() const { return active && part == 0 && seat.position == 0; }
    __device__ bool starts_pinned_system() const {
        return arrays.pinned != PCR_NO_PIN && starts_system() && callers_system() == arrays.pinned;
    }
    __device__ Stored shift_of(int system_in_tile) const {
        return arrays.shifts ? arrays.shifts[(first_system() + system_in_tile) >> arrays.is_complex]
                             : 0;
    }

    // Any thread may read these, but for the first row and the last c, which load() may be setting.
    __device__ OwnRows<Stored> first_system_rows() const {
        return {first_byte, rows.step, rows.array_step, 0};
    }

    // Afterwards a thread may read its own rows, and the corners that do not count are zero.
    __device__ void load(Load what = Load::first) const {
        if (what == Load::rhs_again || tiling.shape.shared_matrix)
            this->copy_rhs();
        else
            this->copy_rows();
        if (what == Load::first)
            this->prefetch(tiling.blocks_ahead > 0 ? int(blockIdx.x) + tiling.blocks_ahead
                                                   : INT32_MAX);
        if constexpr (std::is_floating_point_v<Stored>)
            if (what != Load::rhs_again && tiling.shape.shared_matrix)
                spread_matrix();
        if (what == Load::first && threadIdx.x == 0) {
            entry(array_a, 0) = Stored(-1.0f), entry(array_b, 0) = Stored(1.0f);
            entry(array_c, 0) = entry(array_d, 0) = Stored(0.0f);
        }
        await_copies();

        if (starts_pinned_system()) {
            rows.entry(array_a, rows.absent) = rows.entry(array_c, rows.absent) = Stored(0.0f);
            rows.entry(array_b, rows.absent) = Stored(1.0f);
            rows.entry(array_d, rows.absent) = Stored(0.0f);
        }
        if (what == Load::rhs_again || tiling.shape.periodic)
            return;
        if (starts_system())
            rows.entry(array_a, rows.absent) = Stored(0);
        if (active && part == tiling.parts - 1 && seat.position == seat.size - 1)
            rows.entry(array_c, last) = Stored(0);
    }

  private:
    __device__ Row<Stored> shared_row(int row_in_tile) const {
        const int row = part * tiling.rows + row_in_tile;
        return {arrays.a[row], arrays.b[row], arrays.c[row], Stored(0)};
    }

    // Every system gets its own copy of a shared matrix, so that no method need know.
    __device__ void spread_matrix() const {
        const Crew &crew = tiling.matrix_crew;
        const auto put = [&](int run, int index, const Row<Stored> &row, Stored shift) {
            const int offset = first_byte + (run * tiling.pitch + index) * size;
            entry(array_a, offset) = row.a, entry(array_c, offset) = row.c;
            entry(array_b, offset) = row.b + shift;
        };
        int index, first_run = crew.lanes.divide(index, int(threadIdx.x));
#pragma unroll 1
        for (; index < place.length && first_run < crew.runs; index += crew.lanes.value) {
            if (tiling.across) {
                const Stored shift = shift_of(index);
#pragma unroll 4
                for (int run = first_run; run < place.runs; run += crew.runs)
                    put(run, index, shared_row(run), shift);
            } else {
                const Row<Stored> row = shared_row(index);
#pragma unroll 4
                for (int run = first_run; run < place.runs; run += crew.runs)
                    put(run, index, row, shift_of(run));
            }
        }
    }

    int last; // of a thread's rows
};

} // namespace pcr

#endif
