// The host's side of the trace is slow to compile, so every variant shares this one copy.
#define PCR_TRACE_OFF // this file makes no record itself
#include "traced_rows.cuh"

#include "pcr_trace.cuh"

const char *trace_rows(pcrbench_traced_row *rows, const pcrbench_job &job, int steps,
                       cudaError_t (*solve)(const pcrbench_job &)) {
    constexpr size_t bytes_a_record = 128;
    const size_t n = size_t(job.n), count = n * size_t(steps + 1);
    pcr::Trace trace;
    cudaError_t error = trace.start(count * bytes_a_record);
    if (!error)
        error = solve(job);
    if (!error)
        error = trace.stop();
    if (error)
        return message_of(error);
    if (trace.dropped() > 0 || trace.records().size() != count)
        return "the trace does not hold one record for each row and step";
    for (const pcr::TraceRecord &record : trace.records())
        rows[record.sequence() * n + record.thread().x] = {
            record[0].as<double>(), record[1].as<double>(), record[2].as<double>(),
            record[3].as<double>()};
    return nullptr;
}
