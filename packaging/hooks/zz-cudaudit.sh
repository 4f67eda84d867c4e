# shellcheck shell=sh
# For an environment's etc/conda/activate.d. It is sourced, so it never exits, and its name puts it
# after the scripts that set variables. stdout stays clean for `conda run`.
if command -v cudaudit >/dev/null 2>&1; then
    cudaudit diff --hook --hook-timeout 3 --for "${CONDA_PREFIX:-}" >&2 || true
fi
