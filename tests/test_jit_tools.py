"""What Triton, FlashInfer, DeepSpeed, numba-cuda and CuPy will find to compile with.

tests/real/gpu_compilers.py holds the same rules to the real packages.
"""

import pytest

from support import presets
from support.gpu import working_driver
from support.packages import real_python
from support.presets.cuda import compiler_tools
from support.presets.packages import wheel_record

SITE = "/srv/venv/lib/python3.11/site-packages"
OWN = f"{SITE}/triton/backends/nvidia"
HEADER = "/usr/include/python3.11/Python.h"
DRIVER = "/usr/lib/x86_64-linux-gnu"


def program(tree, path):
    tree.file(path, "#!/bin/sh\n", mode="755")


def triton(tree, version="3.6.0", ptxas="12.8", second="12.9"):
    with wheel_record(tree, "triton", version):
        tree.file(f"{SITE}/triton/__init__.py")
        tree.file(f"{OWN}/driver.py", 'run(["/sbin/ldconfig", "-p"])\n')
        tree.file(f"{OWN}/include/cuda.h")
        tree.file(f"{OWN}/lib/libdevice.10.bc")
        compiler_tools(tree, ptxas, OWN, ["ptxas"])
        compiler_tools(tree, second, f"{OWN}/second", ["ptxas"])
        tree.copy(f"{OWN}/bin/ptxas-blackwell", f"{OWN}/second/bin/ptxas")


def package(tree, name, *files, requires=(), content=""):
    with wheel_record(tree, name, "0.30.4", requires):
        for file in files:
            tree.file(f"{SITE}/{file}", content)


@pytest.fixture
def debian(tree):
    """With a compiler and Python's headers, and no GPU."""
    presets.venv(tree)
    tree.file("/var/lib/dpkg/status")
    for path in ("/usr/bin/gcc", "/usr/bin/c++", "/sbin/ldconfig"):
        program(tree, path)
    tree.file(HEADER)
    return tree


def findings(tree, *options, target="/srv/venv"):
    result = tree.scan(target, *options)
    return [f for f in result.findings("error", "warning") if f["id"].startswith("toolchain-")]


def first_remedy(tree, *options, **more):
    (finding,) = findings(tree, *options, **more)
    remedy = finding["remedies"][0]
    return "; ".join(remedy["commands"]) or remedy["summary"]


@pytest.mark.parametrize(
    ("lost", "words"),
    [
        (HEADER, "install python3.11-dev"),
        ("/usr/bin/gcc", "install gcc libc6-dev"),
        ("/sbin/ldconfig", f"export TRITON_LIBCUDA_PATH={DRIVER}"),
        (f"{OWN}/bin/ptxas", "--no-deps triton==3.6.0"),
        (f"{OWN}/include/cuda.h", "--no-deps triton==3.6.0"),
    ],
)
def test_triton_lacks_a_file(debian, lost, words):
    presets.driver(debian)
    triton(debian)
    assert findings(debian) == []
    debian.remove(lost)
    assert words in first_remedy(debian)
    assert debian.scan("/srv/venv").consumer("triton")["verdict"] == "warning"


@pytest.mark.parametrize(
    ("setting", "remedy"),
    [
        ("CC=/opt/gone/gcc", "unset CC"),
        ("CC=ccache gcc", "unset CC"),
        ("CC=", "unset CC"),
        ("CC=gcc", None),
        ("PATH=/opt/bin", "export PATH=/opt/bin:/usr/bin"),
        ("TRITON_PTXAS_PATH=/opt/gone/ptxas", None),
        ("TRITON_LIBDEVICE_PATH=/opt/gone", "unset TRITON_LIBDEVICE_PATH"),
    ],
)
def test_triton_and_its_variables(debian, setting, remedy):
    triton(debian)
    found = findings(debian, "--setenv", setting)
    assert [f["remedies"][0]["commands"][0] for f in found] == [remedy] * bool(remedy)


def test_gcc_without_the_c_librarys_headers(debian):
    triton(debian)
    debian.file("/usr/lib/gcc/x86_64-linux-gnu/12/crtbeginS.o")
    program(debian, "/usr/bin/as")
    assert "install libc6-dev" in first_remedy(debian)
    debian.file("/usr/include/stdlib.h")
    assert findings(debian) == []


@pytest.mark.parametrize(
    ("home", "marker", "words"),
    [
        ("/opt/uv/cpython-3.11.9", "/opt/uv/.lock", "--install-dir /opt/uv cpython-3.11.9"),
        ("/opt/pyenv/versions/3.11.9", "/opt/pyenv/shims/python", "pyenv install --force 3.11.9"),
        ("/opt/conda", "/opt/conda/conda-meta/python-3.11.9-h0_0.json", "-p /opt/conda "),
        ("/opt/own", "/opt/own/README", "headers of the Python in /opt/own"),
    ],
)
def test_headers_come_from_where_the_interpreter_does(debian, home, marker, words):
    triton(debian)
    debian.copy(f"{home}/bin/python3.11", "/usr/bin/python3.11")
    debian.remove("/srv/venv/bin/python3.11")
    debian.link("/srv/venv/bin/python3.11", f"{home}/bin/python3.11")
    debian.file(marker, "{}")
    assert words in first_remedy(debian)
    debian.file(f"{home}/include/python3.11/Python.h")
    assert findings(debian) == []


@pytest.mark.parametrize(
    ("version", "driver", "gpu", "words"),
    [
        ("3.2.0", "580.95.05", "9.0", None),
        ("3.2.0", "580.95.05", "12.0", "12.4, which cannot compile for compute capability 12.0"),
        ("3.7.1", "580.95.05", "12.0", None),
        ("3.7.1", "575.57.08", "12.0", "13.0, which makes code that driver 575"),
        ("3.7.1", "575.57.08", "9.0", None),
        ("3.9.0", "575.57.08", "9.0", "13.0, which makes code that driver 575"),
    ],
)
def test_ptxas_is_chosen_by_release_and_gpu(debian, version, driver, gpu, words):
    triton(debian, version, "12.4", "13.0")
    found = findings(debian, "--driver", driver, "--gpu", gpu)
    assert [words in finding["message"] for finding in found] == [True] * bool(words)


def test_old_ptxas_is_replaced_by_one_that_this_triton_reads(debian):
    triton(debian, "3.4.0")
    presets.toolkit(debian, "13.0", only=["cudart"])
    machine = ("--driver", "580.95.05", "--gpu", "12.1")
    assert "name it in TRITON_PTXAS_PATH" in first_remedy(debian, *machine)
    presets.toolkit(debian, "12.9", only=["cudart"])
    setting = "TRITON_PTXAS_PATH=/usr/local/cuda-12.9/bin/ptxas"
    assert first_remedy(debian, *machine) == f"export {setting}"
    assert findings(debian, *machine, "--setenv", setting) == []


def test_image_with_no_reason_to_compile_is_quiet(debian):
    triton(debian)
    package(debian, "torch", requires=["triton"])
    debian.remove("/usr/bin/gcc")
    debian.remove(HEADER)
    machine = ("--driver", "580.95.05", "--gpu", "9.0")
    assert findings(debian, *machine) == []
    package(debian, "vllm", requires=["torch"])
    assert len(findings(debian, *machine)) == 2


def test_numba_stops_at_cuda_home(debian):
    paths = "numba_cuda/numba/cuda/cuda_paths.py"
    package(debian, "numba-cuda", paths, content="def get_libdevice_wheel_path(): ...")
    compiler_tools(debian, "13.0", "/usr/local/cuda")
    assert findings(debian) == []
    gone = ("--setenv", "CUDA_HOME=/usr/local/cuda-12.4")
    assert [f["severity"] for f in findings(debian, *gone)] == ["error"]
    assert first_remedy(debian, *gone, "--setenv", "CUDA_PATH=/gone") == (
        "unset CUDA_HOME; unset CUDA_PATH"
    )
    debian.file(f"{SITE}/nvidia/cu13/nvvm/libdevice/libdevice.10.bc")
    assert findings(debian, *gone) == []


def test_flashinfer_needs_nvcc_unless_something_spares_it(debian):
    presets.torch(debian)
    program(debian, "/srv/venv/bin/ninja")
    package(debian, "flashinfer-python", "flashinfer/jit/cpp_ext.py")
    package(debian, "vllm", requires=["flashinfer-python"])
    assert findings(debian) == []
    package(debian, "sglang", requires=["flashinfer-python"])
    assert "install the CUDA Toolkit 13.0" in first_remedy(debian)
    presets.toolkit(debian, "13.0", only=["cudart"])
    assert first_remedy(debian) == "export CUDA_HOME=/usr/local/cuda-13.0"
    assert findings(debian, "--setenv", "CUDA_HOME=/usr/local/cuda-13.0") == []
    package(debian, "flashinfer-jit-cache", "flashinfer_jit_cache/__init__.py")
    assert findings(debian) == []


def test_deepspeed_refuses_nvcc_of_another_major(debian):
    presets.torch(debian)
    program(debian, "/srv/venv/bin/ninja")
    package(debian, "deepspeed", "deepspeed/ops/op_builder/builder.py")
    compiler_tools(debian, "12.4", "/usr/local/cuda")
    (finding,) = findings(debian)
    assert "deepspeed 0.30.4 will use nvcc 12.4" in finding["message"]
    assert findings(debian, "--setenv", "DS_SKIP_CUDA_CHECK=1") == []


def test_cupy_needs_headers(debian):
    presets.cupy(debian, "14.2.0", "13.0")
    presets.cuda_wheels(debian, "13.0", only=["nvrtc"])
    debian.directory(f"{SITE}/cupy/_core/include/cupy")
    assert "cupy-cuda13x[ctk]==14.2.0" in first_remedy(debian)
    debian.file(f"{SITE}/nvidia/cu13/include/cuda_runtime.h")
    assert findings(debian) == []


def test_reinstall_alone_brings_back_a_lost_ptxas(debian):
    presets.driver(debian)
    triton(debian)
    presets.toolkit(debian, "12.8")
    with wheel_record(debian, "triton", "3.6.0"):
        debian.elf(f"{SITE}/triton/_C/libtriton.so")
        program(debian, f"{OWN}/bin/ptxas")
    debian.remove(f"{OWN}/bin/ptxas")
    remedy = findings(debian)[0]["remedies"][0]
    assert ([action["kind"] for action in remedy["actions"]], remedy["checked"]) == (
        ["install"],
        True,
    )


@pytest.mark.parametrize(
    ("compiler", "outcome"), [("/opt/gone/cc", "found"), ("gcc", "unconfirmed")]
)
def test_traceback_of_a_compiler_that_did_not_start(debian, compiler, outcome):
    presets.driver(debian)
    triton(debian)
    log = f"""  File "{debian.python.site}/triton/runtime/build.py", line 51, in _build
    raise child_exception_type(errno_num, err_msg, err_filename)
FileNotFoundError: [Errno 2] No such file or directory: '/opt/gone/cc'
"""
    result = debian.cudaudit("explain", "--json", "--setenv", f"CC={compiler}", input=log)
    assert result.json["outcome"] == outcome


@pytest.mark.parametrize(("error", "is_seen"), [("'/opt/gone/cc'", True), ("'cache'", False)])
def test_compiler_that_the_failure_names_is_observed(tree, error, is_seen):
    working_driver(tree)
    site = real_python(tree)
    triton(tree)
    tree.file(f"{site}/torch.py", f'raise OSError("No such file or directory: {error}")')
    tree.env(CC="/opt/gone/cc")
    result = tree.cudaudit("scan", "--json", "--live", "framework", "/srv/venv", inside=True)
    (finding,) = [f for f in result.findings(id="toolchain-missing") if "CC" in f["message"]]
    assert (finding["evidence"] == "observed") == is_seen, result
