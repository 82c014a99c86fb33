/* The screen, in each of the three hardware formats. */
#include "reference/entries.h"

#include <stdlib.h>

#define REAL float
#define NAMED(name) name##_float
#include "reference/screen_lanes.h"

#define REAL double
#define NAMED(name) name##_double
#include "reference/screen_lanes.h"

#define REAL long double
#define NAMED(name) name##_extended
#include "reference/screen_lanes.h"
