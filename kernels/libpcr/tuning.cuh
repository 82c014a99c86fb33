// The constants of the planners' model, which `make tune` fits to a card and writes to tuning.def.
// tile_cost.cuh and pivoting_planner.cuh say what each one means.
#ifndef KERNELS_LIBPCR_TUNING_CUH
#define KERNELS_LIBPCR_TUNING_CUH

#include <initializer_list>

namespace pcr {

// What tells the tuned cards apart, among the properties that are quick to ask for.
struct CardKey {
    int multiprocessors, cache_bytes;
};

// What a kernel's arithmetic costs.
struct Effort {
    double row;        // of a thread's sweep, over the time that it takes to cross memory
    double thread;     // to start and finish, in rows
    double level;      // of PCR, in rows
    double lone_block; // the share added if no other block can run while one waits
};

struct Tuning {
#define TUNED(type, name, ...) type name;
#include "tuning.def"
#undef TUNED
};

struct Tunings {
    static constexpr int most = 16;
    Tuning each[most] = {};
    int count = 0;

    constexpr Tunings() {
#define TUNED(type, name, ...)                                                                     \
    count = 0;                                                                                     \
    for (const type value : std::initializer_list<type>{__VA_ARGS__})                              \
        each[count++].name = value;
#include "tuning.def"
#undef TUNED
    }
};

inline constexpr Tunings tunings;

} // namespace pcr

#endif
