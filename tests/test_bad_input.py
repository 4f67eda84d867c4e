"""Bad input is named and passed over, and what could not be read never counts as healthy."""

import json
import os
import random
import re
import struct

import pytest

from support import cudaudit, presets

CUBLAS = "/opt/app/lib/libcublas.so.12"
PROGRAM = "/opt/app/bin/app"


@pytest.fixture
def app(tree):
    presets.cuda_libraries(tree, "12.4", "/opt/app/lib", links=False)
    presets.application(tree, uses=["cublas", "cudart"], runpath="$ORIGIN/../lib")
    tree.ldconfig()
    return tree


@pytest.fixture
def site(tree):
    """The site-packages of a healthy torch in /srv/venv."""
    python = presets.venv(tree)
    presets.torch(tree)
    tree.ldconfig()
    return python.site


def names(result, path):
    """Whether a note or a finding mentions the path."""
    return path in json.dumps([result.json["notes"], result.json["findings"]])


def patched(image, offset, layout, value):
    image = bytearray(image)
    struct.pack_into(layout, image, offset, value)
    return bytes(image)


DAMAGE = {
    "empty": lambda image: b"",
    "html": lambda image: b"<html>404 Not Found</html>\n" * 20,
    "header-only": lambda image: image[:64],
    "cut-in-half": lambda image: image[: len(image) // 2],
    "zero-filled": lambda image: bytes(len(image)),
    "program-headers-past-the-end": lambda image: patched(image, 32, "<Q", 2**64 - 8),
    "too-many-program-headers": lambda image: patched(image, 56, "<H", 0xFFF0),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_library(app, damage):
    app.file(CUBLAS, DAMAGE[damage](app.path(CUBLAS).read_bytes()))
    result = app.scan(PROGRAM)
    assert [CUBLAS in f["paths"] for f in result.findings("error", id="library-damaged")] == [True]
    assert result.library("/opt/app/lib/libcudart.so.12")["version"] == "12.4"


def test_library_without_section_headers_is_sound(app):
    image = patched(app.path(CUBLAS).read_bytes(), 40, "<Q", 0)
    app.file(CUBLAS, patched(image, 60, "<I", 0), "755")
    assert app.scan(PROGRAM).faults == []


def test_randomly_corrupted_libraries_never_stop_a_scan(tree):
    presets.driver(tree)
    presets.cuda_libraries(tree, "12.9", "/opt/libs", links=False)
    presets.cudnn(tree, "9.10.2", "12.9", "/opt/libs", links=False)
    originals = {path: path.read_bytes() for path in sorted(tree.path("/opt/libs").iterdir())}
    for seed in range(40):
        generator = random.Random(seed)
        for path, original in originals.items():
            image = bytearray(original)
            used = [offset for offset, byte in enumerate(image) if byte]
            for offset in generator.sample(used, 6):
                image[min(offset + generator.randrange(4), len(image) - 1)] = generator.randrange(
                    256
                )
            path.write_bytes(image)
        result = tree.scan("/opt/libs")
        assert result.status in (0, 1), f"seed {seed}: {result.stderr}"
        assert result.json["schema"] == 1


def make_fifo(tree, path):
    tree.path(path).unlink(missing_ok=True)
    os.mkfifo(tree.path(path))


def make_loop(tree, path):
    tree.link(path, f"{path}.again")
    tree.link(f"{path}.again", path)


def make_directory(tree, path):
    tree.path(path).unlink(missing_ok=True)
    tree.directory(path)


@pytest.mark.parametrize("spoil", [make_fifo, make_loop, make_directory])
def test_library_that_is_not_a_file(app, spoil):
    spoil(app, CUBLAS)
    result = app.scan(PROGRAM)
    assert names(result, CUBLAS), result
    assert {consumer["verdict"] for consumer in result.json["consumers"]} & {"broken", "unknown"}


@pytest.mark.parametrize(
    "path", ["/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/passwd", "/srv/venv/pyvenv.cfg"]
)
def test_fifo_in_place_of_a_configuration_file(tree, site, path):
    make_fifo(tree, path)
    tree.env(VIRTUAL_ENV="/srv/venv")
    assert names(tree.scan(), path)


def test_directory_loop_in_a_target(tree, site):
    tree.link("/srv/again", ".")
    tree.link(f"{site}/nvidia/up", "..")
    assert tree.scan("/srv").consumer("torch")["verdict"] == "ok"


@pytest.mark.parametrize("size", [0, 30, 100])
def test_cache_cut_short(app, size):
    app.truncate("/etc/ld.so.cache", size)
    result = app.scan(PROGRAM)
    assert not result.findings("error"), result
    assert size == 0 or names(result, "/etc/ld.so.cache")


@pytest.mark.parametrize("closed", ["nvidia/cudnn/lib", "torch/lib"])
def test_unreadable_directory(tree, site, closed):
    tree.directory(f"{site}/{closed}", "700")
    result = tree.scan("/srv/venv", user="alice")
    assert names(result, f"{site}/{closed}"), result
    assert result.consumer("torch")["verdict"] in ("unknown", "broken")


def test_unreadable_environment_does_not_hide_the_others(tree, site):
    presets.venv(tree, "/srv/private")
    tree.directory("/srv/private", "700")
    result = tree.scan("/srv", user="alice")
    assert names(result, "/srv/private")
    assert result.consumer("torch")["verdict"] == "ok"


def test_unreadable_target(tree, site):
    tree.directory("/srv/venv", "700")
    result = tree.scan("/srv/venv", user="alice")
    assert result.status == 2
    assert "/srv/venv" in result.stderr


GARBAGE = b'\xff\xfe\0\0{[,,"\n' * 50


@pytest.mark.parametrize(
    "file", ["torch/version.py", "torch-2.11.0.dist-info/METADATA", "nvidia_cublas-*/RECORD"]
)
def test_broken_wheel_metadata(tree, site, file):
    (path,) = tree.path(site).glob(file)
    path.write_bytes(GARBAGE)
    result = tree.scan("/srv/venv")
    assert names(result, str(path.relative_to(tree.root))), result
    assert result.consumer("torch")["loads"]


def test_broken_conda_record(tree):
    prefix = presets.conda_env(tree).prefix
    presets.torch(tree, "2.10.0", "12.9", "9.10.2.21", libraries="conda")
    record = f"{prefix}/conda-meta/libcudnn-9.10.2.21-h0_0.json"
    tree.truncate(record, 200)
    result = tree.scan(prefix)
    assert names(result, record)
    assert result.consumer("torch")["loads"]


def test_broken_condarc(tree):
    tree.file("/home/alice/.condarc", "envs_dirs: [unclosed\n\t- x\n")
    presets.conda_env(tree)
    presets.torch(tree, cuda=None)
    result = tree.scan()
    assert names(result, "/home/alice/.condarc")
    assert result.consumer("torch")["verdict"] == "ok"


def test_environment_whose_interpreter_became_another_python(tree, site):
    tree.copy("/usr/bin/python3.12", "/usr/bin/python3.11")
    tree.remove("/srv/venv/bin/python3.11")
    tree.link("/srv/venv/bin/python3.11", "/usr/bin/python3.12")
    result = tree.scan("/srv/venv")
    assert (result.consumer("torch")["verdict"], result.faults) == ("unknown", [])
    assert "python3.12" in result.stdout


def test_add_on_is_not_blamed_for_a_host_that_needs_python(tree):
    presets.driver(tree)
    site = presets.venv(tree).site
    presets.torch(tree)
    tree.remove(f"{site}/torch/_C.*so")
    tree.elf(f"{site}/torch/lib/libtorch_python.so", soname="libtorch_python.so")
    module = f"{site}/torch/{tree.python.extension('_C')}"
    imports = {"": ["PyList_New"], "libtorch_python.so": []}
    tree.elf(module, imports=imports, rpath="$ORIGIN/lib")
    tree.file(f"{site}/addon/__init__.py")
    tree.elf(f"{site}/addon/_ops.so", needed=["libtorch_python.so", "libcudart.so.13"])
    tree.remove("/usr/bin/python3.11")
    result = tree.scan("/srv/venv", live=True)
    assert (result.consumer("addon")["verdict"], result.faults) == ("unknown", [])


def test_environment_whose_interpreter_is_gone(tree, site):
    tree.remove("/usr/bin/python3.11")
    result = tree.scan("/srv/venv")
    assert names(result, "/srv/venv/bin/python"), result
    assert result.consumer("torch")["verdict"] != "ok"


@pytest.mark.parametrize(
    "directory", ['/opt/with space/"quoted"\\', "/opt/\x1b[31m\nnew line", "/opt/\udcff\udcfe"]
)
def test_odd_file_names_keep_the_output_sound(tree, directory):
    presets.cuda_libraries(tree, "12.4", directory, only=["cublas"])
    result = tree.scan(directory)
    assert result.findings("error")
    assert not re.search("[\udc80-\udcff]", result.stdout), "JSON must be UTF-8"
    assert "\x1b" not in tree.cudaudit("scan", directory).stdout


@pytest.mark.parametrize("arguments", [["scan"], ["why", "--for"]], ids=["scan", "why"])
def test_missing_target(tree, arguments):
    result = tree.cudaudit(*arguments, "/no/such/place")
    assert (result.status, result.stdout) == (2, "")
    assert "/no/such/place" in result.stderr


@pytest.mark.parametrize("content", [b"plain text\n", b"\x7fELF\2\1\1"], ids=["text", "cut-short"])
def test_target_that_is_no_elf_file(tree, content):
    tree.file("/opt/thing", content)
    result = tree.cudaudit("scan", "/opt/thing")
    assert result.status != 0
    assert "/opt/thing" in result.stdout + result.stderr


@pytest.mark.parametrize("option", ["--root", "--knowledge"])
def test_missing_directory_option(tmp_path, option):
    result = cudaudit("scan", "--static", option, tmp_path / "absent")
    assert result.status == 2
    assert str(tmp_path / "absent") in result.stderr


@pytest.mark.parametrize(
    "text",
    ["# one\n# two\nkey: value: value\n", "# one\n# two\nno_such_key: 1\n"],
    ids=["syntax", "unknown-key"],
)
def test_invalid_knowledge_names_the_file_and_line(tree, tmp_path, text):
    (tmp_path / "knowledge").mkdir()
    (tmp_path / "knowledge/mine.yaml").write_text(text)
    result = tree.scan("--knowledge", tmp_path / "knowledge")
    assert (result.status, result.stdout) == (2, "")
    assert "mine.yaml:3" in result.stderr
