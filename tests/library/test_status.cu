// PCR_ACCURATE is never silently wrong, and no system affects another.
#include "library_run.cuh"

#include <array>
#include <limits>

namespace {

constexpr int64_t short_n = 100, long_n = 9300;

template <typename Real>
Solved<Real> solve_accurately(const Systems<Real> &systems) {
    return run_library(PCR_ACCURATE, systems,
                       pcr_contiguous(systems.n, systems.count(), systems.n));
}

// Returns how many systems were vouched for, after checking that each of them deserved it.
template <typename Real>
int count_vouched(const Systems<Real> &systems, const char *name) {
    const Solved<Real> solved = solve_accurately(systems);
    // MPFR takes longest over what is singular, or nearly.
    if (std::count(solved.status.begin(), solved.status.end(), PCR_SYSTEM_SOLVED) == 0)
        return 0;
    const Truth truth(systems);
    int vouched = 0;
    for (size_t s = 0; s < solved.status.size(); s++) {
        if (solved.status[s] != PCR_SYSTEM_SOLVED)
            continue;
        vouched++;
        if (truth.solutions[s].outcome != REFERENCE_SOLVED)
            fail_msg("%s: system %zu has no solution, but was vouched for", name, s);
        const reference_error error =
            reference_compare(&truth.solutions[s], &solved.x[s * size_t(systems.n)], sizeof(Real));
        if (!(error.forward <= 0.51 * std::numeric_limits<Real>::epsilon()))
            fail_msg("%s, n %ld, %zu bytes: system %zu has error %g, but was vouched for", name,
                     systems.n, sizeof(Real), s, error.forward);
    }
    return vouched;
}

void hard_families_are_right_or_flagged(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        for (const char *family :
             {"dorr", "lesp", "clement", "random", "near-overflow", "near-underflow", "compact"})
            for (int64_t n : {short_n, long_n})
                count_vouched(Systems<Real>::of_family(family, n, n == short_n ? 30 : 1), family);
        assert_in_range(count_vouched(Systems<Real>::of_family("random", short_n, 30), "random"),
                        27, 30);
    });
}

void vouching_ends_as_the_condition_number_grows(void **) {
    skip_without_device();
    for (int decades = 0; decades <= 20; decades += 2) {
        const double lambda = pow(10, decades);
        // A ring has no wall to hold it, so its condition number grows with lambda.
        const int vouched =
            count_vouched(Systems<double>::of_family("adi", short_n, 8, true, lambda), "adi");
        if (lambda <= 1e10)
            assert_int_equal(vouched, 8);
        count_vouched(Systems<double>::of_family("adi", long_n, 1, true, lambda), "adi");
    }
}

void weakly_dominant_systems_are_vouched_for(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        for (int64_t n : {short_n, long_n}) {
            Systems<Real> systems = Systems<Real>::of_family("dominant", n, 1);
            for (int array : {ARRAY_A, ARRAY_B, ARRAY_C})
                systems.arrays[array].assign(size_t(n), Real(array == ARRAY_B ? 0.6 : -0.3));
            // A long system gets one correction, too few to vouch for doubles as sensitive as
            // these.
            const bool within_reach = n == short_n || sizeof(Real) == sizeof(float);
            assert_in_range(count_vouched(systems, "Laplacian"), within_reach, 1);
        }
    });
}

template <typename Real, typename RowAt>
Systems<Real> made_of(int64_t n, bool periodic, RowAt row_at) {
    Systems<Real> systems = {n, periodic, {}};
    for (int64_t i = 0; i < n; i++) {
        const std::array<double, ARRAY_COUNT> row = row_at(i);
        for (size_t array = 0; array < ARRAY_COUNT; array++)
            systems.arrays[array].push_back(Real(row[array]));
    }
    return systems;
}

// Each of these has a tiny residual after one solve, whether or not the answer is right.
void a_harmless_rhs_does_not_hide_a_bad_matrix(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        using Row = std::array<double, ARRAY_COUNT>;
        for (int64_t n : {int64_t(8), int64_t(64), int64_t(3000), long_n}) {
            for (double wind : {2, 100})
                count_vouched(made_of<Real>(n, false,
                                            [&](int64_t i) {
                                                const double wall = i == 0 || i == n - 1;
                                                return i < n / 2 ? Row{-1, 1 + wind, -wind, wall}
                                                                 : Row{-wind, 1 + wind, -1, wall};
                                            }),
                              "convection towards both walls");
            for (bool periodic : {false, true})
                count_vouched(
                    made_of<Real>(
                        n, periodic,
                        [&](int64_t i) {
                            const double source = (i == 0) - (i == n - 1);
                            return Row{-1, !periodic && source != 0 ? 1.0 : 2.0, -1, source};
                        }),
                    "singular, with a compatible d");
        }
        for (int bits = 20; bits < 52; bits++)
            for (double factor : {1.1, 1.37, 1.43, 1.9})
                count_vouched(
                    made_of<Real>(4, true,
                                  [&](int64_t i) {
                                      return Row{-1, ldexp(factor, -bits), -1, double(i == 0)};
                                  }),
                    "a ring near resonance");
    });
}

void hybrid_takes_the_whole_range(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        for (const char *family : {"near-overflow", "near-underflow"}) {
            const auto systems = Systems<Real>::of_family(family, short_n, 4);
            Accuracy accuracy;
            accuracy.add(run_library(PCR_HYBRID, systems, pcr_contiguous(short_n, 4, short_n)),
                         Truth(systems));
            assert_true(accuracy.forward < 10 * std::numeric_limits<Real>::epsilon());
        }
    });
}

void small_cases(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        const Real huge = std::numeric_limits<Real>::max(), tiny = Real(1e-20);
        const Systems<Real> tiny_pivot = {2, false, {{0, 1}, {tiny, 1}, {1, 0}, {1, 2}}};
        const Systems<Real> zero_pivot = {2, false, {{0, 1}, {0, 1}, {1, 0}, {1, 2}}};
        const Systems<Real> singular = {3, false, {{0, 1, 1}, {-1, -2, -1}, {1, 1, 0}, {1, 0, -1}}};
        const Systems<Real> zero_solution = {2, false, {{0, 0}, {1, 1}, {0, 0}, {0, 0}}};
        const Systems<Real> overflowing_pivot = {
            2, false, {{0, -huge}, {1, huge}, {1, 0}, {0, huge}}};
        const Systems<Real> overflowing_answer = {1, false, {{0}, {Real(0.25)}, {0}, {huge}}};
        count_vouched(tiny_pivot, "tiny pivot");
        count_vouched(overflowing_pivot, "overflowing pivot");
        assert_int_equal(solve_accurately(zero_pivot).status[0], PCR_SYSTEM_BREAKDOWN);
        assert_int_equal(solve_accurately(singular).status[0], PCR_SYSTEM_BREAKDOWN);
        assert_int_equal(solve_accurately(overflowing_answer).status[0], PCR_SYSTEM_BREAKDOWN);
        assert_int_equal(count_vouched(zero_solution, "zero solution"), 1);
    });
}

template <typename Real>
void check_isolation(pcr_method method, const pcr_shape &shape) {
    Systems<Real> systems = Systems<Real>::of_family("adi", shape.n, shape.systems, shape.periodic);
    Solved<Real> clean = run_library(method, systems, shape);
    const size_t n = size_t(shape.n);
    systems.arrays[ARRAY_D][n] = Real(NAN);
    systems.arrays[ARRAY_B][4 * n - 1] = Real(INFINITY);
    for (int array : {ARRAY_A, ARRAY_B, ARRAY_C})
        systems.arrays[array][5 * n + n / 2] = 0;
    const Solved<Real> spoiled = run_library(method, systems, shape);

    for (size_t s : {1u, 3u, 5u}) {
        assert_int_equal(spoiled.status[s], PCR_SYSTEM_BREAKDOWN);
        clean.status[s] = spoiled.status[s];
        std::copy_n(&spoiled.x[s * n], n, &clean.x[s * n]);
    }
    assert_true(same_bits(spoiled.x, clean.x));
    assert_true(same_bits(spoiled.status, clean.status));
}

void a_bad_system_leaves_the_others_bit_for_bit(void **) {
    in_both_precisions([](auto zero) {
        for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING})
            for (pcr_shape shape : {pcr_contiguous(7, 8, 7), pcr_contiguous(50, 8, 50),
                                    pcr_interleaved(50, 8, 8), pcr_interleaved(1200, 8, 8)})
                for (shape.periodic = 0; shape.periodic < 2; shape.periodic++)
                    check_isolation<decltype(zero)>(method, shape);
    });
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(hard_families_are_right_or_flagged),
        cmocka_unit_test(vouching_ends_as_the_condition_number_grows),
        cmocka_unit_test(weakly_dominant_systems_are_vouched_for),
        cmocka_unit_test(a_harmless_rhs_does_not_hide_a_bad_matrix),
        cmocka_unit_test(hybrid_takes_the_whole_range),
        cmocka_unit_test(small_cases),
        cmocka_unit_test(a_bad_system_leaves_the_others_bit_for_bit),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
