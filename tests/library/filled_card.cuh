// Batches that fill the card, which are planned otherwise than small ones.
#ifndef TESTS_LIBRARY_FILLED_CARD_CUH
#define TESTS_LIBRARY_FILLED_CARD_CUH

#include "library_run.cuh"
#include "planner.cuh"

// The emulator becomes a card that few rows fill.
inline pcr::Card current_card() {
#ifdef PCR_EMULATED
    emulator::attributes[cudaDevAttrMultiProcessorCount] = 1;
    emulator::attributes[cudaDevAttrL2CacheSize] = 64 << 10;
#endif
    pcr::Card card;
    assert_cuda(card.read());
    return card;
}

inline int64_t filling_batch(const pcr::Card &card, int64_t n) {
    return pcr::round_up(int(int64_t(4096) * card.multiprocessors / n), 64) + 8;
}

// Gives the emulator back the card that it had.
struct CardKeeper {
#ifdef PCR_EMULATED
    const std::vector<int> kept{std::begin(emulator::attributes), std::end(emulator::attributes)};
    ~CardKeeper() {
        std::copy(kept.begin(), kept.end(), emulator::attributes);
    }
#endif
};

#endif
