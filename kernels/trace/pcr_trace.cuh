// A replacement for device printf, in any CUDA kernel. Needs C++17 and the pcr_trace_*.cuh beside
// it.
//
//     PCR_TRACE("pivot", step, b[i]);        // in the kernel
//
//     pcr::Trace trace;                      // on the host
//     trace.start();
//     kernel<<<grid, block>>>(...);
//     trace.print(stdout);
//
// -DPCR_TRACE_OFF compiles the records out: the PTX is as without them, and their arguments are not
// evaluated.
#ifndef PCR_TRACE_CUH
#define PCR_TRACE_CUH

#include <cuda_runtime.h>

#include "pcr_trace_order.cuh"
#include "pcr_trace_print.cuh"
#include "pcr_trace_sink.cuh"

namespace pcr {
inline namespace PCR_TRACE_PLACE {

// Collects the records of every kernel that runs on the current device between start and stop.
// One trace runs at a time.
class Trace {
  public:
    static constexpr size_t default_bytes = size_t(64) << 20;
    // Keeps a record's values, and the records, countable in 32 bits.
    static constexpr size_t max_bytes = size_t(32) << 30;

    Trace() = default;
    Trace(const Trace &) = delete;
    Trace &operator=(const Trace &) = delete;
    ~Trace() {
        if (running_)
            (void)on_own_device(&Trace::detach);
        release();
    }

    // Waits for the device, forgets earlier records, and takes `bytes` each of device and pinned
    // memory, unless it has them already. cudaErrorInvalidValue: a trace is running, or the size
    // is beyond max_bytes.
    cudaError_t start(size_t bytes = default_bytes) {
        if (running_)
            return cudaErrorInvalidValue;
        records_.clear();
        counters_ = {};
        if (trace_detail::registry().tracing || bytes > max_bytes)
            return error_ = cudaErrorInvalidValue;
        // With every record compiled out, there is nothing to allocate.
        return error_ = trace_detail::registry().files ? attach(bytes) : cudaSuccess;
    }

    // Waits for the device and fetches the records. Returns the first error since start, a kernel's
    // included; there are no records then.
    cudaError_t stop() {
        if (running_)
            error_ = on_own_device(&Trace::collect);
        return error_;
    }

    // After stop: by launch, block and thread (x fastest), then in the order they were made.
    const std::vector<TraceRecord> &records() const { return records_; }
    // After stop: the records that came when the buffer was full, and the size that holds them all.
    uint64_t dropped() const { return counters_.dropped; }
    uint64_t bytes_needed() const { return counters_.wanted; }

    // Stops, prints and flushes. Returns false if the file could not be written, with errno set, or
    // if CUDA failed, which it says on stderr.
    bool print(FILE *file, const TraceOptions &options = {}) {
        if (stop() != cudaSuccess) {
            (void)fprintf(stderr, "trace: no records: %s\n", cudaGetErrorString(error_));
            return false;
        }
        if (!printer_.print(file, records_, options))
            return false;
        if (dropped() > 0 &&
            fprintf(options.csv ? stderr : file,
                    "trace: buffer full: kept the earliest %zu records and dropped %llu; "
                    "start(%llu) would hold them all\n",
                    records_.size(), counters_.dropped, counters_.wanted) < 0)
            return false;
        return fflush(file) == 0;
    }

  private:
    cudaError_t attach(size_t bytes) {
        int device = 0;
        cudaError_t error = cudaGetDevice(&device);
        if (!error && (!fetched_ || bytes != sink_.capacity || device != device_)) {
            release();
            device_ = device;
            error = allocate(bytes);
        }
        if (!error)
            error = cudaMemset(sink_.counters, 0, sizeof counters_);
        if (!error)
            error = cudaDeviceSynchronize();
        if (error)
            return error;
        running_ = trace_detail::registry().tracing = true;
        error = trace_detail::point_all_at(sink_);
        if (error)
            (void)detach();
        return error;
    }

    cudaError_t allocate(size_t bytes) {
        if (cudaError_t error = cudaMalloc(&sink_.counters, sizeof counters_ + bytes))
            return error;
        sink_.records = reinterpret_cast<char *>(sink_.counters + 1);
        sink_.capacity = bytes;
        return cudaMallocHost(&fetched_, std::max<size_t>(bytes, 1));
    }

    void release() {
        if (sink_.counters)
            (void)cudaFree(sink_.counters);
        if (fetched_)
            (void)cudaFreeHost(fetched_);
        sink_ = {};
        fetched_ = nullptr;
    }

    cudaError_t detach() {
        running_ = trace_detail::registry().tracing = false;
        cudaError_t kernel_error = cudaDeviceSynchronize();
        cudaError_t error = trace_detail::point_all_at({});
        return kernel_error ? kernel_error : error;
    }

    cudaError_t collect() {
        cudaError_t error = detach();
        if (!error)
            error =
                cudaMemcpy(&counters_, sink_.counters, sizeof counters_, cudaMemcpyDeviceToHost);
        const uint64_t bytes = counters_.dropped ? counters_.kept : counters_.wanted;
        if (!error)
            error = cudaMemcpy(fetched_, sink_.records, bytes, cudaMemcpyDeviceToHost);
        if (!error)
            sorter_.sort(records_, fetched_, bytes);
        return error;
    }

    // The caller may have chosen another device since start.
    cudaError_t on_own_device(cudaError_t (Trace::*step)()) {
        int current = device_;
        (void)cudaGetDevice(&current);
        (void)cudaSetDevice(device_);
        cudaError_t error = (this->*step)();
        (void)cudaSetDevice(current);
        return error;
    }

    bool running_ = false;
    int device_ = 0;
    cudaError_t error_ = cudaSuccess;
    trace_detail::Sink sink_ = {};
    trace_detail::Counters counters_ = {};
    char *fetched_ = nullptr;
    std::vector<TraceRecord> records_;
    trace_detail::Sorter sorter_;
    trace_detail::Printer printer_;
};

} // namespace PCR_TRACE_PLACE
} // namespace pcr

#endif
