#!/usr/bin/env bash
# Fails if a file under ROOT needs more than Rocky Linux 8 has, or names the environment that it was built in.
set -euo pipefail

if (($# != 2)); then
    echo "usage: tools/pack/check.sh ROOT CONDA_PREFIX" >&2
    exit 2
fi

# Prints each symbol that a file takes from a glibc after 2.28, or from a libgcc_s after GCC 8.
too_new() {
    objdump --dynamic-syms "$1" | awk -v file="$1" '
        /\*UND\*/ && match($0, /(GLIBC|GCC)_[0-9]+\.[0-9]+/) {
            split(substr($0, RSTART, RLENGTH), version, /[_.]/)
            if (version[1] == "GCC" ? version[2] > 8 : version[3] > 28)
                print file " needs " $NF " of " substr($0, RSTART, RLENGTH)
        }'
}

faults=$(
    while IFS= read -rd '' file; do
        if cmp -s -n 4 "$file" <(printf '\177ELF'); then
            too_new "$file" || exit
        fi
    done < <(find "$1" -type f -print0)
    grep -rlF "$2" "$1" | sed "s|\$| names $2|" || true
)
if [[ $faults ]]; then
    echo "$faults" >&2
    echo "pack: the packages must run on glibc 2.28, and without the build's environment" >&2
    exit 1
fi
