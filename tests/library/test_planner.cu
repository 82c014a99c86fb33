// The planners' choices on an H100 and an H200, and what must hold of a choice on any card. Nothing
// here needs a GPU.
#include "benchmarks/tune_cases.cuh"
#include "tests/support/testing.h"

namespace {

using namespace pcr;

constexpr Card h100 = {1024, 227 << 10, 50 << 20, 132, 9},
               small_card = {1024, 64 << 10, 4 << 20, 40, 7};

pcr_shape batch_of(int64_t n, bool across, int64_t batch = 1 << 16) {
    return across ? pcr_interleaved(n, batch, batch) : pcr_contiguous(n, batch, n);
}

template <typename Method>
Plan plan_for(int64_t n, bool across, const Card &card = h100) {
    return pcr::plan_for<Method>(card, batch_of(n, across));
}

Plan pivoting_plan(int64_t n, bool across, int element_size, const Card &card = h100) {
    return PivotingPlanner(card, batch_of(n, across), element_size).choose();
}

// It fails too if the candidates have changed since `make tune` timed them.
void each_card_has_constants_that_suit_its_stored_times(void **) {
    const char *const files[] = {"results/h100/tiles.txt", "results/h200/tiles.txt"};
    for (int column = 0; column < 2; column++) {
        TileTimes times = {};
        assert_true(times.read(files[column]));
        assert_ptr_equal(times.card.tuning, &tunings.each[column]);
        const double own = times.regret();
        assert_true(own < 0.025);
        times.card.tuning = &tunings.each[1 - column];
        assert_true(own < times.regret());
    }
}

template <typename Method>
Plan factored_plan(pcr_shape shape) {
    shape.shared_matrix = 1;
    return cheapest(SharingLauncher<Method, false>::planner(h100, shape)).value_or(Plan{});
}

// TMA can leave the gaps between short systems only within one box.
void spread_systems_fit_their_box(void **) {
    int boxed = 0;
    for (int64_t n = 1; n <= 400; n++)
        for (const TunedKernel &kernel : tuned_kernels<float>())
            std::visit(
                [&](const auto &planner) {
                    for_each_candidate(planner, [&](const Plan &plan, const Filling &) {
                        boxed += plan.size.boxed;
                        assert_true(!plan.size.boxed || (plan.size.boxes() == 1 &&
                                                         plan.size.padded_length() <= box_limit));
                    });
                },
                kernel.planner(h100, batch_of(n, false, 1 << 20)));
    assert_true(boxed > 0);
}

void a_stride_that_splits_vectors_gets_a_skew(void **) {
    const auto skew_at = [](int64_t stride) {
        return factored_plan<Plain<float>>(batch_of(200, true, stride)).size.skew;
    };
    assert_int_equal(skew_at(80000), 0);
    for (int64_t stride : {80001, 80002, 80003})
        assert_true(skew_at(stride) > 0 && skew_at(stride) % 4 == stride % 4);
}

// A longer system needs a workspace, so these must never shrink.
void the_longest_whole_systems(void **) {
    const auto assert_whole = [](auto method, int64_t along, int64_t across) {
        assert_int_equal(plan_for<decltype(method)>(along, false).size.rows, along);
        assert_int_equal(plan_for<decltype(method)>(across, true).size.rows, across);
    };
    assert_whole(Plain<float>(), 13056, 1632);
    assert_whole(Plain<double>(), 4608, 1152);
    assert_whole(Accurate<float>(), 8448, 1056);
    assert_whole(Accurate<double>(), 6528, 1632);
}

template <typename Choose>
void assert_all_chosen(const Builds &builds, Choose choose) {
    unsigned chosen = 0;
    for (int64_t n = 1; n <= 4096; n += 1 + n / 64)
        for (bool across : {false, true})
            if (const std::optional<Plan> plan = choose(h100, batch_of(n, across, (1 << 24) / n)))
                chosen |= 1u << plan->grain;
    assert_int_equal(chosen, (1u << builds.count()) - 1);
}

// Each one adds seconds to every user's build.
void no_build_is_left_unused(void **) {
    const auto check = [](auto method) {
        using Method = decltype(method);
        assert_all_chosen(Method::builds, pcr::plan_for<Method>);
        assert_all_chosen(Method::factored_builds, [](const Card &card, const pcr_shape &shape) {
            return cheapest(SharingLauncher<Method, false>::planner(card, shape));
        });
        assert_all_chosen(Method::shifted_builds, [](const Card &card, const pcr_shape &shape) {
            return cheapest(SharingLauncher<Method, true>::planner(card, shape));
        });
    };
    check(Plain<float>()), check(Plain<double>());
    check(Accurate<float>()), check(Accurate<double>());
}

template <typename Method>
void assert_fits(int64_t n, bool across, const Card &card) {
    const Plan plan = plan_for<Method>(n, across, card);
    assert_true(plan.size.threads() <= Method::builds.grains[plan.grain].most_threads);
    assert_true(plan.size.team_size * plan.share.rows >= plan.size.rows);
    for (bool summarising : {false, plan.size.rows < n})
        assert_true(shared_bytes<Method>(plan.size, summarising) <= size_t(card.shared_bytes));
}

void every_choice_fits_its_card(void **) {
    for (const Card &card : {h100, small_card})
        for (int64_t n = 1; n <= PCR_MAX_N; n += 1 + n / 300)
            for (bool across : {false, true}) {
                assert_fits<Plain<float>>(n, across, card);
                assert_fits<Plain<double>>(n, across, card);
                assert_fits<Accurate<float>>(n, across, card);
                assert_fits<Accurate<double>>(n, across, card);
                for (int element_size : {4, 8}) {
                    const Plan plan = pivoting_plan(n, across, element_size, card);
                    assert_true(PivotingPlanner(card, batch_of(n, across), element_size)
                                    .shared_bytes(plan) <= size_t(card.shared_bytes));
                    assert_in_range(plan.share.rows, 3, PivotingPlanner::most_rows);
                    assert_true(n == 1 || n % plan.size.rows != 1);
                }
            }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(each_card_has_constants_that_suit_its_stored_times),
        cmocka_unit_test(spread_systems_fit_their_box),
        cmocka_unit_test(a_stride_that_splits_vectors_gets_a_skew),
        cmocka_unit_test(no_build_is_left_unused),
        cmocka_unit_test(the_longest_whole_systems),
        cmocka_unit_test(every_choice_fits_its_card)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
