#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzzing_read((input_request){.path = fuzzing_file("x.npz", data, size)}, size);
    return 0;
}
