// The Makefile builds this file with -use_fast_math.
#include "evaluate.cuh"

const function_build pcrbench_fast_functions = {evaluate, repeat};
