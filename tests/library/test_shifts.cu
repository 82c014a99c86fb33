// The solve with one matrix and a shift for each system, against MPFR on the matrices written out.
#include "library_run.cuh"

#include <limits>

namespace {

constexpr int64_t pinned = 2;

template <typename Real>
Real shift_of(int64_t system) {
    return Real(system == pinned ? 0 : -3.75 * double(system + 1));
}

// The pressure's singular matrix, shifted. With two parts, each system is followed by its twin.
template <typename Real>
Systems<Real> written_out(const Systems<Real> &matrix, int64_t count, int64_t parts) {
    const int64_t n = matrix.n;
    Systems<Real> systems = Systems<Real>::of_family("random", n, count * parts, matrix.periodic);
    for (size_t at = 0; at < size_t(n * count * parts); at++) {
        const int64_t system = int64_t(at) / n / parts;
        for (int array : {ARRAY_A, ARRAY_B, ARRAY_C})
            systems.arrays[array][at] = matrix.arrays[array][at % size_t(n)];
        systems.arrays[ARRAY_B][at] += shift_of<Real>(system);
        for (int array = 0; system == pinned && at % size_t(n) == 0 && array < ARRAY_COUNT; array++)
            systems.arrays[array][at] = array == ARRAY_B;
    }
    return systems;
}

template <typename Real>
Solved<Real> solve_shifted(pcr_method method, const pcr_shape &shape, const Systems<Real> &matrix,
                           const std::vector<Real> &rhs, int64_t parts) {
    const int64_t n = shape.n, count = shape.systems * shape.groups;
    const auto place_of = [&](size_t at) {
        const int64_t i = int64_t(at) % n, part = int64_t(at) / n % parts;
        const int64_t s = int64_t(at) / n / parts;
        return size_t(part +
                      parts * (s / shape.systems * shape.group_stride +
                               s % shape.systems * shape.system_stride + i * shape.row_stride));
    };
    std::vector<Real> field(place_of(rhs.size() - 1) + 1, Real(NAN)), shifts;
    for (size_t at = 0; at < rhs.size(); at++)
        field[place_of(at)] = rhs[at];
    for (int64_t s = 0; s < count; s++)
        shifts.push_back(shift_of<Real>(s));

    size_t bytes = 0;
    assert_int_equal(
        (parts == 2 ? for_type<Real>(pcr_workspace_c32, pcr_workspace_c64)
                    : for_type<Real>(pcr_workspace_f32, pcr_workspace_f64))(&bytes, method, &shape),
        PCR_OK);
    const DeviceCopy a(matrix.arrays[ARRAY_A]), b(matrix.arrays[ARRAY_B]),
        c(matrix.arrays[ARRAY_C]);
    const DeviceCopy x(field), on_device(shifts);
    const DeviceCopy workspace(std::vector<char>(bytes + 1, char(-1)));
    const DeviceCopy status(std::vector<int32_t>(size_t(count), -1));
    const auto call = [&](auto solve) {
        return solve(method, &shape, a.get(), b.get(), c.get(), on_device.get(), pinned, x.get(),
                     x.get(), status.get(), workspace.get(), bytes, nullptr);
    };
    assert_int_equal(parts == 2
                         ? call(for_type<Real>(pcr_solve_shifted_c32, pcr_solve_shifted_c64))
                         : call(for_type<Real>(pcr_solve_shifted_f32, pcr_solve_shifted_f64)),
                     PCR_OK);

    Solved<Real> solved;
    field = x.fetch();
    for (size_t at = 0; at < rhs.size(); at++)
        solved.x.push_back(field[place_of(at)]);
    for (int32_t outcome : status.fetch())
        solved.status.insert(solved.status.end(), size_t(parts), outcome);
    return solved;
}

template <typename Real>
void check(const pcr_shape &shape, int64_t parts) {
    const double epsilon = std::numeric_limits<Real>::epsilon();
    const auto matrix = Systems<Real>::of_family("poisson", shape.n, 1, shape.periodic);
    const Systems<Real> systems = written_out(matrix, shape.systems * shape.groups, parts);
    const Truth truth(systems);
    for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING}) {
        Accuracy accuracy;
        accuracy.add(solve_shifted(method, shape, matrix, systems.arrays[ARRAY_D], parts), truth);
        const double bound = method == PCR_ACCURATE ? 0.5 : 10 + double(shape.n * shape.n);
        // The lowest modes of a long system are beyond vouching for accurate doubles, and leave
        // hybrid floats two digits.
        const bool may_flag =
            shape.n > 1000 && method == (epsilon < 1e-10 ? PCR_ACCURATE : PCR_HYBRID);
        if (!(accuracy.forward <= bound * epsilon) || (accuracy.flagged > 0 && !may_flag))
            fail_msg(
                "method %d, %zu bytes, %ld parts, n %ld, row stride %ld: error %g, flagged %ld",
                method, sizeof(Real), parts, shape.n, shape.row_stride, accuracy.forward,
                accuracy.flagged);
    }
}

void every_mode_of_a_pressure_solve(void **) {
    pcr_shape ring = pcr_axis(6, 3, 40, 2);
    ring.periodic = 1;
    in_both_precisions([&](auto zero) {
        for (const pcr_shape &shape :
             {pcr_axis(20, 7, 3, 0), pcr_axis(5, 30, 3, 1), pcr_axis(9, 5, 144, 2), ring,
              pcr_contiguous(1, 5, 1), pcr_interleaved(500, 17, 20), pcr_interleaved(1700, 8, 8)})
            for (int64_t parts : {1, 2})
                check<decltype(zero)>(shape, parts);
    });
}

void bad_calls_are_refused(void **) {
    float unused[2];
    const auto solve = [&](const pcr_shape &shape, const float *shifts, int64_t pin) {
        return pcr_solve_shifted_c32(PCR_HYBRID, &shape, unused, unused, unused, shifts, pin,
                                     unused, unused + 1, nullptr, nullptr, 0, nullptr);
    };
    assert_int_equal(solve(pcr_contiguous(4, 3, 4), unused, 3), PCR_BAD_ARGUMENT);
    assert_int_equal(solve(pcr_contiguous(4, 3, 4), unused, -2), PCR_BAD_ARGUMENT);
    assert_int_equal(solve(pcr_contiguous(4, 3, 4), unused + 1, PCR_NO_PIN), PCR_BAD_ARGUMENT);
    assert_int_equal(solve({4, 1, 3, 4, 2, 16, 0, 0}, unused, PCR_NO_PIN), PCR_BAD_SHAPE);
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(every_mode_of_a_pressure_solve),
                                cmocka_unit_test(bad_calls_are_refused)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
