#!/usr/bin/env bash
# Fuzzes one target. Usage: run.sh FUZZER CORPUS-DIR TARGET SECONDS
# The program frees nothing before it exits, so the fuzzer is restarted every few thousand inputs.
set -euo pipefail

fuzzer=$1 corpus=$2 target=$3 limit=$4
ulimit -n "$(ulimit -Hn)" # the members of archives stay open
log=$corpus/$target.log
: >"$log"
while ((SECONDS < limit)); do
    CUDAUDIT_FUZZ_TARGET=$target "$fuzzer" -runs=10000 -max_total_time=$((limit - SECONDS + 1)) \
        -max_len=32768 -timeout=25 -rss_limit_mb=4096 -detect_leaks=0 -print_final_stats=1 \
        -artifact_prefix="$corpus/$target-" "$corpus/$target" >>"$log" 2>&1 || {
        tail -n 40 "$log"
        exit 1
    }
done
awk -v target="$target" '/number_of_executed_units/ { sum += $2 }
    END { print target ": " sum " inputs, no fault" }' "$log"
