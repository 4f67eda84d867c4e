"""Packages that no knowledge describes, judged from their files: charitably, but not blindly."""

import contextlib

import pytest

from support import presets
from support.packages import Environment
from support.presets.addons import TORCH_CUDA_LIBRARIES
from support.presets.frameworks import C10_ERROR
from support.presets.packages import wheel_record
from support.program import actions_of

CUDA11 = {"needed": ["libcudart.so.11.0"]}
CUDA12 = {"needed": ["libcudart.so.12"]}
PRELOADS = "import ctypes; ctypes.CDLL('somewhere')\nfrom . import _C"


@pytest.fixture
def env(tree):
    env = Environment(tree)
    presets.cuda_wheels(tree, "12.8", only=["cuda_runtime", "cublas"])
    return env


def graded(result):
    return [(f["id"], f["severity"], f["evidence"]) for f in result.faults]


def test_loading_code_is_trusted_to_preload(env):
    env.package("pkg", PRELOADS, {"_C.abi3.so": CUDA12})
    result = env.scan_static()
    assert (result.faults, result.consumer("pkg")["verdict"]) == ([], "ok")


def test_library_off_the_path_is_only_assumed_unreachable(env):
    env.package("pkg", "from . import _C", {"_C.abi3.so": CUDA12})
    assert graded(env.scan_static()) == [("library-unreachable", "warning", "assumed")]


def test_library_that_is_nowhere_is_an_error_despite_loading_code(env):
    env.package("pkg", PRELOADS, {"_C.abi3.so": CUDA11})
    assert graded(env.scan_static()) == [("library-missing", "error", "proved")]


@pytest.mark.parametrize(
    "names",
    [
        ("_C_cu11.abi3.so", "_C_cu12.abi3.so"),
        ("cu11/_C.abi3.so", "cu12/_C.abi3.so"),
        ("ext_torch28.abi3.so", "ext_torch29.abi3.so"),
        ("sm90/ops.abi3.so", "sm100/ops.abi3.so"),
        ("core6.abi3.so", "core7.abi3.so"),
    ],
)
def test_set_of_variants_fails_only_if_each_does(env, names):
    env.package("pkg", "import ctypes; ctypes.CDLL", {names[0]: CUDA11, names[1]: CUDA12})
    assert env.scan_static().faults == []
    env.write(f"{env.site}/pkg/{names[1]}", CUDA11)
    assert graded(env.scan_static()) == [("library-missing", "error", "proved")]


def test_module_for_another_python_is_not_judged(env):
    other = {"code": "void *PyInit__C(void) { return 0; }", **CUDA11}
    files = {"_C.abi3.so": CUDA12, "_C.cpython-36m-x86_64-linux-gnu.so": other}
    env.package("pkg", PRELOADS, files)
    assert env.scan_static().faults == []


def test_plug_in_is_at_most_a_warning(env):
    env.package("pkg", "import os", {"plugins/libcuda_plugin.so": CUDA11})
    assert graded(env.scan_static()) == [("library-missing", "warning", "assumed")]


def test_plug_in_may_count_on_its_package_s_other_libraries(env):
    core = {"soname": "libcore.so", "exports": ["core"]}
    plug_in = {"imports": {"libcore.so": ["core"]}, **CUDA12}
    env.package("pkg", "import os", {"lib/libcore.so": core, "lib/plugins/libgpu.so": plug_in})
    assert env.scan_static().faults == []


def test_missing_libraries_of_another_project_are_named_for_it(env):
    codec = {"needed": ["libavcodec.so.61", "libavutil.so.59", "libcudart.so.12"]}
    env.package("pkg", PRELOADS, {"_C.abi3.so": codec})
    assert "FFmpeg" in env.scan_static().faults[0]["message"]
    presets.cuda_libraries(env.tree, "12.8", "/usr/lib", only=["cudart"])
    assert "), which is not installed" in env.scan_static().faults[0]["message"]


@pytest.mark.parametrize(("requires", "severity"), [(["cupy-cuda12x"], "warning"), ([], "error")])
def test_package_may_preload_for_a_framework_that_it_requires(tree, requires, severity):
    env = Environment(tree)
    presets.cuda_wheels(tree, "12.8")
    presets.cupy(tree, "13.6.0", "12.8")
    env.package("pkg", "from . import _C", {"_C.abi3.so": CUDA12}, requires=requires)
    faults = env.scan_static().findings("error", "warning", consumer="cupy")
    assert min(fault["severity"] for fault in faults) == severity


def test_preload_that_fails_only_for_want_of_a_driver_is_no_fault(env):
    source = """
        import contextlib, ctypes, os
        with contextlib.suppress(OSError):
            ctypes.CDLL(os.path.dirname(__file__) + "/lib/libops.so")
        from . import _C
    """
    files = {
        "lib/libops.so": {"soname": "libops.so", "needed": ["libcuda.so.1"]},
        "_C.abi3.so": {"needed": ["libops.so"]},
    }
    env.package("pkg", source, files)
    result = env.scan_live("--import", "always")
    assert result.faults == []
    assert any("without a GPU and its driver" in note["message"] for note in result.json["notes"])


def test_a_driver_too_old_for_the_host_names_its_add_ons(tree):
    presets.venv(tree)
    presets.torch(tree)
    presets.torchvision(tree, "0.26.0", "13.0")
    (fault,) = tree.scan("--driver", "575.57.08").findings(id="driver-too-old")
    assert (fault["consumer"], [each["consumer"] for each in fault["affected"]]) == (
        "torch",
        ["torch", "torchvision"],
    )


def test_a_cut_module_in_a_framework_s_plugin_is_named(tree):
    site = presets.venv(tree).site
    presets.jax(tree)
    module = tree.path(f"{site}/jax_cuda12_plugin/_linalg.so")
    module.write_bytes(module.read_bytes()[:600])
    (fault,) = tree.scan().faults
    assert (fault["id"], fault["paths"]) == (
        "package-incomplete",
        [f"{site}/jax_cuda12_plugin/_linalg.so"],
    )
    assert [each["consumer"] for each in fault["affected"]] == ["jax"]
