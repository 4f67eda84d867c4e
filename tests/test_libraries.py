"""What a scan says of each library: its version, and the package that owns it."""

import pytest

from support import LIBDIR, presets

DIRECTORY = "/opt/libs"


def scan_one(tree, name):
    return tree.scan(DIRECTORY).library(f"{DIRECTORY}/{name}")


def has_version(library, version):
    """Evidence may go on to the build number."""
    return f"{library['version']}.".startswith(f"{version}.")


@pytest.mark.parametrize(
    ("cuda", "soname", "version"),
    [
        ("10.2", "libcudart.so.10.2", "10.2"),
        ("11.8", "libcudart.so.11.0", "11.8"),
        ("13.0", "libcudart.so.13", "13.0"),
        ("10.2", "libcublasLt.so.10", "10.2.2"),
        ("11.8", "libcublasLt.so.11", "11.11.3"),
        ("12.9", "libcufft.so.11", "11.4.1"),
        ("12.9", "libcurand.so.10", "10.3.10"),
        ("12.9", "libcusolver.so.11", "11.7.5"),
        ("12.9", "libcusparse.so.12", "12.5.10"),
        ("12.1", "libnvJitLink.so.12", "12.1"),
        ("12.9", "libnvJitLink.so.12", "12.9"),
        ("11.8", "libnvrtc.so.11.2", "11.8"),
    ],
)
def test_version_of_a_toolkit_library_comes_from_its_bytes(tree, cuda, soname, version):
    presets.cuda_libraries(tree, cuda, DIRECTORY, links=False)
    library = scan_one(tree, soname)
    assert library["soname"] == soname
    assert has_version(library, version), library
    assert library["version_source"]


@pytest.mark.parametrize(
    ("version", "part"),
    [
        ("7.6.5", ""),
        *(("8.9.7", part) for part in ("_ops_infer", "_ops_train", "_cnn_infer", "_cnn_train")),
        *(("9.19.0", part) for part in ("_graph", "_ops", "_cnn", "_adv", "_engines_precompiled")),
        ("9.10.2", ""),
    ],
)
def test_version_of_cudnn_comes_from_its_bytes(tree, version, part):
    presets.cudnn(tree, version, "11.8", DIRECTORY, links=False)
    assert has_version(scan_one(tree, f"libcudnn{part}.so.{version[0]}"), version)


def test_version_of_nccl(tree):
    site = presets.venv(tree).site
    presets.nccl_wheel(tree, "12.4", "2.21.5")
    tree.copy(f"{DIRECTORY}/libnccl.so.2", f"{site}/nvidia/nccl/lib/libnccl.so.2")
    assert has_version(scan_one(tree, "libnccl.so.2"), "2.21.5")


def test_version_without_evidence_is_null(tree):
    presets.cudnn(tree, "9.10.2", "12.9", DIRECTORY, only=["heuristic"], links=False)
    assert scan_one(tree, "libcudnn_heuristic.so.9")["version"] is None


def test_file_name_is_evidence_where_the_bytes_have_none(tree):
    tree.elf(f"{DIRECTORY}/libnvinfer.so.10.3.0", soname="libnvinfer.so.10")
    assert scan_one(tree, "libnvinfer.so.10.3.0")["version"] == "10.3.0"


def test_bytes_outrank_the_file_name(tree):
    presets.cudnn(tree, "9.2.1", "12.9", "/old", only=["graph"])
    tree.copy(f"{DIRECTORY}/libcudnn_graph.so.9.10.2", "/old/libcudnn_graph.so.9")
    assert has_version(scan_one(tree, "libcudnn_graph.so.9.10.2"), "9.2.1")


def test_lookalikes_are_not_cuda_libraries(tree):
    presets.cuda_libraries(tree, "12.4", DIRECTORY, only=["cudart"], links=False)
    for name in ("libcurl.so.4", "libcups.so.2"):
        tree.elf(f"{DIRECTORY}/{name}", soname=name, exports=["cuInit", "cudnnGetVersion"])
    sonames = [library["soname"] for library in tree.scan(DIRECTORY).json["libraries"]]
    assert sonames == ["libcudart.so.12"]


@pytest.mark.parametrize(
    ("manager", "directory"),
    [(presets.dpkg, LIBDIR), (presets.dpkg, "/lib/x86_64-linux-gnu"), (presets.pacman, "/usr/lib")],
    ids=["dpkg", "dpkg-before-merged-usr", "pacman"],
)
def test_system_package_that_owns_a_library(tree, manager, directory):
    manager(tree, "other", "1.0-1", [{"file": f"{directory}/libother.so.1"}])
    manager(tree, "cudnn9", "9.14.0.64-1", [{"cudnn": ["9.14.0", "13.0", directory]}])
    path = tree.realpath(f"{directory}/libcudnn_graph.so.9")
    assert tree.scan().library(path)["package"] == "cudnn9"


def test_wheel_that_owns_a_library(tree):
    site = presets.venv(tree).site
    presets.torch(tree)
    result = tree.scan("/srv/venv")
    cublas = result.library(f"{site}/nvidia/cu13/lib/libcublas.so.13")
    assert cublas["package"].replace("_", "-") == "nvidia-cublas"
    assert has_version(cublas, "13.1.0")


def test_conda_package_that_owns_a_library(tree):
    prefix = presets.conda_env(tree).prefix
    presets.torch(tree, "2.10.0", "12.9", "9.10.2.21", libraries="conda")
    library = tree.scan(prefix).library(f"{prefix}/lib/libcudnn_graph.so.9.10.2")
    assert library["package"] == "libcudnn"


def test_library_of_no_package(tree):
    presets.cuda_libraries(tree, "12.4", DIRECTORY, only=["cudart"], links=False)
    assert scan_one(tree, "libcudart.so.12")["package"] is None
