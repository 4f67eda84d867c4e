#!/usr/bin/env bash
# Fuzzes one target. Usage: run.sh FUZZER CORPUS-DIR TARGET SECONDS
set -euo pipefail

fuzzer=$1 corpus=$2 target=$3 limit=$4
log=$corpus/$target.log
TIMEFORMAT='CPU: %0U s user, %0S s system'
{
    time CUDAUDIT_FUZZ_TARGET=$target "$fuzzer" -max_total_time="$limit" -max_len=32768 \
        -timeout=25 -rss_limit_mb=4096 -print_final_stats=1 -artifact_prefix="$corpus/$target-" \
        "$corpus/$target"
} >"$log" 2>&1 || {
    tail -n 60 "$log"
    exit 1
}
echo "$target: $(sed -n 's/.*number_of_executed_units: *//p' "$log") inputs, no fault; $(tail -n 1 "$log")"
