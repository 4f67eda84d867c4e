"""`scan` on lock files and requirements: the faults, the forks, the remedies and bad input.
`make test-locks` holds the same verdicts to environments that the real tools install."""

import json
import shlex

import pytest

from support import cudaudit, locks, presets
from support.locks import CONDA_TORCH, CUDA_12, CUDA_13, JAX_12, TORCH_12, TORCH_13, WRITERS


@pytest.fixture
def scan(tmp_path):
    """Scans a file that it writes into an empty root."""

    def run(name, content, *options, driver="595", gpu="8.6"):
        (tmp_path / "app").mkdir(exist_ok=True)
        data = content if isinstance(content, bytes) else content.encode()
        machine = ["--root", tmp_path, "--json", "--driver", driver, "--gpu", gpu, *options]
        if name == "-":
            return cudaudit("scan", *machine, "-", input=content)
        (tmp_path / "app" / name).write_bytes(data)
        return cudaudit("scan", *machine, f"/app/{name}")

    return run


def faults(result):
    assert result.status < 2, result.stderr
    return {(finding["id"], finding["severity"]) for finding in result.faults}


def consumers(result):
    assert result.status < 2, result.stderr
    return {(c["name"], c["version"], c["verdict"]) for c in result.json["consumers"]}


def commands(finding):
    return [shlex.split(line) for remedy in finding["remedies"] for line in remedy["commands"]]


ERROR, WARNING = "error", "warning"
CASES = {
    "healthy": ([*TORCH_13, "torchvision==0.26.0", "numpy==2.4.0"], {}, set()),
    "old driver": (TORCH_13, {"driver": "550"}, {("driver-too-old", ERROR)}),
    "old GPU": (TORCH_13, {"gpu": "6.1", "driver": "580"}, {("gpu-unsupported", ERROR)}),
    "CPU build": (["torch==2.11.0+cpu"], {}, {("cpu-only-build", WARNING)}),
    "two majors": (TORCH_13 + JAX_12, {}, {("package-conflict", WARNING)}),
    "no cuBLAS 12": ([*TORCH_13, "ctranslate2==4.9.4"], {}, {("library-missing", ERROR)}),
    "add-on": ([*TORCH_13, "torchvision==0.23.0"], {}, {("companion-mismatch", ERROR)}),
}


@pytest.mark.parametrize("case", CASES)
def test_each_format_shows_the_fault(scan, case):
    pins, machine, expected = CASES[case]
    for name, write in WRITERS.items():
        result = scan(name, write(pins), **machine)
        assert faults(result) == expected, name
        assert result.status == any(severity == ERROR for _, severity in expected)
        for finding in result.faults:
            assert finding["paths"] == [f"/app/{name}"]
            assert f"{name}/" not in json.dumps(finding)


def test_a_pipe_takes_each_format(scan):
    for write in WRITERS.values():
        assert faults(scan("-", write(TORCH_13), driver="550")) == {("driver-too-old", ERROR)}


@pytest.mark.parametrize(
    ("pins", "expected"),
    [
        (JAX_12, set()),
        (["jax==0.10.2", "jaxlib==0.10.2"], {("cpu-only-build", WARNING)}),
        (["jax==0.9.0", *JAX_12[1:]], {("companion-mismatch", ERROR)}),
        (["jax==0.10.2", "libtpu==0.0.42"], set()),
        (["torch==2.9.0+rocm6.4"], set()),
        (["torch==2.1.0+cu121"], set()),
        (
            [
                "torch==2.16.0",
                "nvidia-cuda-runtime==13.2.86",
                *[w for w in CUDA_13[1:] if "curand" not in w and "cudnn" not in w],
                "nvidia-cudnn-cu13==9.28.1.4",
            ],
            set(),
        ),
        (["torch==9.1.0", *CUDA_13[:2]], set()),
        (["torch==2.0.1"], {("library-missing", ERROR)}),
        (["tensorflow==2.20.0", *CUDA_12], set()),
        (["tensorflow==2.21.0", *CUDA_12], {("library-unreachable", ERROR)}),
        (["tensorflow==2.20.0"], {("library-missing", ERROR)}),
        (["cupy-cuda13x==14.2.0", *TORCH_13], set()),
        (["cudf-cu12==26.2.0"], set()),
        (["flash-attn==2.8.3+cu12torch2.10cxx11abiTRUE", *TORCH_12], set()),
        (
            ["flash-attn==2.8.3+cu12torch2.8cxx11abiTRUE", *TORCH_12],
            {("requirement-unmet", WARNING)},
        ),
        (["vllm==0.35.0", *TORCH_12], {("library-missing", ERROR)}),
    ],
)
def test_frameworks(scan, pins, expected):
    assert faults(scan("uv.lock", locks.uv(pins))) == expected


def test_a_finding_names_the_line(scan):
    text = locks.uv(TORCH_13)
    line = text.splitlines().index('name = "nvidia-cuda-runtime"')
    assert f"/app/uv.lock:{line}" in json.dumps(scan("uv.lock", text, driver="550").faults)


def test_an_unknown_release_is_judged_from_its_wheels(scan):
    result = scan("uv.lock", locks.uv(["torch==9.1.0", *CUDA_13]), driver="550")
    assert faults(result) == {("driver-too-old", ERROR)}
    assert "judged from its locked CUDA wheels" in json.dumps(result.json["notes"])
    for line in "torch==9.1.0", "torch @ git+https://git.example/t", "-e git+file:///t#egg=torch":
        assert scan("-", line).consumer("torch")["verdict"] == "unknown"


def test_what_only_files_can_tell_is_named(scan):
    notes = scan("uv.lock", locks.uv([*TORCH_13, "bitsandbytes==0.50.2"])).json["notes"]
    assert "bitsandbytes can be judged only once installed" in json.dumps(notes)


def test_markers_choose_one_fork(scan, tmp_path):
    edges = locks.uv_edges(TORCH_12, "python_full_version < '3.13' and sys_platform == 'linux'")
    edges += locks.uv_edges(TORCH_13, "python_full_version >= '3.13' and sys_platform != 'darwin'")
    edges += locks.uv_edges(["torch==2.2.0"], "sys_platform == 'darwin'")
    text = locks.uv_project([*TORCH_12, *TORCH_13, "torch==2.2.0"], edges)
    assert consumers(scan("uv.lock", text)) == {("torch", "2.10.0", "ok")}
    assert consumers(scan("uv.lock", text, "--python", "3.14")) == {("torch", "2.11.0", "ok")}
    (tmp_path / "app/.python-version").write_text("3.13\n")
    assert consumers(scan("uv.lock", text)) == {("torch", "2.11.0", "ok")}


def test_another_architecture(scan):
    result = scan("-", "torch==2.10.0", "--arch", "aarch64")
    assert faults(result) == {("cpu-only-build", WARNING)}
    assert faults(scan("-", "torch==2.11.0", "--arch", "aarch64", gpu="9.0")) == set()


def test_extras_are_alternatives(scan):
    forks = {"cpu": ["torch==2.11.0+cpu"], "cu12": TORCH_12, "cu13": TORCH_13}
    extras = {
        name: locks.uv_edges(pins, f"extra == 'extra-3-app-{name}'") for name, pins in forks.items()
    }
    head = "conflicts = [[" + ", ".join(f'{{ extra = "{name}" }}' for name in forks) + "]]"
    text = locks.uv_project([*forks["cpu"], *TORCH_12, *TORCH_13], [], extras, head)
    assert faults(scan("uv.lock", text)) == set()
    assert faults(scan("uv.lock", text, driver="575")) == {("driver-too-old", WARNING)}
    assert scan("uv.lock", text, "--extra", "cu13", driver="575").status == 1
    assert scan("uv.lock", text, driver="470").status == 1
    assert "only cpu, cu12 and cu13" in scan("uv.lock", text, "--extra", "gpu").stderr
    assert "conflict" in scan("uv.lock", text, "--extra", "cpu,cu12").stderr


def test_a_fault_of_the_default_is_reported_once(scan):
    extras = {"vision": locks.uv_edges(["torchvision==0.26.0"])}
    text = locks.uv_project([*TORCH_13, "torchvision==0.26.0"], locks.uv_edges(TORCH_13), extras)
    result = scan("uv.lock", text, driver="550")
    assert len(result.faults) == 1
    assert {c["verdict"] for c in result.json["consumers"]} == {"broken"}


def test_markers_of_the_flat_formats(scan):
    def with_torch(text, *options):
        return bool(consumers(scan("-", text, *options)))

    pylock = locks.pylock(["torch==2.11.0+cpu"]) + "marker = \"'gpu' in extras\"\n"
    pylock = pylock.replace("created-by", 'extras = ["gpu", "docs"]\ncreated-by')
    assert with_torch(pylock, "--extra", "gpu")
    assert not with_torch(pylock, "--extra", "docs")
    for platform, expected in ("linux", True), ("win32", False):
        marker = f"sys_platform == '{platform}'"
        more = f'groups = ["main"]\nmarkers = {{main = "{marker}"}}\n'
        assert with_torch(locks.poetry(["torch==2.11.0+cpu"], more)) == expected
        older = '[[package]]\nname = "app"\nversion = "1"\n[package.dependencies]\n'
        older += f'torch = {{version = "*", markers = "{marker}"}}\n'
        assert with_torch(older + locks.poetry(["torch==2.11.0+cpu"], "")) == expected
        assert with_torch(f"six==1.16.0\ntorch==2.11.0+cpu ; {marker}\n") == expected


def test_conda_lists(scan):
    exported = ["=".join(label.rsplit("-", 2)) for label in CONDA_TORCH]
    files = {
        "spec-file.txt": locks.explicit(CONDA_TORCH),
        "requirements.txt": "\n".join(exported),
        "environment.yml": "name: x\ndependencies:\n" + "".join(f"  - {e}\n" for e in exported),
        "pixi.lock": locks.pixi(default=CONDA_TORCH, cpu=["pytorch-2.10.0-cpu_mkl_py313_h0_3"]),
    }
    for name, text in files.items():
        assert faults(scan(name, text)) == set(), name
        assert ("driver-too-old", ERROR) in faults(scan(name, text, driver="470")), name
    result = scan("pixi.lock", files["pixi.lock"], "--extra", "cpu")
    assert faults(result) == {("cpu-only-build", WARNING)}


def test_requirements_as_people_write_them(scan, tmp_path):
    (tmp_path / "app/more").mkdir(parents=True)
    (tmp_path / "app/more/base.txt").write_text("-r ../requirements.txt\ntorch==2.11.0")
    (tmp_path / "app/pins.txt").write_text("torch==2.11.0\nvllm==0.35.0\n")
    texts = [
        "Torch == 2.11.0  # the model\r\n-e .\r\n",
        "\ufefftorch[opt-einsum]===2.11.0",
        "torch==2.11.0\r\n".encode("utf-16"),
        "torch>=2\n--requirement=more/base.txt\n",
        "-c pins.txt\ntorch\n",
        "torch (>=2, ==2.11.0)\t--hash=sha256:00",
        "./wheels/torch-2.11.0-cp312-cp312-manylinux_2_28_x86_64.whl",
    ]
    for text in texts:
        result = scan("requirements.txt", text, driver="550")
        assert consumers(result) == {("torch", "2.11.0", "broken")}, text


def test_saved_lock_files_give_the_same_result(scan):
    for name, write in WRITERS.items():
        saved = "\ufeff" + write(TORCH_13).rstrip().replace("\n", "\r\n")
        assert (
            scan(name, saved, driver="550").json == scan(name, write(TORCH_13), driver="550").json
        )


def test_what_a_short_list_leaves_to_the_installer(scan):
    index = "--extra-index-url https://index.example/whl/cu126\n"
    assert faults(scan("-", f"{index}torch==2.11.0\ntorchvision==0.26.0", driver="560")) == set()
    assert faults(scan("-", "jax[cuda12]==0.10.2")) == set()
    assert faults(scan("-", "tensorflow[and-cuda]==2.20.0")) == set()
    assert faults(scan("-", "torchvision==0.21.0", gpu="12.0")) == {("gpu-unsupported", ERROR)}
    assert ("library-missing", ERROR) in faults(scan("-", "torch==2.11.0\nfaster-whisper==1.2.1"))
    assert ("package-conflict", WARNING) in faults(scan("-", "torch==2.11.0\njax[cuda12]==0.10.2"))


def test_an_index_for_each_cuda(scan):
    text = "onnxruntime-gpu==1.18.0\n"
    assert "libcublas.so.11" in scan("-", text).stdout
    index = "-i https://index.example/onnxruntime-cuda-12/simple/\n"
    assert "libcublas.so.11" not in scan("-", index + text).stdout


def test_unpinned_requirements_get_the_command(scan):
    for text in "numpy\ntqdm>=4\n", "six==1.16.0\ntorch>=2\n":
        result = scan("requirements.txt", text)
        assert result.status == 2
        assert "uv pip compile --emit-index-url /app/requirements.txt |" in result.stderr
    (finding,) = scan("requirements.txt", "torch==2.11.0\ntransformers\n").faults
    assert (finding["id"], finding["severity"]) == ("requirements-unpinned", WARNING)
    assert commands(finding)[0][:3] == ["uv", "pip", "compile"]


def test_remedies_change_the_project(scan):
    def finding(name, pins=TORCH_13):
        return scan(name, WRITERS[name](pins), driver="560").faults[0]

    (command,) = commands(finding("uv.lock"))
    assert command[:4] == ["uv", "add", "--project", "/app"]
    assert "torch==2.11.*" in command
    assert [c[3] for c in commands(finding("poetry.lock"))] == ["source", "add"]
    assert "in the requirements, require 'torch==2.11.*'" in finding("requirements.txt")["remedy"]
    assert commands(finding("requirements.txt")) == []
    cupy = finding("uv.lock", ["cupy-cuda13x==14.2.0", *CUDA_13])
    assert "in place of cupy-cuda13x" in cupy["remedy"]
    assert commands(cupy) == []
    conflict = scan("uv.lock", locks.uv(TORCH_13 + JAX_12)).faults[0]
    assert "jax[cuda13]" in conflict["remedy"]
    assert "uninstall" not in conflict["remedy"]


def test_a_search_path_into_the_coming_environment_counts(scan):
    text = locks.uv(["ctranslate2==4.9.4", "nvidia-cublas-cu12==12.8.4.1"])
    (finding,) = scan("uv.lock", text).faults
    setting = commands(finding)[0][1].split("$")[0]
    assert setting.startswith("LD_LIBRARY_PATH=/app/.venv/")
    assert faults(scan("uv.lock", text, "--setenv", setting)) == set()


def test_the_libraries_of_the_root_count(tree):
    presets.driver(tree)
    tree.file("/srv/uv.lock", locks.uv(["ctranslate2==4.9.4"]))
    assert tree.scan("/srv/uv.lock").consumer("ctranslate2")["verdict"] == "broken"
    presets.toolkit(tree, "12.8")
    tree.loader_conf("/usr/local/cuda-12.8/lib64")
    tree.ldconfig()
    assert tree.scan("/srv/uv.lock").consumer("ctranslate2")["verdict"] == "ok"
    own = tree.cudaudit("scan", "--json", "/srv/uv.lock", inside=True)
    assert faults(own) == set()
    other = tree.cudaudit("scan", "--json", "--driver", "580", "/srv/uv.lock", inside=True)
    assert faults(other) == {("library-missing", WARNING)}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("uv.lock", "version = 1\n<<<<<<< HEAD\n", "uv.lock:2: a key is expected"),
        ("uv.lock", locks.uv(TORCH_13)[:240], "uv.lock:"),
        ("uv.lock", locks.uv_project([], locks.uv_edges(["torch==2"])), "is not locked"),
        ("uv.lock", "", "uv.lock: it is empty"),
        ("pylock.toml", 'lock-version = "2.0"\n', "pylock.toml:1: only version 1"),
        ("pylock.toml", locks.pylock(["../x==1"]), "pylock.toml:4: a package has no valid name"),
        ("poetry.lock", '[[package]]\nname = "a"\n', "not a whole lock file"),
        ("pyproject.toml", '[project]\nname = "a"\n', "run `uv lock`"),
        ("pixi.lock", "version: 6\nenvironments: [\n", "pixi.lock:3: "),
        (
            "spec.txt",
            locks.explicit(CONDA_TORCH, "osx-arm64"),
            "spec.txt:3: this package is for osx",
        ),
        ("environment.yml", "dependencies:\n- pytorch\n", "environment.yml:2: this is not pinned"),
        ("requirements.txt", "six==1\ntorch=2.1\n", "requirements.txt:2: not a requirement"),
        ("requirements.txt", "torch==2.1.0\ntorch==2.2.0\n", ":2: torch is already pinned"),
        ("requirements.txt", "\n-r gone.txt\n", "requirements.txt:2: gone.txt: No such file"),
        ("requirements.txt", "six==1\n\0", "requirements.txt:2: a NUL byte"),
        ("-", "", "standard input: it is empty"),
        ("notes.txt", "Some words.\n", "not an ELF file"),
    ],
)
def test_bad_input(scan, name, text, message):
    result = scan(name, text)
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr


def test_secrets_in_urls_are_not_printed(scan):
    index = "-i https://user:secret@index.example/whl/cu130\n"
    for text in f"{index}torch==2.11.0", f"{index}torch https://user:secret@index.example":
        result = scan("requirements.txt", text, driver="550")
        assert result.status
        assert "secret" not in result.stdout + result.stderr


def test_several_drivers(scan):
    result = scan("uv.lock", locks.uv(TORCH_13), driver="560,595")
    (finding,) = result.faults
    assert (result.status, finding["paths"]) == (1, ["/app/uv.lock"])
    assert commands(finding)[0][:2] == ["uv", "add"]


def test_lock_in_a_scanned_directory_is_pointed_out(tree):
    tree.file("/srv/app/uv.lock", locks.uv(TORCH_13))
    tree.file("/srv/app/pyproject.toml")
    (note,) = [n for n in tree.scan("/srv/app").json["notes"] if "only when named" in str(n)]
    assert "cudaudit scan /srv/app/uv.lock" in str(note)
    presets.venv(tree, "/srv/app/.venv")
    presets.torch(tree)
    assert "only when named" not in str(tree.scan("/srv/app").json["notes"])
