"""The trees and command lines that record.py and test_release.py share.

Stored data describes these trees, so add a case rather than change one.
"""

import contextlib
import os
import re
import subprocess

from support import Fixture, cudaudit, presets, sandbox
from support.packaging import Package, Stage

APP, LIB, VENV = "/opt/app/bin/app", "/opt/app/lib", "/srv/venv"
STATE = "/var/lib/cudaudit"
LOAD_ERROR = "app: error while loading shared libraries: {}: cannot open shared object file\n"


def healthy_app(tree):
    presets.driver(tree)
    presets.cuda_libraries(tree, "12.4", LIB, only=["cudart", "cufft"])
    presets.application(tree, uses=["cudart", "cufft"], runpath="$ORIGIN/../lib")


def break_app(tree):
    tree.link(f"{LIB}/libcufft.so.11", "libcufft.so.11.0.2.54")


def broken_app(tree):
    healthy_app(tree)
    break_app(tree)


def broken_torch(tree):
    """Also holds a program with an undefined symbol, and a file that earns a note."""
    broken_app(tree)
    python = presets.venv(tree)
    presets.torch(tree)
    presets.cudnn(tree, "9.14.0", "13.0", "/opt/cudnn/lib")
    tree.env(LD_LIBRARY_PATH="/opt/cudnn/lib")
    later = {"libcudart.so.12@libcudart.so.12": ["cudaLater"]}
    tree.elf(f"{APP}2", program=True, imports=later, runpath="$ORIGIN/../lib")
    tree.file(f"{python.site}/torch-2.11.0.dist-info/METADATA", "damaged\n")


def beside(tree, name, text):
    """Writes a file of the host, outside the tree."""
    path = tree.root.parent / name
    path.write_text(text)
    return path


def report(tree, name, *args):
    return beside(tree, name, tree.scan(*args).stdout)


def package(tree):
    """An Arch package whose program lacks cuFFT."""
    stage = Stage(tree.root.parent / "stage")
    presets.cuda_libraries(stage, "12.4", LIB, only=["cudart"])
    device_code = presets.cuda.Release("12.4").device_code()
    presets.application(
        stage, uses=["cudart", "cufft", "curand"], runpath="$ORIGIN/../lib", sections=device_code
    )
    return Package(stage, depends=["glibc"], extra="provides = solver\n").pacman()


# Options


def option_runner(tree):
    """Returns a function that runs a command with one option, such as `--live gpu`."""
    broken_app(tree)
    presets.venv(tree)
    tree.ldconfig()
    knowledge = tree.root.parent / "knowledge"
    knowledge.mkdir()
    operands = {
        "scan": [APP],
        "why": ["cufft", "--for", APP],
        "explain": [beside(tree, "log", LOAD_ERROR.format("libcufft.so.11"))],
        "advise": ["torch"],
        "fix": ["--symlinks", "--dry-run", APP],
        "undo": [],
        "package": [package(tree)],
        "diff": [report(tree, "report.json", APP)],
    }
    values = {
        "--root": tree.root,
        "--setenv": "LD_LIBRARY_PATH=/opt/lib",
        "--unsetenv": "LD_LIBRARY_PATH",
        "--driver": "570.86.10",
        "--gpu": "sm_86",
        "--probe-timeout": "30",
        "--ignore": "link-dangling:/opt/*",
        "--knowledge": knowledge,
        "--state-dir": tree.root.parent / "state",
        "--for": APP,
        "--into": VENV,
        "--hook-timeout": "100",
    }

    def run(command, option):
        words = option.split()
        if option == "--pid":
            with _waiting_process(tree) as pid:
                state = ["--state-dir", values["--state-dir"]]
                return cudaudit(command, *operands[command], *state, option, pid)
        if option in values:
            words.append(values[option])
        rest = ["--hook"] if option.startswith("--hook") else operands[command]
        return tree.cudaudit(command, *(w for w in rest if w != option or option in values), *words)

    return run


@contextlib.contextmanager
def _waiting_process(tree):
    code = r"""long read(int, void *, long);
    int main(int count) { dprintf(1, "ready\n"); return read(0, &count, 1); }"""
    tree.elf("/usr/bin/wait", program=True, code=code)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    enter = sandbox.chroot(tree.root)
    with subprocess.Popen(["/usr/bin/wait"], env={}, preexec_fn=enter, **pipes) as process:
        assert process.stdout.readline() == b"ready\n"
        yield process.pid


# JSON outputs. Each case yields results that together fill every list and key.


def _scan(tree):
    broken_torch(tree)
    yield tree.scan(VENV, APP, f"{APP}2")
    yield tree.scan(VENV, APP, "--ignore", "family-split")


def _scan_live(tree):
    broken_app(tree)
    yield tree.scan(APP, live=True)


def _why(tree):
    broken_torch(tree)
    yield tree.cudaudit("why", "--json", "--for", VENV)
    yield tree.cudaudit("why", "--json", "--for", f"{APP}2")
    yield tree.cudaudit("why", "--json", "cufft", "--for", APP)


def _explain_from_scan(tree):
    broken_app(tree)
    log = LOAD_ERROR.format("libcufft.so.11")
    yield tree.cudaudit("explain", "--json", "--for", APP, input=log)


def _explain_from_log(tree):
    healthy_app(tree)
    log = LOAD_ERROR.format("libcufft.so.11")
    yield tree.cudaudit("explain", "--json", "--for", APP, "-", input=log)


def _explain_id(tree):
    yield tree.cudaudit("explain", "--json", "family-split")


def _advise(tree):
    for driver, gpu, *wanted in [
        ("535.104.05", "8.6"),
        ("535.104.05", "8.6", "torch==2.7"),
        ("470.57.02", "8.6", "torch==2.9"),
        ("580.178.04", "8.6", "torchvision==0.26"),
        ("470.57.02", "8.6", "torchvision==0.24"),
        ("580.178.04", "12.0", "torch==2.1"),
        ("580.178.04", "9.0", "tensorflow==2.3"),
        ("470.57.02", "12.0"),
    ]:
        yield tree.cudaudit("advise", "--json", "--driver", driver, "--gpu", gpu, *wanted)


def _fix(tree):
    broken_app(tree)
    presets.cuda_libraries(tree, "12.4", "/opt/open/lib", only=["curand"])
    tree.directory("/opt/open", "777")
    presets.application(tree, f"{APP}2", uses=["curand"])
    for option in ("--dry-run", "--yes"):
        yield tree.cudaudit("fix", "--json", "--symlinks", option, APP, f"{APP}2")


def _undo(tree):
    broken_app(tree)
    tree.cudaudit("fix", "--symlinks", "--yes", APP)
    yield tree.cudaudit("undo", "--json", "--list")
    yield tree.cudaudit("undo", "--json")


def _package(tree):
    file = package(tree)
    yield tree.cudaudit("package", "--json", file)
    yield tree.cudaudit("package", "--json", file, "--ignore", "dependency-undeclared")


def _package_installed(tree):
    healthy_app(tree)
    presets.application(tree, f"{APP}2", uses=["cublas"])
    yield tree.cudaudit("package", "--json", "--installed", package(tree))


def _two_reports(tree):
    healthy_app(tree)
    healthy = report(tree, "healthy.json", APP)
    break_app(tree)
    return healthy, report(tree, "broken.json", APP, "--driver", "570", "--gpu", "9.0")


def _diff(tree):
    healthy, broken = _two_reports(tree)
    yield tree.cudaudit("diff", "--json", healthy)
    yield tree.cudaudit("diff", "--json", broken, healthy)


def _diff_group(tree):
    healthy, broken = _two_reports(tree)
    yield tree.cudaudit("diff", "--json", "--group", healthy, broken)
    yield tree.cudaudit("diff", "--json", broken, broken, healthy)


OUTPUTS = {
    "scan": _scan,
    "scan-live": _scan_live,
    "why": _why,
    "explain-from-scan": _explain_from_scan,
    "explain-from-log": _explain_from_log,
    "explain-id": _explain_id,
    "advise": _advise,
    "fix": _fix,
    "undo": _undo,
    "package": _package,
    "package-installed": _package_installed,
    "diff": _diff,
    "diff-group": _diff_group,
}

# The paths whose values scripts compare with, and which are therefore held too.
KEYWORDS = re.compile(r"\.outcome|.*\.(schema|evidence|verdict|state|kind|change|fits|action)")
JSON_TYPES = {dict: "object", list: "array", str: "string", int: "integer", float: "number"}
JSON_TYPES |= {bool: "boolean", type(None): "null"}


def shape(results):
    """Each key path with its types, `absent` if some object lacks it, and `=VALUE` for keywords."""
    found = {}

    def walk(path, values):
        words = {JSON_TYPES[type(value)] for value in values}
        if KEYWORDS.fullmatch(path):
            words |= {f"={value}" for value in values if value is not None}
        found[path or "."] = words
        if items := [item for value in values if isinstance(value, list) for item in value]:
            walk(f"{path}[]", items)
        objects = [value for value in values if isinstance(value, dict)]
        for key in {key for each in objects for key in each}:
            walk(f"{path}.{key}", [each[key] for each in objects if key in each])
            if not all(key in each for each in objects):
                found[f"{path}.{key}"].add("absent")

    walk("", [result.json for result in results])
    return found


def metrics(tree):
    """The label names of each metric."""
    broken_app(tree)
    text = tree.cudaudit("scan", "--format", "prometheus", APP).stdout
    found = {}
    for name, labels in re.findall(r"^(\w+)(.*)", text, re.MULTILINE):
        names = set(re.findall(r'(\w+)="(?:[^"\\]|\\.)*"', labels))
        found[name] = found.get(name, names) & names
    return found


# Stored data

REPORTS = [
    "driver/nouveau-holds-the-gpu",
    "driver/upgraded-and-not-rebooted",
    "gpu/matlab-older-than-the-gpu",
    "links/cache-names-removed-files",
    "links/soname-link-dangling",
    "loading/cudnn8-rival-on-path",
    "loading/program-built-for-cuda11",
    "toolchain/cuda-header-of-another-major",
]
HOOKS = {"system": [], "one-target": ["--for", APP], "two-targets": ["--for", APP, "--for", LIB]}


def fixture_of(stored_report):
    """The copy of the description that lies beside a stored report."""
    return Fixture.load(str(stored_report.with_suffix("")))


def repairable(tree):
    """Needs a new link, a changed link, a kept file, a drop-in and a cache. Returns fix's words."""
    broken_app(tree)
    tree.copy(f"{LIB}/libcudart.so.12", f"{LIB}/libcudart.so.12")
    odd = "/opt/caf\u00e9 100%"
    presets.cuda_libraries(tree, "12.4", f"{odd}/lib", only=["curand"])
    presets.application(tree, f"{odd}/bin/app", uses=["curand"], runpath="$ORIGIN/../lib")
    tree.remove(f"{odd}/lib/libcurand.so.10")
    presets.toolkit(tree, "12.4", only=["cublas", "cublasLt"])
    presets.application(tree, f"{APP}2", uses=["cublas"])
    tree.ldconfig()
    return ["--symlinks", "--ldconfig", "--yes", LIB, APP, f"{APP}2", f"{odd}/bin/app"]


def listing(tree):
    """Each link's target and each file's size and time, leaving out /var."""
    found = {}
    for path in tree.root.rglob("*"):
        name, status = f"/{path.relative_to(tree.root)}", path.lstat()
        if path.is_symlink():
            found[name] = {"target": os.readlink(path)}
        elif path.is_file() and not name.startswith("/var/"):
            found[name] = {"size": status.st_size, "modified": status.st_mtime_ns}
    return found


def lay(tree, names):
    """Makes these names as a listing has them; None removes one. Only a file's content is lost."""
    for name, node in names.items():
        if node is None:
            tree.path(name).unlink(missing_ok=True)
        elif "target" in node:
            tree.link(name, node["target"])
        else:
            tree.file(name, bytes(node["size"]))
            os.utime(tree.path(name), ns=(node["modified"], node["modified"]))
