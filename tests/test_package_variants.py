"""Python packages that hold a file for each GPU or CUDA, or that come as several distributions."""

import pytest

from support import presets
from support.elf import fatbin

VENV = "/srv/venv"
WHEEL_PATH = "$ORIGIN/../nvidia/cuda_runtime/lib:$ORIGIN/../nvidia/cu13/lib"


def record(tree, site, name, version, files=()):
    info = f"{site}/{name.replace('-', '_')}-{version}.dist-info"
    tree.file(f"{info}/METADATA", f"Name: {name}\nVersion: {version}\n")
    tree.file(f"{info}/RECORD", "".join(f"{file},,\n" for file in files))


def package(tree, variants):
    site = presets.venv(tree).site
    for cuda in ("12.8", "13.0"):
        presets.cuda_wheels(tree, cuda, only=["cuda_runtime"])
    for name, (major, target) in variants.items():
        fields = {"needed": [f"libcudart.so.{major}"], "rpath": WHEEL_PATH}
        tree.elf(f"{site}/acme/{name}.so", sections={".nv_fatbin": fatbin([target])}, **fields)
    record(tree, site, "acme", "1.0", [f"acme/{name}.so" for name in variants])


@pytest.mark.parametrize(("gpu", "ids"), [("9.0", []), ("10.0", []), ("8.6", ["gpu-unsupported"])])
def test_gpu_needs_code_in_only_one_variant(tree, gpu, ids):
    package(tree, {"ops_sm90": (13, "sm_90"), "ops_sm100": (13, "sm_100")})
    assert [f["id"] for f in tree.scan(VENV, "--gpu", gpu, "--driver", "580.65.06").faults] == ids


@pytest.mark.parametrize(("driver", "is_too_old"), [("575.57.08", False), ("470.10", True)])
def test_driver_needs_to_serve_only_one_variant(tree, driver, is_too_old):
    package(tree, {"a_cu13": (13, "sm_90"), "b_cu12": (12, "sm_90")})
    result = tree.scan(VENV, "--gpu", "9.0", "--driver", driver)
    assert bool(result.findings("error", id="driver-too-old")) == is_too_old


@pytest.mark.parametrize(
    ("python", "cubin", "severities"),
    [
        ("0.6.10", "0.6.10", []),
        ("0.6.10", "0.6.10+cu129", []),
        ("0.6.10", "0.6.8", ["error"]),
        ("0.6.10", "0.6.10.post1", ["error"]),
        ("9.0", "0.6.8", ["warning"]),
    ],
)
def test_distributions_of_one_release(tree, python, cubin, severities):
    site = presets.venv(tree).site
    record(tree, site, "flashinfer-python", python)
    record(tree, site, "flashinfer-cubin", cubin)
    assert [f["severity"] for f in tree.scan(VENV).faults] == severities
    assert tree.scan(VENV, "--setenv", "FLASHINFER_DISABLE_VERSION_CHECK=1").faults == []
