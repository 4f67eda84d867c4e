"""`--pid`, on a process in a mount namespace and a root of its own, as in a container."""

import contextlib
import os
import subprocess

import pytest

from support import presets, sandbox
from support.program import cudaudit

PROGRAM = "/opt/app/bin/app"
WAIT = r"""long read(int, void *, long);
int main(int count, char **names) {
    for (int i = 1; i < count; i++)
        if (!dlopen(names[i], RTLD_NOW)) return 1;
    dprintf(1, "ready\n");
    return read(0, &count, 1);
}"""


@contextlib.contextmanager
def running(tree, *command):
    tree.ldconfig()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    enter = sandbox.chroot(tree.root)
    with subprocess.Popen(command, env=tree.environment, preexec_fn=enter, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        yield lambda *options: cudaudit("scan", "--json", "--pid", process.pid, *options)


def paths_of(consumer):
    return {load["name"]: load["path"] for load in consumer["loads"]}


@pytest.fixture
def app(tree):
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib")
    presets.application(tree, uses=["cudart", "cublas"], runpath="$ORIGIN/../lib", code=WAIT)
    return tree


def test_healthy_process_is_seen_from_inside(app):
    with running(app, PROGRAM, "libcufft.so.11") as scan:
        result = scan()
    assert result.faults == []
    assert paths_of(result.consumer("app"))["libcufft.so.11.2.1.3"].startswith("/opt/app/lib/")


def test_its_environment_counts_and_its_mappings_confirm(app):
    presets.cuda_libraries(app, "12.8", "/opt/other", only=["cublasLt"])
    app.env(LD_LIBRARY_PATH="/opt/other")
    with running(app, PROGRAM) as scan:
        (fault,), (static,) = scan().faults, scan("--static").faults
    assert (fault["id"], fault["live"], static["live"]) == ("family-split", "confirmed", "not-run")
    assert (fault["evidence"], static["evidence"]) == ("observed", "proved")
    assert "LD_LIBRARY_PATH" in str(fault)


def test_what_is_mapped_wins_over_what_a_search_finds_now(app):
    app.env(LD_LIBRARY_PATH="/opt/other")
    with running(app, PROGRAM) as scan:
        presets.cuda_libraries(app, "12.8", "/opt/other", only=["cublasLt"])
        result = scan()
    assert result.faults == []
    assert paths_of(result.consumer("app"))["libcublasLt.so.12"].startswith("/opt/app/lib/")


@pytest.mark.parametrize("change", ["replaced", "written to"])
def test_library_that_changed_on_disk(app, change):
    path = app.realpath("/opt/app/lib/libcudart.so.12")
    with running(app, PROGRAM) as scan:
        if change == "replaced":
            app.copy(path, path)
        else:
            later = app.path(path).stat().st_mtime + 3600
            os.utime(app.path(path), (later, later))
        (fault,) = scan().faults
    assert (fault["id"], fault["paths"]) == ("library-replaced", [path])
    assert change in str(fault["details"])


def test_python_is_judged_as_the_frameworks_that_it_imported(tree):
    site = presets.venv(tree).site
    presets.torch(tree)
    presets.jax(tree)
    tree.elf("/usr/bin/python3.11", program=True, exports=["Py_Initialize"], code=WAIT)
    with running(tree, "/srv/venv/bin/python", f"{site}/torch/lib/libtorch_global_deps.so") as scan:
        assert [consumer["name"] for consumer in scan().json["consumers"]] == ["torch"]
    with running(tree, "/srv/venv/bin/python") as scan:
        result = scan()
    assert [consumer["name"] for consumer in result.json["consumers"]] == ["jax", "torch"]
    assert "no CUDA library" in str(result.json["notes"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--pid", "99999999"], "no such process"),
        (["--pid", "12x"], "number of a process"),
        (["--pid", "0"], "number of a process"),
        (["--pid", "1", "--root", "/"], "exclude each other"),
    ],
)
def test_bad_pid(options, words):
    result = cudaudit("scan", *options)
    assert result.status == 2
    assert words in result.stderr
