"""Seeds for each fuzz target, taken from the project's own fixtures.

Usage: python3 -m tests.fuzz.seeds DIR
"""

import gzip
import json
import struct
import sys
import tempfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(PROJECT / "tests"))

from support import Fixture, Tree, images, locks, presets  # noqa: E402
from support.packaging import Package, Stage  # noqa: E402
from support.rpm6 import format_6  # noqa: E402

# In the order of `installation` in installation.c.
METADATA = [
    "RECORD", "METADATA", "version.py", "*.pth", "conda-meta/*.json", "state", "*.sh", None,
    "pyvenv.cfg", "build_info.py", "*.list", "status", "ld.so.conf", "ld.so.preload", "passwd",
    ".condarc", "environments.txt", "nvidia/version", "information",
]  # fmt: skip
SCRIPT = """P=$(dirname $(python -c "import a.b;print(a.b.__file__)"))
if [ -n "$P" ]; then export LD_LIBRARY_PATH=~/lib:"${P:-/x}"${A:+:$A}; fi
"""
# In the order of the files in launcher.c.
LAUNCHERS = [
    SCRIPT
    + "f() { local a=${1%/*}; case $a in /*|b) return;; esac; }\nfor i in ~/*; do f $i; done\n"
    "[[ -d /a && $- == *i* ]] || cat <<E\nE\nwhile x; do shift; done; export CUDA_VISIBLE_DEVICES=",
    '{"argv": ["env", "A=1", "/v/bin/python"], "env": {"CUDA_VISIBLE_DEVICES": "${A}$$"}}',
    '[Service]\nUser=a\nEnvironment="A=%n\\x41" \\\n CUDA_VISIBLE_DEVICES=\nEnvironmentFile=/e\n'
    "ExecStart=-/bin/bash -lc 'conda run -n a python ${A}; /v/bin/python'\n",
    'A=\'b\' "c\\""\nLD_LIBRARY_PATH=/a\\\n:/b\n',
    "#%Module\nset root /opt/a\nprepend-path LD_LIBRARY_PATH $root/lib\n",
]
# In the order of the files in records.c.
RECORDS = [
    "Package: a\nStatus: install ok installed\nVersion: 1:2~a-3\nArchitecture: amd64\n"
    "Depends: b (>= 1) | c:any, d\nProvides: e (= 2)\nConffiles:\n /etc/a 00\n\nPackage: b\n",
    "/usr/lib/liba.so\n/usr/lib/diverted/liba.so\nb\n",
    "auto\n/usr/lib/a\nb\n/usr/lib/b\n\n/usr/include\n50\n/app\n\n",
    "%NAME%\na\n\n%PROVIDES%\nliba.so=1-64\n\n%CONFLICTS%\nb<2\n",
    "%FILES%\nusr/lib/liba.so\n\n%BACKUP%\netc/a\t00\n",
    'ID=ubuntu\nVERSION_ID="24.04"\nUBUNTU_CODENAME=noble\n',
    "deb file:/mirror stable main non-free # a\n\n[a]\nenabled=0\n",
    "Package: libcudnn9\nDescription: a\n\nPackage: b\nDescription: transitional\n",
    "#define CUDNN_MAJOR 9\n#define CUDNN_MINOR 1\n#define CUDNN_PATCHLEVEL 0\n",
    '{"channel": "file:///a/linux-64", "build": "0", "files": ["lib/liba.so"]}',
    '[[package]]\nname = "a"\nversion = "1"\nsource = { registry = "b" }\n'
    '[package.metadata]\nrequires-dist = [{ name = "b", marker = "extra == \'c\'" }]\n',
    "Name: a\nRequires-Dist: b[c]>=1!2.0rc1,!=2.*,~=2.1; (os_name == 'posix' or extra == \"d\")"
    " and python_version >= '3'\nRequires-Dist: b (==1+cu130)\n",
    '{"url": "file:///a", "vcs_info": {"vcs": "git", "commit_id": "0"}, "subdirectory": "b"}',
    "MAPPING = {'a': '/app'}\n",
    '"""A."""\nimport ctypes, b.c as d\nfrom . import (e,\n f)\ntry:\n    from ..g import *\n',
]
# A wrapper script, its program, and a forked worker. src/observe/watch_protocol.h has the format.
WATCH_LOG = """P 1 1 0 /bin/sh
D 1 1 0 /srv
A 1 1 0 sh
A 1 1 0 job.sh
S 1 1 0\x20
P 2 2 1 /srv/venv/bin/python
A 2 2 0 python
V 2 2 0 LD_LIBRARY_PATH=/opt/lib:
R 2 2 0 libc.so.6
O 2 2 1 /lib/libc.so.6
S 2 2 0\x20
T 2 2 3\x20
R 2 2 0 /srv/venv/lib/python3.11/site-packages/torch/_C.so
O 2 2 2 /srv/venv/lib/python3.11/site-packages/torch/_C.so
F 3 4 2 2 2
R 3 4 2 libcudnn.so.9
C 3 4 2\x20
R 2 2 0 libcuda.so.1
X 2 2 5\x20
""".replace("\n", "\0")


def _numbered(texts):
    return [bytes([index]) + text.encode() for index, text in enumerate(texts)]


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
    return [path.read_bytes() for path in built] + [format_6(stage.root)]


def _images(directory, library):
    member = images.member
    layer = [
        member("lib", target="usr/lib"),
        member("lib/libcuda.so.1", "text"),
        member("usr/hard", kind=b"1", target="lib/libcuda.so.1"),
        member("etc/passwd", "app:x:5:5::/app:/bin/sh\n"),
        member("start", '#!/usr/hard\nexec "$@"\n', mode=0o755),
        images.whiteout("usr/lib"),
        member("etc/.wh..wh..opq", ""),
    ]
    image = images.Image(compression="gzip").layer("/bin/sh -c #(nop) ADD x", layer)
    image.layer("RUN |1 A=b /bin/sh -c rm y # buildkit", []).set("USER app", User="app:5")
    image.env(NVIDIA_REQUIRE_CUDA="cuda>=13.0 brand=tesla,driver<551", LD_LIBRARY_PATH="/lib")
    archives = [
        images.archive_of(form(image.entry("/start", "sh"))) for form in images.FORMS.values()
    ]
    root = images.write_layout(
        {"etc/rc": b"exec a\n" * 900, "etc/environment": b"A=b"}, directory / "squashed"
    )
    packed = [
        images.squash(root, directory / "squashfs", "-nopad", "-b", "4096", *options).read_bytes()
        for options in (["-noI", "-noD", "-noF"], ["-comp", "lzo"])
    ]
    sif = struct.pack("<32x10s46xqq24x", b"SIF_MAGIC", 1, 128)
    sif += struct.pack("<i?12xqq168xii376x", 0x4004, True, 128 + 585, len(packed[0]), 1, 2)
    return {
        "image": [*archives, gzip.compress(archives[0]), *packed, sif + packed[0]],
        "layer": [image.config() + b"\0" + data for data in (image.layers[0], image.blobs()[0])],
        "block": [packed[1][96:], library],
    }


def collect(tree) -> dict[str, list[bytes]]:
    _installation(tree)
    site = tree.path("/srv/venv")
    libraries = [p.read_bytes() for p in sorted(site.rglob("lib*.so*")) if p.is_file()]
    libraries += [p.read_bytes() for p in tree.path("/usr/lib").rglob("libcuda.so.1")]
    return {
        **_report_and_journal(tree.root.parent),
        **_images(tree.root.parent, next(site.rglob("libcudnn.so.9")).read_bytes()),
        "archive": _archives(tree.root.parent),
        "log": [p.read_bytes() for p in sorted(PROJECT.glob("tests/logs/*"))],
        "watch": [WATCH_LOG.encode() + b" " * extra for extra in range(3)],
        "config": [
            b"gpu: [8.6, 9.0]\nstatic: true\nsetenv: {A: b}\nknowledge: ~/more\n",
            b"ignore:\n  - {id: family-split, path: /opt/*, reason: known, until: 2030-01-31}\n",
            b"---\nfail_on: never\nignore:\n",
        ],
        "apt": [
            b"/cache/a_1_all.deb\n",
            b"VERSION 2\nAPT::Architecture=amd64\n\na 1 < 2 /cache/a b.deb\nb 1 > - **REMOVE**\n",
            b"VERSION 3\n\na 1 amd64 same > - - none **REMOVE**\n",
        ],
        "lock": [write(locks.TORCH_13).encode() for write in locks.WRITERS.values()]
        + [locks.explicit(locks.CONDA_TORCH).encode(), b"jax[cuda12]==0.10.2\nfaster-whisper==1.2"],
        "elf": libraries,
        "fatbin": [data for data in libraries if b".nv_fatbin" in data],
        "cache": [tree.path("/etc/ld.so.cache").read_bytes()],
        "launcher": _numbered(LAUNCHERS),
        "records": _numbered(RECORDS),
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
