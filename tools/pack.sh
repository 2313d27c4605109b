#!/bin/bash
# Makes OUT_DIR/prism-VERSION-linux-ARCH/ and its .tar.gz: an installation that runs from any folder, with the
# libraries that it needs in lib/prism. Needs patchelf, and dpkg to find those libraries' licences.
set -euo pipefail

if (($# != 2)); then
    echo "usage: tools/pack.sh BUILD_DIR OUT_DIR" >&2
    exit 2
fi
build=$1
name=$("$build/prism" --version | sed -n 1p | tr ' ' -)-linux-$(uname -m)
mkdir -p "$2"
out=$(realpath "$2")
root=$out/$name

# These stay the host's: glibc, and what its GPU drivers and display share with us and may need a newer copy of.
host='^(ld-linux|lib(c|m|mvec|dl|rt|pthread|resolv|stdc\+\+|gcc_s|z|zstd|vulkan|bsd|md)\.so|lib(X|xcb|wayland|GL))'
# These are compiled into libprism.
static=(glslang-dev spirv-tools libvulkan-volk-dev)

rm -rf "$root"
cmake --install "$build" --prefix "$root" --strip >/dev/null
library=$(find "$root" -name libprism.so)
lib=$(dirname "$library")
licenses=$root/share/doc/prism/licenses
mkdir -p "$lib/prism" "$licenses"

packages=("${static[@]}")
needs=$(ldd "$root"/bin/* | sed -n 's/^\t\([^ ]*\) => \(.*\) (0x.*/\1 \2/p; s/^\t\([^ ]*\) => not found/\1 \1/p' | sort -u)
while read -r soname path; do
    if [[ ! $soname =~ $host && $soname != libprism* ]]; then
        cp -L "$path" "$lib/prism/$soname"
        patchelf --set-rpath "\$ORIGIN" "$lib/prism/$soname"
        packages+=("$(dpkg-query -S "*/$(basename "$(dirname "$path")")/$soname" | cut -d: -f1 | head -1)")
    fi
done <<<"$needs"
for file in "$lib"/libprism*.so; do
    patchelf --set-rpath "\$ORIGIN/prism" "$(realpath "$file")"
done
from_bin=\$ORIGIN/$(realpath --relative-to "$root/bin" "$lib")
patchelf --set-rpath "$from_bin:$from_bin/prism" "$root"/bin/*

for package in "${packages[@]}"; do
    cp -L "/usr/share/doc/$package/copyright" "$licenses/$package"
done
cp -rL /usr/share/common-licenses "$licenses/" # which those files refer to
dpkg-query -W -f '${Package} is from the source package ${source:Package} ${source:Version}\n' "${packages[@]}" \
    >"$licenses/SOURCES"

tar -C "$out" --owner=0 --group=0 -czf "$root.tar.gz" "$name"
echo "$root.tar.gz"
