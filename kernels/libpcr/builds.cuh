// A kernel is compiled a few times, for different numbers of rows in a thread.
#ifndef KERNELS_LIBPCR_BUILDS_CUH
#define KERNELS_LIBPCR_BUILDS_CUH

#include "pcr.h"
#include "tuning.cuh"

#include <type_traits>

namespace pcr {

// One build. More rows a thread spread its fixed costs, but need more registers.
struct Grain {
    int rows = 0;         // odd, so that a warp finds its rows in different banks of shared memory
    int most_threads = 0; // that a multiprocessor has registers for
    // Tight registers cannot hold a solution and its correction at once.
    enum Room { enough, spills, tight } room = enough;
    int longest = PCR_MAX_N; // n; few rows leave a large team too little for its residuals
};

struct Builds {
    static constexpr int most = 6;
    using TunedEffort = Effort Tuning::*; // without the alias, nvcc's output draws a warning
    TunedEffort effort;
    Grain grains[most]; // the first wins a tie

    constexpr int count() const {
        int count = 0;
        while (count < most && grains[count].rows > 0)
            count++;
        return count;
    }
};

// Returns visit(index), with an index that the compiler knows.
template <int Count, int Index = 0, typename Visit>
auto with_known_index(int index, Visit visit) {
    if constexpr (Index + 1 < Count)
        if (index > Index)
            return with_known_index<Count, Index + 1>(index, visit);
    return visit(std::integral_constant<int, Index>());
}

} // namespace pcr

#endif
