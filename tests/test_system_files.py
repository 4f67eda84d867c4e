"""System files are read as their owners do: held to the real ldconfig, ld.so, Python and bash."""

import subprocess
import sys

import pytest

from support import presets

PYTHON = "{}.{}".format(*sys.version_info)
APP = "/opt/app/bin/app"


def cudart(tree, directory):
    presets.cuda_libraries(tree, "12.4", directory, only=["cudart"])


def output_of(*command):
    return subprocess.run(command, capture_output=True, env={}).stdout.decode()


def has_torch(result):
    return any(consumer["name"] == "torch" for consumer in result.json["consumers"])


@pytest.mark.parametrize(
    "text",
    [
        "/somewhere/lib\n",
        "/gone\r\n/somewhere/lib\r\n",
        "/gone\r/somewhere/lib\r",
        "\ufeff/somewhere/lib\n",
        "\ufeff# mine\n/somewhere/lib\n",
        "/somewhere/lib\n".encode("utf-16"),
        "/gone\0\n/somewhere/lib\0/more\n",
        "/some\0where/lib\n",
        "\t/somewhere/lib =libc6\n",
        "include /etc/inner.conf\n",
        "include /etc/inner.conf\r\n",
        "include /etc/inner.conf # mine\r\n",
    ],
    ids=ascii,
)
def test_ld_so_conf(tree, text):
    tree.ldconfig()
    cudart(tree, "/somewhere/lib")
    tree.file("/etc/ld.so.conf.d/cuda.conf", text)
    tree.file("/etc/inner.conf", "/somewhere/lib\n")
    found = bool(tree.scan().json["libraries"])
    tree.ldconfig()
    assert found == (b"libcudart" in tree.path("/etc/ld.so.cache").read_bytes())
    assert not tree.scan().findings(id="cache-stale")


@pytest.mark.parametrize("form", ["{}\n", "{}\r\n", "\ufeff{}\n", "# mine\r\n{}"], ids=ascii)
def test_ld_so_preload(tree, form):
    cudart(tree, "/somewhere/lib")
    presets.application(tree, uses=["cudart"])
    tree.file("/etc/ld.so.preload", form.format("/somewhere/lib/libcudart.so.12"))
    assert (tree.scan(APP).consumer("app")["verdict"] == "broken") == (tree.run(APP).status != 0)


@pytest.fixture
def real_path(tmp_path):
    """Writes a file into a real virtual environment, and gives its interpreter's sys.path."""
    prefix = tmp_path / "real"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", prefix], check=True)
    (prefix / f"lib/python{PYTHON}/site-packages/extra").mkdir()

    def with_file(name, text):
        (prefix / name).write_bytes(text.encode())
        script = "import site, sys; print(site.ENABLE_USER_SITE, *sys.path)"
        return output_of(prefix / "bin/python", "-c", script).split()

    return with_file


@pytest.mark.parametrize(
    "text",
    ["extra\n", "# x\r\nextra \r\n", "# x\rextra\r", "\ufeffextra\n", " extra\n", "x\0\nextra"],
    ids=ascii,
)
def test_pth_file(tree, real_path, text):
    name = f"lib/python{PYTHON}/site-packages/mine.pth"
    python = presets.venv(tree, python=PYTHON)
    python.site += "/extra"
    presets.torch(tree, cuda=None)
    tree.file(f"/srv/venv/{name}", text)
    expected = any(path.endswith("/extra") for path in real_path(name, text))
    assert has_torch(tree.scan("/srv/venv")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "home = /usr/bin\r\ninclude-system-site-packages = true\r\n",
        "home = /usr/bin\rinclude-system-site-packages = false\r",
        "\ufeffhome = /usr/bin\ninclude-system-site-packages = true\n",
        "\ufeffinclude-system-site-packages = false\nhome = /usr/bin\n",
        "home = /usr/bin\nInclude-System-Site-Packages\t=False\n",
        "home = /usr/bin\ninclude-system-site-packages = true\ninclude-system-site-packages = no",
    ],
    ids=ascii,
)
def test_pyvenv_cfg(tree, real_path, text):
    presets.system_python(tree, python=PYTHON)
    presets.torch(tree, cuda=None)
    presets.venv(tree, python=PYTHON)
    tree.file("/srv/venv/pyvenv.cfg", text)
    includes_system = real_path("pyvenv.cfg", text)[0] == "True"
    assert has_torch(tree.scan("/srv/venv")) == includes_system


@pytest.mark.parametrize("newline", ["\r\n", "\r"], ids=ascii)
def test_python_files_with_other_line_ends(tree, newline):
    site = tree.path(presets.venv(tree).site)
    presets.torch(tree)
    tree.remove(f"{tree.python.site}/nvidia/cudnn/lib/libcudnn_adv.so.9")
    clean = tree.scan("/srv/venv")
    for path in [*site.glob("*/RECORD"), *site.glob("*/METADATA")]:
        path.write_text(path.read_text(), newline=newline)
    source = site / "torch/version.py"
    source.write_text(source.read_text(), "utf-8-sig", newline=newline)
    assert tree.scan("/srv/venv").json == clean.json


@pytest.mark.parametrize(
    "form", ["{}\n", "{}\r\n", "\ufeff{}\n", "# mine\r{}\n", "# mine\r\n\0{}"], ids=ascii
)
def test_activation_script(tree, form):
    prefix = presets.conda_env(tree).prefix
    presets.torch(tree)
    presets.cudnn(tree, "9.14.0", "13.0", "/opt/cudnn/lib")
    script = f"{prefix}/etc/conda/activate.d/own.sh"
    tree.file(script, form.format("export LD_LIBRARY_PATH=/opt/cudnn/lib"))
    value = output_of("bash", "-c", '. "$0"; printf %s "$LD_LIBRARY_PATH"', tree.path(script))
    assert bool(tree.scan(prefix).findings(id="family-split")) == (value == "/opt/cudnn/lib")


def test_conda_forgives_no_byte_order_mark(tree):
    prefix = presets.conda_env(tree, "/data/envs/ml").prefix
    presets.torch(tree, cuda=None)
    tree.file("/home/alice/.conda/environments.txt", f"\ufeff{prefix}\n")
    assert not has_torch(tree.scan())
    tree.file(f"{prefix}/conda-meta/state", "\ufeff{}")
    assert "not valid JSON" in str(tree.scan(prefix).json["notes"])
