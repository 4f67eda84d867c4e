"""Which code a live scan runs, and what happens when that code misbehaves.

The libraries here leave a file in /tmp when they are loaded. Its owner shows who ran them.
"""

import os
from dataclasses import replace

import pytest

from support import presets
from support.presets.cuda import Release
from support.tree import USERS

PROGRAM = "/opt/app/bin/app"
LEAVE_MARK = 'creat("/tmp/ran", 0644);'


def cudart_that_runs(tree, path, statements, cuda="12.4"):
    elf = Release(cuda).library("cudart")
    code = f"{elf.code}__attribute__((constructor)) static void start(void) {{ {statements} }}"
    tree.elf(path, replace(elf, code=code))


def who_ran(tree):
    mark = tree.path("/tmp/ran")
    # Whoever runs the tests is root inside the tree.
    owners = {uid: name for name, uid in USERS.items()} | {os.geteuid(): "root", 65534: "nobody"}
    return owners[mark.stat().st_uid] if mark.exists() else None


@pytest.fixture
def app(tree):
    presets.application(tree, uses=["cudart"], runpath="$ORIGIN/../lib")
    cudart_that_runs(tree, "/opt/app/lib/libcudart.so.12", LEAVE_MARK)
    return tree


def marked_torch(tree, prefix):
    site = presets.venv(tree, prefix).site
    presets.torch(tree, libraries="bundled")
    cudart_that_runs(tree, f"{site}/torch/lib/libcudart.so.13", LEAVE_MARK, "13.0")


def test_libraries_are_loaded_by_default(app):
    assert app.cudaudit("scan", PROGRAM, inside=True).status == 0
    assert who_ran(app)


@pytest.mark.parametrize("options", [["--static"], ["--live", "none"]])
def test_nothing_runs_in_a_static_scan(app, options):
    assert app.cudaudit("scan", PROGRAM, *options, inside=True).status == 0
    assert who_ran(app) is None


def test_nothing_runs_under_root_option(tree):
    mark = tree.path("/tmp/ran")
    presets.application(tree, uses=["cudart"], runpath="$ORIGIN/../lib")
    statements = 'char *getenv(const char *); creat(getenv("MARK"), 0644);'
    cudart_that_runs(tree, "/opt/app/lib/libcudart.so.12", statements)
    tree.env(MARK=str(mark))
    assert tree.cudaudit("scan", PROGRAM, env={"MARK": mark}).status == 0
    assert not mark.exists()


def test_application_is_never_started(app):
    code = '__attribute__((constructor)) static void start(void) { creat("/tmp/started", 0644); }'
    presets.application(app, uses=["cudart"], runpath="$ORIGIN/../lib", code=code)
    app.scan(PROGRAM, live=True)
    assert who_ran(app)
    assert not app.path("/tmp/started").exists()


def test_interpreter_leaves_before_main(tree):
    marked_torch(tree, "/srv/venv")
    code = 'int main(void) { return creat("/tmp/started", 0644); }'
    tree.elf("/usr/bin/python3.11", program=True, code=code)
    tree.scan("/srv/venv", live=True)
    assert who_ran(tree)
    assert not tree.path("/tmp/started").exists()


def test_root_runs_a_discovered_environment_as_nobody(tree):
    marked_torch(tree, "/home/alice/.venv")
    tree.chown("/home/alice", "alice")
    assert tree.scan(live=True, user="root").consumer("torch")["live_level"] == "load"
    assert who_ran(tree) == "nobody"


@pytest.mark.parametrize(
    ("owner", "target", "runner"),
    [("bob", [], "bob"), ("root", [], "bob"), ("alice", [], None), ("alice", ["/srv/venv"], "bob")],
)
def test_user_loads_another_users_files_only_as_a_target(tree, owner, target, runner):
    marked_torch(tree, "/srv/venv")
    tree.chown("/srv/venv", owner)
    tree.env(PATH="/srv/venv/bin")
    assert tree.scan(*target, live=True, user="bob").consumer("torch")
    assert who_ran(tree) == runner


def test_activation_script_is_not_run(tree):
    prefix = presets.conda_env(tree).prefix
    presets.torch(tree)
    for shell in ("sh", "bash"):
        tree.elf(f"/bin/{shell}", program=True, code=f"int main(void) {{ {LEAVE_MARK} }}")
    tree.file(f"{prefix}/etc/conda/activate.d/x.sh", "export LD_LIBRARY_PATH=$(pwd)\n", "755")
    assert tree.scan(prefix, live=True).consumer("torch")
    assert who_ran(tree) is None


@pytest.mark.parametrize("statements", ["abort();", "raise(11);", "void _exit(int); _exit(0);"])
def test_library_that_ends_the_probe(app, statements):
    cudart_that_runs(app, "/opt/app/lib/libcudart.so.12", statements)
    result = app.scan(PROGRAM, live=True)
    assert [finding["id"] for finding in result.faults] == ["probe-failed"], result
    assert "libcudart" in str(result.faults)


def test_library_that_prints_does_not_spoil_the_report(app):
    noise = LEAVE_MARK + 'dprintf(1, "noise\\n"); dprintf(2, "noise\\n");'
    cudart_that_runs(app, "/opt/app/lib/libcudart.so.12", noise)
    result = app.scan(PROGRAM, live=True)
    assert who_ran(app)
    assert result.faults == []
    assert "noise" not in result.stderr


def test_cuinit_is_not_called_without_a_module(tree):
    """The real cuInit may load modules and create device nodes."""
    presets.venv(tree)
    presets.torch(tree)
    presets.driver_libraries(tree, "580.178.04")
    elf = presets.libcuda("580.178.04")
    elf.code = elf.code.replace("return 100;", f"{LEAVE_MARK} return 100;")
    tree.elf(tree.realpath("/usr/lib/x86_64-linux-gnu/libcuda.so.1"), elf)
    assert tree.cudaudit("scan", "--json", "/srv/venv", inside=True).consumer("torch")
    assert who_ran(tree) is None
