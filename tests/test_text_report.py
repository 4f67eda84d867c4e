"""The report that people read."""

import contextlib
import os
import pty
import re
import subprocess
import termios
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import Fixture, overlong_lines, presets

COLOUR = re.compile(r"\x1b\[[\d;]*m")


@pytest.fixture
def broken(tree):
    return Fixture.load("loading/cudnn9-rival-on-path").build(tree)


def on_terminal(tree, *arguments, width=0, **variables):
    """What a scan prints when stdout is a terminal."""
    master, slave = pty.openpty()
    termios.tcsetwinsize(slave, (24, width))

    def read():
        output = b""
        # Linux ends a terminal's output with EIO.
        with contextlib.suppress(OSError):
            while chunk := os.read(master, 4096):
                output += chunk
        os.close(master)
        return output.decode().replace("\r\n", "\n")

    with ThreadPoolExecutor(1) as pool:
        output = pool.submit(read)
        try:
            tree.cudaudit("scan", *arguments, stdout=slave, env={"TERM": "xterm", **variables})
        finally:
            os.close(slave)
        return output.result()


def test_cause_and_remedy_come_first_then_the_verdicts(broken):
    text = broken.cudaudit("scan", "/srv/venv").stdout
    cause, summary = text.split("\nDriver ")
    assert cause.startswith("error[family-split]")
    assert "  fix: " in cause
    assert all(word in summary for word in ("580.178.04", "H200", "2.11.0+cu130", "broken"))
    assert all(word in cause for word in ("9.14.0", "9.19.0", "LD_LIBRARY_PATH"))


def test_healthy_report_fits_one_screen(tree):
    Fixture.load("healthy/gpu-server-with-several-copies").build(tree)
    text = tree.cudaudit("scan").stdout
    assert len(text.splitlines()) <= 24
    assert all(word in text for word in ("torch", "jax", "ok"))


@pytest.mark.parametrize(
    "name",
    [
        "loading/cudnn9-rival-on-path",
        "loading/old-nvjitlink-under-torch",
        "loading/tensorflow-run-path-omits-cusolver",
        "loading/flash-attn-for-other-cxx-abi",
        "matrix/tensorflow-rebuilt-for-newer-cuda",
        "packages/nccl-for-two-cuda-majors",
    ],
)
def test_findings_fit_100_columns(tree, name):
    fixture = Fixture.load(name)
    text = fixture.build(tree).cudaudit("scan", *fixture.scan).stdout
    assert re.search(r"(error|warning)\[", text)
    assert overlong_lines(text) == []


def test_table_fits_100_columns_with_a_long_environment_name(tree):
    prefix = "/srv/" + "a-rather-long-directory/" * 5 + "venv"
    presets.venv(tree, prefix)
    presets.torch(tree)
    text = tree.cudaudit("scan", prefix).stdout
    assert prefix in text.splitlines()
    assert "torch" in text
    assert overlong_lines(text) == []


def test_prose_follows_the_terminals_width(broken):
    def headline(text):
        return text.splitlines()[0]

    narrow, wide = (on_terminal(broken, "/srv/venv", width=n, NO_COLOR="1") for n in (60, 200))
    assert len(headline(narrow)) <= 60 < 100 < len(headline(wide)) <= 200
    piped = broken.cudaudit("scan", "/srv/venv", env={"COLUMNS": "60"}).stdout
    assert piped == narrow


def test_row_says_that_there_is_no_gpu(tree):
    presets.venv(tree)
    presets.torch(tree)
    text = tree.cudaudit("scan", "/srv/venv", inside=True).stdout
    assert re.search(r"torch .* ok \(no GPU\)$", text, re.M)
    assert text.endswith("loaded, none tried on a GPU.\n")


def test_colour_only_on_a_terminal(broken):
    plain = broken.cudaudit("scan", "/srv/venv", env={"TERM": "xterm"}).stdout
    coloured = on_terminal(broken, "/srv/venv")
    assert "\x1b" not in plain
    assert COLOUR.search(coloured)
    assert COLOUR.sub("", coloured).split() == plain.split()


@pytest.mark.parametrize(("value", "coloured"), [("1", False), ("", True)])
def test_no_color(broken, value, coloured):
    text = on_terminal(broken, "/srv/venv", NO_COLOR=value)
    assert "family-split" in text
    assert ("\x1b" in text) == coloured


def test_json_on_a_terminal_has_no_colour(broken):
    text = on_terminal(broken, "/srv/venv", "--json")
    assert text.startswith("{")
    assert "\x1b" not in text


@pytest.mark.parametrize("name", ["x" * 90 + "'$(>MARK)", "a b " * 30 + "c", "bell\a%s"])
def test_commands_can_be_pasted_and_paths_stay_whole(tree, tmp_path, name):
    directory = f"/opt/{name}"
    tree.elf(f"{directory}/libcufft.so.11.2.1.3", soname="libcufft.so.11")
    text = tree.cudaudit("scan", directory).stdout
    (finding,) = tree.scan(directory).faults
    (command,) = finding["remedies"][-1]["commands"]
    assert any(line.endswith(f": {command}") for line in text.splitlines())
    assert finding["paths"][0].replace("\a", "\\x07") in text
    script = 'ln() { printf %s "$3"; }; ' + command
    shown = subprocess.run(["/bin/sh", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert shown.stdout == f"{directory}/libcufft.so.11"
    assert not (tmp_path / "MARK").exists()


def test_only_the_text_shortens_details(broken):
    (finding,) = broken.scan("/srv/venv").findings(id="family-split")
    assert len(finding["details"]) > 5
    assert all(detail["path"] for detail in finding["details"])
    assert re.search(r"and \d more", broken.cudaudit("scan", "/srv/venv").stdout)
    verbose = broken.cudaudit("scan", "/srv/venv", "--verbose").stdout.split("error[")[1]
    assert all(detail["path"] in verbose for detail in finding["details"])


def test_warning_comes_first_if_there_is_no_error(tree):
    Fixture.load("packages/cpu-torch-beside-a-gpu").build(tree)
    text = tree.cudaudit("scan", "/srv/venv").stdout
    assert text.startswith("warning[cpu-only-build]")
    assert text.count("warning[") == 1


@pytest.mark.parametrize("name", ["cudnn9-rival-on-path", "onnxruntime-wheels-off-path"])
def test_files_of_one_place_share_a_paragraph(tree, name):
    Fixture.load(f"loading/{name}").build(tree)
    details = tree.cudaudit("scan", "/srv/venv").stdout.split("  fix: ")[0]
    assert "likewise libcu" in details
    assert len(re.findall(r"^  /", details, re.M)) <= 2
    assert "9.14.0 (9.14.0)" not in details


@pytest.mark.parametrize("width", [60, 80, 120])
def test_table_follows_the_width(tree, width):
    Fixture.load("packages/torchvision-for-another-torch").build(tree)
    text = tree.cudaudit("scan", "/srv/venv", env={"COLUMNS": str(width)}).stdout
    table = text.split("\nDriver ")[1]
    assert "/srv/venv" in table
    assert max(len(line) for line in table.splitlines()) <= width


def test_gpu_that_was_only_named_was_not_tried(tree):
    presets.venv(tree)
    presets.torch(tree)
    text = tree.cudaudit("scan", "/srv/venv", "--gpu", "9.0", inside=True).stdout
    assert text.endswith("none tried on a GPU.\n")
