// PCR_PIVOTING leaves a small residual for any regular matrix, and flags these singular ones.
#include "filled_card.cuh"
#include "hostile.cuh"
#include "lapack_types.cuh"
#include "pivoting_planner.cuh"

namespace {

// Every system must have a residual that LAPACK's tests accept. Returns how many were flagged.
template <typename Real>
int count_flagged(const Systems<Real> &systems, const pcr_shape &shape, const char *name) {
    const Solved<Real> solved = run_library(PCR_PIVOTING, systems, shape);
    int flagged = 0;
    for (size_t s = 0; s < solved.status.size(); s++) {
        assert_small_residual(systems, solved, int64_t(s), name);
        flagged += solved.status[s] != PCR_SYSTEM_SOLVED;
    }
    return flagged;
}

template <typename Real>
pcr_shape side_by_side(const Systems<Real> &systems) {
    return pcr_contiguous(systems.n, systems.count(), systems.n);
}

// A small batch gives each thread few rows, and one that fills the card gives it many.
template <typename Real, typename Check>
void with_short_and_long_strips(const Systems<Real> &systems, Check check) {
    check(side_by_side(systems));
    [[maybe_unused]] const CardKeeper keeper;
    const pcr::Card card = current_card();
    const int64_t batch = std::max(systems.count(), filling_batch(card, systems.n));
    const pcr_shape shape = pcr_interleaved(systems.n, batch, batch);
    assert_true(systems.n < 66 ||
                pcr::PivotingPlanner(card, shape, sizeof(Real)).choose().share.rows >= 17);
    check(shape);
}

template <typename Real>
void assert_none_flagged(const Systems<Real> &systems, const char *name) {
    with_short_and_long_strips(systems, [&](const pcr_shape &shape) {
        assert_int_equal(count_flagged(systems, shape, name), 0);
    });
}

template <typename Real>
void assert_all_flagged(const Systems<Real> &systems, const char *name) {
    with_short_and_long_strips(systems, [&](const pcr_shape &shape) {
        assert_singular_flagged(PCR_PIVOTING, systems, shape, name);
    });
}

void lapacks_twelve_types(void **) {
    in_both_precisions([](auto zero) {
        for (int64_t n : {1, 2, 3, 5, 10, 50, 130})
            for (int type = 1; type <= 12; type++) {
                const auto systems = of_lapack_type<decltype(zero)>(type, n, n < 100 ? 8 : 1);
                const std::string name = "type " + std::to_string(type);
                if (is_singular_type(type))
                    assert_all_flagged(systems, name.c_str());
                else if (count_flagged(systems, side_by_side(systems), name.c_str()) > 0)
                    fail_msg("%s, n %ld, %zu bytes is flagged", name.c_str(), n, sizeof zero);
            }
    });
}

void hard_families_in_every_kind_of_shape(void **) {
    in_both_precisions([](auto zero) {
        for (const char *family :
             {"clement", "random", "dorr", "lesp", "compact", "near-overflow", "near-underflow"})
            for (const pcr_shape &shape :
                 {pcr_contiguous(36, 70, 36), pcr_contiguous(512, 5, 520),
                  pcr_interleaved(300, 20, 20), pcr_interleaved(1702, 9, 9),
                  pcr_contiguous(15234, 1, 15234)}) {
                // Clement's solutions grow as 2^(n/2).
                if (strcmp(family, "clement") == 0 && shape.n > (sizeof zero == 4 ? 200 : 1800))
                    continue;
                const auto systems = Systems<decltype(zero)>::of_family(family, shape.n, 3);
                if (count_flagged(systems, shape, family) > 0)
                    fail_msg("%s, n %ld, %zu bytes is flagged", family, shape.n, sizeof zero);
            }
    });
}

// Marching through these from one end grows without bound, or turns without end.
void constant_rows_that_are_not_dominant(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        for (int64_t n : {200, 4000})
            for (bool periodic : {false, true})
                for (double c : {1.0, -1.0}) {
                    Systems<Real> systems = Systems<Real>::of_family("random", n, 10, periodic);
                    for (size_t i = 0; i < size_t(10 * n); i++) {
                        const size_t system = i / size_t(n);
                        systems.arrays[ARRAY_A][i] = 1, systems.arrays[ARRAY_C][i] = Real(c);
                        systems.arrays[ARRAY_B][i] = Real(0.013 + 0.21 * double(system));
                    }
                    assert_int_equal(count_flagged(systems, side_by_side(systems), "waves"), 0);
                }
    });
}

// A strip goes without pivoting for as long as it may. The second trouble has only dominant rows,
// to within 2^-10, and yet a zero pivot.
void trouble_at_each_row_of_a_dominant_matrix(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        constexpr size_t n = 66, count = n - 3;
        for (bool hidden : {false, true}) {
            Systems<Real> systems = Systems<Real>::of_family("dominant", n, count);
            auto &[a, b, c, d] = systems.arrays;
            for (size_t at = 1; at < count * n; at += n + 1) {
                a[at] = 0, b[at] = c[at] = a[at + 1] = 1;
                b[at + 1] = 1, c[at + 1] = Real(0x1p-10);
                if (!hidden)
                    b[at] = Real(1e-7), c[at + 1] = 1;
            }
            assert_none_flagged(systems, "one weak pivot");
        }
    });
}

// These are far from singular, but their pivots tie all the way from a wall.
void waves_between_neumann_walls(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        for (int64_t n : {256, 1500, 2048}) {
            Systems<Real> systems = Systems<Real>::of_family("random", n, 12);
            for (size_t at = 0; at < size_t(12 * n); at++) {
                const int64_t i = int64_t(at) % n, system = int64_t(at) / n;
                systems.arrays[ARRAY_A][at] = systems.arrays[ARRAY_C][at] = -1;
                systems.arrays[ARRAY_B][at] =
                    Real((i == 0 || i == n - 1 ? 1 : 2) - 1.1e-5 * pow(2.5, double(system)));
            }
            assert_none_flagged(systems, "walls");
        }
    });
}

// The quotient of two of these rows is out of range, and the residual would not show its loss.
void the_scale_of_a_row_changes_nothing(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        const auto plain = Systems<Real>::of_family("random", 64, 20);
        Systems<Real> scaled = plain;
        const int range = std::numeric_limits<Real>::max_exponent * 3 / 4;
        for (std::vector<Real> &array : scaled.arrays)
            for (size_t at = 0; at < array.size(); at++)
                array[at] = ldexp(array[at], at % 7 < 3 ? range : -range);
        const Solved<Real> solved = run_library(PCR_PIVOTING, scaled, side_by_side(scaled));
        const Solved<Real> expected = run_library(PCR_PIVOTING, plain, side_by_side(plain));
        assert_true(same_bits(solved.x, expected.x) && solved.status == expected.status);
    });
}

void hostile_systems(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        for (int64_t n : {3, 4, 7, 19, 35, 300, 15000})
            for (bool periodic : {false, true}) {
                Hostile<Real> hostile(uint64_t(n), n, periodic, n);
                Systems<Real> regular = {n, periodic, {}}, singular = regular;
                for (int64_t rows = 0; rows < 2000; rows += n + 10) {
                    hostile.add_to(regular, Trouble::weak_pivots);
                    hostile.add_to(singular, Trouble::singular);
                }
                if (n > 4)
                    count_flagged(regular, side_by_side(regular), "weak pivots");
                assert_all_flagged(singular, "integers");
            }
        for (int64_t n : {1, 3, 51, 511, 15001})
            assert_all_flagged(Systems<Real>::of_family("clement", n, 1), "clement");
        for (int64_t n : {2, 144, 1000})
            assert_all_flagged(Systems<Real>::of_family("poisson", n, 1), "poisson");
    });
}

// Each column sums to zero, with signs. The null vector then spans many decades and may peak inside
// a thread's rows. In a lopsided one, the last pivot loses its bits only a few at a time.
template <typename Real>
Systems<Real> with_dependent_rows(int64_t n, bool periodic, bool lopsided) {
    constexpr size_t count = 150;
    std::mt19937 bits(unsigned(n + periodic));
    const auto whole = [&](unsigned most) {
        return Real(1 + bits() % most) * (bits() % 2 ? 1 : -1);
    };
    Systems<Real> systems = Systems<Real>::of_family("random", n, count, periodic);
    auto &[a, b, c, d] = systems.arrays;
    for (size_t at = 0, rows = size_t(n); at < count * rows; at++) {
        const size_t i = at % rows, start = at - i;
        const bool leans_left = lopsided && i >= rows / 2, leans_right = lopsided && !leans_left;
        const Real above = periodic || i > 0 ? whole(leans_right ? 20 : 500) : 0;
        const Real below = periodic || i < rows - 1 ? whole(leans_left ? 20 : 500) : 0;
        c[start + (i + rows - 1) % rows] = above, a[start + (i + 1) % rows] = below;
        b[at] = -above - below;
    }
    return systems;
}

// Each row sums to zero, and the drift turns round at a row that differs from system to system.
template <typename Real>
Systems<Real> rings_whose_drift_turns(int64_t n, Real drift) {
    Systems<Real> systems = Systems<Real>::of_family("random", n, n, true);
    auto &[a, b, c, d] = systems.arrays;
    for (size_t at = 0, rows = size_t(n); at < rows * rows; at++) {
        const bool leans_left = at % rows < at / rows;
        a[at] = leans_left ? -drift : -1, c[at] = leans_left ? -1 : -drift, b[at] = drift + 1;
    }
    return systems;
}

void singular_matrices_that_hide_it(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        // Only the coefficients of the pair on the left cancel.
        const Systems<Real> ring = {
            5, true, {{-2, -3, 1, 1, 0}, {0, 1, -3, -3, 0}, {2, -2, 3, 0, 2}, {1, 1, -1, -2, 0}}};
        assert_all_flagged(ring, "a ring");
        for (int64_t n : {22, 23, 24})
            for (Real drift : {Real(7), Real(10)})
                assert_all_flagged(rings_whose_drift_turns(n, drift), "turning drift");
        for (int64_t n : {20, 70})
            for (bool periodic : {false, true})
                for (bool lopsided : {false, true})
                    assert_all_flagged(with_dependent_rows<Real>(n, periodic, lopsided), "columns");
    });
}

// No pivot cancels, and errors double with each row. A d that keeps x small leaves it no digit.
void a_matrix_far_from_normal_is_flagged_unless_x_is_right(void **) {
    skip_without_device();
    for (size_t n : {64u, 100u})
        for (size_t rows_with_x : {size_t(0), size_t(8), n}) {
            constexpr size_t count = 30;
            Systems<double> systems = Systems<double>::of_family("random", int64_t(n), count);
            auto &[a, b, c, d] = systems.arrays;
            const std::vector<double> given = d;
            for (size_t at = 0; at < count * n; at++) {
                const size_t i = at % n, system = at / n;
                const auto x = [&](size_t row) {
                    return row < rows_with_x ? given[at - i + row] : 0;
                };
                a[at] = -1.5 - 0.02 * double(system), b[at] = 1, c[at] = -0.07;
                if (rows_with_x > 0)
                    d[at] = a[at] * x(i - 1) + x(i) + c[at] * x(i + 1);
            }
            const Solved<double> solved = run_library(PCR_PIVOTING, systems, side_by_side(systems));
            const Truth truth(systems);
            for (size_t s = 0; s < count; s++)
                assert_true(
                    solved.status[s] == PCR_SYSTEM_SOLVED
                        ? reference_compare(&truth.solutions[s], &solved.x[s * n], 8).forward < 0.3
                        : rows_with_x > 0);
        }
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(lapacks_twelve_types),
        cmocka_unit_test(hard_families_in_every_kind_of_shape),
        cmocka_unit_test(constant_rows_that_are_not_dominant),
        cmocka_unit_test(trouble_at_each_row_of_a_dominant_matrix),
        cmocka_unit_test(waves_between_neumann_walls),
        cmocka_unit_test(the_scale_of_a_row_changes_nothing),
        cmocka_unit_test(hostile_systems),
        cmocka_unit_test(singular_matrices_that_hide_it),
        cmocka_unit_test(a_matrix_far_from_normal_is_flagged_unless_x_is_right),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
