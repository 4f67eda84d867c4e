"""Seeds for each fuzz target, taken from the project's own fixtures.

Usage: python3 -m tests.fuzz.seeds DIR
"""

import json
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(PROJECT / "tests"))

from support import Fixture, Tree, presets  # noqa: E402
from support.packaging import Package, Stage  # noqa: E402

# In the order of `installation` in installation.c.
METADATA = [
    "RECORD", "METADATA", "version.py", "*.pth", "conda-meta/*.json", "state", "*.sh", None,
    "pyvenv.cfg", "build_info.py", "*.list", "status", "ld.so.conf", "ld.so.preload", "passwd",
    ".condarc", "environments.txt", "nvidia/version", "information",
]  # fmt: skip
SCRIPT = """P=$(dirname $(python -c "import a.b;print(a.b.__file__)"))
if [ -n "$P" ]; then export LD_LIBRARY_PATH=~/lib:"${P:-/x}"${A:+:$A}; fi
"""


def _installation(tree):
    presets.driver(tree)
    python = presets.venv(tree)
    presets.torch(tree)
    presets.tensorflow(tree, libraries=None)
    presets.conda_env(tree)
    presets.torch(tree, "2.10.0", "12.9", "9.10.2.21", libraries="conda")
    presets.dpkg(tree, "libcudnn9", "9.14.0-1", [{"file": ["/usr/lib/libcudnn.so.9"]}])
    tree.file(f"{python.site}/extra.pth", "# paths\n/srv\nimport os\n")
    tree.file("/etc/profile.d/paths.sh", SCRIPT)
    tree.file("/root/.condarc", "envs_dirs:\n  - ~/envs\n  - ${HOME}/more\n")
    tree.file("/root/.conda/environments.txt", "/opt/conda\n")
    tree.loader_conf("/opt/lib")
    tree.ldconfig()


def _report_and_journal(directory):
    tree = Tree(directory / "repaired")
    Fixture.load("loading/cudnn9-rival-on-path").build(tree)
    report = tree.scan("/srv/venv").json
    report["libraries"] = report["libraries"][:2]
    tree.cudaudit("fix", "--symlinks", "--yes", "/srv/venv")
    journals = tree.path("/").rglob("cudaudit/**/*.json")
    return {"report": [json.dumps(report).encode()], "journal": [p.read_bytes() for p in journals]}


def _archives(directory):
    stage = Stage(directory / "stage")
    presets.cudnn(stage, "9.14.0", "13.0", "/usr/lib", only=["front"])
    package = Package(stage, "libcudnn9", "9.14.0")
    built = [package.deb("none"), package.rpm(), package.pacman(), package.wheel()]
    built += [package.conda(), package.tar(""), package.tar("xz"), package.zip()]
    return [path.read_bytes() for path in built]


def collect(tree) -> dict[str, list[bytes]]:
    _installation(tree)
    site = tree.path("/srv/venv")
    libraries = [p.read_bytes() for p in sorted(site.rglob("lib*.so*")) if p.is_file()]
    libraries += [p.read_bytes() for p in tree.path("/usr/lib").rglob("libcuda.so.1")]
    return {
        **_report_and_journal(tree.root.parent),
        "archive": _archives(tree.root.parent),
        "log": [p.read_bytes() for p in sorted(PROJECT.glob("tests/logs/*"))],
        "elf": libraries,
        "fatbin": [data for data in libraries if b".nv_fatbin" in data],
        "cache": [tree.path("/etc/ld.so.cache").read_bytes()],
        "metadata": [
            bytes([index]) + path.read_bytes()
            for index, pattern in enumerate(METADATA)
            for path in (sorted(tree.path("/").rglob(pattern))[:2] if pattern else [])
        ],
        "knowledge": [p.read_bytes()[:6000] for p in sorted(PROJECT.glob("knowledge/*.yaml"))],
    }


def write(seeds, directory: Path):
    for target, inputs in seeds.items():
        (directory / target).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(inputs):
            (directory / target / f"seed-{number}").write_bytes(data)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(collect(Tree(Path(scratch) / "root")), Path(sys.argv[1]))
