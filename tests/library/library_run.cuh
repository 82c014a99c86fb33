// Runs libpcr on a problem in any shape, inside guard zones, and sets the answer beside MPFR's.
#ifndef TESTS_LIBRARY_LIBRARY_RUN_CUH
#define TESTS_LIBRARY_LIBRARY_RUN_CUH

#include <algorithm>
#include <cuda_runtime.h>
#include <math.h>
#include <string.h>
#include <utility>
#include <vector>

#include "request.h"
#include "tests/support/device_copy.cuh"
extern "C" {
#include "harness/solver/problem/family.h"
#include "reference/reference.h"
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

// AddressSanitizer then reports a read of them, unless it shares 8 bytes with a later open one.
template <typename T>
void set_off_limits([[maybe_unused]] T *items, [[maybe_unused]] size_t count,
                    [[maybe_unused]] bool closed) {
#ifdef __SANITIZE_ADDRESS__
    (closed ? __asan_poison_memory_region : __asan_unpoison_memory_region)(items,
                                                                           count * sizeof(T));
#endif
}

template <typename T>
bool same_bits(const std::vector<T> &left, const std::vector<T> &right) {
    return left.size() == right.size() &&
           memcmp(left.data(), right.data(), left.size() * sizeof(T)) == 0;
}

template <typename Test>
void in_both_precisions(Test test) {
    skip_without_device();
    test(0.0f);
    test(0.0);
}

// A few systems, one after another. A shape with more repeats them, which keeps MPFR's share small.
template <typename Real>
struct Systems {
    int64_t n;
    bool periodic;
    std::vector<Real> arrays[ARRAY_COUNT];

    int64_t count() const { return int64_t(arrays[ARRAY_D].size()) / n; }

    static Systems of_family(const char *family, int64_t n, int64_t count, bool periodic = false,
                             double parameter = NAN) {
        family_request request = {};
        request.family = family, request.n = n, request.batch = count, request.steps = 1;
        request.precision = sizeof(Real) == sizeof(float) ? PRECISION_F32 : PRECISION_F64;
        request.periodic = periodic, request.seed = uint64_t(n), request.parameter = parameter;
        problem made;
        failure why;
        if (!family_generate(&made, &request, &why))
            fail_msg("%s", why.message);
        Systems systems = {n, periodic, {}};
        for (int array = 0; array < ARRAY_COUNT; array++) {
            const Real *values = static_cast<Real *>(made.arrays[array]);
            systems.arrays[array].assign(values, values + n * count);
        }
        problem_clear(&made);
        return systems;
    }

    reference_system at(int64_t s) const {
        const auto of = [&](int array) { return &arrays[array][size_t(s * n)]; };
        return {n, sizeof(Real), periodic, of(ARRAY_A), of(ARRAY_B), of(ARRAY_C), of(ARRAY_D)};
    }

    void share_first_matrix() {
        for (int array : {ARRAY_A, ARRAY_B, ARRAY_C})
            for (size_t i = size_t(n); i < arrays[array].size(); i++)
                arrays[array][i] = arrays[array][i % size_t(n)];
    }
};

template <typename Real>
struct Truth {
    std::vector<reference_solution> solutions;

    explicit Truth(const Systems<Real> &systems) : solutions(size_t(systems.count())) {
        for (size_t s = 0; s < solutions.size(); s++) {
            const reference_system system = systems.at(int64_t(s));
            reference_solve(&solutions[s], &system, false);
        }
    }
    Truth(const Truth &) = delete;
    ~Truth() {
        for (reference_solution &solution : solutions)
            reference_solution_clear(&solution);
    }
};

inline pcr_status workspace_for(size_t *bytes, pcr_method method, const pcr_shape &shape,
                                size_t element_size) {
    return (element_size == sizeof(float) ? pcr_workspace_f32 : pcr_workspace_f64)(bytes, method,
                                                                                   &shape);
}

// The function for Real, of the two given.
template <typename Real, typename ForFloat, typename ForDouble>
auto for_type(ForFloat for_float, ForDouble for_double) {
    return std::get<sizeof(Real) == sizeof(double)>(std::pair(for_float, for_double));
}

struct Placement {
    int offset = 0;      // of every array from a 16-byte boundary, in elements
    bool ragged = false; // each array lies one element further off than the last
    bool in_place = false;
    const pcr::Plan *tile = nullptr; // in place of the planner's
};

template <typename Real>
struct Solved {
    std::vector<Real> x; // system after system
    std::vector<int32_t> status;
};

// Padding, guard zones and unused corners hold NaN. Fails if anything but x's own elements changed.
template <typename Real>
Solved<Real> run_library(pcr_method method, const Systems<Real> &systems, pcr_shape shape,
                         Placement placement = {}, const std::vector<Real> &shifts = {}) {
    constexpr size_t guard = 64;
    shape.periodic = systems.periodic;
    const int64_t n = shape.n, batch = shape.systems * shape.groups;
    const auto start = [&](int array) {
        return guard + size_t(placement.offset + (placement.ragged ? array : 0));
    };
    const auto index = [&](int array, int64_t s, int64_t i) {
        return start(array) +
               size_t(shape.shared_matrix && array < ARRAY_D
                          ? i
                          : s / shape.systems * shape.group_stride +
                                s % shape.systems * shape.system_stride + i * shape.row_stride);
    };
    const int x_array = placement.in_place ? ARRAY_D : ARRAY_COUNT;

    std::vector<Real> host[ARRAY_COUNT + 1];
    for (int array = 0; array <= ARRAY_COUNT; array++) {
        host[array].assign(index(array, batch - 1, n - 1) + 1 + guard, Real(NAN));
        for (int64_t s = 0; array < ARRAY_COUNT && s < batch; s++)
            for (int64_t i = 0; i < n; i++)
                if (shape.periodic ||
                    !((array == ARRAY_A && i == 0) || (array == ARRAY_C && i == n - 1)))
                    host[array][index(array, s, i)] =
                        systems.arrays[array][size_t(s % systems.count() * n + i)];
    }
    const DeviceCopy<Real> device[] = {DeviceCopy(host[0]), DeviceCopy(host[1]),
                                       DeviceCopy(host[2]), DeviceCopy(host[3]),
                                       DeviceCopy(host[4])};
    size_t bytes = 0;
    assert_int_equal(workspace_for(&bytes, method, shape, sizeof(Real)), PCR_OK);
    const DeviceCopy workspace(std::vector<char>(1 + bytes + guard, char(-1)));
    const DeviceCopy status(std::vector<int32_t>(size_t(batch) + guard, -1));
    const auto at = [&](int array) { return device[array].get() + start(array); };
    const auto call = [&](auto solve, auto... shifting) {
        return solve(method, &shape, at(ARRAY_A), at(ARRAY_B), at(ARRAY_C), shifting...,
                     at(ARRAY_D), at(x_array), status.get(), workspace.get() + 1, bytes, nullptr);
    };
    const DeviceCopy on_device(shifts);
    for (int array = 0; array <= ARRAY_COUNT; array++) {
        set_off_limits(device[array].get(), host[array].size(), true);
        for (int64_t at_row = 0; at_row < batch * n; at_row++)
            set_off_limits(device[array].get() + index(array, at_row / n, at_row % n), 1, false);
    }
    const auto solve_in_tile = [&](pcr_method, const pcr_shape *, auto... arguments) {
        pcr::Request request = {shape, sizeof(Real), arguments...};
        request.shifts = shifts.empty() ? nullptr : on_device.get(), request.plan = placement.tile;
        return pcr::methods[method](&bytes, request);
    };
    assert_int_equal(placement.tile ? call(solve_in_tile)
                     : shifts.empty()
                         ? call(for_type<Real>(pcr_solve_f32, pcr_solve_f64))
                         : call(for_type<Real>(pcr_solve_shifted_f32, pcr_solve_shifted_f64),
                                on_device.get(), PCR_NO_PIN),
                     PCR_OK);
    for (int array = 0; array <= ARRAY_COUNT; array++)
        set_off_limits(device[array].get(), host[array].size(), false);

    Solved<Real> solved = {{}, status.fetch()};
    const std::vector<Real> output = device[x_array].fetch();
    for (int64_t s = 0; s < batch; s++)
        for (int64_t i = 0; i < n; i++)
            solved.x.push_back(host[x_array][index(x_array, s, i)] = output[index(x_array, s, i)]);
    for (int array = 0; array <= ARRAY_COUNT; array++)
        assert_true(same_bits(device[array].fetch(), host[array]));
    const std::vector<char> scratch = workspace.fetch();
    assert_int_equal(std::count(scratch.end() - guard, scratch.end(), char(-1)), guard);
    assert_int_equal(std::count(solved.status.begin(), solved.status.end(), -1), guard);
    solved.status.resize(size_t(batch));
    return solved;
}

// Of system `s` of the batch, by the limit of LAPACK's tests.
template <typename Real>
void assert_small_residual(const Systems<Real> &systems, const Solved<Real> &solved, int64_t s,
                           const char *name) {
    const reference_system system = systems.at(s % systems.count());
    const double ratio = reference_check_residual(&system, &solved.x[size_t(s * systems.n)]).ratio;
    if (!(ratio < 30))
        fail_msg("%s, n %ld, %zu bytes: system %ld has the residual ratio %g", name, systems.n,
                 sizeof(Real), s, ratio);
}

template <typename Real>
void assert_singular_flagged(pcr_method method, const Systems<Real> &systems,
                             const pcr_shape &shape, const char *name) {
    for (int32_t status : run_library(method, systems, shape).status)
        if (status == PCR_SYSTEM_SOLVED)
            fail_msg("%s, n %ld, %zu bytes: a singular system is solved", name, systems.n,
                     sizeof(Real));
}

struct Accuracy {
    double forward = 0;
    int64_t entries = 0, rounded = 0, flagged = 0;

    template <typename Real>
    void add(const Solved<Real> &solved, const Truth<Real> &truth) {
        const size_t n = solved.x.size() / solved.status.size();
        for (size_t s = 0; s < solved.status.size(); s++) {
            const reference_solution &solution = truth.solutions[s % truth.solutions.size()];
            assert_int_equal(solution.outcome, REFERENCE_SOLVED);
            const reference_error error =
                reference_compare(&solution, &solved.x[s * n], sizeof(Real));
            forward = std::max(forward, error.forward);
            entries += int64_t(n), rounded += error.correctly_rounded;
            flagged += solved.status[s] != PCR_SYSTEM_SOLVED;
        }
    }
    double rounded_fraction() const { return double(rounded) / double(entries); }
};

#endif
