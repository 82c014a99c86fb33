# Two files with separate compilation, two architectures, and fast math already on.
cmake_minimum_required(VERSION 3.18)
set(CMAKE_CUDA_ARCHITECTURES 75 80)
project(split CUDA)
add_executable(split main.cu wave.cu)
set_target_properties(split PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_compile_options(split PRIVATE --use_fast_math)
