"""Real imports, with this machine's Python: they settle what the files leave in doubt."""

import pytest

from support import presets
from support.packages import Environment
from support.presets.packages import wheel_record

CUDA11 = {"needed": ["libcudart.so.11.0"]}
CUDA12 = {"needed": ["libcudart.so.12"]}
RUN_PATH = {"runpath": "$ORIGIN/../nvidia/cuda_runtime/lib", **CUDA12}
PRELOAD = """
import ctypes, os
ctypes.CDLL(os.path.dirname(__file__) + "/../nvidia/cuda_runtime/lib/libcudart.so.12")
"""
OPEN_PLUG_IN = (
    "import ctypes, os\ndef load(): ctypes.CDLL(os.path.dirname(__file__) + '/libgpu.so')\n"
)


@pytest.fixture
def env(tree):
    env = Environment(tree)
    presets.cuda_wheels(tree, "12.8", only=["cuda_runtime", "cublas"])
    return env


@pytest.fixture
def mark(tree):
    """Code that leaves a mark, and the mark's path."""
    path = tree.path("/tmp/imported")
    return f"open({str(path)!r}, 'w')\n", path


def graded(result):
    return [(f["id"], f["severity"], f["evidence"], f["live"]) for f in result.faults]


def observed(name, severity="error"):
    return [(name, severity, "observed", "confirmed")]


def test_preload_that_no_source_shows_is_seen(env):
    hidden = f"exec(bytes.fromhex({PRELOAD.encode().hex()!r}))\nfrom . import _C"
    env.package("pkg", hidden, {"_C.abi3.so": CUDA12})
    assumed = [("library-unreachable", "warning", "assumed", "not-run")]
    assert graded(env.scan_live("--import", "never")) == assumed
    assert env.scan_live().faults == []


def test_preload_that_does_not_happen(env):
    env.package("pkg", "import ctypes; ctypes.CDLL\nfrom . import _C", {"_C.abi3.so": CUDA12})
    assert env.scan_live("--live", "gpu").faults == []
    assert graded(env.scan_live()) == observed("library-unreachable")


@pytest.mark.parametrize(("choice", "faults"), [("12", []), ("11", observed("library-missing"))])
def test_variant_that_is_really_chosen(env, choice, faults):
    files = {"_C_cu11.abi3.so": CUDA11, "_C_cu12.abi3.so": RUN_PATH}
    env.package("pkg", f"__import__('pkg._C_cu' + '{choice}')", files)
    assert graded(env.scan_live()) == faults


def test_variants_that_are_tried_in_turn(env):
    source = "try:\n    from . import _C_cu11\nexcept ImportError:\n    from . import _C_cu12"
    env.package("pkg", source, {"_C_cu11.abi3.so": CUDA11, "_C_cu12.abi3.so": RUN_PATH})
    assert env.scan_live().faults == []


@pytest.mark.parametrize(
    ("use", "faults"),
    [
        ("load()", observed("library-missing")),
        (
            "try: load()\nexcept OSError: raise RuntimeError('no GPU code')",
            observed("library-missing"),
        ),
        ("try: load()\nexcept OSError: pass", observed("library-missing", "warning")),
        ("", [("library-missing", "warning", "assumed", "not-run")]),
    ],
    ids=["fatal", "wrapped", "tolerated", "unused"],
)
def test_plug_in_counts_by_what_the_import_does_with_it(env, use, faults):
    env.package("pkg", OPEN_PLUG_IN + use, {"libgpu.so": CUDA11})
    assert graded(env.scan_live()) == faults


def test_module_that_the_package_leaves_to_its_users(env):
    env.package("pkg", "", {"_C.abi3.so": CUDA11})
    assert graded(env.scan_live()) == observed("library-missing")


def test_undefined_symbol_that_another_library_of_the_environment_has(env):
    module = {"code": "int helper(void); void *PyInit__C(void) { helper(); return 0; }", **RUN_PATH}
    env.package("other", "", {"libother.so": {"exports": ["helper"]}})
    env.package("pkg", "import ctypes; ctypes.CDLL\nfrom . import _C", {"_C.abi3.so": module})
    assert env.scan_live("--static").faults == []
    assert graded(env.scan_live()) == observed("symbol-missing")


@pytest.mark.parametrize(
    ("source", "severity"),
    [("try: import dep\nexcept ImportError: pass", "warning"), ("__import__('d' + 'ep')", "error")],
)
def test_dependency_counts_by_its_dependent_s_import(env, source, severity):
    env.package("dep", "from . import _C", {"_C.abi3.so": CUDA11})
    env.package("app", source, requires=["dep"])
    assert graded(env.scan_live()) == observed("library-missing", severity)


def test_reason_outside_cuda_is_reported_as_that(env):
    env.package("pkg", "import no_such_module\nfrom . import _C", {"_C.abi3.so": CUDA12})
    result = env.scan_live()
    (fault,) = result.findings(id="import-failed")
    assert (fault["severity"], result.status) == ("warning", 0)
    assert "No module named 'no_such_module'" in fault["message"]
    assert "outside CUDA" in fault["message"]
    text = env.scan_live("--format", "text").stdout
    assert "-c 'import pkg'\n\n" in text
    assert result.findings(id="library-unreachable", live="confirmed") == []


def test_absent_driver_confirms_nothing_else(env):
    module = {"needed": ["libcuda.so.1", "libcudart.so.11.0"]}
    env.package("pkg", "from . import _C", {"_C.abi3.so": module})
    for level in ("never", "auto"):
        result = env.scan_live("--import", level)
        assert graded(result) == [("library-missing", "error", "proved", "not-run")]


def test_absent_driver_is_no_fault_of_the_package(env):
    module = {"needed": ["libcuda.so.1", "libcudart.so.12"]}
    env.package("pkg", PRELOAD + "from . import _C", {"_C.abi3.so": module})
    result = env.scan_live()
    assert result.faults == []
    assert "without a GPU and its driver" in str(result.json["notes"])


@pytest.mark.parametrize(("preload", "faults"), [(True, []), (False, ["library-missing"])])
def test_lazy_load_follows_in_the_same_process(env, tree, preload, faults):
    presets.cuda_libraries(
        tree, "11.8", "/opt/private", only=["cublas", "cublasLt"], runpath="$ORIGIN"
    )
    opens = {"strings": ["libcublas.so.11"], "imports": {"libc.so.6": ["dlopen"]}}
    path = str(tree.path("/opt/private/libcublas.so.11"))
    source = f"import ctypes; ctypes.CDLL({path!r})\n" * preload + "from . import _C"
    env.package("pkg", source, {"_C.abi3.so": opens})
    result = env.scan_live()
    assert [f["id"] for f in result.faults] == faults
    assert result.findings(live="confirmed") == []


@pytest.mark.parametrize(
    ("options", "fields", "is_imported"),
    [
        ([], CUDA12, True),
        ([], RUN_PATH, False),
        (["--import", "always"], RUN_PATH, True),
        (["--import", "never"], CUDA12, False),
        (["--static"], CUDA12, False),
        (["--live", "load"], CUDA12, False),
        (["--live", "gpu"], CUDA12, False),
        (["--live", "framework"], RUN_PATH, True),
        (["--import", "auto", "--live", "load"], CUDA12, True),
    ],
)
def test_what_is_imported(env, mark, options, fields, is_imported):
    env.package("pkg", mark[0] + PRELOAD + "from . import _C", {"_C.abi3.so": fields})
    result = env.scan_live(*options)
    assert (result.faults, mark[1].exists()) == ([], is_imported)
    assert result.consumer("pkg")["imported"] == is_imported


def test_healthy_torch_is_not_imported(tree, mark):
    env = Environment(tree)
    presets.torch(tree)
    tree.file(f"{env.site}/torch/__init__.py", mark[0])
    assert env.scan_live().consumer("torch")["verdict"] == "ok"
    assert not mark[1].exists()


def test_import_leaves_nothing_behind(env, tree, mark):
    litter = """
import os, tempfile
for place in [os.path.expanduser("~"), ".", tempfile.gettempdir(), os.path.dirname(__file__)]:
    try: open(place + "/litter", "w")
    except PermissionError: pass
"""
    env.package("pkg", litter + mark[0] + PRELOAD + "from . import _C", {"_C.abi3.so": CUDA12})
    home = tree.path("/root")
    assert env.scan_live(env={"HOME": home, "TMPDIR": home}, cwd=home).faults == []
    assert mark[1].exists()
    assert [*tree.root.rglob("litter"), *tree.root.rglob("*.pyc"), *home.iterdir()] == []


def test_import_that_hangs_is_ended_and_proves_nothing(env):
    env.package("pkg", PRELOAD + "import time; time.sleep(600)", {"_C.abi3.so": CUDA12})
    result = env.scan_live("--probe-timeout", "2")
    assert result.faults == []
    assert "hung" in str(result.json["notes"])


def test_import_that_crashes(env):
    env.package("pkg", PRELOAD + "os.abort()", {"_C.abi3.so": CUDA12})
    (fault,) = env.scan_live().faults
    assert fault["id"] == "import-failed"
    assert "crashed" in fault["message"]


@pytest.mark.parametrize("harm", ["remove", "truncate"])
def test_chosen_variant_that_was_lost(env, tree, harm):
    files = {"_C_cu11.abi3.so": RUN_PATH, "_C_cu12.abi3.so": RUN_PATH}
    env.package("pkg", "__import__('pkg._C_cu11')", files)
    getattr(tree, harm)(f"{env.site}/pkg/_C_cu11.abi3.so", *[1000] * (harm == "truncate"))
    assert [fault["severity"] for fault in env.scan_live("--static").faults] == ["warning"]
    assert graded(env.scan_live()) == observed("package-incomplete")


@pytest.mark.parametrize(("source", "severity"), [("", "error"), ("import os", "warning")])
def test_module_left_to_users_that_nothing_preloads_for(env, source, severity):
    env.package("pkg", source, {"engine.abi3.so": CUDA12})
    assert graded(env.scan_live()) == observed("library-unreachable", severity)


def test_preload_in_a_module_that_only_users_import(env):
    env.package("pkg", "", {"_C.abi3.so": CUDA12, "gpu.py": PRELOAD + "from . import _C"})
    assert env.scan_live().faults == []


@pytest.mark.parametrize("requirement", ["backend", "backend; extra == 'gpu'"])
def test_dependent_may_preload_for_its_dependency(env, requirement):
    env.package("backend", "from . import _C", {"_C.abi3.so": CUDA12})
    env.package("front", PRELOAD + "import backend", requires=[requirement])
    assert env.scan_live().faults == []
    env.package("front", "import backend", requires=[requirement])
    assert graded(env.scan_live()) == observed("library-unreachable")


def test_module_behind_a_python_file_of_its_name(env, tree):
    with wheel_record(tree, "wrapped", "1.0"):
        env.write(f"{env.site}/bar.py", PRELOAD.replace("/../", "/") + "import _bar")
        env.write(f"{env.site}/_bar.abi3.so", CUDA12)
    result = env.scan_live()
    assert (result.faults, result.consumer("bar")["imported"]) == ([], True)


def test_exception_in_the_package_s_own_words(env):
    source = "try: from . import _C\nexcept ImportError: _C = None\nif not _C: raise OSError"
    env.package("pkg", source, {"_C.abi3.so": CUDA11})
    assert graded(env.scan_live()) == observed("library-missing")


def test_import_gets_the_variables_that_say_where_cuda_is(env, tree):
    presets.cuda_libraries(tree, "11.8", "/opt/own", only=["cudart"])
    source = "import ctypes, os; ctypes.CDLL(os.environ['PKG_CUDA_DIR'] + '/libcudart.so.11.0')"
    env.package("pkg", source + "\nfrom . import _C", {"_C.abi3.so": CUDA11})
    assert env.scan_live(env={"PKG_CUDA_DIR": tree.path("/opt/own")}).faults == []


def test_exception_that_names_the_missing_project(env):
    source = OPEN_PLUG_IN + "try: load = load()\nexcept OSError: pass\n"
    source += "if load: raise RuntimeError('is FFmpeg installed?')"
    env.package("pkg", source, {"libgpu.so": {"needed": ["libavutil.so.59", "libcudart.so.12"]}})
    assert observed("library-missing")[0] in graded(env.scan_live())


REGISTERS = """
extern char **environ; char *getenv(const char *); int setenv(const char *, const char *, int);
__attribute__((constructor)) static void start(void)
{ if (getenv("REGISTERED")) __builtin_trap(); setenv("REGISTERED", "1", 1); }
"""


@pytest.mark.parametrize(
    ("names", "options", "faults"),
    [("b", [], 0), ("ab", [], 1), ("b", ["--import", "never"], 0)],
)
def test_files_that_crash_only_together(env, names, options, faults):
    presets.cuda_libraries(env.tree, "12.8", f"{env.site}/pkg", only=["cudart"])
    library = CUDA12 | {"code": REGISTERS, "rpath": "$ORIGIN"}
    source = f"import ctypes\nfor n in {names!r}: ctypes.CDLL(f'{{__path__[0]}}/ops_{{n}}.so')"
    env.package("pkg", source, {"ops_a.so": library, "ops_b.so": library})
    result = env.scan_live(*options)
    assert len(result.faults) == faults
    assert not options or "may be alternatives" in str(result.json["notes"])
