// test_building compiles this several times over, as the parts of one program. PART names the
// part's function, and NEXT the one that it calls afterwards.
#include "kernels/portable.cuh"
#ifdef WITH_MAIN
#include "pcr_trace.cuh"
#else
#include "pcr_trace_sink.cuh"
#endif

#ifndef PART
#define PART only_part
#endif
#define QUOTED(name) #name
#define NAME_OF(part) QUOTED(part)

static __host__ __device__ float halve(float x) {
    PCR_TRACE("halve", x);
    return x / 2;
}

static __global__ void kernel(float *x) {
    [[maybe_unused]] int evaluated = 0;
    PCR_TRACE(NAME_OF(PART), ++evaluated);
    if (x) {
        PCR_TRACE_ARRAY("x", x, blockDim.x);
        x[threadIdx.x] = halve(x[threadIdx.x]) + float(evaluated);
    }
}

extern "C" void NEXT();
extern "C" __attribute__((visibility("default"))) void PART() {
    (void)launch(kernel, 1, 1, 0, nullptr, static_cast<float *>(nullptr));
#ifdef NEXT
    NEXT();
#endif
}

#ifdef WITH_MAIN
int main() {
    pcr::Trace trace;
    (void)trace.start(1000);
    PART();
    return trace.print(stdout) ? 0 : 1;
}
#endif
