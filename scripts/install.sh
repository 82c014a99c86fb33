#!/bin/sh
# install.sh BUILD DESTDIR PREFIX FILE...   installs the build's FILEs, and libpcr if built
# install.sh --undo ROOT                    removes what that put under ROOT
set -eu

if [ "$1" = --undo ]; then
    cd "$2" 2>/dev/null && [ -f lib/pcrbench/installed ] || exit 0
    xargs rm -f <lib/pcrbench/installed
    rm -r lib/pcrbench
    rmdir share/pcrbench 2>/dev/null || true
    exit 0
fi

build=$1 root=$2$3 prefix=$3
shift 3
"$0" --undo "$root"

# The program finds its kernels, headers and plot scripts beside itself.
for file; do
    install -D -m "$([ -x "$build/$file" ] && echo 755 || echo 644)" "$build/$file" "$root/lib/pcrbench/$file"
done

# Everything outside lib/pcrbench goes through these two, which list it for --undo.
record() { mkdir -p "$(dirname "$root/$1")" && echo "$1" >>"$root/lib/pcrbench/installed"; }
put() { record "$2" && install -m 644 "$1" "$root/$2"; }

record bin/pcrbench && ln -sf ../lib/pcrbench/pcrbench "$root/bin/pcrbench"
for header in "$build"/include/*; do put "$header" "include/${header##*/}"; done
put kernels/libpcr/pcr.f90 share/pcrbench/pcr.f90
put examples/my_kernel.cu share/pcrbench/my_kernel.cu
if [ -f "$root/lib/pcrbench/gpu/device.so" ]; then
    put "$build/libpcr.a" lib/libpcr.a
    put "$build/libpcr.so" lib/libpcr.so.0
    record lib/libpcr.so && ln -sf libpcr.so.0 "$root/lib/libpcr.so"
    printf 'prefix=%s\n' "$prefix" | sed 's/ /\\ /g' | cat - "$build/pcr.pc.in" >"$build/pcr.pc"
    put "$build/pcr.pc" lib/pkgconfig/pcr.pc
else
    echo "nvcc was not found, so libpcr and the GPU kernels are not installed." >&2
fi
echo "Installed $root/bin/pcrbench" >&2
