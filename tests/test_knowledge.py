"""--knowledge: a newcomer's framework, files as people save them, and files that are refused."""

import pytest

from support import presets
from support.presets.frameworks import cudnn_imports

ACME = """\
# A framework that does not exist.
frameworks:
  - name: acme
    title: Acme
    source: made up
    detect: acme/build.py
    install: "pip install 'acme=={release}.*+cu{cuda_major}'"

    facts:
      - {gives: cuda, file: acme/build.py, pattern: "^CUDA = ([0-9.]+)"}
    steps:
      - {preload: [cublasLt, cublas, cudnn], places: "nvidia/{wheel_dir}/lib"}
      - open: acme/_core.so
      - {library: cublas, by: acme/_core.so, stage: use}
    rules:
      - {library: cudnn, accepts: ">=9.10", versions: 2.10}
    releases:
      - {versions: 2.10, builds: {cuda: 12.8, cudnn: 9.10, cubins: [8.0, 9.0]}}
      - {versions: 2.1, builds: {cuda: 12.4, cudnn: 9.1, cubins: [6.0, 8.0, 9.0]}}
"""


def install_acme(tree, version="2.10.0", cuda="12.8", cudnn="9.10.2.21"):
    presets.driver(tree)
    site = presets.venv(tree).site
    presets.cuda_wheels(tree, cuda, only=["cublas"])
    presets.cudnn_wheel(tree, cudnn, cuda)
    tree.file(f"{site}/acme-{version}.dist-info/METADATA", f"Name: acme\nVersion: {version}\n")
    tree.file(f"{site}/acme/build.py", f"CUDA = {cuda}\n")
    tree.elf(f"{site}/acme/_core.so", imports=cudnn_imports(cudnn))
    return site


@pytest.fixture
def scan(tree, tmp_path):
    """Scans the environment with one more knowledge file."""

    def run(content, *options, name="acme.yaml"):
        directory = tmp_path / "knowledge"
        directory.mkdir(exist_ok=True)
        (directory / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tree.scan("/srv/venv", "--knowledge", directory, *options)

    return run


def test_new_framework_is_healthy(tree, scan):
    install_acme(tree)
    assert not [c for c in tree.scan("/srv/venv").json["consumers"] if c["name"] == "acme"]
    result = scan(ACME)
    acme = result.consumer("acme")
    assert (acme["version"], acme["verdict"], result.faults) == ("2.10.0", "ok", [])
    assert any(load["path"].endswith("nvidia/cublas/lib/libcublas.so.12") for load in acme["loads"])


def test_new_framework_refuses_by_its_rule(tree, scan):
    install_acme(tree, cudnn="9.1.0.70")
    result = scan(ACME)
    (finding,) = result.faults
    assert (finding["id"], result.status) == ("version-incompatible", 1)
    assert result.consumer("acme")["verdict"] == "broken"


def test_new_framework_misses_a_library(tree, scan):
    tree.remove(f"{install_acme(tree)}/nvidia*cublas*")
    tree.remove(f"{tree.python.site}/nvidia/cublas")
    (finding,) = scan(ACME).findings("error")
    assert finding["id"] == "library-missing"
    assert "libcublas.so.12" in finding["message"]


def test_new_framework_is_advised_from_its_table(tree, scan):
    install_acme(tree)
    (finding,) = scan(ACME, "--gpu", "6.1").faults
    assert finding["id"] == "gpu-unsupported"
    assert "'acme==2.1.*+cu12'" in finding["remedy"]


WITH_NCCL = ACME.replace("cudnn: 9.10,", "cudnn: 9.10, nccl: 2.21,").replace(
    "library: cublas,", "library: [cublas, nccl],"
)


def install_with_nccl(tree, version):
    site = install_acme(tree)
    tree.elf("/opt/nccl/libnccl.so.2", soname="libnccl.so.2", strings=[f"NCCL version {version}+"])
    tree.env(LD_LIBRARY_PATH="/opt/nccl")
    return site


@pytest.mark.parametrize(("version", "ids"), [("2.21.5", []), ("2.18.1", ["version-incompatible"])])
def test_rule_takes_any_library_from_the_build(tree, scan, version, ids):
    install_with_nccl(tree, version)
    text = WITH_NCCL.replace("rules:\n", "rules:\n      - {library: nccl, as_built: true}\n")
    assert [finding["id"] for finding in scan(text).faults] == ids


def test_another_major_of_any_library_is_untested(tree, scan):
    site = install_with_nccl(tree, "2.21.5")
    assert scan(WITH_NCCL).faults == []
    tree.elf(f"{site}/acme/_core.so", needed=["libnccl.so.2"])
    (finding,) = scan(ACME.replace("cudnn: 9.10,", "cudnn: 9.10, nccl: 1.3,")).faults
    assert finding["id"] == "version-untested"
    assert (
        "NCCL 2.21; its makers tested it with CUDA 12.8, cuDNN 9.10 and NCCL 1.3"
        in (finding["message"])
    )


def test_version_in_a_build_keeps_the_toolkits_soname(tree, scan):
    install_acme(tree, cuda="11.8")
    text = ACME.replace("cuda: 12.8,", "cuda: 11.8, cudart: 11.8,")
    result = scan(text.replace("library: cublas,", "library: cudart,"))
    assert "libcudart.so.11.0" in [load["name"] for load in result.consumer("acme")["loads"]]


@pytest.mark.parametrize(("accepts", "is_pinned"), [("2.21", True), ("2.22", False)])
def test_advice_and_pins_take_any_library(tree, tmp_path, accepts, is_pinned):
    path = tmp_path / "acme.yaml"
    path.write_text(f"{WITH_NCCL}    pins: {{gpu: 8, nccl: {accepts}, add: old-nccl}}\n")
    words = ["advise", "acme", "--gpu", "8.0", "--knowledge", path]
    best = tree.cudaudit(*words, "--json").json["frameworks"][0]["best"]
    assert best["versions"] == {"cuda": "12.8", "cudnn": "9.10", "nccl": "2.21"}
    assert (best["cuda"], best["cudnn"]) == ("12.8", "9.10")
    assert best["install"].endswith("old-nccl") == is_pinned
    assert "CUDA 12.8, cuDNN 9.10, NCCL 2.21" in tree.cudaudit(*words).stdout


def test_unquoted_2_10_is_not_2_1(tree, scan):
    install_acme(tree, "2.1.0", "12.4", "9.1.0.70")
    assert scan(ACME, "--gpu", "6.1").faults == []


def test_unverified_rule_only_warns(tree, scan):
    install_acme(tree, cudnn="9.1.0.70")
    result = scan(ACME.replace("versions: 2.10}", "unverified: true}"))
    assert [(f["id"], f["severity"]) for f in result.faults] == [
        ("version-incompatible", "warning")
    ]


def test_unknown_layout_is_judged_from_its_elf_files(tree, scan):
    site = install_acme(tree)
    tree.remove(f"{site}/acme/_core.so")
    tree.elf(f"{site}/acme/moved/engine.so", needed=["libcufft.so.11"])
    (finding,) = scan(ACME).faults
    assert (finding["id"], finding["consumer"]) == ("library-missing", "acme")


def remedies_for_cublas_and_ptxas(tree, scan, cuda, conda, more=""):
    presets.driver(tree)
    site = (presets.conda_env if conda else presets.venv)(tree, "/srv/venv").site
    tree.file(f"{site}/acme-2.10.0.dist-info/METADATA", "Name: acme\nVersion: 2.10.0\n")
    tree.file(f"{site}/acme/build.py", f"CUDA = {cuda}\n")
    tree.elf(f"{site}/acme/_core.so")
    tools = "tools: [{name: x, consumer: acme, tool: ptxas, homes: /x, files: y, absent: z}]\n"
    presets.cuda_libraries(tree, cuda, "/opt/runtime", only=["cudart"])
    tree.env(LD_LIBRARY_PATH="/opt/runtime")
    result = scan(ACME.replace("library: cublas,", "library: [cudart, cublas],") + tools + more)
    ids = ("library-missing", "toolchain-missing")
    return [result.findings(id=name)[0]["remedy"] for name in ids]


RENAMED = """\
suffixes: [{name: wheel_suffix, rules: {cuda: 12.8, text: "-next{cuda_xy}"}}]
managers:
  - name: conda
    toolkit: {cuda: 12, text: "everything={cuda}"}
    compiler: {text: "cc{cuda_major}"}
"""


@pytest.mark.parametrize(
    ("cuda", "conda", "more", "library", "compiler"),
    [
        ("10.2", False, "", "for CUDA 10.2", "the CUDA Toolkit's compiler"),
        ("12.8", False, "", "'nvidia-cublas-cu12>=12,<13'", " nvidia-cuda-nvcc-cu12"),
        ("13.0", False, "", "'nvidia-cublas>=13,<14'", " nvidia-cuda-nvcc"),
        ("11.8", True, "", " cudatoolkit=11.8", "'cuda-nvcc>=12,<13'"),
        ("13.0", True, "", "'libcublas>=13,<14'", "'cuda-nvcc>=13,<14'"),
        ("12.8", False, RENAMED, "'nvidia-cublas-next128>=12,<13'", " nvidia-cuda-nvcc-next128"),
        ("12.8", True, RENAMED, " everything=12.8", " cc12"),
    ],
    ids=["no-wheels", "pip-12", "pip-13", "conda-11", "conda-13", "pip-renamed", "conda-renamed"],
)
def test_package_names_come_from_the_knowledge(tree, scan, cuda, conda, more, library, compiler):
    remedies = remedies_for_cublas_and_ptxas(tree, scan, cuda, conda, more)
    assert library in remedies[0]
    assert remedies[1].endswith(compiler)


MINIMAL = {
    "torchvision": ("torchvision", "0.26.0"),
    "torchaudio": ("torchaudio", "2.11.0"),
    "bitsandbytes": ("bitsandbytes", "0.50.2"),
    "ctranslate2": ("ctranslate2", "4.8.5"),
    "cupy": ("cupy_cuda13x", "14.2.0"),
    "numba_cuda": ("numba_cuda", "0.30.4"),
    "triton": ("triton", "3.6.0"),
    "onnxruntime": ("onnxruntime", "1.23.2"),
    "tensorrt": ("tensorrt", "11.4.0"),
    "paddle": ("paddlepaddle", "3.3.1"),
}


def test_a_directory_and_a_record_are_enough(tree):
    presets.driver(tree)
    site = presets.venv(tree).site
    presets.torch(tree)
    for name in MINIMAL:
        tree.directory(f"{site}/{name}/__pycache__")
    assert [c["name"] for c in tree.scan("/srv/venv").json["consumers"]] == ["torch"]
    for name, version in MINIMAL.values():
        text = f"Name: {name}\nVersion: {version}\n"
        tree.file(f"{site}/{name}-{version}.dist-info/METADATA", text)
    result = tree.scan("/srv/venv")
    assert result.faults == []
    for name, (_, version) in MINIMAL.items():
        assert result.consumer(name)["version"] == version


ISSUE = """\
issues:
  - {name: ours, consumer: torch, versions: 2.11, libraries: {cudnn: 9.19}, gpu: "<8",
     unless_set: {SAFE: "1"}, severity: error, message: it melts, remedy: export SAFE=1}
"""


@pytest.mark.parametrize(
    ("gpus", "options", "text", "severities"),
    [
        (["rtx2080ti"], [], ISSUE, ["error"]),
        (["rtx2080ti"], ["--setenv", "SAFE=1"], ISSUE, []),
        (["rtx2080ti"], [], ISSUE.replace("9.19", "9.1"), []),
        (["rtx2080ti"], [], ISSUE.replace("ours,", "ours, unverified: true,"), ["warning"]),
        (["h200"], [], ISSUE, []),
        (["rtx2080ti", "h200"], [], ISSUE, ["warning"]),
    ],
    ids=["applies", "worked-around", "other-cudnn", "unverified", "other-gpu", "one-of-two-gpus"],
)
def test_new_known_issue(tree, scan, gpus, options, text, severities):
    presets.driver(tree, gpus=gpus)
    presets.venv(tree)
    presets.torch(tree)
    assert [f["severity"] for f in scan(text, *options).findings(id="known-issue")] == severities


def test_override_keeps_the_other_keys(tree, scan):
    presets.driver(tree)
    presets.venv(tree)
    presets.torch(tree)
    result = scan("frameworks: [{name: torch, rules: {library: cudnn, accepts: '>=9.20'}}]")
    assert [finding["id"] for finding in result.faults] == ["version-incompatible"]
    assert result.consumer("torch")["version"] == "2.11.0+cu130"


def test_suppliers_may_be_listed_before_their_library_is_known(tree, scan):
    install_acme(tree)
    scan("libraries: [{name: acmeio}]", name="b.yaml")
    assert scan("lists: [{name: suppliers-of-acmeio, items: acme}]", name="a.yaml").status == 0


SAVED = {
    "bom": ACME.encode("utf-8-sig"),
    "crlf": ACME.replace("\n", "\r\n").encode(),
    "bom-crlf": ACME.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": ACME.replace("\n", "\r").encode(),
    "utf-16": ACME.replace("\n", "\r\n").encode("utf-16"),
    "no-last-newline": ACME.rstrip().encode(),
    "trailing-blanks": ACME.replace("\n", "  \n").encode(),
    "comments": ACME.replace("\n", " # naïve\n\n").encode(),
    "document-marks": f"---\n{ACME}...\n".encode(),
}


def test_files_as_people_save_them(tree, scan):
    install_acme(tree, cudnn="9.1.0.70")
    clean = scan(ACME)
    assert clean.faults
    assert [name for name, saved in SAVED.items() if scan(saved).stdout != clean.stdout] == []


def test_leftovers_in_the_directory_are_passed_over(tree, scan):
    install_acme(tree)
    scan(ACME, name="ACME.YML")
    scan(b"\0\5\26\7", name="._acme.yaml")
    assert scan("}{", name="acme.yaml~").consumer("acme")["verdict"] == "ok"


REFUSED = [
    ("    title: Acme", "    titel: Acme", 4, 'unknown key "titel"'),
    ("frameworks:", "framework:", 2, 'unknown section "framework"'),
    ("    title: Acme", "    detect: x", 6, "given twice"),
    ("    detect: acme/build.py", "    expects_gpu: true", 3, '"detect" is missing'),
    ("    title: Acme", "    title:", 4, "has no value"),
    ("    title: Acme", "\ttitle: Acme", 4, ""),
    ("    title: Acme", "    host: torhc", 3, "torhc"),
    ("([0-9.]+)", "([0-9.+)", 10, "regular expression"),
    ("library: cublas,", "library: cublass,", 14, "cublass"),
    ("stage: use", "stage: later", 14, "one of import, use"),
    ("- open: acme/_core.so", "- {open: a.so, dlopen: b.so}", 13, "exactly one"),
    ('">=9.10"', '">=9.10,<9"', 16, "range"),
    ('">=9.10"', '"~9.10"', 16, "range"),
    (
        "    title: Acme",
        "    pieces: {title: core, fact: core, accepts: 2}",
        4,
        'no fact gives "core"',
    ),
    ("    title: Acme", "    pieces: {title: c, fact: cuda, accepts: '{x}'}", 4, "nothing gives"),
    (
        "frameworks:",
        "status_causes: [{name: x, statuses: '*', id: lost, cause: y, remedy: z}]\nframeworks:",
        2,
        "lost",
    ),
    ("frameworks:", "managers: [{name: apt}]\nframeworks:", 2, '"apt"'),
    ("frameworks:", "suffixes: [{name: x, rules: {text: '{cu}'}}]\nframeworks:", 2, "placeholder"),
    ("frameworks:", "lists: [{name: cuda-major-in-names, items: (}]\nframeworks:", 2, "regular"),
    ("frameworks:", "lists: [{name: toolkit-home, items: /x}]\nframeworks:", 2, '"toolkit-home"'),
    ("frameworks:", "lists: [{name: suppliers-of-cuff, items: x}]\nframeworks:", 2, "of-cuff"),
    ("cuda: 12.8", "cuda: twelve", 18, "version"),
    ("cuda: 12.8, ", "", 18, '"cuda" is missing'),
    ("cudnn: 9.10", "cudn: 9.10", 18, 'unknown key "cudn"'),
    ("cudnn: 9.10", "cudnn: [9]", 18, "must be a version"),
    ("cubins: [8.0, 9.0]", "cubin: [8.0]", 18, 'unknown key "cubin"'),
    ("    title: Acme", "    pins: {gpu: 8, add: x, ncl: 2}", 4, 'unknown key "ncl"'),
    ("    title: Acme", "    pins: {gpu: 8, add: x, nccl: new}", 4, "range"),
    ("[8.0, 9.0]", "[80, 90]", 18, "like 8.6"),
]


@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
def test_bad_knowledge_is_refused_with_file_and_line(tree, scan, newline):
    presets.venv(tree)
    for old, new, line, cause in REFUSED:
        result = scan(ACME.replace(old, new, 1).replace("\n", newline))
        assert (result.status, result.stdout) == (2, ""), new
        assert f"acme.yaml:{line}: " in result.stderr, (new, result.stderr)
        assert cause in result.stderr, (new, result.stderr)
