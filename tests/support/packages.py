"""Python packages that no knowledge describes, for this machine's own interpreter."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path

from . import presets
from .presets.packages import wheel_record
from .program import cudaudit
from .tree import LIBDIR

# What Python.h would declare for a module without functions.
MODULE_CODE = """
void *PyModule_Create2(void *, int);
static struct {{ long head[5]; const char *name, *doc; long size; void *rest[5]; }} definition =
    {{{{1}}, "{name}", 0, -1}};
void *PyInit_{name}(void) {{ return PyModule_Create2(&definition, 1013); }}
"""


class Environment:
    """A virtual environment in a tree, in which modules can really be imported."""

    def __init__(self, tree):
        version = "{}.{}".format(*sys.version_info)
        self.tree = tree
        self.site = presets.venv(tree, python=version).site
        self.interpreter = f"/srv/venv/bin/python{version}"

    def package(self, name, source="", files=None, version="1.0", requires=()):
        """`files` maps a path below the package to text, or to the fields of an ELF file. A name
        that ends in .abi3.so is a module."""
        with wheel_record(self.tree, name, version, requires):
            for path, content in ({"__init__.py": source} | (files or {})).items():
                self.write(f"{self.site}/{name}/{path}", content)

    def write(self, path, content):
        if isinstance(content, str):
            self.tree.file(path, textwrap.dedent(content))
            return
        name = os.path.basename(path).split(".")[0]
        code = MODULE_CODE.format(name=name) if path.endswith(".abi3.so") else ""
        self.tree.elf(path, **{"code": code, **content})

    def scan_static(self, *options):
        return self.tree.scan("/srv/venv", "--driver", "580.95.05", *options)

    def scan_live(self, *options, **keywords):
        self.tree.link(self.interpreter, os.path.realpath(sys.executable))
        self.tree.ldconfig()
        arguments = ["--json", "--driver", "580.95.05", *options, self.tree.path("/srv/venv")]
        return cudaudit("scan", *arguments, cache=self.tree.path("/etc/ld.so.cache"), **keywords)


def real_python(tree):
    """Puts this machine's interpreter into a new environment, where it runs in the chroot."""
    python, version = os.path.realpath(sys.executable), "{}.{}".format(*sys.version_info)
    site = presets.venv(tree, python=version).site
    tree.file(tree.realpath(f"/srv/venv/bin/python{version}"), Path(python).read_bytes(), "755")
    unused = shutil.ignore_patterns("test", "config-*", "*-packages")
    library = tree.path(f"/usr/lib/python{version}")
    shutil.copytree(sysconfig.get_path("stdlib"), library, ignore=unused, dirs_exist_ok=True)
    files = [python, *library.glob("lib-dynload/_ctypes.*")]
    listing = subprocess.run(["ldd", *files], capture_output=True, text=True).stdout
    for name, path in re.findall(r"(\S+) => (/\S+)", listing):
        tree.file(f"{LIBDIR}/{name}", Path(path).read_bytes(), "755")
    return site
