"""diff --hook, and the conda script. tests/packaging runs it under real package managers."""

import json
import os

from support import presets
from support.elf import REPOSITORY
from support.fleet import arch_with_cudnn8, downgrade_cudnn, replace_cudnn, run
from support.program import PROGRAM

STORED = "/var/lib/cudaudit/last-report.json"


def hook(tree, *args, **options):
    result = tree.cudaudit("diff", "--hook", *args, **options)
    assert result.status == 0
    return result.stdout + result.stderr


def test_it_speaks_once_of_a_break_and_once_of_the_healing(tree):
    arch_with_cudnn8(tree)
    assert hook(tree) == hook(tree) == ""
    downgrade_cudnn(tree)
    with tree.path(STORED).open() as reader:
        broken = hook(tree)
        assert "library-missing" not in reader.read(), "the report was rewritten in place"
    assert "new error[library-missing]" in broken
    assert len(broken.splitlines()) <= 12
    assert hook(tree) == ""
    details = tree.cudaudit("diff", STORED.replace("last", "previous"), STORED)
    assert "8.0.2 -> 7.6.5" in details.stdout
    replace_cudnn(tree, "8.0.2", "11.0")
    assert "gone error[library-missing]" in hook(tree)
    assert sorted(os.listdir(tree.path(STORED).parent)) == [
        "last-report.json",
        "previous-report.json",
    ]


def test_it_watches_installed_programs(tree):
    presets.cuda_libraries(tree, "12.4", "/usr/lib", only=["cudart"])
    presets.application(tree, "/usr/bin/app", uses=["cudart"])
    assert hook(tree) == ""
    tree.remove("/usr/lib/libcudart*")
    tree.ldconfig()
    assert "new error[library-missing]: app needs" in hook(tree)


def test_a_harmless_upgrade_is_silent(tree):
    arch_with_cudnn8(tree)
    hook(tree)
    replace_cudnn(tree, "8.0.5", "11.0")
    assert hook(tree) == ""
    assert "libcudnn.so.8.0.5" in tree.path(STORED).read_text()


def test_it_loads_nothing_and_ignores_who_calls(tree):
    presets.driver(tree)
    presets.venv(tree, "/root/venv")
    presets.torch(tree)
    presets.cudnn(tree, "9.14.0", "13.0", "/opt/cudnn/lib")
    tree.file("/root/.conda/environments.txt", "/root/venv\n")
    hook(tree, inside=True)
    tree.env(LD_LIBRARY_PATH="/opt/cudnn/lib")
    assert hook(tree, "--live", "load", inside=True) == ""
    consumers = json.loads(tree.path(STORED).read_text())["consumers"]
    assert {consumer["live_level"] for consumer in consumers} == {None}
    assert "family-split" in hook(tree, "--setenv", "LD_LIBRARY_PATH=/opt/cudnn/lib", inside=True)


def test_trouble_with_the_stored_report_fails_nothing(tree):
    tree.file(STORED, '{"schema": 1, "libr')
    assert "is cut short" in hook(tree)
    assert hook(tree) == ""
    tree.remove("/var/lib/cudaudit")
    tree.file("/var/lib/cudaudit")
    assert "cannot be stored" in hook(tree)


def test_a_check_that_hangs_is_given_up(tree):
    tree.directory(os.path.dirname(STORED))
    os.mkfifo(tree.path(STORED))
    assert "given up after 1 s" in hook(tree, "--hook-timeout", "1")


def test_the_conda_script_is_safe_to_source(tree, tmp_path):
    presets.conda_env(tree, "/opt/env")
    presets.torch(tree)
    tree.ldconfig()
    wrapper = tmp_path / "cudaudit"
    wrapper.write_text(f'#!/bin/sh\nexec "{PROGRAM}" "$@" --root "{tree.root}" --hook-timeout 99\n')
    wrapper.chmod(0o755)
    script = REPOSITORY / "packaging/hooks/zz-cudaudit.sh"
    variables = {"PATH": f"{tmp_path}:/usr/bin:/bin", "CONDA_PREFIX": "/opt/env"}

    def activate():
        return run("sh", "-euc", f'. "{script}" >/dev/null; echo active', env=variables)

    assert activate() == "active\n"
    tree.remove(f"{tree.python.site}/nvidia/cudnn/lib/libcudnn.so.9")
    output = activate()
    assert "new error" in output
    assert output.endswith("active\n")
    assert not tree.path(STORED).exists()
