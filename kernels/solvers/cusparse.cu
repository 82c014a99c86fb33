// cuSPARSE, through the routine that fits the shape; with -DPIVOTING, through one that pivots.
//
//   shape                          without pivoting            with pivoting
//   one matrix (one system too)    gtsv2_nopivot               gtsv2
//   contiguous                     gtsv2StridedBatch           none
//   interleaved                    gtsvInterleavedBatch, 0     gtsvInterleavedBatch, 1
//
// All solve in place and want zero corners, and the interleaved one overwrites the matrix. So they
// get copies, made in pcrbench_prepare, outside the timed region.
#include "job.cuh"

#include <cusparse.h>

namespace {

#ifdef PIVOTING
constexpr bool pivoting = true;
#else
constexpr bool pivoting = false;
#endif

enum class Routine { one_matrix, strided, interleaved };

Routine routine_for(const pcrbench_job &job) {
    if (job.shared_matrix || (job.batch == 1 && job.row_stride == 1 && (pivoting || job.n > 4096)))
        return Routine::one_matrix;
    return job.row_stride == 1 ? Routine::strided : Routine::interleaved;
}

template <typename Real, typename Single, typename Double>
constexpr auto by_type(Single single, Double twice) {
    if constexpr (sizeof(Real) == sizeof(float))
        return single;
    else
        return twice;
}
#define TYPED(name) by_type<Real>(cusparseS##name, cusparseD##name)

int64_t extent(const pcrbench_job &job) {
    return first_row(job, job.batch - 1) + (job.n - 1) * job.row_stride + 1;
}

// gtsv2StridedBatch may read the padding after the last system.
size_t copy_bytes(const pcrbench_job &job) {
    const int64_t elements = job.shared_matrix ? job.n : extent(job) + job.system_stride;
    return size_t(elements * job.element_size + 255) / 256 * 256;
}

template <typename Real>
Real *matrix_copy(const pcrbench_job &job, size_t index) {
    char *workspace = static_cast<char *>(job.workspace);
    return workspace ? reinterpret_cast<Real *>(workspace + index * copy_bytes(job)) : nullptr;
}

// Asks for the buffer's size if `bytes` is given, and solves if not.
template <typename Real>
cusparseStatus_t call(size_t *bytes, const pcrbench_job &job) {
    static cusparseHandle_t handle;
    if (cusparseStatus_t status = handle ? CUSPARSE_STATUS_SUCCESS : cusparseCreate(&handle))
        return status;
    if (cusparseStatus_t status = cusparseSetStream(handle, job.stream))
        return status;

    Real *a = matrix_copy<Real>(job, 0), *b = matrix_copy<Real>(job, 1);
    Real *c = matrix_copy<Real>(job, 2), *x = static_cast<Real *>(job.x);
    void *buffer = matrix_copy<Real>(job, 3);
    const int n = int(job.n), batch = int(job.batch);
    const int stride = batch == 1 ? n : int(job.system_stride);
    switch (routine_for(job)) {
    case Routine::one_matrix:
        if (bytes)
            return (pivoting ? TYPED(gtsv2_bufferSizeExt) : TYPED(gtsv2_nopivot_bufferSizeExt))(
                handle, n, batch, a, b, c, x, stride, bytes);
        return (pivoting ? TYPED(gtsv2) : TYPED(gtsv2_nopivot))(handle, n, batch, a, b, c, x,
                                                                stride, buffer);
    case Routine::strided:
        if (bytes)
            return TYPED(gtsv2StridedBatch_bufferSizeExt)(handle, n, a, b, c, x, batch, stride,
                                                          bytes);
        return TYPED(gtsv2StridedBatch)(handle, n, a, b, c, x, batch, stride, buffer);
    default:
        if (bytes)
            return TYPED(gtsvInterleavedBatch_bufferSizeExt)(handle, pivoting, n, a, b, c, x, batch,
                                                             bytes);
        return TYPED(gtsvInterleavedBatch)(handle, pivoting, n, a, b, c, x, batch, buffer);
    }
}

const char *call_typed(size_t *bytes, const pcrbench_job &job) {
    const cusparseStatus_t status =
        in_job_precision(job, [&](auto zero) { return call<decltype(zero)>(bytes, job); });
    return status == CUSPARSE_STATUS_SUCCESS ? nullptr : cusparseGetErrorString(status);
}

// cuSPARSE sizes its buffer in 32 bits, and writes past it when these are too few.
// A size that has wrapped can look sound, but on the way there by doublings, one is negative.
bool overflows_buffer_size(pcrbench_job job) {
    constexpr int64_t surely_small = 1 << 20;
    while (job.n * job.batch > surely_small) {
        size_t bytes = 0;
        if (call_typed(&bytes, job) == nullptr && bytes > PTRDIFF_MAX)
            return true;
        int64_t &halved = job.batch > 1 ? job.batch : job.n;
        halved = (halved + 1) / 2;
    }
    return false;
}

template <typename Real>
__global__ void copy_inputs(pcrbench_job job, Real *a, Real *b, Real *c) {
    const int64_t index = int64_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index >= job.n * job.batch)
        return;
    const int64_t system = job.row_stride == 1 ? index / job.n : index % job.batch;
    const int64_t row = job.row_stride == 1 ? index % job.n : index / job.batch;
    const int64_t at = first_row(job, system) + row * job.row_stride;
    const Arrays<Real> global(job);
    global.x[at] = global.d[at];
    if (job.shared_matrix && system > 0)
        return;
    a[at] = row > 0 ? global.a[at] : 0;
    b[at] = global.b[at];
    c[at] = row < job.n - 1 ? global.c[at] : 0;
}

} // namespace

const char *pcrbench_refusal(const pcrbench_job *job) {
    if (job->periodic)
        return "cuSPARSE has no periodic solver";
    if (job->n < 3)
        return "cuSPARSE needs n of at least 3";
    if (extent(*job) > INT32_MAX)
        return "cuSPARSE indexes with 32 bits";
    if (job->group_size != job->batch)
        return "cuSPARSE cannot solve along a middle axis";
    if (job->row_stride != 1 && (job->shared_matrix || job->row_stride != job->batch))
        return "cuSPARSE needs interleaved systems unpadded, each with its own matrix";
    if (pivoting && routine_for(*job) == Routine::strided)
        return "cuSPARSE pivots only for one matrix, or for interleaved systems";
    // With n = 3, this routine of CUDA 13.0 writes a fourth row, past the end of x.
    if (pivoting && routine_for(*job) == Routine::interleaved && job->n < 4)
        return "cuSPARSE needs n of at least 4 to pivot interleaved systems";
    if (overflows_buffer_size(*job))
        return "cuSPARSE sizes its buffer with 32 bits, too few for this problem";
    size_t bytes = 0;
    return call_typed(&bytes, *job);
}

size_t pcrbench_workspace(const pcrbench_job *job) {
    size_t bytes = 0;
    call_typed(&bytes, *job);
    return 3 * copy_bytes(*job) + bytes;
}

const char *pcrbench_prepare(const pcrbench_job *job) {
    return in_job_precision(*job, [&](auto zero) {
        using Real = decltype(zero);
        return message_of(launch(copy_inputs<Real>, unsigned((job->n * job->batch + 255) / 256),
                                 256, 0, job->stream, *job, matrix_copy<Real>(*job, 0),
                                 matrix_copy<Real>(*job, 1), matrix_copy<Real>(*job, 2)));
    });
}

const char *pcrbench_solve(const pcrbench_job *job) {
    return call_typed(nullptr, *job);
}
