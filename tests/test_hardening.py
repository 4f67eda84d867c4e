"""Hostile names, oversized files and outputs that cannot be written."""

import os
import re
import resource
import subprocess
import threading

import pytest

from support import Fixture, cudaudit, presets
from support.program import PROGRAM, is_sanitized

HOSTILE = "a\x1b[31m\nb\r'\"$(touch pwned)`\udcff\u009b\u202e*"
RAW_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e\udc80-\udcff]")


def formats_of(command):
    line = re.search(r"--format FORMAT +(.*)", cudaudit(command, "--help").stdout)
    return line[1].split(", ")


@pytest.fixture
def hostile(tree):
    """A broken environment whose path, rival directory and version are all hostile."""
    presets.driver(tree)
    python = presets.venv(tree, f"/srv/{HOSTILE}".replace("*", ""))
    presets.torch(tree)
    presets.cudnn(tree, "9.14.0", "13.0", f"/opt/{HOSTILE}")
    tree.env(LD_LIBRARY_PATH=f"/opt/{HOSTILE}")
    tree.file(
        f"{python.site}/torch/version.py", "__version__ = '2.11.0+\x1b]0;x\x07'\ncuda = '13.0'\n"
    )
    return python.prefix


@pytest.mark.parametrize("command", ["scan", "why"])
def test_hostile_text_stays_text_in_every_format(tree, hostile, command):
    target = ["--for", hostile] if command == "why" else [hostile]
    for name in formats_of(command):
        result = tree.cudaudit(command, "--format", name, "--verbose", *target)
        assert "torch" in result.stdout, (name, result)
        assert not RAW_CONTROLS.search(result.stdout + result.stderr), name


def test_printed_command_names_a_hostile_path_exactly(tree, tmp_path):
    directory = f"/opt/{HOSTILE}"
    tree.link(f"{directory}/libcudnn.so.9", "gone")
    (finding,) = tree.scan(directory).findings(id="link-dangling")
    (command,) = finding["remedies"][-1]["commands"]
    echoed = subprocess.run(
        ["bash", "-c", f'rm() {{ printf %s "$1"; }}; {command}'], cwd=tmp_path, capture_output=True
    )
    assert echoed.stdout == os.fsencode(f"{directory}/libcudnn.so.9")
    assert not (tmp_path / "pwned").exists()


def capped():
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
    if not is_sanitized():  # ASan reserves terabytes
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))


def scan_capped(tree, *targets):
    tree.ldconfig()
    command = [PROGRAM, "scan", *tree.root_options(), "--verbose", *targets]
    done = subprocess.run(command, preexec_fn=capped, capture_output=True, text=True)
    assert done.returncode in (0, 1), done.stderr
    return " ".join(done.stdout.split())


@pytest.mark.parametrize(
    "name", ["torch-2.11.0.dist-info/RECORD", "huge.pth", "../../../pyvenv.cfg"]
)
def test_oversized_metadata_is_refused_unread(tree, name):
    site = presets.venv(tree).site
    presets.torch(tree)
    with open(tree.path(site) / name, "ab") as file:
        file.truncate(8 << 30)
    assert f"{os.path.basename(name)}: cannot be read: File too large" in scan_capped(
        tree, "/srv/venv"
    )


@pytest.mark.parametrize(
    "script",
    [
        "".join(f"V{n}=x\n" for n in range(100_000)),
        "export LD_LIBRARY_PATH=/a:/b\n" + "LD_LIBRARY_PATH+=:$LD_LIBRARY_PATH\n" * 900,
        "A=" + "${A:-" * 150_000,
    ],
    ids=["many", "doubling", "nested"],
)
def test_runaway_activation_script_is_bounded(tree, script):
    prefix = presets.conda_env(tree).prefix
    presets.torch(tree)
    tree.file(f"{prefix}/etc/conda/activate.d/runaway.sh", script)
    assert "torch 2.11.0" in scan_capped(tree, prefix)


def test_full_disk_is_an_error(tree):
    with open("/dev/full", "w") as full:
        result = tree.cudaudit("scan", "--json", stdout=full)
    assert result.status == 2
    assert "No space left on device" in result.stderr


def test_closed_pipe_ends_quietly(tree):
    reader, writer = os.pipe()
    os.close(reader)
    result = tree.cudaudit("scan", "--json", stdout=writer)
    os.close(writer)
    assert (result.status, result.stderr) == (2, "")


def test_files_that_shrink_and_vanish_during_scans(tree):
    Fixture.load("loading/cudnn9-rival-on-path").build(tree, healthy=True)
    tree.scan("/srv/venv")
    libraries = {p: p.read_bytes() for p in tree.path("/srv/venv").rglob("lib*.so*") if p.is_file()}
    done = threading.Event()

    def churn():
        while not done.is_set():
            for path, content in libraries.items():
                path.unlink()  # first, since it may be a hard link into the builder's cache
                path.write_bytes(content)
                os.truncate(path, 100)
                path.write_bytes(content)

    thread = threading.Thread(target=churn)
    thread.start()
    try:
        reports = [tree.scan("/srv/venv").json for _ in range(25)]
    finally:
        done.set()
        thread.join()
    assert all(report["consumers"] for report in reports)
