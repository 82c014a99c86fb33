#!/usr/bin/env bash
# link.sh PREFIX builds the examples in the current folder against the libpcr installed there, in
# every way that docs/library.md offers, and runs them if there is a GPU.
set -euo pipefail
prefix=$1 examples=$(cd "$(dirname "$0")/../../examples" && pwd)
export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
contains() { grep -qF -- "$2" <<<"$1" || { echo "expected '$2' in: $1" >&2 && exit 1; }; }

read -ra flags <<<"$(pkg-config --cflags --libs pcr)"
read -ra static_flags <<<"$(pkg-config --static --cflags --libs pcr | sed 's/-lpcr/-l:libpcr.a/')"
cc "$examples/solve_batch.c" "${flags[@]}" -o with_cc
cc "$examples/solve_batch.c" "${static_flags[@]}" -o static
"$(pkg-config --variable=cuda pcr)/bin/nvcc" "$examples/solve_batch.c" "${flags[@]}" -o with_nvcc
gfortran "$prefix/share/pcrbench/pcr.f90" "$examples/solve_columns.f90" "${flags[@]}" -o columns
gfortran -fdefault-integer-8 "$prefix/share/pcrbench/pcr.f90" "$examples/solve_columns.f90" \
    "${flags[@]}" -o wide_columns
shared=(with_cc with_nvcc) static=(static) fortran=(columns wide_columns)

if command -v cmake >/dev/null; then
    mkdir project
    cat >project/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.16)
project(examples C Fortran)
find_package(pcr 0.1 REQUIRED)
add_executable(shared "$examples/solve_batch.c")
target_link_libraries(shared pcr::pcr)
add_executable(static "$examples/solve_batch.c")
target_link_libraries(static pcr::pcr_static)
add_executable(columns \${pcr_FORTRAN_SOURCE} "$examples/solve_columns.f90")
target_link_libraries(columns pcr::pcr)
END
    { cmake -S project -B built -DCMAKE_PREFIX_PATH="$prefix" && cmake --build built; } >cmake.log 2>&1 ||
        { cat cmake.log >&2 && exit 1; }
    shared+=(built/shared) static+=(built/static) fortran+=(built/columns)
else
    echo "skipped, for want of cmake: find_package(pcr)"
fi

for program in "${shared[@]}" "${fortran[@]}"; do
    libraries=$(env -u LD_LIBRARY_PATH ldd "$program")
    contains "$libraries" "$prefix/lib/libpcr.so.0"
    [[ $libraries != *"not found"* ]] || { echo "$program: $libraries" >&2 && exit 1; }
done

if nvidia-smi -L >/dev/null 2>&1; then
    for program in "${shared[@]}" "${static[@]}"; do contains "$("./$program")" "1 2 3 4 solved"; done
    for program in "${fortran[@]}"; do
        contains "$("./$program")" "1.0000000 2.0000000 3.0000000 4.0000000"
    done
else
    echo "skipped, for want of a GPU: running the examples"
fi
