// Batches past 2^31 rows, and the longest system. They are made and checked on the device, from
// small integers, so that the true solution is known exactly.
#include "tests/library/library_run.cuh"

namespace {

constexpr int64_t most_rows = 9 * PCR_MAX_N;
constexpr unsigned threads = 256, blocks = 1 << 16;

// From 1 to 8.
__device__ float small_integer(int64_t index, unsigned array) {
    return float(1 + ((uint64_t(index) * 4 + array) * 0x9E3779B97F4A7C15u >> 61));
}

__global__ void make_rows(float *a, float *b, float *c, float *d, pcr_shape shape) {
    for (int64_t at = blockIdx.x * threads + threadIdx.x; at < shape.n * shape.systems;
         at += blocks * threads) {
        const int64_t row = at / shape.row_stride % shape.n;
        a[at] = row > 0 ? -small_integer(at, 0) : 0;
        c[at] = row < shape.n - 1 ? small_integer(at, 1) : 0;
        b[at] = 16 + small_integer(at, 2);
        d[at] = a[at] * small_integer(at - shape.row_stride, 3) + b[at] * small_integer(at, 3) +
                c[at] * small_integer(at + shape.row_stride, 3);
    }
}

__global__ void count_right(unsigned long long *right, const float *x, int64_t rows,
                            float tolerance) {
    unsigned long long count = 0;
    for (int64_t at = blockIdx.x * threads + threadIdx.x; at < rows; at += blocks * threads)
        count += fabsf(x[at] - small_integer(at, 3)) <= tolerance;
    atomicAdd(right, count);
}

void check(const pcr_shape &shape) {
    skip_without_device();
    float *a = nullptr;
    if (cudaMalloc(&a, 4 * most_rows * sizeof(float)) != cudaSuccess)
        skip();
    float *b = a + most_rows, *c = b + most_rows, *d = c + most_rows;
    const int64_t rows = shape.n * shape.systems;
    assert_in_range(rows, (int64_t(1) << 31) + 1, most_rows);

    for (pcr_method method : {PCR_HYBRID, PCR_ACCURATE, PCR_PIVOTING}) {
        size_t bytes = 0;
        assert_int_equal(pcr_workspace_f32(&bytes, method, &shape), PCR_OK);
        const DeviceCopy workspace(std::vector<char>(bytes + 1, 0));
        const DeviceCopy right(std::vector<unsigned long long>(1, 0));
        assert_cuda(launch(make_rows, blocks, threads, 0, nullptr, a, b, c, d, shape));
        assert_int_equal(
            pcr_solve_f32(method, &shape, a, b, c, d, d, nullptr, workspace.get(), bytes, nullptr),
            PCR_OK);
        assert_cuda(launch(count_right, blocks, threads, 0, nullptr, right.get(), d, rows,
                           method == PCR_ACCURATE ? 0 : 1e-5f));
        assert_int_equal(right.fetch()[0], rows);
    }
    assert_cuda(cudaFree(a));
}

void contiguous(void **) {
    check(pcr_contiguous(115, 20000000, 115));
}

void interleaved(void **) {
    check(pcr_interleaved(115, 20000000, 20000000));
}

void longest(void **) {
    check(pcr_contiguous(PCR_MAX_N, 9, PCR_MAX_N));
}

} // namespace

int main() {
    const CMUnitTest tests[] = {cmocka_unit_test(contiguous), cmocka_unit_test(interleaved),
                                cmocka_unit_test(longest)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
