// A block's tile as its threads see it: each has a seat in one system's team, and rows of its own.
// All that depends on the layout ends here; no method sees it. README.md has a drawing.
#ifndef KERNELS_LIBPCR_TILE_CUH
#define KERNELS_LIBPCR_TILE_CUH

#include "transfer.cuh"

namespace pcr {

// The word at `common` + `own`, of which the first is the same in every thread. A mask that changes
// nothing keeps it in a uniform register, which saves an addition in code without branches.
template <typename Word>
__device__ __forceinline__ Word &shared_word(int common, int own,
                                             [[maybe_unused]] int mask = 0xffffff) {
#ifdef __CUDA_ARCH__
    const size_t base = __cvta_generic_to_shared(dynamic_shared<char>());
    const unsigned start = (unsigned(base) + unsigned(common)) & unsigned(mask);
    return *static_cast<Word *>(__cvta_shared_to_generic(start + unsigned(own)));
#else
    return shared_at<Word>(common + own);
#endif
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
    // A filler's if the thread lacks that row. The shift gives a zero that the compiler cannot see,
    // without which it would work out a second address for array a.
    template <typename Word>
    __device__ Word read(int array, int i) const {
        return shared_word<Word>(array * array_step + (array_step >> 31),
                                 i >= absent ? start + i * step : 0);
    }
    template <typename Number = Stored>
    __device__ Row<Number> at(int i) const {
        const auto of = [&](int array) { return read<Stored>(array, i); };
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
    // For code after branches, which has no uniform registers. The mask keeps the sum in one place.
    template <int Rows>
    __device__ __forceinline__ void replace_d(const Stored (&x)[Rows]) const {
        const int zero = hidden_zero(), last = start + (Rows - 1) * step; // which is no filler
        char *to = &shared_word<char>(last + array_d * array_step, 0, ~zero);
#pragma unroll
        for (int i = Rows - 1; i >= 0; i--, to -= step + zero)
            if (i >= absent + zero)
                *reinterpret_cast<Stored *>(to) = x[i];
    }
};

template <typename Stored>
class Tile : public Transfer<Stored> {
    using Base = Transfer<Stored>;
    using Base::arrays, Base::entry, Base::first_byte, Base::location, Base::size, Base::tiling;

  public:
    Seat seat;
    OwnRows<Stored> rows;
    int team_size; // of every system in this tile
    int part;      // which tile of its systems
    int system;    // within the tile
    bool active;   // threads to spare solve filler rows

    __device__ Tile(const Tiling &plan, const Arrays<Stored> &global, int block, Share share,
                    Extent known, int thread = int(threadIdx.x), int stage = 0)
        : Base(plan, global, block, known, stage), part(location.part), extent(known),
          last(share.rows - 1) {
        const bool whole = extent == Extent::whole;
        int beside, position;
        const int rank = tiling.team.divide(position, tiling.abreast.divide(beside, thread));
        system = rank * tiling.abreast.value + beside;
        team_size = whole ? tiling.team.value : share.threads_for(row_count());
        seat = {position, team_size, tiling.team.value, tiling.abreast.value};
        active = system < system_count() && (whole || position < team_size);

        const int first_row = row_count() - (team_size - position) * share.rows;
        rows = {first_byte + tiling.with_gaps(system * tiling.system_step) +
                    first_row * tiling.row_step,
                tiling.row_step, tiling.array_step, active ? -first_row : share.rows};
        if (!active)
            system = seat.position = 0, seat.size = 1;
    }

    __device__ int free_shared() const { return tiling.free_shared; }
    __device__ bool is_coarse() const { return arrays.is_coarse; }
    __device__ int n() const { return int(tiling.shape.n); }
    __device__ int row_count() const { return location.rows; }
    __device__ int system_count() const { return location.systems; }

    // Counted over all groups.
    __device__ int64_t first_system() const {
        return unsigned(location.group) * tiling.shape.systems +
               int64_t(location.column) * tiling.systems - location.skipped;
    }
    __device__ int64_t system_in_batch() const { return first_system() + system; }
    __device__ int64_t callers_system() const { return system_in_batch() >> arrays.is_complex; }
    __device__ bool starts_system() const { return active && part == 0 && seat.position == 0; }
    __device__ bool starts_pinned_system() const {
        return arrays.pinned != PCR_NO_PIN && starts_system() && callers_system() == arrays.pinned;
    }
    __device__ const Stored *shift_of(int system_in_tile) const {
        return arrays.shifts + ((first_system() + system_in_tile) >> arrays.is_complex);
    }

    __device__ __forceinline__ void start_loading(int turn = 0) const {
        if (tiling.shape.shared_matrix)
            this->template start_load<array_d>(turn);
        else
            this->template start_load<array_a>(turn);
    }

    // Afterwards a thread may read its own rows, and the corners that do not count are zero.
    __device__ __forceinline__ void finish_loading(int turn = 0) const {
        if (extent == Extent::whole)
            prefetch_tile(tiling, arrays, int(blockIdx.x) + tiling.blocks_ahead);
        spread_matrix();
        if (threadIdx.x == 0) {
            entry(array_a, 0) = Stored(-1.0f), entry(array_b, 0) = Stored(1.0f);
            entry(array_c, 0) = entry(array_d, 0) = Stored(0.0f);
        }
        this->await_tma(turn);
        await_copies();
        mend_rows(true);
    }

    // A warp's unknowns lie side by side in x, so they need not pass through the tile.
    template <int Rows>
    __device__ __forceinline__ void store_own(const Stored (&x)[Rows]) const {
        const int absent = rows.absent + rows.hidden_zero();
        Stored *to = arrays.x + (location.origin + system * tiling.element_stride -
                                 absent * tiling.run_stride);
#pragma unroll
        for (int i = 0; i < Rows; i++, to += tiling.run_stride)
            if (i >= absent)
                *to = x[i];
    }

    // Brings back d, and perhaps the matrix. TMA could overtake what threads have written.
    __device__ __forceinline__ void load_again(bool with_matrix) const {
        if (with_matrix && !tiling.shape.shared_matrix)
            this->template start_load_by_threads<array_a>();
        else
            this->template start_load_by_threads<array_d>();
        if (with_matrix)
            spread_matrix();
        await_copies();
        mend_rows(with_matrix);
    }

  private:
    __device__ __forceinline__ void mend_rows(bool with_corners) const {
        if (starts_pinned_system()) { // d comes last, since in a tile of d alone all four are d
            rows.entry(array_a, rows.absent) = rows.entry(array_c, rows.absent) = Stored(0.0f);
            rows.entry(array_b, rows.absent) = Stored(1.0f);
            rows.entry(array_d, rows.absent) = Stored(0.0f);
        }
        if (!with_corners || tiling.shape.periodic)
            return;
        if (starts_system())
            rows.entry(array_a, rows.absent) = Stored(0);
        if (active && (extent == Extent::whole || part == tiling.parts - 1) &&
            seat.position == seat.size - 1)
            rows.entry(array_c, last) = Stored(0);
    }

    // Every system gets its own copy of a shared matrix, so that no method need know.
    __device__ __forceinline__ void spread_matrix() const {
        if constexpr (std::is_floating_point_v<Stored>)
            if (tiling.shape.shared_matrix)
                copy_matrix_to_each_system();
    }
    __device__ void copy_matrix_to_each_system() const {
        const Crew &crew = tiling.matrix_crew;
        const auto shared_row = [&](int row_in_tile) {
            const int row = part * tiling.rows + row_in_tile;
            return Row<Stored>{arrays.a[row], arrays.b[row], arrays.c[row], Stored(0)};
        };
        const auto put = [&](int run, int index, const Row<Stored> &row, Stored shift) {
            const int offset = first_byte + tiling.with_gaps((run * tiling.pitch + index) * size);
            entry(array_a, offset) = row.a, entry(array_c, offset) = row.c;
            entry(array_b, offset) = row.b + shift;
        };
        const auto shift_at = [&](int which) { return arrays.shifts ? *shift_of(which) : 0; };
        int index, first_run = crew.lanes.divide(index, int(threadIdx.x));
#pragma unroll 1
        for (; index < location.length && first_run < crew.runs; index += crew.lanes.value) {
            if (tiling.across) {
                const Stored shift = shift_at(index);
#pragma unroll 4
                for (int run = first_run; run < location.runs; run += crew.runs)
                    put(run, index, shared_row(run), shift);
            } else {
                const Row<Stored> row = shared_row(index);
#pragma unroll 4
                for (int run = first_run; run < location.runs; run += crew.runs)
                    put(run, index, row, shift_at(run));
            }
        }
    }

    Extent extent;
    int last; // of a thread's rows
};

} // namespace pcr

#endif
