/* libpcr: batched tridiagonal solves on the GPU. docs/library.md is the manual.
 *
 * Row i of a system is  a[i] x[i-1] + b[i] x[i] + c[i] x[i+1] = d[i].
 * Unless the system is periodic, a[0] and c[n-1] never reach the result, even as NaN.
 *
 * No function allocates, synchronises or aborts, and all may be called during graph capture. */
#ifndef PCR_H
#define PCR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PCR_VERSION "0.1.0"
#define PCR_MAX_N (INT64_C(1) << 28)
#define PCR_NO_PIN (-1)

/* A cudaStream_t, spelled so that this header needs none of CUDA's. */
typedef struct CUstream_st *pcr_stream;

typedef enum {
    PCR_OK = 0,
    PCR_BAD_ARGUMENT = 1,
    PCR_BAD_SHAPE = 2,
    PCR_WORKSPACE_TOO_SMALL = 3,
    PCR_CUDA_FAILURE = 4
} pcr_status;

typedef enum {
    PCR_HYBRID = 0,   /* working precision throughout */
    PCR_ACCURATE = 1, /* correctly rounded, under the conditions in docs/library.md */
    PCR_PIVOTING = 2  /* partial pivoting: any matrix that is not singular */
} pcr_method;

/* What became of one system. */
typedef enum {
    PCR_SYSTEM_SOLVED = 0,
    PCR_SYSTEM_UNCERTAIN = 1, /* x is finite, but the method cannot vouch for it */
    PCR_SYSTEM_BREAKDOWN = 2  /* a zero pivot, an overflow, or input that is not finite */
} pcr_system_status;

/* Where the systems lie, in elements. Row i of system s in group g is at
 *     g * group_stride + s * system_stride + i * row_stride
 * and its status at g * systems + s. The three functions below fill one in. */
typedef struct {
    int64_t n, row_stride;
    int64_t systems, system_stride;
    int64_t groups, group_stride;
    int32_t periodic;      /* a[0] multiplies x[n-1], and c[n-1] multiplies x[0] */
    int32_t shared_matrix; /* a, b and c hold n consecutive values, which serve every system */
} pcr_shape;

/* System s starts at s * stride, with stride >= n. */
pcr_shape pcr_contiguous(int64_t n, int64_t batch, int64_t stride);
/* Row i of every system starts at i * stride, with stride >= batch. */
pcr_shape pcr_interleaved(int64_t n, int64_t batch, int64_t stride);
/* The lines along axis 0 (x), 1 (y) or 2 (z) of an array in which x varies fastest. */
pcr_shape pcr_axis(int64_t nx, int64_t ny, int64_t nz, int axis);

/* The bytes of device memory that a solve of this shape needs; often none. */
pcr_status pcr_workspace_f32(size_t *bytes, pcr_method method, const pcr_shape *shape);
pcr_status pcr_workspace_f64(size_t *bytes, pcr_method method, const pcr_shape *shape);

/* Queues the solve on the stream. All pointers but shape are device pointers, aligned to their
 * element. x may be d, and must not otherwise overlap an input. system_status is NULL, or receives
 * a pcr_system_status for each system. PCR_OK means that the work was queued. */
pcr_status pcr_solve_f32(pcr_method method, const pcr_shape *shape, const float *a, const float *b,
                         const float *c, const float *d, float *x, int32_t *system_status,
                         void *workspace, size_t workspace_bytes, pcr_stream stream);
pcr_status pcr_solve_f64(pcr_method method, const pcr_shape *shape, const double *a,
                         const double *b, const double *c, const double *d, double *x,
                         int32_t *system_status, void *workspace, size_t workspace_bytes,
                         pcr_stream stream);

/* The solve after a Fourier transform. a, b and c hold n consecutive values, whatever shared_matrix
 * says, and the diagonal of system k is b[i] + shifts[k], rounded. Systems are numbered as their
 * statuses are, and shifts may be NULL. The first row of system `pinned`, unless that is
 * PCR_NO_PIN, becomes x[0] = 0. */
pcr_status pcr_solve_shifted_f32(pcr_method method, const pcr_shape *shape, const float *a,
                                 const float *b, const float *c, const float *shifts,
                                 int64_t pinned, const float *d, float *x, int32_t *system_status,
                                 void *workspace, size_t workspace_bytes, pcr_stream stream);
pcr_status pcr_solve_shifted_f64(pcr_method method, const pcr_shape *shape, const double *a,
                                 const double *b, const double *c, const double *shifts,
                                 int64_t pinned, const double *d, double *x, int32_t *system_status,
                                 void *workspace, size_t workspace_bytes, pcr_stream stream);

/* The same real matrices with complex d and x, each element a real part and then an imaginary one.
 * The shape counts complex elements, and has one group or a system_stride of 1. */
pcr_status pcr_workspace_c32(size_t *bytes, pcr_method method, const pcr_shape *shape);
pcr_status pcr_workspace_c64(size_t *bytes, pcr_method method, const pcr_shape *shape);
pcr_status pcr_solve_shifted_c32(pcr_method method, const pcr_shape *shape, const float *a,
                                 const float *b, const float *c, const float *shifts,
                                 int64_t pinned, const void *d, void *x, int32_t *system_status,
                                 void *workspace, size_t workspace_bytes, pcr_stream stream);
pcr_status pcr_solve_shifted_c64(pcr_method method, const pcr_shape *shape, const double *a,
                                 const double *b, const double *c, const double *shifts,
                                 int64_t pinned, const void *d, void *x, int32_t *system_status,
                                 void *workspace, size_t workspace_bytes, pcr_stream stream);

const char *pcr_status_message(pcr_status status);
const char *pcr_system_status_message(pcr_system_status status);

#ifdef __cplusplus
}
#endif

#endif
