#include "tests/fuzz/fuzzing.h"

#include <string.h>

/* What follows an @ is a second file, which then holds b and d. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *at = memchr(data, '@', size);
    size_t first_size = at ? (size_t)(at - data) : size;
    fuzzing_file("1", data, first_size);
    if (at)
        fuzzing_file("2", at + 1, size - first_size - 1);
    fuzzing_read((input_request){.path = at ? "1,2,1,2" : "1,1,1,1", .n = (int64_t)(size % 3)},
                 size);
    return 0;
}
