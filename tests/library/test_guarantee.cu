// What PCR_ACCURATE promises of a solved system, entry by entry, on systems made to break it.
// An argument multiplies the number of systems.
#include "each_build.cuh"
#include "hostile.cuh"

#include <limits>

namespace {

int repeats = 1;

template <typename Real>
double ulp_of(double value) {
    using limits = std::numeric_limits<Real>;
    const double smallest_claimed = sizeof(Real) == sizeof(float) ? 0x1p-126 : 0x1p-900;
    return ldexp(limits::epsilon(), ilogb(std::max(fabs(value), smallest_claimed)));
}

template <typename Real>
bool is_dominant(const Systems<Real> &systems, int64_t s) {
    for (size_t i = size_t(s * systems.n); i < size_t((s + 1) * systems.n); i++)
        if (fabs(systems.arrays[ARRAY_A][i]) + double(fabs(systems.arrays[ARRAY_C][i])) >
            fabs(systems.arrays[ARRAY_B][i]) * (1 - 0x1p-16))
            return false;
    return true;
}

// How far the worst entry lies beyond correct rounding, in ulps of the largest within `reach` rows.
template <typename Real>
double excess_of(const Real *x, const reference_solution &truth, int64_t reach) {
    const int64_t n = truth.n;
    double worst = 0;
    for (int64_t i = 0; i < n; i++) {
        const double excess =
            fabs(x[i] - truth.high[i] - truth.low[i]) - ulp_of<Real>(truth.high[i]) / 2;
        double nearby = 0;
        for (int64_t k = -reach; excess > 0 && k <= reach; k++)
            nearby = std::max(nearby, fabs(truth.high[((i + k) % n + n) % n]));
        worst = std::max(worst, excess / ulp_of<Real>(nearby));
    }
    return worst;
}

// Returns how many were vouched for. The promise is 2^-13 ulp, by an estimate that may be low.
template <typename Real>
int count_vouched(const Systems<Real> &systems, const pcr_shape &shape, uint64_t seed = 0,
                  const std::vector<Real> &shifts = {}) {
    constexpr int64_t most_rows_in_thread = 33;
    const Solved<Real> solved = run_library(PCR_ACCURATE, systems, shape, {}, shifts);
    const Truth truth(systems);
    int vouched = 0;
    for (int64_t s = 0; s < systems.count(); s++) {
        if (solved.status[size_t(s)] != PCR_SYSTEM_SOLVED)
            continue;
        vouched++;
        const reference_solution &solution = truth.solutions[size_t(s)];
        const bool by_largest = sizeof(Real) == sizeof(float) && is_dominant(systems, s);
        const double excess = solution.outcome != REFERENCE_SOLVED
                                  ? INFINITY
                                  : excess_of(&solved.x[size_t(s * shape.n)], solution,
                                              by_largest ? shape.n / 2 : most_rows_in_thread);
        if (!(excess <= 0x1p-9))
            fail_msg(
                "%zu bytes, n %ld, periodic %d, seed %lu: system %ld is solved, but %g ulp off",
                sizeof(Real), shape.n, systems.periodic, seed, s, excess);
    }
    return vouched;
}

// The share of the regular systems that was vouched for.
template <typename Real>
double share_vouched(const pcr_shape &shape, int64_t tile_rows, int rounds) {
    constexpr int64_t kinds = int64_t(Trouble::count);
    int vouched = 0;
    for (uint64_t seed = 0; seed < uint64_t(rounds) * uint64_t(repeats); seed++) {
        Systems<Real> systems = {shape.n, seed % 2 == 1, {}};
        Hostile<Real> hostile(seed * 100000 + uint64_t(shape.n), shape.n, systems.periodic,
                              tile_rows);
        for (int64_t s = 0; s < shape.systems; s++)
            hostile.add_to(systems, Trouble(s % kinds));
        vouched += count_vouched(systems, shape, seed);
    }
    return vouched / (double(shape.systems * rounds * repeats) * (kinds - 1) / kinds);
}

void check(const pcr_shape &shape, int64_t tile_rows, int rounds, double float_floor,
           double double_floor) {
    skip_without_device();
    const double floats = share_vouched<float>(shape, tile_rows, rounds);
    const double doubles = share_vouched<double>(shape, tile_rows, rounds);
    if (floats < float_floor || doubles < double_floor)
        fail_msg("n %ld: vouched for only %.2f in float and %.2f in double", shape.n, floats,
                 doubles);
}

void systems_in_one_block(void **) {
    for (int64_t n : {2, 3, 4, 6, 12, 40})
        check(pcr_contiguous(n, 100, n), n, 4, n > 2 ? 0.88 : 0.75, 0.68);
    check(pcr_contiguous(300, 40, 300), 300, 4, 0.85, 0.58);
    check(pcr_interleaved(500, 20, 20), 500, 2, 0.85, 0.58);
}

void long_systems(void **) {
    check(pcr_interleaved(1700, 20, 20), 132, 2, 0.8, 0.45);
    check(pcr_contiguous(9300, 5, 9300), 1331, 2, 0.7, 0.1);
}

// Each hostile matrix in turn serves the right-hand sides of all.
void a_shared_matrix(void **) {
    in_both_precisions([](auto zero) {
        int vouched = 0;
        for (uint64_t seed = 0; seed < 60 * uint64_t(repeats); seed++) {
            const int64_t n = seed % 3 == 0 ? 150 : 12, kinds = int64_t(Trouble::count);
            Systems<decltype(zero)> systems = {n, seed % 2 == 1, {}};
            Hostile<decltype(zero)> hostile(seed, n, systems.periodic, n);
            for (int64_t s = 0; s < 3; s++)
                hostile.add_to(systems, Trouble((int64_t(seed) + s) % kinds));
            systems.share_first_matrix();
            pcr_shape shape = pcr_interleaved(n, 3, 3);
            shape.shared_matrix = 1;
            vouched += count_vouched(systems, shape, seed);
        }
        assert_in_range(vouched, 80 * repeats, 144 * repeats);
    });
}

// A few hostile systems, repeated until they fill the card. The shifts are zero.
void each_build(void **) {
    in_both_precisions([](auto zero) {
        using Real = decltype(zero);
        constexpr int regular_kinds = int(Trouble::singular), distinct = 10;
        for (Matrices matrices : {Matrices::own, Matrices::shared, Matrices::shifted}) {
            int vouched = 0, tried = 0;
            for (const pcr_shape &shape : shapes_for_each_build<pcr::Accurate<Real>>(matrices))
                for (int round = 0; round < repeats; round++, tried++) {
                    Systems<Real> systems = {shape.n, tried % 3 == 1, {}};
                    Hostile<Real> hostile(uint64_t(tried), shape.n, systems.periodic, shape.n);
                    for (int s = 0; s < distinct; s++)
                        hostile.add_to(systems, Trouble((tried + s) % regular_kinds));
                    if (shape.shared_matrix)
                        systems.share_first_matrix();
                    const std::vector<Real> shifts(
                        size_t(matrices == Matrices::shifted ? shape.systems : 0));
                    vouched += count_vouched(systems, shape, uint64_t(tried), shifts);
                }
            assert_in_range(vouched, tried * distinct / 3, tried * distinct);
        }
    });
}

// Residuals of rows this small are lost to underflow, and a zero one proves nothing.
void a_laplacian_near_underflow(void **) {
    skip_without_device();
    for (int64_t n : {100, 7000})
        for (int exponent : {-1018, -1010, -1000}) {
            auto systems = Systems<double>::of_family("adi", n, 1, false, 1e6);
            for (std::vector<double> &array : systems.arrays)
                for (double &entry : array)
                    entry = ldexp(entry, exponent - 19);
            count_vouched(systems, pcr_contiguous(n, 1, n));
        }
}

// One weak row nearly makes the system singular, and magnifies the errors of the dominant tiles.
void a_resonance_among_dominant_tiles(void **) {
    skip_without_device();
    constexpr int64_t n = 10000;
    Systems<float> systems = {n, false, {}};
    for (int array = 0; array < ARRAY_COUNT; array++)
        systems.arrays[array].assign(n, array == ARRAY_B   ? 2.002943277359009f
                                        : array == ARRAY_D ? 1.0f
                                                           : -1.0f);
    systems.arrays[ARRAY_B][5001] = 1.8943994045257568f;
    assert_int_equal(count_vouched(systems, pcr_contiguous(n, 1, n)), 1);
}

} // namespace

int main(int argc, char **argv) {
    repeats = argc > 1 ? int(strtol(argv[1], nullptr, 10)) : 1;
    const CMUnitTest tests[] = {
        cmocka_unit_test(systems_in_one_block),
        cmocka_unit_test(long_systems),
        cmocka_unit_test(a_shared_matrix),
        cmocka_unit_test(a_laplacian_near_underflow),
        cmocka_unit_test(a_resonance_among_dominant_tiles),
        cmocka_unit_test(each_build),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
