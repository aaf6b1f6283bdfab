#!/usr/bin/env bash
# Builds the readers with libFuzzer, ASan and UBSan, and fuzzes them. Arguments go to libFuzzer.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build/fuzz

cmake -G Ninja -S "$root/tests/fuzz" -B "$build" -DCMAKE_C_COMPILER=clang-19 -DCMAKE_CXX_COMPILER=clang++-19
cmake --build "$build" --target read_fuzzer

# A seed is two bytes of options, here all defaults, and then a file.
mkdir -p "$build/corpus"
seed() { { printf '\0\0' && cat; } >"$build/corpus/seed-$1"; }
printf '>>graph6<<DQc\n:Fa@x^\n;fZ\n&BP?\n+BP?\n>Z done\n' | seed graph6
printf 'c hi\np edge 4 2\nc cellsplit: multi\nn 1 5\ne 1 2 7\ne 3 3\np tw 2 1\n1 2\n' | seed dimacs
printf '%%%%MatrixMarket matrix coordinate complex hermitian\n3 3 2\n2 1 .5 -1e3\n3 3 1 0\n' | seed coordinate
printf '%%%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n0\n-2.5\n' | seed array
printf '%% hi\n3 1 11 2\n1 1 3 4\n2 2\n3 3 1 4\n' | seed metis
printf '# Directed graph\n# Nodes: 3 Edges: 2\n10\t2\n2\t3000000000\n' | seed snap
printf '%% bip weighted\n%% 2 2 2\n1 1 0.5\n2 1 3\n' | seed konect
printf 'Title\r\n\r\nid;target;source;weight\r\n1;"a;""b";c;2\r\n2;c;7;x\r\n' | seed table
printf '\xff\xfe1\0 \x002\0\n\0' | seed utf16
for packer in gzip bzip2 xz zstd; do printf '1 2\n2 3\n' | "$packer" -c | seed "$packer"; done

cd "$build"
exec ./read_fuzzer -max_len=400 -max_total_time=60 -malloc_limit_mb=4200 corpus "$@"
