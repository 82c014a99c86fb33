// How a kernel finds the buffer without an argument, from any source file or library. A file that
// only records may include this in place of pcr_trace.cuh, and compiles several times faster.
#ifndef PCR_TRACE_SINK_CUH
#define PCR_TRACE_SINK_CUH

#include "pcr_trace_device.cuh"

// PCR_TRACE(label, values...) records a string and any number of integers, floats and doubles.
#ifdef PCR_TRACE_OFF
#define PCR_TRACE(...) ((void)sizeof(::pcr::trace_detail::mention(__VA_ARGS__)))
#else
#define PCR_TRACE(...) ::pcr::trace_detail::record(__LINE__, __VA_ARGS__)
#endif
#define PCR_TRACE_ARRAY(label, first, count) PCR_TRACE(label, ::pcr::trace_array(first, count))

// One process may load kernels of both kinds, and they must not share a buffer.
#ifdef PCR_EMULATED
#define PCR_TRACE_PLACE on_emulator
#else
#define PCR_TRACE_PLACE on_gpu
#endif

namespace pcr::trace_detail {
inline namespace PCR_TRACE_PLACE {

// Each source file has device variables of its own, and so its own Sink. The files join one list
// as the program loads, and a trace points them all at its buffer.
struct SourceFile {
    cudaError_t (*point_at)(const Sink &);
    SourceFile *next;
};

struct Registry {
    SourceFile *files;
    bool tracing;
};

// Visible, so that the dynamic linker makes one of it for a program and its libraries.
__attribute__((visibility("default"))) inline Registry &registry() {
    static Registry the_registry;
    return the_registry;
}

struct Membership : SourceFile {
    explicit Membership(cudaError_t (*pointer)(const Sink &)) noexcept
        : SourceFile{pointer, registry().files} {
        registry().files = this;
    }
    ~Membership() {
        SourceFile **link = &registry().files;
        while (*link != this)
            link = &(*link)->next;
        *link = next;
    }
};

inline cudaError_t point_all_at(const Sink &sink) {
    cudaError_t first_error = cudaSuccess;
    for (SourceFile *file = registry().files; file; file = file->next)
        if (cudaError_t error = file->point_at(sink); !first_error)
            first_error = error;
    // Kernels on non-blocking streams would not wait for these copies.
    return first_error ? first_error : cudaDeviceSynchronize();
}

} // namespace PCR_TRACE_PLACE

#ifndef PCR_TRACE_OFF
static __device__ Sink file_sink;
static cudaError_t point_file_at(const Sink &sink) {
    return cudaMemcpyToSymbol(file_sink, &sink, sizeof sink);
}
static Membership file_membership(point_file_at);

// Does nothing on the host, so that __host__ __device__ functions may trace.
template <typename... Values>
static __host__ __device__ void record([[maybe_unused]] unsigned line,
                                       [[maybe_unused]] const char *label,
                                       [[maybe_unused]] Values... values) {
#if defined(__CUDA_ARCH__) || defined(PCR_EMULATED)
    record_in(file_sink, line, label, values...);
#endif
}
#endif

} // namespace pcr::trace_detail

#endif
