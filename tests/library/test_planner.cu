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

// A macro, so that a failure names its line.
#define assert_tile(plan, rows_in_thread, systems_in_tile)                                         \
    assert_true((plan).share.rows == (rows_in_thread) && (plan).size.systems == (systems_in_tile))

pcr_shape contiguous(int64_t n, int64_t batch) {
    return batch_of(n, false, batch);
}
pcr_shape interleaved(int64_t n, int64_t batch) {
    return batch_of(n, true, batch);
}

template <typename Method, bool Shifted>
Plan sharing_plan(pcr_shape shape) {
    shape.shared_matrix = 1;
    return SharingLauncher<Method, Shifted>::planner(h100, shape).choose().value_or(Plan{});
}

template <typename Method>
Plan h100_plan(const pcr_shape &shape) {
    return pcr::plan_for<Method>(h100, shape);
}

// Each was within 5% of the best.
void the_measured_choices_hold(void **) {
    assert_tile(plan_for<Plain<float>>(512, false), 17, 3);
    assert_tile(plan_for<Plain<float>>(256, true), 17, 16);
    assert_tile(plan_for<Plain<double>>(512, true), 17, 8);
    assert_tile(plan_for<Accurate<float>>(512, false), 17, 1);
    assert_tile(plan_for<Accurate<float>>(512, true), 33, 16);
    assert_tile(plan_for<Accurate<double>>(41, false), 15, 21); // 9 rows are 11 points slower
    assert_tile(h100_plan<Accurate<double>>(contiguous(355, 47259)), 15, 4);
    assert_tile(plan_for<Accurate<double>>(4096, false), 17, 1);
    assert_tile(pivoting_plan(512, true, 8), 33, 4);
    assert_tile((sharing_plan<Plain<float>, true>(batch_of(400, true))), 25, 16);
    assert_tile((sharing_plan<Accurate<double>, false>(batch_of(512, true))), 33, 8);
}

// Each tile was measured within 2% of the best, and a slower one wins without the constant named.
void every_constant_decides_a_measured_choice(void **) {
    const auto hybrid = h100_plan<Plain<float>>, floats = h100_plan<Accurate<float>>,
               doubles = h100_plan<Accurate<double>>;
    const auto factored = sharing_plan<Plain<float>, false>,
               shifted = sharing_plan<Plain<float>, true>;
    assert_tile(floats(contiguous(54, 310689)), 15, 16);    // parking
    assert_tile(hybrid(interleaved(64, 992)), 9, 8);        // hiding_warps
    assert_tile(floats(interleaved(292, 57440)), 21, 8);    // uneven
    assert_tile(shifted(contiguous(256, 10)), 17, 8);       // matrix_row
    assert_tile(hybrid(interleaved(138, 121568)), 17, 32);  // one_sector
    assert_tile(doubles(interleaved(467, 35904)), 15, 4);   // split_line
    assert_tile(floats(interleaved(467, 35925)), 21, 16);   // split_sector
    assert_tile(factored(interleaved(271, 61908)), 17, 32); // split_sector, for d alone
    assert_tile(floats(interleaved(117, 143395)), 15, 16);  // lone_block
    assert_tile(floats(contiguous(509, 32961)), 17, 1);     // rest_in_sweep
    assert_tile(floats(contiguous(32, 10000)), 11, 21);     // start
    assert_tile(shifted(contiguous(348, 48210)), 33, 22);   // start, for d alone
    assert_tile((sharing_plan<Accurate<float>, false>(interleaved(256, 992))), 17, 8); // from_cache
    assert_tile(floats(contiguous(4, 4194304)), 5, 96); // block_start

    const auto pivoting = [](const pcr_shape &s) { return PivotingPlanner(h100, s, 4).choose(); };
    assert_tile(pivoting(contiguous(320, 52428)), 21, 8);    // merge
    assert_tile(pivoting(interleaved(271, 61888)), 25, 8);   // step_wait
    assert_tile(pivoting(interleaved(145, 115680)), 19, 16); // level_wait
    assert_tile(pivoting(contiguous(152, 110376)), 19, 16);  // conflict
    assert_tile(pivoting(interleaved(89, 188508)), 31, 32);  // lone_block
    assert_tile(pivoting(interleaved(208, 80640)), 27, 16);  // step
    const Plan of_doubles = PivotingPlanner(h100, interleaved(512, 32768), 8).choose();
    assert_tile(of_doubles, 33, 4); // step, for doubles
}

// The batch decides how many systems a tile has, and the grain only if it leaves the card idle.
void the_batch_matters_as_planned(void **) {
    const auto plan = h100_plan<Plain<float>>;
    assert_tile(plan(contiguous(512, 10)), 9, 1);
    assert_tile(plan(contiguous(512, 3000)), 17, 4); // so that all blocks run at once
    assert_tile(plan(interleaved(256, 65536)), 17, 16);
    assert_tile(plan(interleaved(256, 65537)), 17, 32); // fewer runs split a sector
    assert_tile(h100_plan<Accurate<double>>(interleaved(483, 34735)), 17, 12);
    assert_tile(pivoting_plan(115, true, 4), 29, 16);
    assert_tile(PivotingPlanner(h100, contiguous(64, 100), 4).choose(), 9, 4);
    for (int64_t n = 8; n <= 1024; n += 7)
        for (int64_t batch : {600000 / n, 3000001 / n})
            for (bool across : {false, true})
                assert_int_equal(plan(batch_of(n, across, batch)).grain,
                                 plan(batch_of(n, across, 1 << 20)).grain);
}

// It fails if the candidates have changed since `make tune` timed them.
void the_h200_has_constants_that_suit_its_stored_times(void **) {
    TileTimes times = {};
    assert_true(times.read("results/h200/tiles.txt"));
    const double tuned = times.regret();
    times.card.tuning = h100.tuning;
    assert_true(tuned < times.regret());
}

void a_stride_that_splits_vectors_gets_a_skew(void **) {
    const auto skew_at = [](int64_t stride) {
        return sharing_plan<Plain<float>, false>(interleaved(200, stride)).size.skew;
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
            if (const std::optional<Plan> plan = choose(h100, batch_of(n, across, 1 << 20)))
                chosen |= 1u << plan->grain;
    assert_int_equal(chosen, (1u << builds.count()) - 1);
}

// Each one adds seconds to every user's build.
void no_build_is_left_unused(void **) {
    const auto check = [](auto method) {
        using Method = decltype(method);
        assert_all_chosen(Method::builds, pcr::plan_for<Method>);
        assert_all_chosen(Method::factored_builds, [](const Card &card, const pcr_shape &shape) {
            return SharingLauncher<Method, false>::planner(card, shape).choose();
        });
        assert_all_chosen(Method::shifted_builds, [](const Card &card, const pcr_shape &shape) {
            return SharingLauncher<Method, true>::planner(card, shape).choose();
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
    const CMUnitTest tests[] = {cmocka_unit_test(the_measured_choices_hold),
                                cmocka_unit_test(every_constant_decides_a_measured_choice),
                                cmocka_unit_test(the_batch_matters_as_planned),
                                cmocka_unit_test(the_h200_has_constants_that_suit_its_stored_times),
                                cmocka_unit_test(a_stride_that_splits_vectors_gets_a_skew),
                                cmocka_unit_test(no_build_is_left_unused),
                                cmocka_unit_test(the_longest_whole_systems),
                                cmocka_unit_test(every_choice_fits_its_card)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
