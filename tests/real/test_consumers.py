"""ONNX Runtime, CTranslate2, CuPy and torch's add-ons from PyPI, against what they really load."""

import json
import re

import pytest

from support import cudaudit, sandbox
from support.program import actions_of, execute

CUDA_FILE = re.compile(
    r"/lib(cudnn|cublas|cudart|cufft|curand|cusolver|cusparse\.|nvJitLink|nvrtc|nvjpeg"
    r"|nvvm|bitsandbytes)[^/]*$"
)
PRELUDE = """
import ctypes, glob, json, os, site
def load(pattern, mode=os.RTLD_NOW):
    return ctypes.CDLL(glob.glob(f"{site.getsitepackages()[0]}/{pattern}")[0], mode)
"""
REPORT = "\nprint(json.dumps([line.split()[-1] for line in open('/proc/self/maps')]))"

# With no GPU, these make the loads that the first use of one would.
ONNXRUNTIME = """
import onnxruntime
load("onnxruntime/capi/libonnxruntime_providers_shared.so", os.RTLD_GLOBAL)
load("onnxruntime/capi/libonnxruntime_providers_cuda.so")
"""
CTRANSLATE2 = """
import ctranslate2
load("ctranslate2.libs/libcudnn-*").cudnnCreate(ctypes.byref(ctypes.c_void_p()))
ctypes.CDLL("libcublas.so.12")
"""
CUPY = """
import cupy
from cupy_backends.cuda.libs import cublas, curand, cusolver, cusparse, nvrtc
from cupy.cuda import cufft
nvrtc.getVersion(), cusolver._getVersion()
"""
NUMBA_CUDA = """
from numba.cuda.cudadrv import nvvm
nvvm.NVVM()
"""


class Installation:
    """Runs and scans an environment with a loader cache that holds no CUDA library."""

    def __init__(self, prefix, tree):
        self.prefix = prefix
        (self.site,) = prefix.glob("lib/python3*/site-packages")
        self.env = {"PATH": "/usr/bin:/bin"}
        tree.ldconfig()
        self.cache = tree.path("/etc/ld.so.cache")

    def put_wheels_on_path(self):
        self.env["LD_LIBRARY_PATH"] = ":".join(map(str, sorted(self.site.glob("nvidia/*/lib"))))

    def run(self, code):
        command = [self.prefix / "bin/python", "-B", "-c", PRELUDE + code + REPORT]
        return execute(command, self.env, sandbox.with_loader_cache(self.cache))

    def scans(self):
        for level in ("none", "load"):
            arguments = ["scan", "--json", "--live", level, self.prefix]
            result = cudaudit(*arguments, env=self.env, cache=self.cache)
            assert not result.findings(live="contradicted"), result
            yield result

    def expect_healthy(self, name, code, witness):
        """The code runs, nothing is reported, and each CUDA file that it maps was predicted."""
        real = self.run(code)
        assert real.status == 0, real.stderr
        mapped = set(filter(CUDA_FILE.search, json.loads(real.stdout.splitlines()[-1])))
        assert any(witness in path for path in mapped)
        for result in self.scans():
            assert (result.faults, result.consumer(name)["verdict"]) == ([], "ok"), result
            names = {name, "torch"} if "torch" in code else {name}
            consumers = [result.consumer(name) for name in names]
            assert mapped - {load["path"] for c in consumers for load in c["loads"]} == set()

    def expect_broken(self, code, error, finding_id, library, severity="error"):
        """The code fails with `error`, and one finding names the library."""
        real = self.run(code)
        assert real.status != 0
        assert error in real.stdout + real.stderr
        for result in self.scans():
            (finding,) = result.faults
            assert (finding["id"], finding["severity"]) == (finding_id, severity)
            assert library in json.dumps(finding)
        assert finding["live"] == ("confirmed" if severity == "error" else "not-run")
        return finding


@pytest.fixture
def installation(installed, tree):
    return lambda name: Installation(installed(name), tree)


def test_onnxruntime_cannot_reach_the_wheels_unasked(installation):
    subject = installation("pip-onnxruntime")
    error = "libcublasLt.so.12: cannot open"
    library = "libcublasLt.so.12"
    finding = subject.expect_broken(ONNXRUNTIME, error, "library-unreachable", library, "warning")
    # Both ways out that the remedy names do work.
    assert "preload_dlls()" in finding["remedy"]
    assert subject.run("import onnxruntime; onnxruntime.preload_dlls()" + ONNXRUNTIME).status == 0
    subject.env["LD_LIBRARY_PATH"] = actions_of(finding, "prepend-entry")[0]["entry"]
    subject.expect_healthy("onnxruntime", ONNXRUNTIME, "libcudnn.so.9")


def test_ctranslate2_4_4_needs_cudnn_8(installation):
    subject = installation("pip-ctranslate2-4.4")
    subject.put_wheels_on_path()
    part = "libcudnn_ops_infer.so.8"
    finding = subject.expect_broken(CTRANSLATE2, f"load library {part}", "library-missing", part)
    assert "4.5 or later" in finding["remedy"]


def test_ctranslate2_4_5_needs_the_wheels_on_the_path(installation):
    subject = installation("pip-ctranslate2-4.5")
    error = "Unable to load any of {libcudnn_graph.so.9.1.0"
    subject.expect_broken(CTRANSLATE2, error, "library-unreachable", "nvidia/cudnn/lib")
    subject.put_wheels_on_path()
    subject.expect_healthy("ctranslate2", CTRANSLATE2, "libcudnn_graph.so.9")


@pytest.mark.parametrize(
    ("prefix", "name", "code", "witness"),
    [
        ("pip-neighbours", "cupy", CUPY, "libcusolver.so.12"),
        ("pip-neighbours", "numba_cuda", NUMBA_CUDA, "libnvvm.so.4"),
        ("pip-neighbours", "torchaudio", "import torchaudio", "libcudart.so.13"),
        ("pip-neighbours", "bitsandbytes", "import torch; load('*/*_cuda130.so')", "_cuda130"),
        ("pip-torch", "torchvision", "import torchvision.io", "libnvjpeg"),
    ],
    ids=["cupy", "numba_cuda", "torchaudio", "bitsandbytes", "torchvision"],
)
def test_neighbours_of_torch_are_healthy(installation, prefix, name, code, witness):
    installation(prefix).expect_healthy(name, code, witness)


def test_torchvision_for_another_torch(installation):
    subject = installation("pip-torchvision-0.23")
    assert "torchvision::nms does not exist" in subject.run("import torchvision").stderr
    for result in subject.scans():
        (finding,) = result.faults
        assert (finding["id"], finding["severity"]) == ("companion-mismatch", "error")
        assert "torchvision==0.26" in finding["remedy"]


def test_cupy_13_does_not_look_in_the_wheels(installation):
    subject = installation("pip-cupy-13")
    assert "libcublas.so.12: cannot open" in subject.run(CUPY).stderr
    for result in subject.scans():
        (finding,) = result.findings("error")
        assert (finding["id"], finding["consumer"]) == ("library-unreachable", "cupy")
    subject.put_wheels_on_path()
    subject.expect_healthy("cupy", CUPY, "libcusolver.so.11")
