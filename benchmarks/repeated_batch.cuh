// 2^24 rows on the card, made by repeating a few systems, which is quick enough for thousands of
// shapes. It times libpcr on them beside the ceiling, and checks the answers.
#ifndef BENCHMARKS_REPEATED_BATCH_CUH
#define BENCHMARKS_REPEATED_BATCH_CUH

#include "batch_kinds.cuh"
#include "request.h"
#include "tests/library/library_run.cuh"
#include "wall_clock.cuh"

extern "C" {
#include "harness/solver/run/device.h"
}

template <typename Real>
__global__ void repeat_systems(Real *to, const Real *from, int n, int distinct, int batch,
                               bool across) {
    const int at = int(blockIdx.x * blockDim.x + threadIdx.x);
    if (at < n * batch)
        to[at] =
            from[(across ? at % batch : at / n) % distinct * n + (across ? at / batch : at % n)];
}

template <typename Real>
__global__ void copy_system(Real *to, const Real *from, int64_t row_stride) {
    to[threadIdx.x] = from[threadIdx.x * row_stride];
}

template <typename Real>
class RepeatedBatch {
    static constexpr int distinct = 16, shortest = 4, longest_checked = 512;

  public:
    explicit RepeatedBatch(const device &card) : gpu(card) {
        for (Real *&array : arrays)
            require_cuda(cudaMalloc(&array, batch_rows * sizeof(Real)));
        // As far apart as the eigenvalues of a channel's modes.
        for (int s = 0; s < batch_rows / shortest; s++)
            shifts.push_back(-Real(s));
        call(gpu.calls->upload(arrays[shift_array], shifts.data(), shifts.size() * sizeof(Real)));
        require_cuda(cudaMalloc(&status, shifts.size() * sizeof *status));
    }
    RepeatedBatch(const RepeatedBatch &) = delete;
    ~RepeatedBatch() {
        for (Real *array : arrays)
            cudaFree(array);
        cudaFree(status);
    }

    void fill(const char *family, int64_t n, Layout layout, Sharing kind) {
        const int64_t batch =
            layout == Layout::interleaved ? batch_rows / n / 32 * 32 : batch_rows / n;
        fill(family,
             layout == Layout::contiguous ? pcr_contiguous(n, batch, n)
                                          : pcr_interleaved(n, batch, batch),
             kind);
    }

    // The shape has no padding.
    void fill(const char *family, const pcr_shape &given, Sharing kind) {
        shape = given, sharing = kind;
        shape.shared_matrix = sharing != Sharing::none;
        const int64_t n = shape.n;
        systems = Systems<Real>::of_family(family, n, distinct);
        if (shape.shared_matrix)
            systems.share_first_matrix();
        for (int array = 0; array < ARRAY_COUNT; array++) {
            const bool repeated = array == ARRAY_D || !shape.shared_matrix;
            call(gpu.calls->upload(arrays[repeated ? x_array : array], systems.arrays[array].data(),
                                   size_t(distinct * n) * sizeof(Real)));
            if (repeated)
                require_cuda(launch(repeat_systems<Real>, batch_rows / 256, 256, 0, gpu.card.stream,
                                    arrays[array], arrays[x_array], int(n), distinct,
                                    int(shape.systems), shape.row_stride > 1));
        }
    }

    double ceiling_ms(size_t samples) {
        pcrbench_job job = {};
        job.n = shape.n, job.batch = shape.systems, job.element_size = sizeof(Real);
        job.shared_matrix = shape.shared_matrix;
        job.a = arrays[ARRAY_A], job.b = arrays[ARRAY_B], job.c = arrays[ARRAY_C];
        job.d = arrays[ARRAY_D], job.x = arrays[x_array];
        return time_cold(samples, [&] { call(gpu.calls->stream_arrays(&job)); });
    }

    // Without a plan, the planner chooses.
    double solve_ms(pcr_method method, size_t samples, const pcr::Plan *plan = nullptr) {
        return time_cold(samples, [&] { solve(method, plan); });
    }

    // The solve comes last, and leaves its answer.
    double share_of_ceiling(pcr_method method, size_t samples) {
        const double ceiling = ceiling_ms(samples);
        return ceiling / solve_ms(method, samples);
    }

    // Of the last system. PCR_HYBRID may flag it.
    void check_answers(pcr_method method) {
        const int64_t last = shape.systems - 1, n = shape.n;
        Real x[longest_checked], diagonal[longest_checked];
        int32_t outcome = 0;
        require_cuda(launch(copy_system<Real>, 1, unsigned(n), 0, gpu.card.stream,
                            arrays[spare_array], arrays[x_array] + last * shape.system_stride,
                            shape.row_stride));
        call(gpu.calls->download(x, arrays[spare_array], size_t(n) * sizeof(Real)));
        call(gpu.calls->download(&outcome, status + last, sizeof outcome));
        reference_system system = systems.at(last % distinct);
        for (int64_t i = 0; i < n; i++)
            diagonal[i] = static_cast<const Real *>(system.b)[i] +
                          (sharing == Sharing::shifts ? shifts[size_t(last)] : 0);
        system.b = diagonal;
        const double ratio = reference_check_residual(&system, x).ratio;
        if (outcome == PCR_SYSTEM_SOLVED ? !(ratio < 30) : method != PCR_HYBRID || !(ratio < 1e7))
            (void)fprintf(stderr, "method %d, n %ld, %zu bytes: status %d, residual ratio %g\n",
                          method, n, sizeof(Real), outcome, ratio),
                wrong++;
    }

    int wrong = 0;

  private:
    enum { x_array = ARRAY_COUNT, shift_array, spare_array, array_count };

    static void call(const char *error) { require(!error, error); }

    void solve(pcr_method method, const pcr::Plan *plan) {
        pcr::Request request = {
            shape,           sizeof(Real),    arrays[ARRAY_A], arrays[ARRAY_B], arrays[ARRAY_C],
            arrays[ARRAY_D], arrays[x_array], status,          nullptr,         0,
            gpu.card.stream};
        if (sharing == Sharing::shifts)
            request.shifts = arrays[shift_array], request.pinned = 0;
        request.plan = plan;
        size_t workspace = 0;
        const pcr_status queued = pcr::methods[method](&workspace, request);
        require(queued == PCR_OK, pcr_status_message(queued));
    }

    // The flush outlasts the launch that follows it.
    template <typename Work>
    double time_cold(size_t samples, Work work) const {
        std::vector<double> times(samples);
        for (double &time : times) {
            call(gpu.calls->flush_cache());
            call(gpu.calls->mark(0));
            work();
            call(gpu.calls->mark(1));
            call(gpu.calls->elapsed(&time, 0, 1));
        }
        std::sort(times.begin(), times.end());
        return times[samples / 2];
    }

    const device &gpu;
    Real *arrays[array_count] = {};
    int32_t *status = nullptr;
    std::vector<Real> shifts;
    Systems<Real> systems;
    pcr_shape shape = {};
    Sharing sharing = Sharing::none;
};

#endif
