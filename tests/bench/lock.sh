#!/usr/bin/env bash
# Times `scan` of a lock with about 1,000 packages, beside the `uv lock` that makes it from a cold
# cache. Usage: lock.sh PROGRAM [DIR]   Needs uv.
set -euo pipefail

program=$(realpath "${1:?usage: lock.sh PROGRAM [DIR]}")
cd "${2:-$(mktemp -d)}"
cat >pyproject.toml <<'END'
[project]
name = "large"
version = "1"
requires-python = "==3.11.*"
dependencies = ["torch==2.11.0", "torchvision", "transformers", "apache-airflow[all]", "jupyter",
                "boto3-stubs[all]"]
[tool.uv]
environments = ["sys_platform == 'linux'"]
END
rm -rf uv.lock cache
time uv lock --quiet --cache-dir cache
rm -rf cache
echo "$(grep -c '^\[\[package]]' uv.lock) packages, $(wc -c <uv.lock) bytes"
time "$program" scan uv.lock --driver 595 --gpu 8.6 >/dev/null
