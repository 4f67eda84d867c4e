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


@pytest.mark.parametrize(
    ("source", "severity"), [("import os", "warning"), ("import dep", "error")]
)
def test_dependency_counts_only_if_its_dependent_imports_it(env, source, severity):
    env.package("dep", "from . import _C", {"_C.abi3.so": CUDA11})
    env.package("app", source, requires=["dep"])
    assert [f["severity"] for f in env.scan_static().faults] == [severity]


def test_soname_in_strings_is_a_use_of_cuda_and_tells_the_major(env):
    opens = {"strings": ["libcublas.so.12"], "imports": {"libc.so.6": ["dlopen"]}}
    env.package("pkg", PRELOADS, {"_C.abi3.so": opens})
    healthy = env.scan_static()
    assert (healthy.faults, healthy.consumer("pkg")["built_for_cuda"]) == ([], "12")
    env.write(f"{env.site}/pkg/_C.abi3.so", opens | {"strings": ["libcublas.so.11"]})
    (fault,) = env.scan_static().faults
    assert (fault["evidence"], fault["subjects"]) == ("assumed", ["libcublas.so.11"])


def test_library_in_a_sibling_distribution(env):
    core = {"soname": "libcore.so", **CUDA12}
    env.package("libpkg", "", {"lib64/libcore.so": core})
    module = {"needed": ["libcore.so"]}
    env.package("pkg", PRELOADS, {"_C.abi3.so": module}, requires=["libpkg"])
    assert env.scan_static().consumer("pkg")["verdict"] == "ok"
    env.write(f"{env.site}/libpkg/lib64/libcore.so", core | CUDA11)
    assert env.scan_static().consumer("pkg")["verdict"] == "broken"


@pytest.mark.parametrize(
    "files",
    [
        {"__editable__.pkg-1.0.pth": "/home/alice/work/src\n"},
        {"__editable__.pkg-1.0.pth": "../../../../../home/alice/work/src\n"},
        {"pkg.egg-link": "/home/alice/work/src\n.", "easy-install.pth": "/home/alice/work/src\n"},
        {
            "__editable__.pkg-1.0.pth": "import __editable___pkg_1_0_finder\n",
            "__editable___pkg_1_0_finder.py": "MAPPING = {'pkg': '/home/alice/work/src/pkg'}\n",
        },
    ],
    ids=["path", "relative", "develop", "finder"],
)
def test_editable_install(env, tree, files):
    is_recorded = "pkg.egg-link" not in files
    with wheel_record(tree, "pkg", "1.0") if is_recorded else contextlib.nullcontext():
        for name, text in files.items():
            tree.file(f"{env.site}/{name}", text)
    env.write("/home/alice/work/src/pkg/__init__.py", "from . import _C")
    env.write("/home/alice/work/src/pkg/_C.abi3.so", CUDA11)
    assert env.scan_static().consumer("pkg")["verdict"] == "broken"


@pytest.mark.parametrize(("pin", "abi", "errors"), [("2.11.0", "cxx11", 0), ("2.5.1", "old", 1)])
def test_pin_is_named_for_missing_symbols_even_without_a_driver(tree, pin, abi, errors):
    env = Environment(tree)
    presets.torch(tree)
    needed = [*TORCH_CUDA_LIBRARIES, "libcuda.so.1"]
    module = {"needed": needed, "imports": {"libc10.so": [C10_ERROR[abi]]}}
    env.package(
        "ops", "import torch\nfrom . import _C", {"_C.abi3.so": module}, "1.0", [f"torch=={pin}"]
    )
    faults = tree.scan("/srv/venv").faults
    assert [(f["id"], f["severity"]) for f in faults] == [("requirement-unmet", "error")] * errors
    for fault in faults:
        assert f"torch=={pin}" in fault["message"]
        assert actions_of(fault, "install")[0]["packages"] == [f"torch=={pin}"]


def test_pin_names_the_wheel_behind_a_missing_soname(env):
    module = {"needed": ["libcufft.so.11"]}
    requires = ["nvidia-cufft-cu12>=11.3", "nvidia-curand-cu12; sys_platform == 'win32'"]
    env.package("pkg", PRELOADS, {"_C.abi3.so": module}, requires=requires)
    result = env.scan_static()
    (fault,) = result.faults
    assert actions_of(fault, "install")[0]["packages"] == ["nvidia-cufft-cu12>=11.3"]
    assert "curand" not in result.stdout


@pytest.mark.parametrize("live", [False, True])
def test_function_that_is_bound_lazily_may_never_be_called(tree, live):
    presets.driver(tree)
    presets.cuda_libraries(tree, "12.8", "/usr/lib/x86_64-linux-gnu", only=["cudart"])
    code = "int absent(void); int rare(void) { return absent(); }"
    tree.elf("/usr/lib/x86_64-linux-gnu/libextra.so", soname="libextra.so", code=code, **CUDA12)
    tree.elf("/opt/app", program=True, needed=["libextra.so"])
    assert tree.run("/opt/app").status == 0
    result = tree.scan("/opt/app", live=live)
    assert graded(result) == [("symbol-missing", "warning", "assumed")]
    assert result.faults[0]["live"] == "not-run"
    strict = tree.scan("/opt/app", "--setenv", "LD_BIND_NOW=1", live=live)
    assert graded(strict) == [("symbol-missing", "error", "proved")]


def test_distribution_that_only_declares_cuda_is_seen(env):
    env.package("plain", "", {"_C.abi3.so": {}})
    env.package("binding", "", {"_C.abi3.so": {}}, requires=["nvidia-cuda-runtime-cu12"])
    assert [consumer["name"] for consumer in env.scan_static().json["consumers"]] == ["binding"]


def test_module_that_was_cut_short_is_found_though_it_shows_no_cuda(env, tree):
    env.package("pkg", PRELOADS, {"_C.abi3.so": CUDA12, "libscript.so": "INPUT(libother.so)"})
    assert env.scan_static().faults == []
    tree.truncate(f"{env.site}/pkg/_C.abi3.so", 1000)
    assert graded(env.scan_static()) == [("library-damaged", "error", "proved")]


def test_library_may_be_preloaded_under_its_fuller_name(env):
    files = {
        "_C.abi3.so": {"needed": ["libhelper.so.2", "libcudart.so.12"]},
        "extra/libhelper.so.2.0.1": {"soname": "libhelper.so.2"},
    }
    env.package("pkg", PRELOADS, files)
    assert env.scan_static().faults == []


@pytest.mark.parametrize(("pin", "severity"), [("torch==2.5.1", "error"), ("torch", "warning")])
def test_one_module_of_several_that_misfits_its_framework(tree, pin, severity):
    env = Environment(tree)
    presets.torch(tree)
    fits = {"needed": TORCH_CUDA_LIBRARIES}
    files = {"good.abi3.so": fits, "bad.abi3.so": fits | {"imports": {"libc10.so": ["_Z3oldv"]}}}
    env.package("ops", "import torch", files, requires=[pin])
    env.package("app", "import os", requires=["ops"])
    assert [fault["severity"] for fault in env.scan_static().faults] == [severity]


def test_modules_that_are_both_imported_are_no_variants(env):
    files = {"conv2d.abi3.so": CUDA11, "conv3d.abi3.so": CUDA12}
    env.package("pkg", "import ctypes; ctypes.CDLL\nfrom . import conv2d, conv3d", files)
    assert graded(env.scan_static()) == [("library-missing", "error", "proved")]


def test_loading_code_may_know_a_place_outside_the_environment(env, tree):
    presets.toolkit(tree, "11.8")
    env.package("pkg", PRELOADS, {"_C.abi3.so": CUDA11})
    assert graded(env.scan_static()) == [("library-unreachable", "warning", "assumed")]


def test_unrecorded_module_and_its_links_are_one_consumer(tree):
    site = presets.venv(tree).site
    tree.elf(f"{site}/camera.so.2.54.1", exports=["PyInit_camera"], **CUDA11)
    tree.link(f"{site}/camera.so.2.54", "camera.so.2.54.1")
    tree.link(f"{site}/camera.so", "camera.so.2.54")
    assert [each["name"] for each in tree.scan().json["consumers"]] == ["camera"]


@pytest.mark.parametrize("has_toolkit", [False, True])
def test_absent_wheel_matters_if_nothing_else_supplies_its_library(env, has_toolkit):
    env.package("pkg", PRELOADS, {"_C.abi3.so": CUDA12}, requires=["nvidia-cufft-cu12"])
    if has_toolkit:
        presets.toolkit(env.tree, "12.8")
        env.tree.loader_conf("/usr/local/cuda-12.8/lib64")
    (unmet,) = env.scan_static().findings(id="requirement-unmet")
    assert unmet["severity"] == ("info" if has_toolkit else "warning")
    assert ("nothing else supplies libcufft.so.11" in unmet["message"]) != has_toolkit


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


def test_distribution_is_known_by_its_package_and_not_by_a_private_module(env):
    with wheel_record(env.tree, "decoders-cu12", "1.0"):
        env.write(f"{env.site}/_standalone.abi3.so", CUDA12)
        env.write(f"{env.site}/decoders/__init__.py", "")
    assert [each["name"] for each in env.scan_static().json["consumers"]] == ["decoders"]
