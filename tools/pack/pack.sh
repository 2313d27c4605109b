#!/usr/bin/env bash
# Makes the tarball and the wheel from the conda-forge build. `./dev pack` runs it, with build/venv/bin on PATH.
set -euo pipefail

if (($# != 3)); then
    echo "usage: tools/pack/pack.sh BUILD_DIR CONDA_PREFIX OUT_DIR" >&2
    exit 2
fi
build=$1 conda=$2 out=$3
here=$(dirname "$(realpath "$0")")
version=$("$build/prism" --version | sed -n '1s/^prism //p')
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# No old package may be left to be taken for a new one if this fails.
mkdir -p "$out"
rm -f "$out"/prism-*.tar.gz "$out"/prism_compositor-*.whl

# bundle ROOT LIBRARIES LICENSES: makes the programs and libraries under ROOT self-contained.
bundle() {
    python "$here/bundle.py" "$conda" "$@"
    "$here/check.sh" "$1" "$conda"
}

name=prism-$version-linux-x86_64
root=$work/$name
cmake --install "$build" --prefix "$root" >/dev/null
bundle "$root" "$root/lib/prism" "$root/share/doc/prism/licenses"

# The wheel starts with only the Python files, and gets the same binaries as the tarball.
pip wheel --quiet --no-deps --wheel-dir "$work" -Cwheel.cmake=false -Cwheel.platlib=true "$here/../.."
wheel unpack --dest "$work" "$work"/*.whl >/dev/null
rm "$work"/*.whl
root=$work/prism_compositor-$version
cmake --install "$build" --prefix "$root" --component python >/dev/null
bundle "$root" "$root/prism/libraries" "$root/prism_compositor-$version.dist-info/licenses/bundled"
wheel pack --dest-dir "$work" "$root" >/dev/null

# auditwheel has nothing left to copy. It gives the wheel its tag, and fails if the wheel does not deserve it.
auditwheel repair --plat manylinux_2_28_x86_64 --only-plat --wheel-dir "$out" "$work"/*.whl 2>"$work/log" ||
    { cat "$work/log" >&2 && exit 1; }
tar -C "$work" --owner=0 --group=0 -czf "$out/$name.tar.gz" "$name"
du -h "$out"/prism-*.tar.gz "$out"/*.whl
