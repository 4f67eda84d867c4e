"""Installs are worded for the tool that owns the package. tests/real runs the real tools."""

import json

import pytest

from support import Fixture, presets
from support.presets.packages import conda_record, wheel_record

NCCL = "nvidia-nccl-cu13"
PYTHON = "/srv/venv/bin/python3.11"


def commands(tree, prefix="/srv/venv", *options):
    return remedy(tree, prefix, *options)["commands"]


def remedy(tree, prefix, *options):
    return tree.scan(prefix, *options).findings("error")[0]["remedies"][0]


def lose_nccl(tree):
    presets.driver(tree)
    presets.torch(tree)
    tree.remove(f"{tree.python.site}/nvidia/nccl/lib/libnccl.so.2")


def lose_part_of_torch(tree):
    """Returns torch's dist-info."""
    presets.driver(tree)
    presets.torch(tree)
    site = tree.python.site
    tree.remove(f"{site}/torch/lib/libtorch_cuda.so")
    (info,) = tree.path(site).glob("torch-*.dist-info")
    return f"{site}/{info.name}"


def rename(tree, info, version):
    renamed = f"{tree.python.site}/torch-{version}.dist-info"
    tree.path(info).rename(tree.path(renamed))
    return renamed


@pytest.mark.parametrize(
    ("files", "start"),
    [
        (["{site}/pip/__init__.py", "/usr/bin/uv"], f"{PYTHON} -m pip install"),
        (["/usr/bin/uv"], f"uv pip install --python {PYTHON}"),
        (["/opt/conda/bin/uv"], f"/opt/conda/bin/uv pip install --python {PYTHON}"),
        (["/usr/lib/python3.11/ensurepip/x"], f"{PYTHON} -m ensurepip && {PYTHON} -m pip"),
        (["/usr/bin/pip"], f"pip --python {PYTHON} install"),
    ],
)
def test_tool_that_is_there(tree, files, start):
    site = presets.venv(tree).site
    lose_nccl(tree)
    for path in files:
        tree.file(path.format(site=site), mode="755")
    (command,) = commands(tree, "/srv/venv", "--setenv", "PATH=/usr/bin")
    assert command.startswith(start)


def test_user_site_of_a_managed_python(tree):
    presets.system_python(tree, site="/home/alice/.local/lib/python3.11/site-packages")
    lose_nccl(tree)
    (command,) = commands(tree, "/usr", "--setenv", "HOME=/home/alice")
    assert "--user" in command
    assert "--break-system-packages" not in command
    tree.file("/usr/lib/python3.11/EXTERNALLY-MANAGED")
    (command,) = commands(tree, "/usr", "--setenv", "HOME=/home/alice")
    assert "--user --break-system-packages" in command


def test_build_comes_back_from_where_it_came(tree):
    presets.venv(tree)
    info = rename(tree, lose_part_of_torch(tree), "2.14.0+cu130")
    assert "--index-url https://download.pytorch.org/whl/cu130" in commands(tree)[0]
    info = rename(tree, info, "2.14.0+git1234")
    assert commands(tree) == []
    tree.file(f"{info}/direct_url.json", json.dumps({"url": "https://acme.example/t.whl"}))
    assert commands(tree)[0].endswith("'torch @ https://acme.example/t.whl'")


def test_pip_never_overwrites_what_conda_owns(tree):
    prefix = presets.conda_env(tree).prefix
    info = lose_part_of_torch(tree)
    assert "-m pip install" in commands(tree, prefix)[0]
    tree.file(f"{info}/INSTALLER", "conda")
    assert commands(tree, prefix) == []
    record = {"build": "cuda130_0", "channel": "https://conda.anaconda.org/conda-forge/linux-64"}
    record["files"] = [f"{info.removeprefix(prefix + '/')}/METADATA"]
    tree.file(f"{prefix}/conda-meta/pytorch-2.14.0-cuda130_0.json", json.dumps(record))
    tree.file(f"{prefix}/conda-meta/history", "# cmd: /gone/micromamba create -n ml\n")
    options = f"-p {prefix} --force-reinstall -c conda-forge"
    assert commands(tree, prefix) == [f"micromamba install {options} pytorch==2.14.0=cuda130_0"]
    tree.file("/opt/conda/bin/conda", mode="755")
    assert commands(tree, prefix)[0].startswith("/opt/conda/bin/conda install")


def test_pip_never_overwrites_what_the_system_owns(tree):
    presets.system_python(tree, site="/usr/lib/python3/dist-packages")
    info = lose_part_of_torch(tree)
    tree.file("/var/lib/dpkg/info/python3-torch-cuda.list", f"{info}\n")
    assert commands(tree, "/usr")[0].endswith("apt-get install --reinstall python3-torch-cuda")


def project(tree, lock, packages, manifest=""):
    presets.venv(tree, "/srv/app/.venv")
    tree.file("/srv/app/pyproject.toml", manifest)
    text = "".join(f'[[package]]\nname = "{n}"\nversion = "{v}"\n\n' for n, v in packages.items())
    tree.file(f"/srv/app/{lock}", text)


def test_uv_project(tree):
    project(tree, "uv.lock", {"torch": "2.14.0"})
    rename(tree, lose_part_of_torch(tree), "2.14.0")
    sync = "uv sync --inexact --project /srv/app --reinstall-package torch"
    assert commands(tree, "/srv/app/.venv") == [sync]
    tree.file("/srv/app/pyproject.toml", "[project.optional-dependencies]\n")
    assert "pip install" in commands(tree, "/srv/app/.venv")[0]


def test_pixi_workspace(tree):
    prefix = presets.conda_env(tree, "/srv/app/.pixi/envs/gpu").prefix
    tree.file("/srv/app/pixi.toml")
    lose_nccl(tree)
    options = "--manifest-path /srv/app/pixi.toml --environment gpu"
    assert commands(tree, prefix) == [f"pixi reinstall {options} {NCCL}"]


def test_another_build_leaves_the_dependencies_alone(tree):
    presets.venv(tree)
    presets.driver(tree, "550.90.07")
    presets.torch(tree)
    (fault,) = tree.scan("/srv/venv").findings(id="driver-too-old")
    (command,) = [command for each in fault["remedies"] for command in each["commands"]]
    forced, plain = command.split(" && ")
    assert "--force-reinstall --no-deps" in forced
    assert "--force-reinstall" not in plain


def test_other_options_of_a_variable_stay(tree):
    Fixture.load("toolchain/libdevice-in-a-toolkit-that-xla-misses").build(tree)
    flags = "XLA_FLAGS=--xla_gpu_cuda_data_dir=/gone --xla_dump_to=/tmp"
    (fault,) = tree.scan("/srv/venv", "--setenv", flags).faults
    assert "XLA_FLAGS='--xla_dump_to=/tmp --xla_gpu_cuda_data_dir=/" in fault["remedy"]
    assert "/gone" not in fault["remedy"]


def test_conda_chooses_another_build_by_its_cuda(tree):
    prefix = presets.conda_env(tree).prefix
    presets.driver(tree, "550.90.07")
    presets.torch(tree)
    (info,) = tree.path(tree.python.site).glob("torch-*.dist-info")
    record = {"channel": "conda-forge", "files": [str(info.relative_to(tree.path(prefix)))]}
    tree.file(f"{prefix}/conda-meta/pytorch-2.14.0-0.json", json.dumps(record))
    (fault,) = tree.scan(prefix).findings(id="driver-too-old")
    assert fault["remedy"].endswith("'pytorch=*=cuda*' 'cuda-version>=12.6,<13'")


def test_no_bare_pip_for_a_directory_of_modules(tree):
    presets.system_python(tree, site="/srv/modules")
    lose_nccl(tree)
    advice = remedy(tree, "/srv/modules")
    assert advice["commands"] == []
    assert NCCL in advice["summary"]


@pytest.mark.parametrize(
    ("build", "needed", "is_reported"),
    [("h0_cuda", [], True), ("h0_cpu", [], False), ("h0_cuda", ["libcuda.so.1"], False)],
)
def test_wheel_over_conda_s_gpu_build(tree, build, needed, is_reported):
    presets.driver(tree)
    python = presets.conda_env(tree)
    with conda_record(tree, "arrow-core", "19.0.1", build):
        tree.elf(f"{python.site}/arrow/_cuda.so", needed=["libcuda.so.1"])
    assert tree.scan(python.prefix).faults == []
    tree.remove(f"{python.site}/arrow/_cuda.so")
    lost = tree.scan(python.prefix).findings(id="package-incomplete")
    assert [f["remedy"].endswith("=h0_cuda") for f in lost] == [True] * (build == "h0_cuda")
    with wheel_record(tree, "arrow", "19.0.1"):
        tree.file(f"{python.site}/arrow/__init__.py", "from . import lib")
        tree.elf(f"{python.site}/arrow/lib.so", exports=["PyInit_lib"], needed=needed)
    found = tree.scan(python.prefix).findings(id="package-conflict")
    assert len(found) == is_reported
    for finding in found:
        removal, install = finding["remedies"][0]["actions"]
        assert (removal["packages"], install["packages"]) == (["arrow"], ["arrow-core==19.0.1"])


def test_rival_wheel_over_conda_s_package(tree):
    prefix = presets.conda_env(tree).prefix
    with conda_record(tree, "onnxruntime", "1.22.0", "h0_cuda"):
        presets.onnxruntime(tree, "1.22.0", "12.8", "9")
    presets.onnxruntime(tree, "1.22.0")
    (finding,) = tree.scan(prefix).findings(id="package-conflict")
    removal, reinstall = finding["remedies"][0]["commands"]
    assert "pip uninstall onnxruntime --yes" in removal
    assert reinstall.endswith("onnxruntime==1.22.0=h0_cuda")
