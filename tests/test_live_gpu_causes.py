"""Whom a failing GPU call is blamed on, which finding it confirms, and how grave that becomes."""

import pytest

from support import presets
from support.elf import Elf
from support.gpu import PROGRAM, calls, working_driver, working_libraries, working_machine
from support.presets.cuda import Release
from support.presets.packages import wheel_record
from support.tree import LIBDIR

VENV = "/srv/venv"
CONTEXT = "cuDevicePrimaryCtxRetain"


@pytest.fixture
def machine(tree):
    working_machine(tree)
    return tree


@pytest.fixture
def venv(tree):
    working_driver(tree)
    wheels = f"{presets.venv(tree).site}/nvidia"
    presets.torch(tree)
    presets.jax(tree, "0.11.0", "13.0", "9.19.0.56", needs="9.12")
    working_libraries(tree, "13.0", "9.19.0", f"{wheels}/cu13/lib", f"{wheels}/cudnn/lib")
    return tree


def scan(tree, target, wishes="", *options):
    tree.env(CUDA_IMITATION=wishes)
    return tree.cudaudit("scan", "--json", target, *options, inside=True)


def verdicts(result):
    return [result.consumer(name)["verdict"] for name in ("torch", "jax")]


def summary(result):
    return sorted((fault["id"], fault["severity"], fault["evidence"]) for fault in result.faults)


def test_stub_breaks_only_the_framework_that_gets_it(venv):
    assert verdicts(scan(venv, VENV)) == ["ok", "ok"]
    real = Release("13.0").library("cublasLt")
    venv.elf(
        "/opt/stubs/libcublasLt.so.13",
        real,
        strings=["You are running using the stub version of cublasLt"],
    )
    venv.env(LD_LIBRARY_PATH="/opt/stubs")
    for level in ("none", "gpu"):
        result = scan(venv, VENV, "", "--live", level)
        assert verdicts(result) == ["ok", "broken"], result


def test_probe_is_not_shared_with_one_that_has_more_files(machine):
    """The second program has all the files of the first, after a cuBLAS of its own that fails."""
    cublas = Release("12.4").library("cublas")
    code = "int cublasCreate_v2(void) { return 1; }"
    machine.elf("/opt/old/libcublas.so.11", Elf("libcublas.so.11", code=code))
    needed = ["libcublas.so.11", cublas.soname, "libcudnn.so.9"]
    machine.elf("/opt/app/bin/other", program=True, needed=needed, rpath="/opt/old:/opt/app/lib")
    result = scan(machine, PROGRAM, "", "/opt/app/bin/other")
    assert [result.consumer(name)["verdict"] for name in ("app", "other")] == ["ok", "broken"]
    assert calls(machine).count(CONTEXT) == 2


def test_consumer_that_needs_only_the_driver_costs_no_probe(machine):
    presets.application(machine, "/opt/app/bin/plain", uses=["cudart"], rpath="$ORIGIN/../lib")
    result = scan(machine, "/opt/app/bin/plain", "cublasSgemm_v2=13", PROGRAM)
    assert [result.consumer(name)["verdict"] for name in ("plain", "app")] == ["ok", "broken"]
    assert calls(machine).count(CONTEXT) == 1


@pytest.mark.parametrize(
    ("part", "version", "wish", "expected"),
    [
        ("engines_precompiled", "9.14.0", "cudnnConvolutionForward=3000", ["warning", "warning"]),
        ("engines_precompiled", "9.14.0", "cudnnCreate=1002", ["broken", "broken"]),
        ("engines_runtime_compiled", "9.14.0", "", ["broken", "broken"]),
        ("engines_runtime_compiled", "9.19.1", "", ["warning", "warning"]),
        ("heuristic", "9.14.0", "", ["broken", "warning"]),
        ("cnn", "9.14.0", "cudnnCreateConvolutionDescriptor=3009", ["warning", "warning"]),
        ("ops", "9.19.1", "cudnnCreateTensorDescriptor=1002", ["broken", "warning"]),
        ("ops", "9.14.0", "", ["broken", "broken"]),
    ],
)
def test_mix_is_an_error_only_where_it_stops_the_framework(venv, part, version, wish, expected):
    presets.cudnn(venv, version, "13.0", LIBDIR, only=[part])
    venv.remove(f"{venv.python.site}/nvidia/cudnn/lib/libcudnn_{part}.so.9")
    result = scan(venv, VENV, wish)
    assert verdicts(result) == expected, result
    assert not result.findings(id="probe-failed")


def foreign_part(machine, part):
    presets.cudnn(machine, "9.2.1", "12.4", "/opt/other", only=[part])
    machine.env(LD_LIBRARY_PATH="/opt/other")
    machine.remove(f"/opt/app/lib/libcudnn_{part}.*")


def test_failing_call_makes_a_mix_an_error(machine):
    foreign_part(machine, "engines_precompiled")
    assert summary(scan(machine, PROGRAM))[0][:2] == ("family-split", "warning")
    result = scan(machine, PROGRAM, "cudnnConvolutionForward=3000")
    assert summary(result) == [("family-split", "error", "observed")]


@pytest.mark.parametrize("wish", ["cudnnConvolutionForward=4000", "cublasSgemm_v2=13"])
def test_call_does_not_confirm_a_part_that_it_never_reaches(machine, wish):
    foreign_part(machine, "adv")
    (split,) = scan(machine, PROGRAM, wish).findings(id="family-split")
    assert "on GPU" not in split["live_note"]


def test_status_does_not_confirm_another_warning_of_its_id(machine):
    machine.remove(f"{LIBDIR}/libnvidia-ml.so*")
    machine.elf(f"{LIBDIR}/libnvidia-ml.so.535.183.01", soname="libnvidia-ml.so.1")
    machine.link(f"{LIBDIR}/libnvidia-ml.so.1", "libnvidia-ml.so.535.183.01")
    assert summary(scan(machine, PROGRAM, "cuInit=803")) == [
        ("driver-mismatch", "error", "observed"),
        ("driver-mismatch", "warning", "proved"),
    ]


def test_forced_ptx_is_an_error_for_those_whose_call_fails(machine):
    sections = Release("12.4").device_code()
    presets.application(machine, "/opt/app/bin/plain", sections=sections)
    machine.env(CUDA_FORCE_PTX_JIT="1")
    assert summary(scan(machine, PROGRAM)) == [("kernels-disabled", "warning", "proved")]
    result = scan(machine, PROGRAM, "cublasCreate_v2=14", "/opt/app/bin/plain")
    assert summary(result) == [("kernels-disabled", "error", "observed")]
    assert result.consumer("app")["verdict"] == "broken"
    assert result.consumer("plain")["verdict"] != "broken"


def test_unexplained_failure_names_the_variables_that_bear_on_it(machine):
    machine.env(CUDNN_LIB_CONFIG="GRAPH_JIT_ONLY", CUDA_HOME="/opt/app")
    assert scan(machine, PROGRAM).faults == []
    (fault,) = scan(machine, PROGRAM, "cudnnConvolutionForward=3000").faults
    assert fault["remedies"][0]["commands"] == ["unset CUDNN_LIB_CONFIG"]


@pytest.mark.parametrize(
    ("wish", "expected"),
    [
        ("", []),
        ("cublasSgemm_v2=13", [("probe-failed", "warning", "assumed")]),
        ("cuInit=803", [("driver-mismatch", "error", "observed")]),
    ],
)
def test_library_of_a_plain_package_is_only_a_guess(machine, wish, expected):
    site = presets.venv(machine).site
    with wheel_record(machine, "acme", "1.0"):
        machine.file(f"{site}/acme/__init__.py")
        module = f"{site}/acme/{machine.python.extension('_core')}"
        machine.elf(module, imports=Release("12.4").imports("cublas"), rpath="/opt/app/lib")
    assert summary(scan(machine, VENV, wish, "--live", "gpu")) == expected
