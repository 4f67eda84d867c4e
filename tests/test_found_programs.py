"""Programs and plug-ins that nobody names, and one finding for the cause that they share."""

import json

import pytest

from support import presets
from support.elf import fatbin

CONDA = "/opt/conda"
OLLAMA = "/usr/local/lib/ollama"
DRIVER = ("--driver", "580.65.06")


def outcome(result):
    return [(f["id"], f["severity"]) for f in result.faults]


def llama(tree, programs=("cli", "server", "bench")):
    """Programs that reach CUDA through a library of their environment."""
    presets.conda_env(tree, CONDA)
    presets.cuda_libraries(tree, "12.4", f"{CONDA}/lib")
    code = {".nv_fatbin": fatbin(["sm_86"])}
    fields = {"needed": ["libcufft.so.11"], "rpath": "$ORIGIN", "sections": code}
    tree.elf(f"{CONDA}/lib/libggml.so.0", soname="libggml.so.0", **fields)
    for name in programs:
        add_program(tree, name)


def add_program(tree, name):
    tree.elf(f"{CONDA}/bin/{name}", program=True, needed=["libggml.so.0"], rpath="$ORIGIN/../lib")


def test_programs_of_a_conda_environment_share_one_finding(tree):
    llama(tree)
    assert tree.scan(CONDA, "--gpu", "8.6", *DRIVER).faults == []
    result = tree.scan(CONDA, "--gpu", "7.5", *DRIVER)
    [finding] = result.faults
    assert [a["consumer"] for a in finding["affected"]] == ["bench", "cli", "server"]
    assert {c["verdict"] for c in result.json["consumers"]} == {"broken"}
    text = tree.cudaudit("scan", CONDA, "--gpu", "7.5", *DRIVER).stdout
    assert "also: cli, server" in text
    assert "1 error," in text


def test_every_gpu_that_fails_is_named(tree):
    llama(tree, ["cli"])
    gpus = [word for gpu in ("5.0", "6.1", "7.0", "7.5", "8.6") for word in ("--gpu", gpu)]
    [finding] = tree.scan(CONDA, *gpus, *DRIVER).faults
    assert [gpu for gpu in gpus[1::2] if gpu in finding["message"]] == ["5.0", "6.1", "7.0", "7.5"]


def test_shared_finding_outlives_its_first_consumer(tree, tmp_path):
    presets.driver(tree)
    llama(tree)
    tree.remove(f"{CONDA}/lib/libcufft.so.11")
    before = tree.scan(CONDA)
    (tmp_path / "before.json").write_text(before.stdout)
    tree.remove(f"{CONDA}/bin/bench")
    assert [f["key"] for f in tree.scan(CONDA).faults] == [f["key"] for f in before.faults]
    difference = json.loads(tree.cudaudit("diff", tmp_path / "before.json", "--json").stdout)
    assert difference["new_findings"] == []
    add_program(tree, "tts")
    difference = json.loads(tree.cudaudit("diff", tmp_path / "before.json", "--json").stdout)
    assert [f["consumer"] for f in difference["new_findings"]] == ["tts"]
    assert tree.cudaudit("fix", "--symlinks", "--yes", CONDA).status == 0
    assert tree.scan(CONDA).faults == []


def test_library_that_nothing_needs_is_a_plugin(tree):
    presets.conda_env(tree, CONDA)
    code = {".nv_fatbin": fatbin(["sm_86"])}
    tree.elf(f"{CONDA}/lib/libxgboost.so", soname="libxgboost.so", sections=code)
    assert tree.scan(CONDA, "--gpu", "8.6", *DRIVER).consumer("libxgboost.so")["verdict"] == "ok"
    [finding] = tree.scan(CONDA, "--gpu", "7.5", *DRIVER).faults
    assert (finding["severity"], finding["evidence"]) == ("warning", "assumed")


@pytest.mark.parametrize("path", ["/opt/acme/bin/serve", "/app/serve", "/usr/bin/serve"])
def test_plain_scan_finds_a_program_that_lost_its_library(tree, path):
    presets.driver(tree)
    presets.application(tree, path, uses=["cufft"], runpath="/srv/cuda")
    assert outcome(tree.scan()) == outcome(tree.scan("/")) == [("library-missing", "error")]
    assert 'consumer="serve"' in tree.cudaudit("scan", "--format", "prometheus").stdout
    presets.cuda_libraries(tree, "12.4", "/srv/cuda")
    assert tree.scan().faults == []


def test_program_with_a_launcher_is_no_error_unless_named(tree):
    presets.driver(tree)
    presets.cuda_libraries(tree, "12.4", "/opt/vendor/runtime/x64")
    presets.application(tree, "/opt/vendor/bin/tool", uses=["cufft"], runpath="$ORIGIN")
    assert outcome(tree.scan()) == [("library-unreachable", "warning")]
    assert outcome(tree.scan("/opt/vendor")) == [("library-unreachable", "error")]
    assert outcome(tree.scan("/", "/opt/vendor")) == [("library-unreachable", "error")]


def test_search_stops_at_its_depth(tree):
    presets.driver(tree)
    presets.application(tree, "/opt/a/1/2/3/4/5/near", uses=["cufft"])
    presets.application(tree, "/opt/a/1/2/3/4/5/6/far", uses=["cufft"])
    assert [c["name"] for c in tree.scan().json["consumers"]] == ["near"]


def ollama_runner(tree, cuda):
    major = cuda.split(".")[0]
    directory = f"{OLLAMA}/cuda_v{major}"
    presets.cuda_libraries(tree, cuda, directory)
    tree.elf(f"{OLLAMA}/libggml-base.so", soname="libggml-base.so")
    needed = ["libggml-base.so", f"libcudart.so.{major}", f"libcublas.so.{major}"]
    tree.elf(f"{directory}/libggml-cuda.so", soname="libggml-cuda.so", needed=needed)


def test_ollama_and_its_runners(tree):
    presets.driver(tree, "570.86.10")
    tree.elf("/usr/local/bin/ollama", program=True)
    assert outcome(tree.scan()) == [("cpu-only-build", "warning")]
    ollama_runner(tree, "13.0")
    assert outcome(tree.scan()) == [("driver-too-old", "error")]
    ollama_runner(tree, "12.8")
    for targets in ([], ["/usr/local"], ["/usr/local/bin/ollama"]):
        result = tree.scan(*targets)
        assert [(c["name"], c["verdict"]) for c in result.json["consumers"]] == [("ollama", "ok")]
