// Every method against MPFR, on every kind of shape that libpcr takes.
#include "library_run.cuh"

#include <limits>

namespace {

template <typename Real>
void check_in(const char *family, const pcr_shape &shape, Placement placement) {
    Systems<Real> systems = Systems<Real>::of_family(
        family, shape.n, std::min<int64_t>(3, shape.systems * shape.groups), shape.periodic);
    if (shape.shared_matrix)
        systems.share_first_matrix();
    const Truth truth(systems);
    const double epsilon = std::numeric_limits<Real>::epsilon();
    const double usual_bound = (strcmp(family, "dominant") == 0 ? 10 : 10000) * epsilon;
    for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING}) {
        Accuracy accuracy;
        accuracy.add(run_library(method, systems, shape, placement), truth);
        const bool good = method != PCR_ACCURATE ? accuracy.forward <= usual_bound
                                                 : accuracy.forward <= epsilon / 2 &&
                                                       accuracy.rounded_fraction() >= 0.999;
        if (!good || accuracy.flagged > 0)
            fail_msg("method %d, %zu bytes, %s, n %ld, %ld systems, row stride %ld, periodic %d: "
                     "error %g, rounded %g, flagged %ld",
                     method, sizeof(Real), family, shape.n, shape.systems, shape.row_stride,
                     shape.periodic, accuracy.forward, accuracy.rounded_fraction(),
                     accuracy.flagged);
    }
}

void check(const pcr_shape &shape, Placement placement = {}, const char *family = "dominant") {
    skip_without_device();
    check_in<float>(family, shape, placement);
    check_in<double>(family, shape, placement);
}

pcr_shape periodic(pcr_shape shape) {
    shape.periodic = 1;
    return shape;
}

pcr_shape sharing(pcr_shape shape) {
    shape.shared_matrix = 1;
    return shape;
}

// Enough systems to fill one block and start another.
int64_t batch_for(int64_t n) {
    return 2 + 1400 / std::max<int64_t>(n, 9);
}

void every_small_size(void **) {
    for (int64_t n = 1; n <= 40; n++) {
        check(pcr_contiguous(n, batch_for(n), n));
        check(periodic(pcr_contiguous(n, 5, n)));
    }
}

void sizes_around_each_limit(void **) {
    for (int64_t n : {64, 115, 288, 289, 512, 1024, 1153, 2048, 4096, 4608, 4609, 8448, 9217})
        check(pcr_contiguous(n, batch_for(n), n), {}, "adi");
}

void periodic_systems(void **) {
    for (int64_t n : {64, 115, 1024, 9300})
        check(periodic(pcr_contiguous(n, 2, n)), {}, "adi");
    for (int64_t n : {2, 115, 1300})
        check(periodic(pcr_interleaved(n, 9, 12)), {}, "adi");
}

void padded_systems(void **) {
    for (int64_t n : {1, 7, 32, 115})
        for (int64_t padding : {1, 4, 9})
            check(pcr_contiguous(n, 21, n + padding));
}

void interleaved_systems(void **) {
    for (int64_t n : {1, 2, 9, 10, 115})
        for (int64_t batch : {1, 3, 40, 133})
            check(pcr_interleaved(n, batch, batch));
    for (int64_t n : {256, 512, 577, 1200})
        check(pcr_interleaved(n, 18, 20), {}, "adi");
}

void each_axis_of_a_grid(void **) {
    for (int axis = 0; axis < 3; axis++) {
        check(pcr_axis(12, 11, 10, axis));
        check(periodic(pcr_axis(5, 19, 3, axis)));
        check(pcr_axis(1, 7, 4, axis));
    }
    check(pcr_axis(9, 1200, 2, 1));
}

void elements_apart_in_both_directions(void **) {
    check({20, 3, 7, 64, 2, 500, 0, 0});
    check({20, 32, 7, 3, 2, 700, 0, 0});
}

void pointers_aligned_only_to_their_element(void **) {
    for (Placement placement : {Placement{1}, Placement{2}, Placement{3}, Placement{0, true}})
        for (const pcr_shape &shape :
             {pcr_contiguous(32, 40, 32), pcr_contiguous(33, 40, 33), pcr_interleaved(20, 48, 48)})
            check(shape, placement);
    check(pcr_contiguous(9301, 2, 9301), {1});
}

void in_place(void **) {
    for (const pcr_shape &shape : {pcr_contiguous(115, 20, 115), pcr_interleaved(1200, 9, 9)})
        check(shape, {0, false, true});
}

void one_matrix_for_many_right_hand_sides(void **) {
    check(sharing(pcr_contiguous(32, 40, 32)), {1});
    check(sharing(pcr_contiguous(9300, 2, 9301)));
    check(sharing(periodic(pcr_interleaved(115, 40, 40))));
    check(sharing(pcr_axis(9, 1200, 2, 1)));
    for (int64_t n : {1, 2, 17, 18, 300}) {
        check(sharing(pcr_contiguous(n, 20, n + 1)), {}, "compact");
        check(sharing(periodic(pcr_axis(21, n, 3, 1))), {}, "adi");
    }
}

// A card with little shared memory and small blocks cuts a modest system into three levels.
void a_small_card(void **) {
#ifdef PCR_EMULATED
    emulator::attributes[cudaDevAttrMaxSharedMemoryPerBlockOptin] = 64 * 1024;
    check(pcr_contiguous(4096, 2, 4096), {}, "adi");
    emulator::attributes[cudaDevAttrMaxThreadsPerBlock] = 128;
    emulator::attributes[cudaDevAttrMaxSharedMemoryPerBlockOptin] = 28 * 1024;
    check_in<double>("adi", periodic(pcr_interleaved(21000, 8, 8)), {});
#else
    skip();
#endif
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size),
        cmocka_unit_test(sizes_around_each_limit),
        cmocka_unit_test(periodic_systems),
        cmocka_unit_test(padded_systems),
        cmocka_unit_test(interleaved_systems),
        cmocka_unit_test(each_axis_of_a_grid),
        cmocka_unit_test(elements_apart_in_both_directions),
        cmocka_unit_test(pointers_aligned_only_to_their_element),
        cmocka_unit_test(in_place),
        cmocka_unit_test(one_matrix_for_many_right_hand_sides),
        cmocka_unit_test(a_small_card),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
