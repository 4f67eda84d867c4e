"""Installations of the made-up software that each release's knowledge/ describes."""

from support import LIBDIR, presets
from support.presets.cuda import returns
from support.presets.packages import conda_record, wheel_record

ENVIRONMENT = "/acme/envs/main"
SITE = f"{ENVIRONMENT}/lib/python3.11/site-packages"
MATH = f"{SITE}/vendor/math/lib"


def library(tree, directory, soname, **fields):
    tree.elf(f"{directory}/{soname}", soname=soname, **fields)


def math(tree, minor=5, directory=MATH):
    """AcmeMath 3.MINOR.1 for CUDA 12.4, with its part."""
    code = returns("acmeGetVersion", 30001 + minor * 100) + returns("acmeGetCudartVersion", 12040)
    library(tree, directory, "libacmemath.so.3", code=code, runpath="$ORIGIN")
    math_part(tree, minor, directory)


def math_part(tree, minor, directory=MATH):
    code = f"const int acme_ops_version = {0x030001 + (minor << 8)};"
    library(tree, directory, "libacmemath_ops.so.3", code=code)


def healthy(tree):
    """acme 2.10.1 with no warning or error."""
    presets.driver(tree)
    library(tree, LIBDIR, "libacmedriver.so.1")
    presets.venv(tree, ENVIRONMENT)
    with wheel_record(tree, "acme-cu12", "2.10.1"):
        tree.file(f"{SITE}/acme/version.py", "VERSION = '2.10.1'\nCUDA = '12.4'\n")
        search = "$ORIGIN/../vendor/fft/lib"
        tree.elf(f"{SITE}/acme/_core.so", needed=["libcudart.so.12"], runpath=search)
    presets.cuda_libraries(tree, "12.4", f"{SITE}/vendor/cuda_runtime/lib", only=["cudart"])
    presets.cuda_libraries(tree, "12.4", f"{SITE}/vendor/fft/lib", only=["cufft"])
    math(tree)
    tree.env(ACME_SAFE="1", ACME_SITE="north")


def add_on(tree, cuda):
    tree.file(f"{SITE}/acmevision/version.py", f"VERSION = '0.7'\nCUDA = '{cuda}'\n")
    tree.elf(f"{SITE}/acmevision/_cuda12.so")


def application(tree):
    tree.file("/acme/lab/bin/acmelab")
    tree.file("/acme/lab/RELEASE", "R7\n")
    presets.cuda_libraries(tree, "12.4", "/acme/lab/runtime", only=["cudart"])


def conda_cpu_build(tree):
    site = presets.conda_env(tree, "/acme/envs/conda").site
    with conda_record(tree, "acme", "2.10.1"), wheel_record(tree, "acme-cu12", "2.10.1"):
        tree.file(f"{site}/acme/__init__.py")
    tree.file(f"{site}/acme_cu12-2.10.1.dist-info/INSTALLER", "conda\n")


# Each fault of a healthy tree, the id that it earns, and words that only the knowledge can give.
FAULTS = {
    "remedy-fact": (
        lambda tree: tree.remove(f"{SITE}/vendor/fft"),
        "library-missing",
        ["libcufft.so.11", "run acme-setup 2.10.1 north"],
    ),
    "rule": (lambda tree: math(tree, 2), "version-incompatible", ["AcmeMath", "acme-math-cu12"]),
    "family": (lambda tree: math_part(tree, 4), "family-split", ["3.4.1", "3.5.1"]),
    "stub": (
        lambda tree: library(tree, MATH, "libacmemath.so.3", code=returns("acmeInit", 77)),
        "stub-loaded",
        ["libacmemath.so.3"],
    ),
    "piece": (
        lambda tree: tree.directory(f"{SITE}/acme_kernels-1.2"),
        "companion-mismatch",
        ["Acme's kernels", "acme-cu12==2.10.1"],
    ),
    "add-on": (lambda tree: add_on(tree, "12.1"), "companion-mismatch", ["acmevision==0.7"]),
    "cpu-build": (conda_cpu_build, "cpu-only-build", ["conda install", "acme-gpu"]),
    "issue": (
        lambda tree: tree.env(ACME_SAFE="0"),
        "acme-hazard",
        ["acme overheats", "export ACME_SAFE=1"],
    ),
    "application": (application, "known-issue", ["acmelab may hang"]),
    "rival": (
        lambda tree: presets.wheel(tree, "acme-cpu", "2.10.1"),
        "package-conflict",
        ["acme-cpu"],
    ),
    "tool": (
        lambda tree: presets.toolkit(tree, "12.4", "/acme/toolkit", only=["cudart"]),
        "toolchain-missing",
        ["acme cannot compile", "export ACME_FLAGS=--cuda-dir=/acme/toolkit"],
    ),
    "header": (
        lambda tree: tree.file(
            f"{MATH}/../include/acme.h", "#define ACME_MAJOR 4\n#define ACME_MINOR 0\n"
        ),
        "toolchain-mismatch",
        ["acme.h"],
    ),
    "driver-helper": (
        lambda tree: tree.remove(f"{LIBDIR}/libacmedriver.so.1"),
        "driver-incomplete",
        ["libacmedriver.so.1"],
    ),
}
