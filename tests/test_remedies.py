"""Remedies are tried on the model: what fails is dropped, and the rest is completed and ranked."""

import subprocess

import pytest

from support import LIBDIR, presets
from support.elf import fatbin
from support.packages import Environment
from support.presets.packages import conda_record, wheel_record

APP = "/opt/app/bin/app"
CUDA12 = {"needed": ["libcudart.so.12"]}
CUDA13 = {"needed": ["libcudart.so.13", "libtorch.so"]}


@pytest.fixture
def env(tree):
    return Environment(tree)


def own_remedies(finding):
    """Without the offer of `cudaudit fix`."""
    return [r for r in finding["remedies"] if not " ".join(r["commands"]).startswith("cudaudit")]


def installs(remedy):
    actions = [action for action in remedy["actions"] if action["kind"] == "install"]
    return [name for action in actions for name in action["packages"]]


def all_installs(finding):
    return [name for remedy in finding["remedies"] for name in installs(remedy)]


def export(tree, remedy):
    """Runs the commands in a real shell, and keeps the variables that they leave."""
    script = "\n".join([*remedy["commands"], "env -0"])
    said = subprocess.run(["/bin/sh", "-ec", script], env=tree.environment, capture_output=True)
    tree.environment = dict(pair.split("=", 1) for pair in said.stdout.decode().split("\0")[:-1])


def test_one_export_covers_what_the_first_directory_uncovers(tree):
    presets.cuda_libraries(tree, "12.4", "/opt/a/lib", only=["cusparse"], runpath=None)
    presets.cuda_libraries(tree, "12.4", "/opt/b/lib", only=["nvJitLink"])
    presets.application(tree, uses=["cusparse"])
    (finding,) = tree.scan(APP).faults
    assert "nvJitLink" not in finding["message"]
    remedy = own_remedies(finding)[0]
    assert (len(remedy["commands"]), remedy["checked"]) == (1, True)
    assert tree.run(APP).status != 0
    export(tree, remedy)
    assert tree.scan(APP).faults == []
    assert tree.run(APP).status == 0


@pytest.mark.parametrize("other_needs_it", [True, False])
def test_entry_is_not_dropped_from_under_another_program(tree, other_needs_it):
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib", only=["cudart"])
    presets.application(tree, uses=["cudart"], runpath="$ORIGIN/../lib")
    tree.file("/opt/shared/libcudart.so.12", "")
    presets.cuda_libraries(tree, "12.4", "/opt/shared", only=["cufft"])
    own = {} if other_needs_it else {"runpath": "/opt/shared"}
    presets.application(tree, "/opt/other/bin/other", uses=["cufft"], **own)
    tree.env(LD_LIBRARY_PATH="/opt/shared")
    (finding,) = tree.scan(APP, "/opt/other/bin/other").findings("error", consumer="app")
    remedy = own_remedies(finding)[0]
    assert remedy["checked"]
    assert (remedy["commands"] == ["unset LD_LIBRARY_PATH"]) != other_needs_it
    export(tree, remedy)
    assert [tree.run(program).status for program in (APP, "/opt/other/bin/other")] == [0, 0]


def test_preloaded_rival_is_taken_out_of_its_own_variable(tree):
    presets.conda_env(tree)
    presets.torch(tree, libraries="wheels")
    presets.cudnn(tree, "9.2.1", "13.0", "/opt/cudnn/lib")
    tree.env(LD_PRELOAD="/opt/cudnn/lib/libcudnn.so.9")
    first = tree.scan("/opt/conda/envs/ml").findings("error")[0]
    export(tree, own_remedies(first)[0])
    assert tree.scan("/opt/conda/envs/ml").faults == []


def test_wheel_that_will_be_off_the_path_comes_with_its_export(tree):
    presets.driver(tree)
    presets.venv(tree)
    presets.onnxruntime(tree, version="1.18.0", cuda="12.2", cudnn="8")
    (finding,) = tree.scan("/srv/venv").findings("error")
    remedy = finding["remedies"][0]
    assert [action["kind"] for action in remedy["actions"]] == ["install", "prepend-entry"]
    assert remedy["checked"]
    presets.cuda_wheels(tree, "12.4")
    presets.cudnn_wheel(tree, "8.9.7.29", "12.4")
    export(tree, {"commands": remedy["commands"][1:]})
    assert tree.scan("/srv/venv").findings("error") == []


def test_system_package_is_not_offered_where_a_run_path_wins(tree):
    tree.file("/var/lib/pacman/local/ALPM_DB_VERSION", "9\n")
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib", only=["cusparse"])
    presets.cuda_libraries(tree, "12.1", "/opt/app/lib", only=["nvJitLink"])
    presets.application(tree, uses=["cusparse"], runpath="$ORIGIN/../lib")
    (finding,) = tree.scan(APP).findings("error", id="symbol-missing")
    assert [remedy["commands"] for remedy in finding["remedies"]] == [[]]
    assert "libnvJitLink.so.12" in finding["remedy"]


@pytest.mark.parametrize(
    ("machine", "is_offered"),
    [
        (["--driver", "580.95.05", "--gpu", "9.0"], True),
        (["--driver", "575.57.08", "--gpu", "9.0"], False),
        (["--driver", "580.95.05", "--gpu", "7.0"], False),
    ],
)
def test_runtime_is_offered_only_if_the_machine_can_run_it(env, machine, is_offered):
    env.package("pkg", "from . import _C", {"_C.abi3.so": {"needed": ["libcudart.so.13"]}})
    (finding,) = env.tree.scan("/srv/venv", *machine).findings(id="library-missing")
    assert bool(all_installs(finding)) == is_offered
    assert is_offered or "older CUDA" in finding["remedy"]


def test_dependent_gets_its_build_for_the_cuda_of_its_torch(env):
    presets.torch(env.tree, "2.11.0", "12.9", "9.17.1.4")
    env.package("vllm", "from . import _C", {"_C.abi3.so": CUDA13}, "0.26.0", ["torch==2.11.0"])
    result = env.tree.scan("/srv/venv", "--driver", "575.57.08", "--gpu", "9.0")
    (finding,) = result.findings("error")
    assert all_installs(finding) == ["vllm==0.26.0+cu129", "torch==2.11.0+cu129"]


def test_torch_is_changed_together_with_the_package_that_pins_it(env):
    presets.torch(env.tree, "2.11.0", "13.0")
    env.package("vllm", "from . import _C", {"_C.abi3.so": CUDA13}, "0.26.0", ["torch==2.11.0"])
    result = env.tree.scan("/srv/venv", "--driver", "575.57.08", "--gpu", "9.0")
    assert {all_installs(finding)[0] for finding in result.findings("error")} == {
        "vllm==0.26.0+cu129"
    }


def test_add_ons_are_replaced_with_their_torch(env):
    presets.torch(env.tree, "2.11.0", "13.0")
    presets.torchvision(env.tree, "0.26.0", "13.0", torch="2.11.0")
    result = env.tree.scan("/srv/venv", "--driver", "575.57.08", "--gpu", "9.0")
    finding = result.findings("error", consumer="torch")[0]
    assert all_installs(finding) == ["torch==2.11.*", "torchvision==0.26.*"]


@pytest.mark.parametrize("is_pinned", [True, False])
def test_add_on_is_not_moved_off_a_pin(env, is_pinned):
    presets.torch(env.tree, "2.10.0", "13.0")
    presets.torchvision(env.tree, "0.26.0", "13.0", torch="2.11.0")
    env.package("server", requires=["torchvision==0.26.0"] if is_pinned else [])
    (finding,) = env.scan_static().findings(id="companion-mismatch")
    expected = ["torch==2.11.0"] if is_pinned else ["torchvision==0.25.0", "torch==2.11.0"]
    assert all_installs(finding) == expected


@pytest.mark.parametrize(
    ("tag", "expected"), [("linux_x86_64", ["flash-attn==2.7.4"]), ("manylinux_2_28_x86_64", [])]
)
def test_only_what_was_compiled_here_is_rebuilt(env, tag, expected):
    presets.torch(env.tree, "2.8.0", "12.8", "9.10.2.21")
    presets.flash_attn(env.tree, "12.8", "old")
    env.tree.file(f"{env.site}/flash_attn-2.7.4.dist-info/WHEEL", f"Tag: cp311-cp311-{tag}\n")
    (finding,) = env.scan_static().findings(id="symbol-missing")
    assert all_installs(finding) == expected
    assert not finding["remedies"][0]["checked"]
    assert ("--no-binary flash-attn" in finding["remedy"]) == bool(expected)
    assert "use a build of flash-attn made for torch 2.8.0" in finding["remedy"]


@pytest.mark.parametrize("has_record", [True, False])
def test_file_that_a_rival_took_needs_a_forced_reinstall(env, has_record):
    presets.torch(env.tree)
    env.tree.remove(f"{env.site}/nvidia/nccl/lib/libnccl.so.2")
    if not has_record:
        env.tree.remove(f"{env.site}/nvidia_nccl*/RECORD")
    (finding,) = env.scan_static().findings("error")
    (command,) = finding["remedies"][0]["commands"]
    assert "--force-reinstall" in command
    assert "nvidia-nccl-cu13==" in command
    assert finding["remedies"][0]["checked"]


def test_files_lost_from_two_wheels_come_back_in_one_command(env):
    presets.torch(env.tree)
    env.tree.remove(f"{env.site}/nvidia/nccl/lib/libnccl.so.2")
    env.tree.remove(f"{env.site}/nvidia/cu13/lib/libcufft.so.12")
    remedy = env.scan_static().findings("error")[0]["remedies"][0]
    assert len(remedy["commands"]) == 1
    assert {name.split("==")[0] for name in installs(remedy)} == {
        "nvidia-nccl-cu13",
        "nvidia-cufft",
    }


def test_unknown_library_comes_from_the_wheel_that_is_required(env):
    files = {"_C.abi3.so": {"needed": ["libcudart.so.12", "libacmecomp.so.5"]}}
    presets.cuda_wheels(env.tree, "12.8", only=["cuda_runtime"])
    requires = ["acme-libacmecomp-cu12 (>=5.0)", "acme-other"]
    env.package("pkg", "import ctypes\nfrom . import _C", files, requires=requires)
    (finding,) = env.scan_static().findings(id="library-missing")
    assert all_installs(finding) == ["acme-libacmecomp-cu12>=5.0"]


def test_install_stays_within_the_bounds_of_other_packages(env):
    env.package("pkg", "from . import _C", {"_C.abi3.so": CUDA12})
    env.package("other", requires=["nvidia-cuda-runtime-cu12<12.5"])
    (finding,) = env.scan_static().findings(id="library-missing")
    assert all_installs(finding) == ["nvidia-cuda-runtime-cu12>=12,<13,<12.5"]


@pytest.mark.parametrize("is_pinned", [True, False])
def test_function_that_every_copy_lacks_needs_a_newer_wheel(env, is_pinned):
    pins = presets.cuda_wheels(env.tree, "12.4", only=["cuda_runtime", "cublas"])
    with wheel_record(env.tree, "toolkit", "1.0", pins if is_pinned else []):
        pass
    newer = {"imports": {"libcublasLt.so.12@libcublasLt.so.12": ["cublasLtOfTomorrow"]}}
    files = {"libcore.so": newer, "libsmall.so": CUDA12}
    env.package("pkg", "import ctypes; ctypes.CDLL('somewhere')", files)
    (finding,) = env.scan_static().faults
    assert finding["id"] == "symbol-missing"
    assert "nvidia-cublas-cu12>12.4" in finding["remedy"]
    assert "LD_LIBRARY_PATH" not in finding["remedy"]
    assert bool(all_installs(finding)) != is_pinned
    assert not finding["remedies"][0]["checked"]


def test_report_marks_a_command_that_could_not_be_checked(env):
    presets.torch(env.tree)
    env.tree.remove(f"{env.site}/nvidia/nccl/lib/libnccl.so.2")
    assert "not checked" not in env.tree.cudaudit("scan", "/srv/venv").stdout
    assert "not checked" in env.tree.cudaudit("scan", "/srv/venv", "--gpu", "6.1").stdout


@pytest.mark.parametrize("is_lost", [True, False])
def test_link_is_mended_by_the_package_of_its_file(tree, is_lost):
    prefix = presets.conda_env(tree).prefix
    real = "targets/x86_64-linux/lib"
    with conda_record(tree, "cuda-cudart_linux-64", "12.4.127"):
        presets.cuda_libraries(tree, "12.4", f"{prefix}/{real}", only=["cudart"])
    with conda_record(tree, "cuda-cudart", "12.4.127"):
        tree.link(f"{prefix}/lib/libcudart.so.12", f"../{real}/libcudart.so.12")
    with wheel_record(tree, "pkg", "1.0") as site:
        tree.file(f"{site}/pkg/__init__.py", "from . import _C")
        tree.elf(f"{site}/pkg/_C.abi3.so", exports=["PyInit__C"], **CUDA12)
    if not is_lost:
        assert tree.scan(prefix).faults == []
        return
    tree.remove(f"{prefix}/{real}/libcudart.so.12.*")
    result = tree.scan(prefix)
    assert result.findings("error")
    for finding in result.faults:
        assert all_installs(finding) == ["cuda-cudart_linux-64==12.4.127"]


def test_lost_file_that_the_system_fills_in_for_is_reinstalled(tree):
    prefix = presets.conda_env(tree).prefix
    presets.torch(tree, "2.10.0", "12.9", "9.10.2.21", libraries="conda")
    presets.cudnn(tree, "9.19.0", "13.0", LIBDIR)
    tree.remove(f"{prefix}/lib/libcudnn.so.9*")
    (finding,) = tree.scan(prefix).findings(id="cuda-major-mixed")
    assert all_installs(finding) == ["libcudnn==9.10.2.21"]


def test_lost_part_is_reinstalled_without_a_change_of_the_path(tree):
    site = presets.venv(tree).site
    presets.torch(tree)
    presets.cudnn(tree, "9.14.0", "13.0", "/opt/cudnn/lib")
    tree.env(LD_LIBRARY_PATH="/opt/cudnn/lib")
    tree.remove(f"{site}/nvidia/cudnn/lib/libcudnn_graph.so.9")
    (finding,) = tree.scan("/srv/venv").findings("error")
    assert "nvidia-cudnn-cu13==9.19.0.56" in installs(own_remedies(finding)[0])


def test_environment_with_nvidia_s_wheels_gets_another_wheel(tree):
    presets.driver(tree)
    presets.venv(tree)
    tree.file("/var/lib/dpkg/status")
    presets.ctranslate2(tree, "4.4.0")
    presets.cuda_wheels(tree, "12.4", only=["cublas"])
    (finding,) = tree.scan("/srv/venv").findings(id="library-missing")
    assert "nvidia-cudnn-cu12>=8,<9" in all_installs(finding)


def test_driver_is_judged_by_the_wheels_that_will_be_preloaded(tree):
    presets.venv(tree)
    presets.onnxruntime(tree, version="1.23.2", cuda="12.8", cudnn="9")
    presets.cuda_wheels(tree, "12.8")
    presets.cudnn_wheel(tree, "9.10.2.21", "12.8")
    presets.cudnn(tree, "9.14.0", "13.0", LIBDIR)
    result = tree.scan("/srv/venv", "--driver", "550.54.15", "--gpu", "8.6")
    assert result.findings("error") == []
    assert result.findings(id="cuda-major-mixed") == []
    (finding,) = result.findings(id="driver-too-old")
    assert "CUDA 12.8" in finding["message"]
    assert all_installs(finding) == []


@pytest.mark.parametrize(
    ("symbol", "is_named"),
    [("_ZTIN3rmm9bad_allocE", True), ("rmm_alloc", True), ("_ZN4rmmx5allocEv", False)],
)
def test_symbol_points_to_the_package_of_its_library(env, symbol, is_named):
    presets.cuda_libraries(env.tree, "12.8", LIBDIR, only=["cudart"])
    env.package("librmm", files={"librmm.so": {"soname": "librmm.so"}}, version="26.10.0")
    module = {"needed": ["libcudart.so.12", "librmm.so"], "rpath": "$ORIGIN/../librmm"}
    env.package("pkg", "from . import _C", {"_C.abi3.so": module | {"imports": {"": [symbol]}}})
    (finding,) = env.scan_static().findings(id="symbol-missing")
    assert ("the release of librmm that pkg 1.0 was built for" in finding["remedy"]) == is_named


def test_package_without_code_for_the_gpu_is_named(env):
    presets.cuda_libraries(env.tree, "12.8", LIBDIR, only=["cudart"])
    module = CUDA12 | {"sections": {".nv_fatbin": fatbin(["sm_60"])}}
    env.package("pkg", "from . import _C", {"_C.abi3.so": module})
    (finding,) = env.scan_static("--gpu", "8.6").findings(id="gpu-unsupported")
    assert "a build of pkg made for" in finding["remedy"]


def test_library_of_a_newer_cuda_is_blamed_for_the_driver_s_age(env):
    module = {"needed": ["libcudart.so.12", "libcusparse.so.12"]}
    env.package("pkg", "from . import _C", {"_C.abi3.so": module})
    presets.cuda_libraries(env.tree, "12.4", LIBDIR, without=["cusparse"])
    presets.cuda_libraries(env.tree, "13.0", LIBDIR, only=["cusparse", "nvJitLink"])
    (finding,) = env.tree.scan("/srv/venv", "--driver", "575.57.08", "--gpu", "8.6").faults
    assert (finding["id"], finding["severity"]) == ("driver-too-old", "error")
    assert "will get cuSPARSE" in finding["message"]
    assert installs(finding["remedies"][0])[0].startswith("nvidia-cusparse-cu12")


@pytest.mark.parametrize(("driver", "is_offered"), [("580.95.05", True), ("575.57.08", False)])
def test_build_for_the_library_that_is_there_must_suit_the_driver(env, driver, is_offered):
    presets.cupy(env.tree, "12.3.0", "12.4")
    presets.cuda_libraries(env.tree, "13.0", LIBDIR)
    result = env.tree.scan("/srv/venv", "--driver", driver, "--gpu", "8.6")
    (finding,) = result.findings("error", id="library-missing")
    assert ("upgrade to CuPy" in finding["remedy"]) == is_offered


@pytest.mark.parametrize("has_repository", [True, False])
def test_wheels_come_before_a_new_repository(env, has_repository):
    env.tree.file("/var/lib/dpkg/status")
    env.tree.file("/etc/os-release", "ID=debian\nVERSION_ID=12\n")
    source = "deb https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64/ /\n"
    env.tree.file("/etc/apt/sources.list.d/cuda.list", source if has_repository else "")
    env.package("pkg", "from . import _C", {"_C.abi3.so": CUDA12})
    (finding,) = env.scan_static().findings(id="library-missing")
    expected = "cuda-cudart-12" if has_repository else "nvidia-cuda-runtime-cu12"
    assert all_installs(finding)[0].startswith(expected)


def test_unknown_package_may_be_rebuilt_for_the_driver(env):
    presets.cuda_libraries(env.tree, "13.0", LIBDIR, only=["cudart"])
    env.package("pkg", "from . import _C", {"_C.abi3.so": {"needed": ["libcudart.so.13"]}})
    (finding,) = env.tree.scan("/srv/venv", "--driver", "575.57.08", "--gpu", "8.6").faults
    assert finding["remedies"][1]["summary"] == "use a build of pkg made for CUDA 12.9 or earlier"


@pytest.mark.parametrize(("abi", "fits_torch"), [("cxx11", True), ("old", False)])
def test_runtime_is_not_offered_to_an_add_on_for_another_torch(env, abi, fits_torch):
    presets.torch(env.tree)
    presets.flash_attn(env.tree, "12.8", abi)
    result = env.scan_static()
    (finding,) = result.findings(id="library-missing")
    assert bool(all_installs(finding)) == fits_torch
    assert ("made for torch 2.11.0" in finding["remedy"]) != fits_torch
    assert "made for CUDA 13" in finding["remedy"] or not fits_torch


def test_modules_for_another_torch_are_one_finding(env):
    presets.torch(env.tree)
    needed = ["libcudart.so.13", "libtorch.so", "libc10.so"]
    files = {
        f"{name}.abi3.so": {"needed": needed, "imports": {"": [f"_ZN3c104{name}Ev"]}}
        for name in ("pack", "gemm")
    }
    env.package("pkg", "import torch\nfrom . import pack, gemm", files)
    (finding,) = env.scan_static().faults
    assert (finding["id"], finding["severity"]) == ("symbol-missing", "error")
    assert finding["message"].endswith("and 1 more")
    assert {detail["name"] for detail in finding["details"]} == {"pack.abi3.so", "gemm.abi3.so"}


@pytest.mark.parametrize(("torch", "release"), [("2.11.0", "2.11.0"), ("2.13.0", "2.11.1")])
def test_torchaudio_is_the_patch_that_loads_with_its_torch(env, torch, release):
    presets.torch(env.tree, torch)
    presets.torchaudio(env.tree, "2.8.0", "12.8", torch="2.8.0")
    finding = env.scan_static().findings(id="companion-mismatch")[0]
    assert installs(finding["remedies"][0]) == [f"torchaudio=={release}.*"]


def test_known_add_on_that_lacks_a_symbol_gets_its_host_s_release(env):
    presets.torch(env.tree, "2.11.0")
    presets.torchaudio(env.tree, "2.11.1", "13.0")
    library = f"{env.site}/torchaudio/lib/libtorchaudio.so"
    env.tree.elf(library, needed=["libtorch.so"], imports={"": ["torch_new_stable_ivalue"]})
    (finding,) = env.scan_static().findings("error")
    assert installs(finding["remedies"][0]) == ["torchaudio==2.11.0.*"]


@pytest.mark.parametrize("has_other_user", [True, False])
def test_older_cudnn_is_offered_only_if_nothing_needs_the_newer(env, has_other_user):
    presets.ctranslate2(env.tree, "4.4.0")
    presets.cuda_wheels(env.tree, "12.4", only=["cublas"])
    presets.cudnn_wheel(env.tree, "9.10.2.21", "12.4")
    env.package("other", requires=["nvidia-cudnn-cu12"] if has_other_user else [])
    (finding,) = env.scan_static().findings(id="library-missing")
    assert ("nvidia-cudnn-cu12>=8,<9" in all_installs(finding)) != has_other_user


@pytest.mark.parametrize(("driver", "is_offered"), [("580.95.05", True), ("575.57.08", False)])
def test_unknown_package_is_not_sent_to_a_cuda_too_new_for_the_driver(env, driver, is_offered):
    presets.cuda_libraries(env.tree, "13.0", LIBDIR, only=["cudart"])
    env.package("pkg", "from . import _C", {"_C.abi3.so": CUDA12})
    (finding,) = env.tree.scan("/srv/venv", "--driver", driver).findings(id="library-missing")
    assert ("made for CUDA 13" in finding["remedy"]) == is_offered
