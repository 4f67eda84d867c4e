#!/bin/bash
# Times `diff` over a thousand copies of a real report, with twenty driver versions among them.
# Usage: fleet.sh PROGRAM TARGET...
set -euo pipefail
program=$1
shift
reports=$(mktemp -d)
trap 'rm -r "$reports"' EXIT

"$program" scan --static --json --fail-on never "$@" >"$reports/original"
for variant in {0..19}; do
    sed "s/\"kernel_version\": [^,]*/\"kernel_version\": \"580.$variant\"/" "$reports/original" |
        tee "$reports/$variant-"{1..49}.json >"$reports/$variant-0.json"
done
echo "$(wc -c <"$reports/original") bytes each"
time "$program" diff "$reports"/*.json >"$reports/groups"
head -1 "$reports/groups"
