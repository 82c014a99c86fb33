#!/bin/sh
# The error that `pcrbench precision` predicts, beside that of a real build in float, for the table
# in docs/precision.md. It needs a GPU, and pcrbench on the PATH.
set -eu
cd "$(dirname "$0")/../tests/cases/precision"

compare() {
    errors=$(pcrbench precision --output out.bin:f64 \
        --build "nvcc -O3 -arch=native $1 -o double && nvcc -O3 -arch=native -DFLOAT $1 -o float" \
        --run "./double $2" --candidate "real=./float $2" 2>/dev/null |
        awk '$1 == "program-float" || $1 == "program-real" { printf " %s", $3 }')
    echo "$1 $2$errors"
}

echo 'program argument predicted real'
for steps in 1 1000; do compare adi.cu $steps & done
for kind in options bodies sum atomic; do compare kinds.cu $kind & done
wait
