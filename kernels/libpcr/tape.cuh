// The factors of a shared matrix, in the order in which one position of a team meets them.
#ifndef KERNELS_LIBPCR_TAPE_CUH
#define KERNELS_LIBPCR_TAPE_CUH

#include "tiling.cuh"

namespace pcr {

// A tape is read a frame at a time.
template <typename Number>
struct __align__(vector_bytes) Frame {
    static constexpr int width = vector_bytes / int(sizeof(Number));
    Number factors[width];
};

// These two stand in for FreshFactors.
template <typename Number>
struct Recorder {
    static constexpr bool needs_matrix = true;
    Frame<Number> *tape;
    bool writes; // every system's team finds the same
    int used = Frame<Number>::width;

    __device__ Number operator()(Number factor) {
        if (used == Frame<Number>::width)
            tape++, used = 0;
        if (writes)
            tape[-1].factors[used] = factor;
        used++;
        return factor;
    }
    __device__ void realign() { used = Frame<Number>::width; }
};

template <typename Number>
struct Player {
    static constexpr bool needs_matrix = false;
    const Frame<Number> *tape;
    Frame<Number> frame = {};
    int used = Frame<Number>::width;

    __device__ Number operator()(Number /*not worked out*/) {
        if (used == Frame<Number>::width)
            frame = *tape++, used = 0;
        return frame.factors[used++];
    }
    __device__ void realign() { used = Frame<Number>::width; }
};

} // namespace pcr

#endif
