#include "evaluate.cuh"

const function_build pcrbench_precise_functions = {evaluate, repeat};
