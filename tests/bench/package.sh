#!/usr/bin/env bash
# Times `cudaudit package` beside bsdtar, which only decompresses, and measures its heap.
# Usage: package.sh CUDAUDIT PACKAGE...   Needs bsdtar.
set -euo pipefail

cudaudit=$(realpath "$1")
shift
runs=${RUNS:-5}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

audit() { "$cudaudit" package --fail-on never "$1"; }

# A .conda and a .deb hold a second archive, which is the compressed one.
decompress() {
    case $1 in
    *.conda) bsdtar -xOf "$1" 'pkg-*' | bsdtar -xOf - ;;
    *.deb) bsdtar -xOf "$1" 'data.tar*' | bsdtar -xOf - ;;
    *) bsdtar -xOf "$1" ;;
    esac
}

# median FILE EXPRESSION: over lines of wall, user and system seconds
median() { awk "{ print $2 }" "$1" | sort -n | sed -n "$(((runs + 1) / 2))p"; }

compare() {
    awk -v title="$1" -v ours="$(median "$scratch/audit" "$2")" \
        -v theirs="$(median "$scratch/decompress" "$2")" \
        'BEGIN { printf "  %s: %.2f s against %.2f s, ratio %.2f\n", title, ours, theirs, ours / theirs }'
}

# The kernel's limit on a process's data covers the heap and all other private writable memory.
least_data_limit() {
    local limit
    for limit in 16 32 48 64 96 128 160 192 256 512; do
        if (ulimit -d $((limit * 1024)) && audit "$1") >/dev/null 2>&1; then
            echo "$limit MiB"
            return
        fi
    done
    echo "none up to 512 MiB"
}

TIMEFORMAT='%R %U %S'
for package; do
    rm -f "$scratch"/*
    cat "$package" >/dev/null
    for ((run = 0; run < runs; run++)); do
        for job in audit decompress; do
            { time "$job" "$package" >/dev/null 2>&1; } 2>>"$scratch/$job"
        done
    done
    echo "$(basename "$package"), $(($(stat -Lc %s "$package") / 1000000)) MB, median of $runs"
    compare "wall time" "\$1"
    compare "CPU time" "\$2 + \$3"
    echo "  runs under a data limit of $(least_data_limit "$package"), decompressor's window included"
done
