"""The device targets read from fatbin headers, against NVIDIA's cuobjdump."""

import re
import subprocess
from collections import Counter

import pytest

from support.program import PROGRAM

SITE = "lib/python3*/site-packages"
LIBRARIES = [
    ("parts/cudnn-8.4", "lib/libcudnn_ops_infer.so.8"),
    ("parts/cuda-12.1", "lib/libcublas.so.12"),
    ("pip-jax", f"{SITE}/nvidia/cudnn/lib/libcudnn_ops.so.9"),
    ("pip-jax", f"{SITE}/nvidia/cublas/lib/libcublasLt.so.12"),
    ("pip-torch", f"{SITE}/nvidia/cudnn/lib/libcudnn_ops.so.9"),
    ("pip-torch", f"{SITE}/nvidia/cu13/lib/libcublas.so.13"),
    ("pip-torch", f"{SITE}/torch/lib/libtorch_cuda.so"),
    ("pip-torch", f"{SITE}/torchvision/_C.so"),
    ("pip-ctranslate2-4.5", f"{SITE}/ctranslate2.libs/libctranslate2*"),
    ("pip-onnxruntime", f"{SITE}/onnxruntime/capi/libonnxruntime_providers_cuda.so"),
]


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def by_cuobjdump(cuobjdump, path):
    # Its plain lists leave out the f of sm_100f, which the headings of this one have.
    listing = output(cuobjdump, "--dump-resource-usage", path)
    names = re.findall(r"^Fatbin (elf|ptx) code:\n=+\narch = sm_(\w+)$", listing, re.M)
    return Counter(f"{'sm' if kind == 'elf' else 'compute'}_{name}" for kind, name in names)


def by_cudaudit(path):
    program = PROGRAM.with_name("fatbin-targets")
    if not program.exists():
        pytest.skip(f"run make {program.parent.name}/{program.name}")
    return Counter(
        {n: int(count) for n, count in map(str.split, output(program, path).splitlines())}
    )


@pytest.mark.parametrize(("name", "pattern"), LIBRARIES)
def test_entries_per_target_equal_cuobjdumps(installed, name, pattern):
    path, *_ = sorted(installed(name).glob(pattern))
    ours = by_cudaudit(path)
    assert ours
    assert ours == by_cuobjdump(installed("conda-torch") / "bin/cuobjdump", path)


def test_cubins_of_cuda_10_equal_cuobjdumps(installed):
    """cuobjdump can only list code this old, and gives some of it an `a` that did not exist yet."""
    path = installed("parts/cudnn-7.6") / "lib/libcudnn.so.7"
    listing = output(installed("conda-torch") / "bin/cuobjdump", "--list-elf", path)
    theirs = Counter(re.findall(r"\.(sm_\d+)a?\.cubin$", listing, re.M))
    assert "sm_30" in theirs
    assert {name: n for name, n in by_cudaudit(path).items() if "sm_" in name} == theirs
