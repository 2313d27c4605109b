#!/bin/bash
# Builds tests/fuzz/fuzz_NAME.c with libFuzzer, ASan and UBSan, seeds it and runs it.
# What it learns, and any input that fails, stays in build/fuzz/NAME/.
set -euo pipefail
cd "$(dirname "$0")/.."

name=${1:-}
source=tests/fuzz/fuzz_$name.c
if [[ ! -f $source ]]; then
    echo "usage: tools/fuzz.sh NAME [SECONDS] [LIBFUZZER_OPTION]..." >&2
    echo "names: $(basename -s .c tests/fuzz/fuzz_*.c | sed 's/^fuzz_//' | xargs)" >&2
    exit 2
fi
seconds=${2:-600}
work=build/fuzz/$name
mkdir -p "$work/found" "$work/seeds"

(
    flock 9 # several targets may be started at once
    cmake -S . -B build/fuzz -G Ninja -DPRISM_FUZZ=ON -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ >/dev/null
    ninja -C build/fuzz "fuzz_$name"
) 9>build/fuzz/lock

read -r -a patterns <<<"$(sed -n 's/.*fuzz-seeds: //p' "$source" | xargs)"
for pattern in "${patterns[@]}"; do
    find -L "$(dirname "$pattern")" -type f -name "$(basename "$pattern")" -exec cp -f -t "$work/seeds" {} + || true
done

options=(-max_total_time="$seconds" -max_len=16384 -timeout=60 -print_final_stats=1 -artifact_prefix="$work/")
if [[ -f ${source%.c}.dict ]]; then
    options+=(-dict="${source%.c}.dict")
fi
TIMEFORMAT="$name: %0R s of wall time; %0U s user and %0S s system CPU time"
time "build/fuzz/tests/fuzz/fuzz_$name" "${options[@]}" "${@:3}" "$work/found" "$work/seeds"
