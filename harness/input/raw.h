/* Binary files with no header, as C's fwrite and Fortran's stream I/O write them. */
#ifndef HARNESS_INPUT_RAW_H
#define HARNESS_INPUT_RAW_H

#include "harness/input/stored.h"

/* `count` is 1 for the four arrays in turn in one file, or ARRAY_COUNT for a file each. */
bool raw_read(input_systems *systems, source *files, int count, const input_request *request);

/* Fails if the mapped file is made of Fortran's sequential records, in that byte order. */
bool raw_check_unmarked(source *s, bool swapped);

#endif
