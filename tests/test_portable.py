"""What lets one file run on any server: no newer glibc, and no use of the disk."""

import subprocess

import pytest

from support import presets
from support.elf import REPOSITORY, Elf
from support.program import PROGRAM


@pytest.mark.parametrize(
    ("probe", "words"),
    [
        (None, "runs on glibc 2.28"),
        (Elf(imports={"libc.so.6@GLIBC_2.28": ["fcntl64"]}), "runs on glibc 2.28"),
        (Elf(imports={"libc.so.6@GLIBC_2.34": ["dlclose"]}), "needs GLIBC_2.34"),
        (Elf(needed=["libgcc_s.so.1"]), "needs libgcc_s.so.1"),
    ],
)
def test_probe_needs_nothing_newer_than_the_oldest_glibc(tree, probe, words):
    path = tree.path("/probe.so") if probe else PROGRAM.with_name("probe.so")
    if probe:
        tree.elf("/probe.so", probe)
    elif not path.exists():
        pytest.skip("the program under test is not in its build directory")
    tree.elf("/needs-nothing", libc=False)
    command = [REPOSITORY / "tools/check-portable.sh", tree.path("/needs-nothing"), path]
    done = subprocess.run(command, capture_output=True, text=True)
    assert words in done.stdout + done.stderr
    assert (done.returncode == 0) == words.startswith("runs")


def test_probe_needs_no_tmp(tree):
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib")
    presets.application(tree, uses=["cudart"], runpath="$ORIGIN/../lib")
    tree.remove("/tmp")
    assert tree.scan("/opt/app/bin/app", live=True).consumer("app")["live_level"] == "load"
