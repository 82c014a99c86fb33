// The planners' choices on an H100, and what must hold of a choice on any card. Those called
// measured were within 5% of the best. Nothing here needs a GPU.
#include "accurate.cuh"
#include "pivoting_planner.cuh"
#include "plain.cuh"
#include "sharing_launcher.cuh"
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

void assert_tile(const Plan &plan, int rows_in_thread, int systems) {
    assert_int_equal(plan.share.rows, rows_in_thread);
    assert_int_equal(plan.size.systems, systems);
}

void the_measured_choices_hold(void **) {
    assert_tile(plan_for<Plain<float>>(512, false), 17, 3);
    assert_tile(plan_for<Plain<float>>(256, true), 17, 16);
    assert_tile(plan_for<Plain<double>>(512, true), 17, 8);
    assert_tile(plan_for<Accurate<float>>(512, false), 17, 1);
    assert_tile(plan_for<Accurate<float>>(512, true), 33, 16);
    assert_tile(plan_for<Accurate<double>>(4096, false), 17, 1);
    assert_tile(pivoting_plan(115, true, 4), 29, 32);
    assert_tile(pivoting_plan(512, true, 8), 33, 4);
    assert_tile(*SharingLauncher<Plain<float>, true>::choose(h100, batch_of(400, true)), 25, 16);
    assert_tile(*SharingLauncher<Accurate<double>, false>::choose(h100, batch_of(512, true)), 33,
                8);
}

// The batch decides how many systems a tile has, and the grain only if it leaves the card idle.
void the_batch_matters_as_planned(void **) {
    const auto plan = [](const pcr_shape &shape) {
        return pcr::plan_for<Plain<float>>(h100, shape);
    };
    assert_tile(plan(pcr_contiguous(512, 10, 512)), 9, 1);
    assert_tile(plan(pcr_contiguous(512, 3000, 512)), 17, 4);      // so that all blocks run at once
    assert_tile(plan(pcr_interleaved(256, 65537, 65537)), 17, 24); // fewer runs split a sector
    assert_tile(pcr::plan_for<Accurate<double>>(h100, batch_of(483, true, 34735)), 17, 8);
    assert_tile(PivotingPlanner(h100, batch_of(64, false, 100), 4).choose(), 9, 4);
    for (int64_t n = 8; n <= 1024; n += 7)
        for (int64_t batch : {600000 / n, 3000001 / n})
            for (bool across : {false, true})
                assert_int_equal(plan(batch_of(n, across, batch)).grain,
                                 plan(batch_of(n, across, 1 << 20)).grain);
}

// A longer system needs a workspace, so these must never shrink.
void the_longest_whole_systems(void **) {
    const auto assert_whole = [](auto method, int64_t contiguous, int64_t interleaved) {
        assert_int_equal(plan_for<decltype(method)>(contiguous, false).size.rows, contiguous);
        assert_int_equal(plan_for<decltype(method)>(interleaved, true).size.rows, interleaved);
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
            if (const std::optional<Plan> plan = choose(h100, batch_of(n, across, 1 << 20)))
                chosen |= 1u << plan->grain;
    assert_int_equal(chosen, (1u << builds.count()) - 1);
}

// Each one adds seconds to every user's build.
void no_build_is_left_unused(void **) {
    const auto check = [](auto method) {
        using Method = decltype(method);
        assert_all_chosen(Method::builds, pcr::plan_for<Method>);
        assert_all_chosen(Method::factored_builds, SharingLauncher<Method, false>::choose);
        assert_all_chosen(Method::shifted_builds, SharingLauncher<Method, true>::choose);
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
                                    .shared_bytes(plan.size) <= size_t(card.shared_bytes));
                    assert_in_range(plan.share.rows, 3, PivotingPlanner::most_rows);
                    assert_true(n == 1 || n % plan.size.rows != 1);
                }
            }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(the_measured_choices_hold), cmocka_unit_test(the_batch_matters_as_planned),
        cmocka_unit_test(no_build_is_left_unused), cmocka_unit_test(the_longest_whole_systems),
        cmocka_unit_test(every_choice_fits_its_card)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
