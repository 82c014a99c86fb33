/* Prints what the watcher makes of a copy of 2 planes of 3 rows of 8 bytes, as FROM>TO:SIZE. The
 * argument says whether the copy is done. */
#include "kernels/watch/watch.h"

int main(int count, char **words) {
    const CUDA_MEMCPY3D rows = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                .srcDevice = 10000,
                                .srcXInBytes = 4,
                                .srcY = 1,
                                .srcZ = 2,
                                .srcPitch = 100,
                                .srcHeight = 10,
                                .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                .dstDevice = 50000,
                                .dstZ = 1,
                                .dstPitch = 8,
                                .dstHeight = 3,
                                .WidthInBytes = 8,
                                .Height = 3,
                                .Depth = 2};
    const memory_copy copy = copy_of_rows(&rows, atoi(words[1]));
    printf("%llu>%llu:%zu", copy.from, copy.to, copy.size);
}
