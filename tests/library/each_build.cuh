// Finds shapes that make the planner choose each build of a kernel on the current card.
#ifndef TESTS_LIBRARY_EACH_BUILD_CUH
#define TESTS_LIBRARY_EACH_BUILD_CUH

#include "accurate.cuh"
#include "filled_card.cuh"
#include "plain.cuh"
#include "sharing_launcher.cuh"

enum class Matrices { own, shared, shifted };

// For each build, the first contiguous and the first interleaved shape that get it, if any does.
template <typename Method>
std::vector<pcr_shape> shapes_for_each_build(Matrices matrices) {
    const pcr::Card card = current_card();
    const auto grain_for = [&](const pcr_shape &shape) {
        const auto plan = matrices == Matrices::own ? pcr::plan_for<Method>(card, shape)
                          : matrices == Matrices::shared
                              ? cheapest(pcr::SharingLauncher<Method, false>::planner(card, shape))
                              : cheapest(pcr::SharingLauncher<Method, true>::planner(card, shape));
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
