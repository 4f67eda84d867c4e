"""NVIDIA's libraries beyond those that the frameworks use, and the optional parts of the driver."""

import pytest

from support import presets

APP = "/opt/app/bin/app"
LIBDIR = "/usr/lib/x86_64-linux-gnu"


@pytest.mark.parametrize(
    ("soname", "requirement"),
    [
        ("libnppicc.so.12", "nvidia-npp-cu12>=12,<13"),
        ("libnppicc.so.13", "nvidia-npp>=13,<14"),
        ("libcudss.so.0", "nvidia-cudss-cu12>=0,<1"),
        ("libcustatevec.so.1", "custatevec-cu12>=1,<2"),
        ("libnvcomp.so.5", "nvidia-libnvcomp-cu12>=5,<6"),
        ("libnvtx3interop.so.1", "nvidia-nvtx-cu12\n"),
    ],
)
def test_missing_library_names_its_wheel(tree, soname, requirement):
    presets.driver(tree)
    site = presets.venv(tree).site
    presets.cuda_wheels(tree, "12.8", only=["cuda_runtime"])
    module = f"{site}/acme/_core.cpython-312-x86_64-linux-gnu.so"
    tree.elf(module, needed=["libcudart.so.12", soname], rpath="$ORIGIN/../nvidia/cuda_runtime/lib")
    [finding] = tree.scan(module).faults
    assert requirement in finding["remedies"][0]["commands"][0] + "\n"


@pytest.mark.parametrize("installed", [False, True])
def test_driver_without_its_video_part(tree, installed):
    presets.driver(tree)
    tree.elf(APP, program=True, needed=["libnvcuvid.so.1"])
    if installed:
        tree.elf(f"{LIBDIR}/libnvcuvid.so.580.178.04", soname="libnvcuvid.so.1")
        tree.link(f"{LIBDIR}/libnvcuvid.so.1", "libnvcuvid.so.580.178.04")
    expected = [] if installed else [("driver-incomplete", "error")]
    assert [(f["id"], f["severity"]) for f in tree.scan("/opt/app").faults] == expected


def test_shim_under_the_name_of_a_driver_library(tree):
    presets.driver(tree)
    tree.elf(f"{LIBDIR}/libnvoptix_loader.so.1", soname="libnvoptix_loader.so.1")
    tree.link(f"{LIBDIR}/libnvoptix.so.1", "libnvoptix_loader.so.1")
    assert tree.scan().faults == []


def test_library_that_needs_other_products_is_judged_only_when_used(tree):
    presets.driver(tree)
    tree.elf(f"{LIBDIR}/libcublasmp.so.0", soname="libcublasmp.so.0", needed=["libcal.so.0"])
    assert tree.scan().faults == []
    tree.elf(APP, program=True, needed=["libcublasmp.so.0"])
    assert [f["id"] for f in tree.scan(APP).faults] == ["library-missing"]
