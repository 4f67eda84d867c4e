"""As whom root's probes run, which files stop them, and what a signal leaves behind.

The code here leaves a file in /tmp when it runs. Its owner shows who ran it.
"""

import ctypes
import os
import select
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pytest

from support import presets, sandbox
from support.presets.cuda import Release
from support.program import HANG_LIMIT, PROGRAM, checked, cudaudit, execute, sanitizer_options
from support.tree import INSTALLED_PROGRAM, USERS, Tree

APP, CUDART, OTHER = "/opt/app/bin/app", "/opt/app/lib/libcudart.so.12", "/opt/app/lib/libother.so"
NAMES = {uid: name for name, uid in USERS.items()} | {65534: "nobody"}
LEAVE_MARK = 'creat("/tmp/ran", 0644);'


@pytest.fixture(autouse=True)
def _as_root():
    sandbox.require_root()


def on_load(statements):
    return f"__attribute__((constructor)) static void start(void) {{ {statements} }}"


def cudart_that_runs(tree, statements):
    elf = Release("12.4").library("cudart")
    tree.elf(CUDART, replace(elf, code=elf.code + on_load(statements)))


def who_ran(tree):
    mark = tree.path("/tmp/ran")
    return NAMES[mark.stat().st_uid] if mark.exists() else None


def close_to_all_but(tree, path, user):
    tree.chown(path, user)
    tree.path(path).chmod(0o700)


def assert_stopped(tree, result, words):
    assert who_ran(tree) is None
    assert words in str(result.json["notes"]), result
    assert result.faults == [], result


@pytest.fixture
def app(tree):
    """Its runtime opens a library that no file predicts, and that one leaves the mark."""
    tree.file("/etc/group", "".join(f"{name}:x:{uid}:\n" for name, uid in USERS.items()))
    presets.application(tree, uses=["cudart"], runpath="$ORIGIN/../lib")
    cudart_that_runs(tree, f'void *dlopen(const char *, int); dlopen("{OTHER}", 2);')
    tree.elf(OTHER, soname="libother.so", code=on_load(LEAVE_MARK))
    return tree


@pytest.mark.parametrize("owner", ["root", "alice"])
@pytest.mark.parametrize("other_owner", ["root", "bob"])
def test_what_all_can_read_runs_as_nobody(app, owner, other_owner):
    app.chown("/opt/app", owner)
    app.chown(OTHER, other_owner)
    assert app.scan(APP, live=True).json["notes"] == []
    assert who_ran(app) == "nobody"


@pytest.mark.parametrize("owner", ["root", "alice"])
@pytest.mark.parametrize("closed", ["/opt/app", CUDART])
def test_what_only_its_owner_can_read_runs_as_the_owner(app, owner, closed):
    close_to_all_but(app, closed, owner)
    assert app.scan(APP, live=True).json["notes"] == []
    assert who_ran(app) == owner


@pytest.mark.parametrize("owner", ["root", "alice"])
@pytest.mark.parametrize("change", ["owner", "group", "mode"])
def test_owner_does_not_run_what_a_third_user_can_change(app, owner, change):
    close_to_all_but(app, "/opt/app", owner)
    uid, gid, mode = {
        "owner": (USERS["bob"], -1, 0o755),
        "group": (-1, USERS["bob"], 0o775),
        "mode": (-1, -1, 0o777),
    }[change]
    os.chown(app.path(OTHER), uid, gid)
    app.path(OTHER).chmod(mode)
    assert_stopped(app, app.scan(APP, live=True), f"can change {OTHER}")


@pytest.mark.parametrize("kind", ["--auxiliary", "--filter"])
@pytest.mark.parametrize("owner", ["root", "bob"])
def test_filter_library_is_vetted(app, kind, owner):
    link = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", app.path(CUDART)]
    app.remove(CUDART)
    subprocess.run([*link, f"-Wl,-soname,libcudart.so.12,{kind},{OTHER}"], input=b"", check=True)
    presets.application(app, uses=[], needed=["libcudart.so.12"], runpath="$ORIGIN/../lib")
    close_to_all_but(app, "/opt/app", "root")
    app.chown(OTHER, owner)
    app.scan(APP, live=True)
    assert who_ran(app) == {"root": "root", "bob": None}[owner]


@pytest.mark.parametrize("changed", [None, "/opt/app/helper", "/opt/interpreter"])
def test_helper_and_its_interpreter_are_vetted(app, changed):
    app.elf("/opt/interpreter", program=True, code=f"int main(void) {{ {LEAVE_MARK} }}")
    app.file("/opt/app/helper", "#!/opt/interpreter\n", "755")
    cudart_that_runs(
        app,
        "int fork(void), wait(int *), execle(const char *, const char *, ...);"
        'if (!fork()) execle("/opt/app/helper", "helper", 0L, 0L); wait(0);',
    )
    close_to_all_but(app, "/opt/app", "root")
    if changed:
        app.chown(changed, "bob")
        assert_stopped(app, app.scan(APP, live=True), f"can change {changed}")
    else:
        app.scan(APP, live=True)
        assert who_ran(app) == "root"


def test_open_directory_that_holds_nothing_stops_nothing(app):
    close_to_all_but(app, "/opt/app", "root")
    app.env(LD_LIBRARY_PATH="/tmp")
    assert app.scan(APP, live=True).json["notes"] == []
    assert who_ran(app) == "root"


@pytest.mark.parametrize("user", ["root", "bob"])
@pytest.mark.parametrize("is_too_large", [False, True])
def test_unreadable_accounts_fail_closed(app, user, is_too_large):
    cudart_that_runs(app, LEAVE_MARK)
    close_to_all_but(app, "/opt/app", user)
    app.path(CUDART).chmod(0o775)
    if is_too_large:
        app.file("/etc/passwd", app.path("/etc/passwd").read_text() + "#\n" * (1 << 20))
        assert_stopped(app, app.scan(APP, live=True, user=user), "/etc/passwd")
    else:
        app.scan(APP, live=True, user=user)
        assert who_ran(app) == user


@pytest.mark.parametrize("owner", ["root", "alice"])
def test_vetting_needs_only_the_capabilities_of_a_container(app, owner):
    pr_capbset_drop, dac_read_search, sys_ptrace, sys_admin = 24, 2, 19, 21
    close_to_all_but(app, "/opt/app", owner)
    app.cudaudit("scan", "--static", APP, inside=True)
    enter = sandbox.chroot(app.root)

    def enter_container():
        enter()
        for capability in (dac_read_search, sys_ptrace, sys_admin):
            assert ctypes.CDLL(None).prctl(pr_capbset_drop, capability, 0, 0, 0) == 0

    checked(execute([INSTALLED_PROGRAM, "scan", APP], sanitizer_options(), enter_container))
    assert who_ran(app) == owner


@pytest.fixture
def venv():
    """This machine's Python and an imitation of torch, in a place that all can read."""
    with tempfile.TemporaryDirectory() as directory:
        os.chmod(directory, 0o755)
        tree = Tree(Path(directory, "root"))
        version = "{}.{}".format(*sys.version_info)
        presets.venv(tree, python=version)
        presets.torch(tree)
        tree.link(f"/srv/venv/bin/python{version}", os.path.realpath(sys.executable))
        tree.directory("/scratch", "1777")
        tree.ldconfig()
        yield tree


def python_mark(tree):
    return f"import os; open({str(tree.path('/tmp/ran'))!r}, 'w')\n"


def import_torch(tree, **variables):
    return cudaudit(
        *["scan", "--json", "--live", "framework", "--gpu", "9.0", tree.path("/srv/venv")],
        cache=tree.path("/etc/ld.so.cache"),
        env={"TMPDIR": tree.path("/scratch"), **variables},
    )


@pytest.mark.parametrize(
    ("mode", "owner", "runner"),
    [(0o755, "bob", "nobody"), (0o700, "root", "root"), (0o700, "bob", None)],
)
def test_user_site_of_a_venv_that_does_not_exclude_it(venv, mode, owner, runner):
    site = venv.python.site.replace("/srv/venv", "/home/bob/.local")
    venv.file("/srv/venv/pyvenv.cfg", f"home = {Path(sys.executable).resolve().parent}\n")
    venv.file(f"{site}/mark.pth", python_mark(venv))
    venv.chown("/home/bob", owner)
    venv.path("/srv/venv").chmod(mode)
    import_torch(venv, HOME=venv.path("/home/bob"))
    assert who_ran(venv) == runner


@pytest.mark.parametrize("owner", ["root", "bob"])
def test_module_on_a_path_that_python_code_adds_is_vetted(venv, owner):
    code = f"import sys; sys.path.append({str(venv.path('/opt/extra'))!r}); import extra"
    venv.file(f"{venv.python.site}/torch/__init__.py", code)
    venv.file("/opt/extra/extra.py", python_mark(venv))
    venv.chown("/opt/extra/extra.py", owner)
    close_to_all_but(venv, "/srv/venv", "root")
    if owner == "root":
        assert import_torch(venv).consumer("torch")["live_level"] == "framework"
        assert who_ran(venv) == "root"
    else:
        assert_stopped(venv, import_torch(venv), "extra.py")


def test_module_that_is_closed_to_nobody_is_no_fault(venv):
    venv.file(f"{venv.python.site}/torch/__init__.py", "import torch.part")
    venv.file(f"{venv.python.site}/torch/part.py", python_mark(venv), "600")
    assert import_torch(venv).faults == []
    assert who_ran(venv) == "root"


def test_scratch_home_is_writable_and_removed_without_following_links(venv):
    venv.file("/opt/kept/file")
    code = f"""import os
assert os.environ['HOME'].startswith({str(venv.path("/scratch"))!r})
os.chdir(os.environ['HOME'])
for _ in range(100):
    os.symlink({str(venv.path("/opt/kept"))!r}, 'link')
    os.mkdir('deeper')
    os.chdir('deeper')
"""
    venv.file(f"{venv.python.site}/torch/__init__.py", code + python_mark(venv))
    assert import_torch(venv).faults == []
    assert who_ran(venv) == "nobody"
    assert not list(venv.path("/scratch").iterdir())
    assert venv.path("/opt/kept/file").exists()


@contextmanager
def waiting_scan(tree, number, disposition):
    """A scan whose import has forked. Gives the scan, and a pipe that both processes hold open."""
    pipe = tree.path("/tmp/pipe")
    os.mkfifo(pipe)
    pipe.chmod(0o666)
    code = f"""import os, time
pipe = os.open({str(pipe)!r}, os.O_WRONLY)
if not os.fork():
    os.write(pipe, b'x')
while os.path.exists({str(pipe)!r}):
    time.sleep(0.01)
"""
    tree.file(f"{tree.python.site}/torch/__init__.py", code)
    isolate = sandbox.with_loader_cache(tree.path("/etc/ld.so.cache"))

    def enter():
        isolate()
        signal.signal(number, disposition)

    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    line = [PROGRAM, "scan", "--live", "framework", "--gpu", "9.0", tree.path("/srv/venv")]
    env = sanitizer_options() | {"TMPDIR": str(tree.path("/scratch"))}
    with subprocess.Popen(line, env=env, preexec_fn=enter, cwd=tree.path("/tmp")) as scan:
        try:
            assert next_from(reader) == b"x"
            yield scan, reader
        finally:
            pipe.unlink(missing_ok=True)
            os.close(reader)


def next_from(reader):
    assert select.select([reader], [], [], HANG_LIMIT)[0], "the probe's processes hang on"
    return os.read(reader, 1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT])
def test_signal_ends_the_whole_group_and_removes_the_home(venv, number):
    with waiting_scan(venv, number, signal.SIG_DFL) as (scan, reader):
        assert list(venv.path("/scratch").iterdir())
        scan.send_signal(number)
        assert scan.wait(HANG_LIMIT) == -number
        assert next_from(reader) == b""
    assert not list(venv.path("/scratch").iterdir())


def test_ignored_signal_ends_nothing(venv, capfd):
    with waiting_scan(venv, signal.SIGHUP, signal.SIG_IGN) as (scan, _):
        scan.send_signal(signal.SIGHUP)
    assert scan.returncode == 0
    assert "was only imported" in capfd.readouterr().out
