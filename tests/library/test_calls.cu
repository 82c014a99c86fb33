// What pcr.h promises of a call: clear refusals, little workspace, and fitness for graph capture.
#include "library_run.cuh"

namespace {

// Never dereferenced: each of these calls is refused, or has nothing to do.
alignas(16) float unused[8];

pcr_status solve_nothing(const pcr_shape &shape, const float *a = unused, float *x = unused + 4) {
    return pcr_solve_f32(PCR_HYBRID, &shape, a, unused, unused, unused, x, nullptr, nullptr, 0,
                         nullptr);
}

void bad_shapes_are_refused(void **) {
    for (const pcr_shape &shape :
         {pcr_contiguous(0, 1, 0), pcr_contiguous(-4, 1, 4),
          pcr_contiguous(PCR_MAX_N + 1, 1, PCR_MAX_N + 1), pcr_contiguous(4, -1, 4),
          pcr_contiguous(4, 2, 3), pcr_contiguous(4, 2, -4), pcr_interleaved(4, 8, 7),
          pcr_contiguous(4, INT64_MAX, 4), pcr_interleaved(4, 2, INT64_MAX), pcr_axis(4, 4, 4, 3),
          pcr_axis(4, -4, -4, 0), pcr_axis(INT64_MAX, INT64_MAX, 2, 2)})
        assert_int_equal(solve_nothing(shape), PCR_BAD_SHAPE);
    assert_int_equal(solve_nothing(pcr_contiguous(4, 0, 4), nullptr, nullptr), PCR_OK);
}

void bad_arguments_are_refused(void **) {
    const pcr_shape shape = pcr_contiguous(4, 1, 4);
    size_t bytes = 0;
    assert_int_equal(solve_nothing(shape, nullptr), PCR_BAD_ARGUMENT);
    assert_int_equal(solve_nothing(shape, unused, nullptr), PCR_BAD_ARGUMENT);
    assert_int_equal(solve_nothing(shape, unused, unused), PCR_BAD_ARGUMENT);
    assert_int_equal(
        solve_nothing(shape, reinterpret_cast<float *>(reinterpret_cast<char *>(unused) + 2)),
        PCR_BAD_ARGUMENT);
    assert_int_equal(pcr_workspace_f64(nullptr, PCR_HYBRID, &shape), PCR_BAD_ARGUMENT);
    assert_int_equal(pcr_workspace_f64(&bytes, PCR_HYBRID, nullptr), PCR_BAD_ARGUMENT);
    assert_contains(pcr_status_message(PCR_BAD_SHAPE), "strides");
    assert_contains(pcr_system_status_message(PCR_SYSTEM_UNCERTAIN), "pivoting");
}

void workspace_is_none_or_small(void **) {
    skip_without_device();
    int device = 0, shared_bytes = 0;
    assert_cuda(cudaGetDevice(&device));
    assert_cuda(
        cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    const int64_t longest_whole = shared_bytes >= 160 * 1024 ? 4096 : 1024;
    for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING})
        for (size_t size : {sizeof(float), sizeof(double)}) {
            size_t bytes = 1;
            for (int64_t n = 1; n <= longest_whole; n++) {
                assert_int_equal(workspace_for(&bytes, method, pcr_contiguous(n, 1000, n), size),
                                 PCR_OK);
                assert_int_equal(bytes, 0);
            }
            for (int64_t n = 513; n <= PCR_MAX_N; n += n / 3)
                for (const pcr_shape &shape :
                     {pcr_contiguous(n, 1, n), pcr_interleaved(n, 64, 64)}) {
                    assert_int_equal(workspace_for(&bytes, method, shape, size), PCR_OK);
                    assert_true(10 * bytes < 4 * size * size_t(n * shape.systems));
                }
        }
    assert_int_equal(solve_nothing(pcr_contiguous(1 << 20, 1, 1 << 20)), PCR_WORKSPACE_TOO_SMALL);
}

// A kernel may start before the one in front has ended, but must see all that it wrote.
void solves_back_to_back_see_each_other(void **) {
#ifdef PCR_EMULATED
    skip();
#endif
    skip_without_device();
    for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING})
        for (int64_t n : {100, 20000})
            for (int shared_matrix : {0, 1}) {
                pcr_shape shape = pcr_contiguous(n, 20000 / n, n);
                shape.shared_matrix = shared_matrix;
                const auto systems = Systems<float>::of_family("dominant", n, shape.systems);
                const DeviceCopy a(systems.arrays[ARRAY_A]), b(systems.arrays[ARRAY_B]);
                const DeviceCopy c(systems.arrays[ARRAY_C]);
                size_t bytes = 0;
                assert_int_equal(pcr_workspace_f32(&bytes, method, &shape), PCR_OK);
                const DeviceCopy workspace(std::vector<char>(bytes + 1, 0));
                const auto after_steps = [&](bool waiting) {
                    const DeviceCopy x(systems.arrays[ARRAY_D]);
                    for (int step = 0; step < 12; step++) {
                        assert_int_equal(pcr_solve_f32(method, &shape, a.get(), b.get(), c.get(),
                                                       x.get(), x.get(), nullptr, workspace.get(),
                                                       bytes, nullptr),
                                         PCR_OK);
                        if (waiting)
                            assert_cuda(cudaDeviceSynchronize());
                    }
                    return x.fetch();
                };
                const std::vector<float> one_by_one = after_steps(true);
                assert_true(same_bits(after_steps(false), one_by_one));
            }
}

// Capture fails on any allocation, synchronisation or use of another stream.
void a_captured_solve_replays(void **) {
#ifdef PCR_EMULATED
    skip();
#else
    skip_without_device();
    for (int64_t n : {4096, 100000}) {
        const auto systems = Systems<double>::of_family("adi", n, 2);
        const pcr_shape shape = pcr_contiguous(n, 2, n);
        size_t bytes = 0;
        assert_int_equal(pcr_workspace_f64(&bytes, PCR_ACCURATE, &shape), PCR_OK);
        const DeviceCopy a(systems.arrays[ARRAY_A]), b(systems.arrays[ARRAY_B]);
        const DeviceCopy c(systems.arrays[ARRAY_C]), d(systems.arrays[ARRAY_D]);
        const DeviceCopy x(std::vector<double>(size_t(2 * n), 0));
        const DeviceCopy workspace(std::vector<char>(bytes + 1, 0));

        cudaStream_t stream;
        cudaGraph_t graph;
        cudaGraphExec_t replay;
        assert_cuda(cudaStreamCreate(&stream));
        assert_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        assert_int_equal(pcr_solve_f64(PCR_ACCURATE, &shape, a.get(), b.get(), c.get(), d.get(),
                                       x.get(), nullptr, workspace.get(), bytes, stream),
                         PCR_OK);
        assert_cuda(cudaStreamEndCapture(stream, &graph));
        assert_true(x.fetch()[0] == 0);
        assert_cuda(cudaGraphInstantiate(&replay, graph));
        assert_cuda(cudaGraphLaunch(replay, stream));
        assert_true(same_bits(x.fetch(), run_library(PCR_ACCURATE, systems, shape).x));
        assert_cuda(cudaGraphExecDestroy(replay));
        assert_cuda(cudaGraphDestroy(graph));
        assert_cuda(cudaStreamDestroy(stream));
    }
#endif
}

} // namespace

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(bad_shapes_are_refused),
        cmocka_unit_test(bad_arguments_are_refused),
        cmocka_unit_test(workspace_is_none_or_small),
        cmocka_unit_test(solves_back_to_back_see_each_other),
        cmocka_unit_test(a_captured_solve_replays),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
