/* The most memory that the program can hope for. */
#ifndef HARNESS_BASE_HOST_MEMORY_H
#define HARNESS_BASE_HOST_MEMORY_H

#include <stddef.h>
#include <sys/resource.h>
#include <unistd.h>

/* What `ulimit -v` allows; SIZE_MAX without one. */
static inline size_t host_address_space(void) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    (void)getrlimit(RLIMIT_AS, &limit);
    return limit.rlim_cur;
}

static inline size_t host_memory_bytes(void) {
    size_t installed = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    return installed < host_address_space() ? installed : host_address_space();
}

#endif
