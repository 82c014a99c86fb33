/* The program's allocations, and the last use of each address that a kernel was given. */
#include "kernels/watch/watch.h"

static memory_range *allocations;
static size_t allocation_count;
static pointer_use *uses; /* by address */
static size_t use_count;

static size_t first_use_from(CUdeviceptr address) {
    size_t low = 0, high = use_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (uses[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void forget_uses(memory_range range) {
    const size_t first = first_use_from(range.start), end = first_use_from(range.end);
    if (end > first)
        memmove(uses + first, uses + end, (use_count - end) * sizeof *uses);
    use_count -= end - first;
}

void memory_allocated(CUdeviceptr start, size_t size) {
    memory_freed(start);
    *WATCH_APPEND(allocations, allocation_count) = (memory_range){start, start + size, false};
    forget_uses(allocations[allocation_count - 1]);
}

void memory_freed(CUdeviceptr start) {
    for (size_t i = allocation_count; i-- > 0;)
        if (allocations[i].start == start) {
            forget_uses(allocations[i]);
            memmove(allocations + i, allocations + i + 1,
                    (--allocation_count - i) * sizeof *allocations);
            return;
        }
}

const memory_range *memory_allocations(size_t *count) {
    *count = allocation_count;
    return allocations;
}

bool memory_find(memory_range *range, CUdeviceptr address) {
    CUpointer_attribute asked[] = {
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE,
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED};
    CUdeviceptr start = 0;
    size_t size = 0;
    unsigned type = 0, is_managed = 0;
    if (address >> 32 == 0 ||
        cuPointerGetAttributes(4, asked, (void *[]){&start, &size, &type, &is_managed}, address) ||
        !type || !size)
        return false;
    *range = (memory_range){start, start + size, is_managed || type == CU_MEMORYTYPE_HOST};
    return true;
}

/* A writer replaces a reader, since a copy to the host is named after the kernel that wrote it. */
bool memory_note_use(pointer_use *use) {
    const size_t at = first_use_from(use->address);
    const bool known = at < use_count && uses[at].address == use->address;
    if (known && !use->range.end)
        use->range = uses[at].range;
    if (!use->range.end && !memory_find(&use->range, use->address))
        return false;
    if (!use->layout)
        use->layout = *use->slot->layout || !known ? use->slot->layout : uses[at].layout;
    if (!known) {
        WATCH_APPEND(uses, use_count);
        memmove(uses + at + 1, uses + at, (use_count - 1 - at) * sizeof *uses);
    }
    if (!known || use->slot->written)
        uses[at] = *use;
    else if (!*uses[at].layout)
        uses[at].layout = use->layout;
    return true;
}

const pointer_use *memory_use_after(CUdeviceptr address) {
    const size_t at = first_use_from(address + 1);
    return at < use_count && uses[at].range.start <= address ? &uses[at] : NULL;
}

const pointer_use *memory_use_at(CUdeviceptr address) {
    const size_t at = first_use_from(address + 1);
    return at > 0 && address < uses[at - 1].range.end ? &uses[at - 1] : memory_use_after(address);
}

bool memory_starts_element(const pointer_use *use, CUdeviceptr address) {
    const int64_t period = 4 * (int64_t)strlen(use->layout);
    return period == 0 || (int64_t)(address - use->address) % period == 0;
}
