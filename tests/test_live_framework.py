"""`--live framework`, with this machine's Python and an imitation of torch."""

import os
import sys

import pytest

from support import presets
from support.program import cudaudit


@pytest.fixture
def scan(tree):
    version = "{}.{}".format(*sys.version_info)
    site = presets.venv(tree, python=version).site
    presets.torch(tree)
    tree.link(f"/srv/venv/bin/python{version}", os.path.realpath(sys.executable))
    tree.ldconfig()

    def run(code, level="framework", mode="644", more=(), **options):
        mark = f"open({str(tree.path('/tmp/imported'))!r}, 'w')\n"
        tree.file(f"{site}/torch/__init__.py", mark + code, mode)
        arguments = ["--json", "--live", level, "--gpu", "9.0", *more, tree.path("/srv/venv")]
        return cudaudit("scan", *arguments, cache=tree.path("/etc/ld.so.cache"), **options)

    return run


def test_framework_is_imported_only_on_request(tree, scan):
    assert scan("", "gpu").consumer("torch")["live_level"] == "load"
    assert not tree.path("/tmp/imported").exists()
    result = scan("print('noise')")
    assert (result.faults, result.consumer("torch")["live_level"]) == ([], "framework"), result
    assert tree.path("/tmp/imported").exists()
    assert not list(tree.root.rglob("*.pyc"))


@pytest.mark.parametrize(
    ("code", "words"),
    [("raise OSError('no luck')", "OSError: no luck"), ("import os; os.abort()", "crashed")],
)
def test_failure_is_one_finding(scan, code, words):
    (fault,) = scan(code).faults
    assert (fault["id"], fault["consumer"]) == ("probe-failed", "torch")
    assert words in fault["message"]


def test_failure_confirms_the_finding_that_explains_it(tree, scan):
    tree.remove(f"{tree.python.site}/nvidia/*/lib/libcufft.so*")
    (error,) = scan("raise ImportError('libcufft.so.12: cannot open shared object file')").findings(
        "error"
    )
    assert error["id"] != "probe-failed"
    assert "libcufft.so.12: cannot open" in error["live_note"]


def test_other_file_than_predicted_is_reported(tree, scan):
    presets.cuda_libraries(tree, "13.0", "/opt/other", only=["cudart"], links=False)
    other = str(tree.path("/opt/other/libcudart.so.13"))
    (fault,) = scan(f"import ctypes; ctypes.CDLL({other!r})").faults
    assert (fault["live"], fault["paths"]) == ("contradicted", [other])


def test_working_directory_is_not_imported_from(tree, scan):
    tree.file("/root/torch.py", "raise OSError('the wrong torch')")
    assert scan("", cwd=tree.path("/root")).faults == []
    assert tree.path("/tmp/imported").exists()


def test_module_that_anyone_can_write_is_not_run(tree, scan):
    result = scan("", mode="666")
    assert not tree.path("/tmp/imported").exists()
    assert "torch/__init__.py" in str(result.json["notes"])


def test_slow_import_is_a_note(scan):
    result = scan("import time; time.sleep(600)", more=["--probe-timeout", "2"])
    assert result.faults == []
    assert "--probe-timeout gives it longer" in str(result.json["notes"])
