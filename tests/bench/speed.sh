#!/usr/bin/env bash
# Times a static scan beside ldd and find, and weighs a real environment.
# Usage: speed.sh CUDAUDIT REAL-DIR [real|memory]   Needs hyperfine, jq, strace and GNU time.
# The cold runs drop the page cache, and so need root.
set -euo pipefail

cudaudit=$(realpath "$1") real=$2 parts=${3:-real memory}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# compare TITLE ROUNDS OURS THEIRS [HYPERFINE-OPTION...]
# The two take turns, since the speed of a shared machine drifts.
compare() {
    local round
    for ((round = 0; round < $2; round++)); do
        hyperfine --shell=none --ignore-failure --runs 1 --export-json "$scratch/times.json" \
            "${@:5}" "$3" "$4" >/dev/null 2>&1
        cat "$scratch/times.json"
    done | jq -rs --arg title "$1" 'map([.results[].median * 1000]) | transpose |
        map(sort | .[length / 2 | floor]) |
        "\($title): \(.[0] | round) ms against \(.[1] | round) ms, ratio \(.[0] / .[1] * 100 | round / 100)"'
}

warm_and_cold() {
    compare "$1, warm" 31 "$2" "$3" --warmup 1
    if [ -w /proc/sys/vm/drop_caches ]; then
        compare "$1, cold" 7 "$2" "$3" --prepare "sh -c 'sync; echo 3 >/proc/sys/vm/drop_caches'"
    else
        echo "$1, cold: not measured, since the page cache cannot be dropped"
    fi
}

system_calls() {
    strace -f -c -o "$scratch/calls" "$@" >/dev/null 2>&1 || true
    awk '$NF == "total" { print $4 }' "$scratch/calls"
}

bench_real() {
    local torch=$real/pip-torch environments=() healthy=() python prefix
    local library=("$torch"/lib/python*/site-packages/torch/lib/libtorch_cuda.so)
    warm_and_cold "torch environment against ldd -r" "$cudaudit scan --static $torch" "ldd -r ${library[0]}"
    for python in "$real"/*/bin/python; do
        environments+=("$(realpath "${python%/bin/python}")")
    done
    warm_and_cold "${#environments[@]} environments against find" \
        "$cudaudit scan --static ${environments[*]}" "find ${environments[*]} -name libcu*"
    # These need no remedy to be tried.
    for prefix in "${environments[@]}"; do
        ! "$cudaudit" scan --static --fail-on warning "$prefix" >/dev/null || healthy+=("$prefix")
    done
    warm_and_cold "the ${#healthy[@]} healthy ones against find" \
        "$cudaudit scan --static ${healthy[*]}" "find ${healthy[*]} -name libcu*"
    echo "system calls: $(system_calls "$cudaudit" scan --static "${environments[@]}") against" \
        "$(system_calls find "${environments[@]}" -name 'libcu*')"
}

peak_kib() {
    /usr/bin/time -q -f %M -o "$scratch/memory" "$@" >/dev/null 2>&1 || true
    cat "$scratch/memory"
}

# Real copies would take 5 GB each, so these are hard links, and must lie beside the original.
bench_memory() {
    local clones=$real/.clones count=50 clone
    rm -rf "$clones"
    mkdir "$clones"
    for ((clone = 0; clone <= count; clone++)); do
        cp -al "$real/pip-torch" "$clones/$clone"
    done
    echo "each further torch environment:" \
        "$((($(peak_kib "$cudaudit" scan --static "$clones") - \
        $(peak_kib "$cudaudit" scan --static "$clones/0")) / count)) KiB"
    rm -rf "$clones"
}

for part in $parts; do
    "bench_$part"
done
