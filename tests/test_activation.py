"""Activation scripts, which are read and never run."""

import pytest

from support import presets

PREFIX = "/opt/conda/envs/ml"
RIVAL = "export LD_LIBRARY_PATH=/opt/cudnn/lib"


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ("export CUDA_VISIBLE_DEVICES=-1", ["gpu-hidden"]),
        ("export CUDA_VISIBLE_DEVICES=$(pick_gpu)", []),
        ('[ -n "$CPU_ONLY" ] && export CUDA_VISIBLE_DEVICES=-1', []),
        ('if [ -n "$CPU_ONLY" ]; then\n export CUDA_VISIBLE_DEVICES=\nfi', []),
        (f"use_old() {{\n {RIVAL}\n}}", []),
        (f"function use_old {{\n {RIVAL}\n}}", []),
        (f"use_old() {{\n {RIVAL}\n}}\nuse_old", ["family-split"]),
        (f"idle() {{ if true; then :; fi; }}\n{RIVAL}", ["family-split"]),
        ("declare -x LD_LIBRARY_PATH=/opt/cudnn/lib", ["family-split"]),
        ("source /opt/vars.sh", ["family-split"]),
        ('. "$CONDA_PREFIX/../../../vars.sh"; unset LD_LIBRARY_PATH', []),
        ('[ -f /opt/vars.sh ] && . "$CONDA_PREFIX/../../../vars.sh"', ["family-split"]),
        ("source /opt/absent.sh", []),
        ('. "$(dirname "${BASH_SOURCE[0]}")/../../../../../../vars.sh"', ["family-split"]),
        ('TOP=$(cd /opt && pwd)\nsource "$TOP/vars.sh"', ["family-split"]),
        (f"if [ -d /opt/absent ]; then {RIVAL}; fi", []),
        (f"if [ -d /opt/cudnn ]; then {RIVAL}; fi", ["family-split"]),
        (f"if [ -d /opt/absent ]; then :; else {RIVAL}; fi", ["family-split"]),
        (f"cat <<EOF\n{RIVAL}\nEOF", []),
        (f"cat <<-'EOF'\n\tit's\n\tEOF\n{RIVAL}", ["family-split"]),
        ("source $CONDA_PREFIX/etc/conda/activate.d/own.sh\n" * 3, []),
    ],
)
def test_what_a_script_sets(tree, script, found):
    presets.driver(tree)
    presets.conda_env(tree, PREFIX)
    presets.torch(tree)
    presets.cudnn(tree, "9.14.0", "13.0", "/opt/cudnn/lib")
    tree.file("/opt/vars.sh", f"{RIVAL}\n")
    tree.file(f"{PREFIX}/etc/conda/activate.d/own.sh", f"{script}\n")
    assert [fault["id"] for fault in tree.scan(PREFIX).faults] == found
