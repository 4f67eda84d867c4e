#!/bin/sh
# Checks `cudaudit run` on a machine with a GPU. It changes no installation.
# Usage: run_on_gpu.sh CUDAUDIT PYTHON RIVAL
# PYTHON has torch, JAX and CuPy. The directory RIVAL holds an older cuDNN 9 than torch's wheel.
set -eu
cudaudit=$1 python=$2 rival=$3
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
export XLA_PYTHON_CLIENT_PREALLOCATE=false CUPY_CACHE_IN_MEMORY=1
status=0

cat >"$scratch/torch_job.py" <<'END'
import torch
x = torch.ones(1, 2, 8, 8, device="cuda")
y = torch.nn.functional.conv2d(x, torch.ones(2, 2, 3, 3, device="cuda"))[0, 0]
torch.nn.LSTM(6, 6).cuda()(y)
assert abs((y @ y)[0, 0].item() - 1944) < 1
END
cat >"$scratch/jax_job.py" <<'END'
import jax, jax.numpy as jnp
assert jax.default_backend() == "gpu"
y = jax.lax.conv(jnp.ones((1, 2, 8, 8)), jnp.ones((2, 2, 3, 3)), (1, 1), "VALID")[0, 0]
assert abs(float((y @ y)[0, 0]) - 1944) < 1
END
cat >"$scratch/cupy_job.py" <<'END'
import cupy
y = cupy.full((6, 6), 18, dtype="float32")
assert abs(float((y @ y)[0, 0]) - 1944) < 1
END
cat >"$scratch/wrapper.sh" <<END
export LD_LIBRARY_PATH="\${LD_LIBRARY_PATH:+\$LD_LIBRARY_PATH:}$rival"
"\$@"
END

# check NAME STATUS PATTERN COMMAND...   An empty pattern asks for silence.
check() {
    name=$1 expected=$2 pattern=$3 got=0
    shift 3
    "$cudaudit" run -- "$@" 2>"$scratch/$name.err" || got=$?
    report=$(sed -n '/^cudaudit:/,$p' "$scratch/$name.err")
    if [ "$got" = "$expected" ] && echo "$report" | paste -s |
        grep -q "^${pattern:-\$}"; then
        echo "ok: $name"
        [ -z "$report" ] || echo "$report"
    else
        echo "FAILED: $name, with status $got"
        tail -n 40 "$scratch/$name.err"
        return 1
    fi
}

pids=
for job in torch jax cupy; do
    check "$job" 0 '' "$python" "$scratch/${job}_job.py" &
    pids="$pids $!"
    check "$job-own-error" 3 '' "$python" -c \
        "exec(open('$scratch/${job}_job.py').read()); raise SystemExit(3)" &
    pids="$pids $!"
done
for pid in $pids; do
    wait "$pid" || status=1
done
check rival 1 ".*error.family-split.*$rival/libcudnn_.*wrapper.sh:1.*\b1 error, 0 warn" \
    sh "$scratch/wrapper.sh" "$python" "$scratch/torch_job.py" || status=1
exit $status
