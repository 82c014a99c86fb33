#!/bin/sh
# install.sh BUILD DESTDIR PREFIX FILE...   installs the build's FILEs, and libpcr if built
# install.sh --undo ROOT                    removes what that put under ROOT
set -eu

if [ "$1" = --undo ]; then
    cd "$2" 2>/dev/null && [ -f lib/pcrbench/installed ] || exit 0
    xargs rm -f <lib/pcrbench/installed
    rm -r lib/pcrbench
    rmdir share/pcrbench lib/cmake/pcr 2>/dev/null || true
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

# The Makefile heads pcr.pc.in with the version and the toolkit's flags.
setting() { sed -n "s/^$1=//p" "$build/pcr.pc.in"; }
describe_library() {
    libraries=$(setting cuda_libs | tr ' ' '\n' | sed -n 's/^-L//p' | xargs)
    includes=$(setting cuda_cflags | sed 's/-isystem //g')
    {
        printf 'prefix=%s\n' "$prefix" | sed 's/ /\\ /g'
        echo "cuda_rpath=$(echo "$libraries" | tr ' ' :)"
        sed '/^cuda_libs=/s/ -Wl,[^ ]*//g' "$build/pcr.pc.in"
    } >"$build/pcr.pc"
    put "$build/pcr.pc" lib/pkgconfig/pcr.pc
    for name in pcr-config.cmake pcr-config-version.cmake; do
        sed "s|@version@|$(setting version)|; s|@cuda_libraries@|$libraries|; s|@cuda_includes@|$includes|" \
            "kernels/libpcr/$name.in" >"$build/$name"
        put "$build/$name" "lib/cmake/pcr/$name"
    done
}

record bin/pcrbench && ln -sf ../lib/pcrbench/pcrbench "$root/bin/pcrbench"
for header in "$build"/include/*; do put "$header" "include/${header##*/}"; done
put kernels/libpcr/pcr.f90 share/pcrbench/pcr.f90
put examples/my_kernel.cu share/pcrbench/my_kernel.cu
if [ -f "$root/lib/pcrbench/gpu/device.so" ]; then
    put "$build/libpcr.a" lib/libpcr.a
    put "$build/libpcr.so" lib/libpcr.so.0
    record lib/libpcr.so && ln -sf libpcr.so.0 "$root/lib/libpcr.so"
    describe_library
else
    echo "nvcc was not found, so libpcr and the GPU kernels are not installed." >&2
fi
echo "Installed $root/bin/pcrbench" >&2
