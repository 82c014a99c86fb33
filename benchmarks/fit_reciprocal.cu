// Measures the card's reciprocal of every mantissa, and prints the parabolas that give exactly
// that:
//
//     build/benchmarks/fit_reciprocal.gpu > kernels/emulator/reciprocal_parabolas.def
#include "kernels/emulator/reciprocal.h"
#include "portable.cuh"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <optional>
#include <vector>

using namespace emulator;

namespace {

constexpr unsigned mantissas = parabola_count * parabola_width, threads = 256;

__global__ void measure(uint32_t *reciprocals) {
    const unsigned mantissa = blockIdx.x * threads + threadIdx.x;
    reciprocals[mantissa] = uint32_t(0x1p24F * __fdividef(1, 1 + 0x1p-23F * float(mantissa)));
}

// Each measured value confines the start to a range, and all the ranges must overlap.
std::optional<Parabola> place(Parabola shape, const uint32_t *measured) {
    int64_t lowest = INT64_MIN, highest = INT64_MAX;
    for (uint32_t offset = 0; offset < parabola_width && lowest <= highest; offset++) {
        const int64_t start = (int64_t(measured[offset]) << parabola_guard_bits) - shape.at(offset);
        lowest = std::max(lowest, start);
        highest = std::min(highest, start + (1 << parabola_guard_bits) - 1);
    }
    shape.start = lowest;
    return lowest <= highest ? std::optional(shape) : std::nullopt;
}

// Searches around the parabola that touches 1 / x in the middle of the piece.
std::optional<Parabola> fit(int piece, const uint32_t *measured) {
    const double middle = 1 + (piece + 0.5) / parabola_count;
    const int curvature = int(1024 / pow(middle, 3));
    const int slope = int(65536 / pow(middle, 2)) + curvature / 2;
    for (int more_slope = -8; more_slope <= 8; more_slope++)
        for (int more_curvature = -4; more_curvature <= 4; more_curvature++)
            if (auto found = place({0, slope + more_slope, curvature + more_curvature}, measured))
                return found;
    return std::nullopt;
}

} // namespace

int main() {
    std::vector<uint32_t> measured(mantissas);
    const size_t bytes = mantissas * sizeof(uint32_t);
    uint32_t *on_card = nullptr;
    cudaDeviceProp card;
    const bool failed = cudaGetDeviceProperties(&card, 0) || cudaMalloc(&on_card, bytes) ||
                        launch(measure, mantissas / threads, threads, 0, nullptr, on_card) ||
                        cudaMemcpy(measured.data(), on_card, bytes, cudaMemcpyDeviceToHost);
    cudaFree(on_card);
    if (failed) {
        fprintf(stderr, "no GPU: %s\n", cudaGetErrorString(cudaGetLastError()));
        return 3;
    }

    printf("// Written by benchmarks/fit_reciprocal.cu on an %s.\n", card.name);
    for (int piece = 0; piece < parabola_count; piece++) {
        const std::optional<Parabola> found = fit(piece, &measured[size_t(piece) * parabola_width]);
        if (!found) {
            fprintf(stderr, "no parabola gives piece %d on this card\n", piece);
            return 1;
        }
        printf("{%" PRId64 ", %d, %d},%c", found->start, found->slope, found->curvature,
               piece % 2 ? '\n' : ' ');
    }
}
