// Batches that fill the card, through each build and each way of copying. Every system is
// different, and has a solution of small integers, so a tile that lands in another's place shows.
#include "each_build.cuh"

#include <limits>
#include <random>

namespace {

template <typename Real>
struct Exact {
    Systems<Real> systems;
    std::vector<Real> shifts, x;

    // Unless it is dominant, the matrix is a diffusion with one absorbing row in eight.
    Exact(const pcr_shape &shape, Matrices matrices, bool dominant)
        : systems{shape.n, bool(shape.periodic), {}} {
        const size_t n = size_t(shape.n), count = size_t(shape.systems * shape.groups);
        std::minstd_rand random(unsigned(n + count));
        auto &[a, b, c, d] = systems.arrays;
        a = b = c = d = x = std::vector<Real>(n * count);
        for (size_t at = 0; at < n * count; at++) {
            a[at] = -Real(1 + random() % 3), c[at] = -Real(1 + random() % 3);
            b[at] = Real(dominant || at % n % 8 == 0) - a[at] - c[at];
            x[at] = Real(32 + random() % 64);
        }
        if (matrices != Matrices::own)
            systems.share_first_matrix();
        for (size_t s = 0; s < count && matrices == Matrices::shifted; s++)
            shifts.push_back(Real(random() % 3));
        for (size_t at = 0; at < n * count; at++) {
            const size_t i = at % n, start = at - i;
            const Real left = i > 0 || shape.periodic ? x[start + (i + n - 1) % n] : 0;
            const Real right = i < n - 1 || shape.periodic ? x[start + (i + 1) % n] : 0;
            d[at] = a[at] * left + c[at] * right +
                    (b[at] + (shifts.empty() ? 0 : shifts[at / n])) * x[at];
        }
    }
};

template <typename Real>
void check(pcr_method method, const pcr_shape &shape, Matrices matrices, bool dominant,
           Placement placement = {}) {
    const Exact<Real> exact(shape, matrices, dominant);
    const Solved<Real> solved = run_library(method, exact.systems, shape, placement, exact.shifts);
    const double allowed = method == PCR_ACCURATE ? 0 : 1e5 * std::numeric_limits<Real>::epsilon();
    for (size_t at = 0; at < exact.x.size(); at++)
        if (!(fabs(solved.x[at] - exact.x[at]) <= allowed) ||
            solved.status[at / size_t(shape.n)] != PCR_SYSTEM_SOLVED)
            fail_msg(
                "method %d, %zu bytes, matrices %d, n %ld, row stride %ld: entry %zu is %.17g, "
                "not %g, or its system is flagged",
                method, sizeof(Real), int(matrices), shape.n, shape.row_stride, at, solved.x[at],
                exact.x[at]);
}

template <template <typename> class Method>
void check_each_build(pcr_method method) {
    in_both_precisions([&](auto zero) {
        using Real = decltype(zero);
        int turn = 0;
        for (Matrices matrices : {Matrices::own, Matrices::shared, Matrices::shifted})
            for (pcr_shape shape : shapes_for_each_build<Method<Real>>(matrices)) {
                shape.periodic = turn % 3 == 2;
                check<Real>(method, shape, matrices, turn++ % 4 < 2);
            }
    });
}

void each_build_of_hybrid(void **) {
    check_each_build<pcr::Plain>(PCR_HYBRID);
}

void each_build_of_accurate(void **) {
    check_each_build<pcr::Accurate>(PCR_ACCURATE);
}

// One, two and three boxes, in one group and in two; and runs of a sector, of two, and of a line.
void boxes_and_gaps(void **) {
    in_both_precisions([](auto zero) {
        const auto enough = [card = current_card()](int64_t n) {
            return filling_batch(card, n) - 4;
        };
        for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING})
            for (const pcr_shape &shape :
                 {pcr_interleaved(256, enough(256), enough(256) + 4),
                  pcr_interleaved(301, enough(301), enough(301)), pcr_axis(enough(1030), 515, 2, 1),
                  pcr_contiguous(4, 300, 4), pcr_contiguous(8, 300, 8), pcr_contiguous(16, 300, 16),
                  pcr_contiguous(32, enough(32), 32)})
                check<decltype(zero)>(method, shape, Matrices::own, false);
    });
}

// Runs that start at every distance from a vector, in tiles that are skewed or have a lead.
void any_stride_and_any_start(void **) {
    in_both_precisions([](auto zero) {
        const pcr::Card card = current_card();
        for (int turn = 0; turn < 16; turn++) {
            const int remainder = turn % 4, offset = turn / 4, kind = turn % 3;
            const int64_t n = 35 + 6 * turn, batch = filling_batch(card, n) / 2 + 250 + turn % 5;
            const int64_t stride = batch / 4 * 4 + 4 + remainder;
            pcr_shape shape = {n, stride, batch, 1, 2, n * stride, turn % 5 == 0, kind > 0};
            for (pcr_method method : {PCR_HYBRID, turn % 2 ? PCR_ACCURATE : PCR_PIVOTING})
                check<decltype(zero)>(method, shape, Matrices(kind), true,
                                      {offset, turn == 7, offset == 1});
        }
    });
}

// `make tune` may come to choose any of these, on some card.
void tiles_that_the_planner_passes_over(void **) {
    in_both_precisions([](auto zero) {
        using Method = pcr::Plain<decltype(zero)>;
        const pcr::Card card = current_card();
        const int64_t batch = filling_batch(card, 40);
        const int every = card.multiprocessors > 1 ? 7 : 1; // a real card takes far larger batches
        int turn = 0;
        for (pcr_shape shape :
             {pcr_interleaved(40, batch, batch + 1), pcr_interleaved(41, batch, batch + 3),
              pcr_contiguous(32, batch + batch / 4 + 260, 32),
              pcr_shape{96, 1, batch / 2 + 1, 100, 2, 100 * batch, 1, 0}})
            for (Matrices matrices : {Matrices::own, Matrices::shared}) {
                shape.shared_matrix = matrices == Matrices::shared;
                const pcr::Planner planner =
                    shape.shared_matrix ? pcr::SharingLauncher<Method, false>::planner(card, shape)
                                        : pcr::planner_for<Method>(card, shape);
                for_each_candidate(planner, [&](const pcr::Plan &plan, const pcr::Filling &) {
                    if ((plan.size.skew || plan.size.boxed) &&
                        plan.prefetch != pcr::Prefetch::chosen && turn++ % every == 0)
                        check<decltype(zero)>(PCR_HYBRID, shape, matrices, true,
                                              {0, false, false, &plan});
                });
            }
    });
}

// A batch must fill the card before TMA moves its runs.
void long_systems_that_fill_the_card(void **) {
    in_both_precisions([](auto zero) {
        constexpr int64_t n = 14001;
        const int64_t batch = 4096 * int64_t(current_card().multiprocessors) / n + 2;
        for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING})
            check<decltype(zero)>(method, pcr_contiguous(n, batch, n), Matrices::own, true, {1});
    });
}

// With one matrix a block takes many tiles, and so comes back to each of its two stages.
void many_tiles_for_each_block(void **) {
    skip_without_device();
    constexpr int64_t n = 301;
    const int64_t batch = 9 * filling_batch(current_card(), n) / 4 * 4;
    const auto shared = [](pcr_shape shape) { return shape.shared_matrix = 1, shape; };
    check<float>(PCR_HYBRID, shared(pcr_contiguous(n, batch, n)), Matrices::shifted, true,
                 {1, false, true});
    check<float>(PCR_ACCURATE, shared(pcr_interleaved(n, batch, batch)), Matrices::shared, false);
    check<double>(PCR_ACCURATE, shared(pcr_interleaved(n, batch / 2, batch / 2 + 1)),
                  Matrices::shifted, false);
}

void a_card_without_tma(void **state) {
#ifdef PCR_EMULATED
    emulator::attributes[cudaDevAttrComputeCapabilityMajor] = 8;
    boxes_and_gaps(state);
    many_tiles_for_each_block(state);
#else
    (void)state;
    skip();
#endif
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(each_build_of_hybrid),
        cmocka_unit_test(each_build_of_accurate),
        cmocka_unit_test(boxes_and_gaps),
        cmocka_unit_test(many_tiles_for_each_block),
        cmocka_unit_test(any_stride_and_any_start),
        cmocka_unit_test(tiles_that_the_planner_passes_over),
        cmocka_unit_test(long_systems_that_fill_the_card),
        cmocka_unit_test(a_card_without_tma),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
