// The batches that libpcr's benchmarks time.
#ifndef BENCHMARKS_BATCH_KINDS_CUH
#define BENCHMARKS_BATCH_KINDS_CUH

constexpr int batch_rows = 1 << 24;

enum class Layout { contiguous, interleaved, ragged };
enum class Sharing { none, matrix, shifts };

#endif
