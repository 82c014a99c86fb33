// Finds shapes that make the planner choose each build of a kernel on the current card.
#ifndef TESTS_LIBRARY_EACH_BUILD_CUH
#define TESTS_LIBRARY_EACH_BUILD_CUH

#include "accurate.cuh"
#include "library_run.cuh"
#include "plain.cuh"
#include "sharing_launcher.cuh"

enum class Matrices { own, shared, shifted };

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

// For each build, the first contiguous and the first interleaved shape that get it, if any does.
template <typename Method>
std::vector<pcr_shape> shapes_for_each_build(Matrices matrices) {
    const pcr::Card card = current_card();
    const auto grain_for = [&](const pcr_shape &shape) {
        const auto plan = matrices == Matrices::own ? pcr::plan_for<Method>(card, shape)
                          : matrices == Matrices::shared
                              ? pcr::SharingLauncher<Method, false>::choose(card, shape)
                              : pcr::SharingLauncher<Method, true>::choose(card, shape);
        return plan && plan->size.rows == shape.n ? plan->grain : -1;
    };
    const pcr::Builds builds = matrices == Matrices::own      ? Method::builds
                               : matrices == Matrices::shared ? Method::factored_builds
                                                              : Method::shifted_builds;
    std::vector<pcr_shape> shapes;
    for (int grain = 0; grain < builds.count(); grain++)
        for (const auto shape_of :
             {+[](int64_t n, int64_t batch) { return pcr_contiguous(n, batch, n); },
              +[](int64_t n, int64_t batch) { return pcr_interleaved(n, batch, batch); }})
            // A size that is no multiple of the grain has fillers, and one of three threads has
            // PCR.
            for (int64_t n = 2 * builds.grains[grain].rows + 1; n < 1100; n++) {
                pcr_shape shape = shape_of(n, filling_batch(card, n));
                shape.shared_matrix = matrices != Matrices::own;
                if (n % builds.grains[grain].rows > 0 && grain_for(shape) == grain) {
                    shapes.push_back(shape);
                    break;
                }
            }
    return shapes;
}

#endif
