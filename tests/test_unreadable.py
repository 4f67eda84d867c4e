"""Could not read is not absent: failed calls, permissions, limits and hung mounts."""

import os
import random
import resource
import sys

import pytest

from support import Fixture, presets, sandbox
from support.failing_calls import calls_in, each_failure, traced, wrong_with
from support.fixing import THOROUGH, snapshot
from support.program import PROGRAM, checked, execute, is_sanitized, sanitizer_options

APP, LIB = "/opt/app/bin/app", "/opt/app/lib"
CUFFT = f"{LIB}/libcufft.so.11"


@pytest.fixture
def app(tree):
    presets.cuda_libraries(tree, "12.4", LIB, only=["cudart", "cufft"])
    presets.application(tree, uses=["cudart", "cufft"], runpath=LIB)
    tree.ldconfig()
    return tree


def notes(result):
    return "\n".join(f"{note['path']}: {note['message']}" for note in result.json["notes"])


def sweep(tree, targets, most=None):
    log = tree.root.with_name("calls")
    arguments = ["scan", "--json", *tree.root_options(), *targets]
    healthy = traced(arguments, log)
    assert not healthy.faults
    calls = calls_in(log, [tree.root])
    assert {"openat", "mmap", "read", "getdents64", "readlink"} <= {call[0] for call in calls}
    if most and not THOROUGH:
        calls = random.Random(14).sample(calls, most)
    wrongs = [
        f"{what}: {wrong}"
        for what, result in each_failure(arguments, log, calls, every_error=THOROUGH)
        if (wrong := wrong_with(result, healthy, is_whole_scan=not targets))
    ]
    assert not wrongs, "\n".join(wrongs)


def test_no_failed_call_makes_a_program_broken(app):
    app.truncate(CUFFT, 8 << 20)  # large files are read in parts
    sweep(app, [APP], most=40)


@pytest.mark.parametrize(
    "name",
    [
        "loading/cudnn9-rival-on-path",
        "healthy/conda-cudnn8-found-through-the-interpreter",
        "healthy/gpu-server-with-several-copies",
    ],
)
def test_no_failed_call_makes_a_fixture_broken(tree, name):
    fixture = Fixture.load(name)
    fixture.build(tree, healthy=True).ldconfig()
    sweep(tree, fixture.arguments(healthy=True), most=15)


def failing(tree, path, *arguments, call="openat", when="1+"):
    """Runs a command for which one path of the tree gives an I/O error."""
    options = ["-f", "-P", tree.path(path), "-e", f"inject={call}:error=EIO:when={when}"]
    return traced([*arguments, *tree.root_options()], tree.root.with_name("calls"), *options)


def test_failure_in_one_environment_leaves_the_other_judged(tree):
    for prefix in ("/srv/a", "/srv/b"):
        site = presets.venv(tree, prefix).site
        presets.torch(tree)
    tree.remove("/srv/a/lib/*/site-packages/nvidia/cudnn/lib/libcudnn.so.9")
    tree.ldconfig()
    unread = f"{site}/nvidia/cudnn/lib/libcudnn.so.9"
    result = failing(tree, unread, "scan", "--json", "/srv")
    assert result.consumer("torch", environment="/srv/a")["verdict"] == "broken"
    assert result.consumer("torch", environment="/srv/b")["verdict"] == "unknown"
    assert f"{unread}: cannot be read: Input/output error" in notes(result)


def test_why_names_the_failed_read(app):
    result = failing(app, app.realpath(CUFFT), "why", "--for", APP)
    assert (result.status, result.stdout) == (2, "")
    assert "Input/output error" in result.stderr


def test_fix_changes_nothing_after_a_failed_read(app):
    app.remove(f"{LIB}/libcudart.so.12")
    before = snapshot(app.root)
    result = failing(app, app.realpath(CUFFT), "fix", "--symlinks", "--yes", "/opt/app")
    assert result.status == 2
    assert "Input/output error" in result.stderr
    assert snapshot(app.root) == before
    assert app.cudaudit("fix", "--symlinks", "--yes", "/opt/app").status == 0
    assert app.path(f"{LIB}/libcudart.so.12").exists()


@pytest.mark.parametrize("live", [False, True])
def test_library_closed_to_its_user_is_a_permission(app, live):
    assert not app.scan(APP, user="alice", live=live).faults
    real = app.realpath(CUFFT)
    app.path(real).chmod(0o600)
    assert app.run(APP, user="alice").status != 0
    (finding,) = app.scan(APP, user="alice", live=live).faults
    assert (finding["id"], finding["severity"]) == ("library-unreadable", "error")
    assert [remedy["commands"] for remedy in finding["remedies"]] == [[f"sudo chmod a+r {real}"]]


@pytest.mark.parametrize("closed", [CUFFT, LIB])
def test_another_users_private_files_leave_it_unknown(app, closed):
    app.chown("/opt/app", "bob")
    app.path(app.realpath(closed)).chmod(0o700)
    assert not app.scan(APP, user="bob").faults
    result = app.scan(APP, user="alice")
    assert not result.faults
    assert result.consumer("app")["verdict"] == "unknown"
    assert "Permission denied" in notes(result)


def test_private_places_that_play_no_part_change_nothing(tree):
    site = presets.venv(tree).site
    presets.torch(tree)
    tree.directory(f"{site}/secrets", "700")
    tree.directory("/root", "700")
    tree.env(PATH="/root/bin:/usr/bin", HOME="/root")
    result = tree.scan("/srv/venv", user="alice")
    assert result.consumer("torch")["verdict"] == "ok", notes(result)
    tree.remove(f"{site}/nvidia/cudnn/lib/libcudnn.so.9")
    assert tree.scan("/srv/venv", user="alice").consumer("torch")["verdict"] == "broken"


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("A=1\n" * 1000, None),
        ("A=1\n" * 1001, "limit of 1000 assignments"),
        ("source /etc/os-release\n" * 17, "limit of 16 files"),
        ("#" * (2 << 20), "File too large"),
    ],
    ids=["within", "assignments", "sourced", "size"],
)
def test_activation_script_past_its_limit(tree, script, cause):
    prefix = presets.conda_env(tree).prefix
    presets.torch(tree)
    tree.file(f"{prefix}/etc/conda/activate.d/long.sh", script)
    result = tree.scan(prefix)
    assert result.consumer("torch")["verdict"] == ("unknown" if cause else "ok")
    assert not cause or cause in notes(result)


def limited(kind, size, enter=None):
    if kind == resource.RLIMIT_AS and is_sanitized():
        pytest.skip("ASan reserves terabytes")

    def limit():
        if enter:
            enter()
        resource.setrlimit(kind, (size, size))

    return limit


def test_library_larger_than_the_address_space(app):
    app.truncate(CUFFT, 4 << 30)
    command = [PROGRAM, "scan", "--json", *app.root_options(), APP]
    result = checked(execute(command, {}, limited(resource.RLIMIT_AS, 64 << 20)))
    assert result.consumer("app")["verdict"] == "ok"


def test_probe_that_runs_out_of_address_space_is_no_finding(app):
    app.elf(app.realpath(CUFFT), soname="libcufft.so.11", code="char large[1 << 30];")
    presets.application(app, needed=["libcufft.so.11"], runpath=LIB)
    assert app.scan(APP, live=True).consumer("app")["live_level"] == "load"
    enter = limited(resource.RLIMIT_AS, 256 << 20, sandbox.chroot(app.root))
    result = checked(execute(["/usr/bin/cudaudit", "scan", "--json", APP], {}, enter))
    assert not result.faults
    assert "ulimit -v 262144" in notes(result)


@pytest.mark.parametrize("descriptors", [4, 5])
def test_few_descriptors_give_no_false_error(app, descriptors):
    if is_sanitized():
        pytest.skip("the sanitizers need descriptors of their own")
    command = [PROGRAM, "scan", "--json", *app.root_options(), APP]
    enter = limited(resource.RLIMIT_NOFILE, descriptors)
    result = checked(execute(command, sanitizer_options(), enter))
    assert result.status == 2 or not result.faults


def test_named_target_touches_no_other_home(app):
    app.remove(f"{LIB}/libcufft.so*")  # which starts the search for another copy
    log = app.root.with_name("calls")
    assert traced(["scan", *app.root_options(), APP], log).status == 1
    assert f"{app.root}/home/bob" not in log.read_text()
    traced(["scan", *app.root_options()], log)
    assert f"{app.root}/home/bob" in log.read_text()


# A FUSE mount that no server ever answers.
HANG = """
import ctypes, os, subprocess, sys
options = b"fd=%d,rootmode=40000,user_id=0,group_id=0" % os.open("/dev/fuse", os.O_RDWR)
if ctypes.CDLL(None).mount(b"hung", sys.argv[1].encode(), b"fuse", 0, options):
    sys.exit(77)
sys.exit(subprocess.run(sys.argv[2:]).returncode)
"""


def test_hung_home_costs_a_note(tree):
    sandbox.require_root()
    if not os.access("/dev/fuse", os.R_OK | os.W_OK):
        pytest.skip("there is no /dev/fuse")
    site = presets.venv(tree, "/home/alice/venv").site
    presets.torch(tree)
    tree.remove(f"{site}/nvidia/cudnn/lib/libcudnn.so.9")
    tree.ldconfig()
    scan = [PROGRAM, "scan", "--json", *tree.root_options()]
    command = [sys.executable, "-c", HANG, tree.path("/home/bob"), *scan]
    result = execute(command, sanitizer_options(), sandbox.private_mounts())
    if result.status == 77:
        pytest.skip("FUSE may not be mounted")
    assert "/home/bob: did not answer within 5 s" in notes(checked(result))
    assert result.consumer("torch")["verdict"] == "broken"


@pytest.mark.parametrize("condarc", ["/home/alice/.condarc", "/etc/conda/.condarc"])
def test_condarc_is_expanded_for_its_user(tree, condarc):
    prefix = presets.conda_env(tree, "/data/alice/envs/ml").prefix
    presets.torch(tree)
    tree.env(USER="root", HOME="/root")
    assert not tree.scan().json["consumers"]
    tree.file(condarc, "envs_dirs:\n  - /data/$USER/envs\n")
    assert tree.scan().consumer("torch")["environment"] == prefix


@pytest.mark.parametrize(
    "text",
    ["envs_dirs: " + "[" * 200_000, "".join(f"- &a{n} x\n" for n in range(60_000))],
    ids=["nesting", "anchors"],
)
def test_yaml_past_its_limits_is_not_parsed(tree, tmp_path, text):
    tree.file("/home/bob/.condarc", text)
    assert "than the limit" in notes(tree.scan())
    (tmp_path / "deep.yaml").write_text(text)
    result = tree.cudaudit("scan", "--knowledge", tmp_path / "deep.yaml")
    assert result.status == 2
    assert "deep.yaml:" in result.stderr
    assert "limit" in result.stderr
