"""Mixes of real NVIDIA libraries that ldd passes. Each is a scratch directory of links."""

import json

import pytest

from support import cudaudit, presets

SPLIT = ("family-split", "symbol-missing")
ABSENT = ("library-missing", "library-unreachable")
TOOLKIT = ("libcublas*.so.1?", "libnvrtc*.so.*", "libz.so.1")


class Scratch:
    """A directory of links into the installations, scanned without the host's loader cache."""

    def __init__(self, directory, installed, tree):
        self.directory = directory
        self.installed = installed
        self.tree = tree
        directory.mkdir()

    def take(self, source, *patterns):
        for pattern in patterns:
            paths = list(
                self.installed(source).glob(pattern if "/" in pattern else f"lib/{pattern}")
            )
            assert paths, f"{source} has no {pattern}"
            for path in paths:
                self.link(path.name, path.resolve())

    def link(self, name, target):
        (self.directory / name).unlink(missing_ok=True)
        (self.directory / name).symlink_to(target)

    def drop(self, pattern):
        for path in self.directory.glob(pattern):
            path.unlink()

    def cache_cudnn_9_19(self):
        """Lists the CUDA 13 wheel's cuDNN in the loader cache, with development links."""
        system = self.directory.with_name("system")
        system.mkdir()
        for path in self.installed("pip-torch").glob("lib/*/site-packages/nvidia/cudnn/lib/*.so.9"):
            (system / path.name).symlink_to(path)
            (system / path.stem).symlink_to(path.name)
        # The cache holds only names, so imitations at the same paths produce it.
        presets.cudnn(self.tree, "9.19.0", "13.0", system)
        self.tree.loader_conf(system)

    def scan(self, *options, target=None, env=None):
        self.tree.ldconfig()
        cache = self.tree.path("/etc/ld.so.cache")
        return cudaudit("scan", "--json", *options, target or self.directory, env=env, cache=cache)

    def expect(self, ids, culprit, severities=("error",), confirmed=True, **where):
        """The fault is found statically, and a live scan agrees."""
        for options in (["--static"], ["--live", "load"]):
            result = self.scan(*options, **where)
            found = [f for f in result.findings(*severities) if f["id"] in ids]
            found = [finding for finding in found if culprit in json.dumps(finding)]
            assert found, result
        assert not result.findings(live="contradicted"), result
        assert not confirmed or "confirmed" in [finding["live"] for finding in found], result

    def expect_no_error(self):
        for options in (["--static"], ["--live", "load"]):
            result = self.scan(*options)
            assert result.json["consumers"]
            assert result.findings("error") == [], result


@pytest.fixture
def scratch(tmp_path, installed, tree):
    return Scratch(tmp_path / "lib", installed, tree)


@pytest.fixture
def cudnn9(scratch):
    scratch.take("conda-torch", "libcudnn*.so.9", *TOOLKIT)
    return scratch


@pytest.fixture
def cudnn8(scratch):
    scratch.take("conda-tensorflow", "libcudnn*.so.8", *TOOLKIT)
    return scratch


def test_intact_cudnn9(cudnn9):
    cudnn9.expect_no_error()


def test_intact_cudnn8(cudnn8):
    cudnn8.expect_no_error()


@pytest.mark.parametrize(
    "part",
    ["graph", "ops", "cnn", "adv", "heuristic", "engines_precompiled", "engines_runtime_compiled"],
)
def test_cudnn9_with_one_older_part(cudnn9, part):
    cudnn9.take("parts/cudnn-9.2", f"libcudnn_{part}.so.9")
    # A convolution still works with these engines foreign.
    severity = "warning" if part == "engines_precompiled" else "error"
    cudnn9.expect(SPLIT, f"libcudnn_{part}", (severity,))


def test_cudnn9_falls_through_to_a_cached_part(cudnn9):
    cudnn9.take("parts/cudnn-9.2", "libcudnn_ops.so.9")
    cudnn9.cache_cudnn_9_19()
    cudnn9.expect(SPLIT, "libcudnn_ops")


def test_older_cudnn9_front(cudnn9):
    """Every one of cuDNN's own checks passes."""
    cudnn9.take("parts/cudnn-9.2", "libcudnn.so.9")
    cudnn9.expect(SPLIT, "9.2.1", ("warning", "error"), confirmed=False)


def test_cudnn9_front_alone(cudnn9):
    cudnn9.drop("libcudnn_*")
    cudnn9.expect(ABSENT, "libcudnn_graph")


def test_cudnn9_front_runs_cached_parts(cudnn9):
    cudnn9.drop("libcudnn_*")
    cudnn9.cache_cudnn_9_19()
    cudnn9.expect((*SPLIT, "cuda-major-mixed"), "9.19", ("warning", "error"))


@pytest.mark.parametrize(
    "part", ["ops_infer", "ops_train", "cnn_infer", "cnn_train", "adv_infer", "adv_train"]
)
def test_cudnn8_with_one_older_part(cudnn8, part):
    cudnn8.take("parts/cudnn-8.4", f"libcudnn_{part}.so.8")
    cudnn8.expect(SPLIT, f"libcudnn_{part}")


def test_cudnn8_front_alone(cudnn8):
    cudnn8.drop("libcudnn_*")
    cudnn8.expect(ABSENT, "libcudnn_ops_infer")


def test_older_cudnn8_on_the_path_of_tensorflow(scratch, installed):
    scratch.take("parts/cudnn-8.4", "libcudnn*.so.8")
    where = {"target": installed("conda-tensorflow"), "env": {"LD_LIBRARY_PATH": scratch.directory}}
    scratch.expect(SPLIT, "8.4.1", **where)


def test_cublas_with_an_older_cublaslt(scratch):
    scratch.take("conda-torch", "libcublas.so.12")
    scratch.take("parts/cuda-12.1", "libcublasLt.so.12")
    scratch.expect(SPLIT, "libcublasLt")


def test_cublas_with_a_newer_cublaslt(scratch):
    """It loads, and reports the version of cuBLASLt."""
    scratch.take("parts/cuda-12.1", "libcublas.so.12")
    scratch.take("conda-torch", "libcublasLt.so.12")
    scratch.expect(SPLIT, "libcublasLt", ("warning", "error"), confirmed=False)


def test_cublas_alone(scratch):
    scratch.take("conda-torch", "libcublas.so.12")
    scratch.expect(ABSENT, "libcublasLt.so.12")


def test_cusparse_with_an_older_nvjitlink(scratch):
    scratch.take("conda-torch", "libcusparse.so.12")
    scratch.take("parts/cuda-12.1", "libnvJitLink.so.12")
    scratch.expect(["symbol-missing"], "__nvJitLink")


def test_cusparse_with_a_newer_nvjitlink(scratch):
    scratch.take("parts/cuda-12.1", "libcusparse.so.12")
    scratch.take("conda-torch", "libnvJitLink.so.12")
    scratch.expect_no_error()


@pytest.mark.parametrize(("source", "major"), [("conda-torch", 9), ("parts/cudnn-7.6", 7)])
def test_cudnn8_linked_to_another_major(scratch, source, major):
    scratch.take(source, f"libcudnn*.so.{major}")
    scratch.link("libcudnn.so.8", f"libcudnn.so.{major}")
    program = scratch.tree.path("/app")
    presets.application(scratch.tree, "/app", cudnn="8", runpath=str(scratch.directory))
    scratch.expect(["soname-mismatch"], "libcudnn.so.8", target=program)


def test_stub_as_the_driver(scratch, installed):
    stub = installed("parts/driver") / "targets/x86_64-linux/lib/stubs/libcuda.so"
    scratch.link("libcuda.so.1", stub)
    where = {"target": installed("pip-torch"), "env": {"LD_LIBRARY_PATH": scratch.directory}}
    scratch.expect(["stub-loaded"], "libcuda.so", ("warning", "error"), **where)


def test_compat_driver_without_a_module(scratch, installed):
    """The real library is no stub, and does not make the machine look ready."""
    env = {"LD_LIBRARY_PATH": installed("parts/driver") / "cuda-compat"}
    result = scratch.scan(target=installed("conda-torch"), env=env)
    if result.json["host"]["gpus"]:
        pytest.skip("this check needs a machine with no GPU")
    ids = {finding["id"] for finding in result.findings()}
    assert ids & {"no-gpu", "driver-missing", "compat-unusable"}, result
    assert "stub-loaded" not in ids
    assert result.json["host"]["driver"]["library_version"] == "575.57.08"
