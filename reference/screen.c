/* The screen, in each of the three hardware formats. */
#include "reference/entries.h"

#include <stdlib.h>

/* With the loops over the lanes unrolled, the running values stay in registers. */
#ifndef __clang__
#pragma GCC optimize("peel-loops")
#endif

/* The wider vectors fuse nothing, so every processor gives the same bits. */
#ifdef __x86_64__
#define WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_VECTORS
#endif

#define REAL float
#define NAMED(name) name##_float
#include "reference/screen_lanes.h"

#define REAL double
#define NAMED(name) name##_double
#include "reference/screen_lanes.h"

#define REAL long double
#define NAMED(name) name##_extended
#include "reference/screen_lanes.h"
