// Lets each system of a block decide for itself whether to go on, so that its answer never depends
// on its neighbours. A barrier must lie between construction and the first use, and between votes.
#ifndef KERNELS_LIBPCR_POLL_CUH
#define KERNELS_LIBPCR_POLL_CUH

#include "tile.cuh"

namespace pcr {

class Poll {
  public:
    // What a system's threads have found, taken together.
    struct Survey {
        int largest; // magnitude of an unknown
        int weak;    // some row is not dominant
    };

    static size_t shared_bytes(int systems) { return size_t(systems) * sizeof(Tally); }

    template <typename Real>
    __device__ Poll(const Tile<Real> &tile, int shared_offset)
        : tally(shared_at<Tally>(shared_offset + tile.system * int(sizeof(Tally)))),
          active(tile.active) {
        if (active && tile.seat.position == 0)
            tally = {};
    }

    // Once only.
    __device__ Survey survey(Survey own) {
        if (active)
            atomicMax(&tally.survey.largest, own.largest);
        if (active && own.weak)
            atomicMax(&tally.survey.weak, 1);
        __syncthreads();
        return tally.survey;
    }

    // Whether any thread of the block asks for another round.
    __device__ bool vote(bool another) {
        round++;
        if (another && active)
            atomicMax(&tally.round, round);
        return uniform(__syncthreads_or(another && active));
    }
    __device__ bool system_goes_on() const { return tally.round == round; }

  private:
    struct Tally {
        Survey survey;
        int round;
    };

    Tally &tally;
    bool active;
    int round = 0;
};

} // namespace pcr

#endif
