"""Builds packages with each format's own tools."""

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from .tree import Tree

NOBODY = 65534


class Stage(Tree):
    """A staging directory: a tree with no system in it."""

    def _make_base_system(self):
        self.directory("/")


@dataclass
class Package:
    """A staging directory with metadata. Each method builds one format, and returns the file."""

    stage: Stage
    name: str = "app"
    version: str = "1.0"
    depends: list = field(default_factory=list)  # in the format's own spelling
    architecture: str | None = None
    extra: str = ""  # lines for the control file, the spec, the PKGINFO or METADATA

    def deb(self, compression="gzip"):
        work, out = self._copy("deb"), self._out("deb")
        control = f"Package: {self.name}\nVersion: {self.version}-1\n{self.extra}"
        control += f"Depends: {', '.join(self.depends)}\n" if self.depends else ""
        control += f"Architecture: {self.architecture or 'amd64'}\n"
        _write(work / "DEBIAN/control", control + "Maintainer: <a@example.org>\nDescription: x\n")
        _run("dpkg-deb", f"-Z{compression}", "-z1", "--root-owner-group", "--build", work, out)
        return out

    def rpm(self):
        top = self._out("rpmbuild")
        files = [p for p in self.stage.root.rglob("*") if p.is_symlink() or not p.is_dir()]
        lines = [f"Name: {self.name}", f"Version: {self.version}", "Release: 1", "Summary: x"]
        lines += ["License: MIT", "AutoReqProv: no", self.extra]
        lines += [f"Requires: {dependency}" for dependency in self.depends]
        lines += ["%description", "x", "%install", f"cp -a {self.stage.root}/. %{{buildroot}}"]
        lines += ["%files", *(f"/{path.relative_to(self.stage.root)}" for path in files)]
        _write(top / "package.spec", "\n".join(lines) + "\n")
        macros = [f"_topdir {top}", "__os_install_post %{nil}", "_build_id_links none"]
        macros += [f"_dbpath {top}/db", "_binary_payload w3.zstdio"]
        _run("rpmbuild", "-bb", *(f"--define={macro}" for macro in macros), top / "package.spec")
        return next(top.glob("RPMS/*/*.rpm"))

    def makepkg(self):
        """makepkg refuses root, so it works where another user can."""
        with tempfile.TemporaryDirectory() as directory:
            work = Path(directory)
            shutil.copytree(self.stage.root, work / "stage", symlinks=True)
            lines = [f"pkgname={self.name}", f"pkgver={self.version}", "pkgrel=1", "arch=(x86_64)"]
            lines += ["depends=(" + " ".join(f"'{name}'" for name in self.depends) + ")"]
            lines += ["options=(!strip !debug)", f'package() {{ cp -a {work}/stage/. "$pkgdir"; }}']
            _write(work / "PKGBUILD", "\n".join(lines) + "\n")
            work.chmod(0o777)
            variables = {"PATH": os.defpath, "HOME": directory, "PKGEXT": ".pkg.tar.zst"}
            user = NOBODY if os.geteuid() == 0 else None
            _run("makepkg", "--nodeps", cwd=work, env=variables, user=user)
            return Path(shutil.copy(next(work.glob("*.pkg.tar.zst")), self._out("pkg.tar.zst")))

    def pacman(self):
        """The same format without makepkg, which takes a second to start."""
        work = self._copy("pacman")
        lines = [f"pkgname = {self.name}", f"pkgver = {self.version}-1", "arch = x86_64"]
        lines += [f"depend = {dependency}" for dependency in self.depends]
        _write(work / ".PKGINFO", "\n".join(lines) + f"\n{self.extra}")
        return _tar(work, self._out("pkg.tar.gz"))

    def wheel(self):
        work, out = self._copy("wheel"), self._out("wheels")
        info = work / f"{self.name.replace('-', '_')}-{self.version}.dist-info"
        lines = ["Metadata-Version: 2.1", f"Name: {self.name}", f"Version: {self.version}"]
        lines += [f"Requires-Dist: {dependency}" for dependency in self.depends]
        _write(info / "METADATA", "\n".join(lines) + f"\n{self.extra}")
        tag = f"py3-none-{self.architecture or 'linux_x86_64'}"
        _write(info / "WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n")
        out.mkdir()
        _run(sys.executable, "-m", "wheel", "pack", "--dest-dir", out, work)
        return next(out.glob("*.whl"))

    def conda(self, extension="conda"):
        work, out = self._copy("conda"), self._out("channel")
        index = {"name": self.name, "version": self.version, "build": "0"}
        index |= {"depends": self.depends, "subdir": self.architecture or "linux-64"}
        _write(work / "info/index.json", json.dumps(index))
        out.mkdir()
        name = f"{self.name}-{self.version}-0.{extension}"
        _run("cph", "create", work, name, "--out-folder", out)
        return out / name

    def conda_bz2(self):
        return self.conda("tar.bz2")

    def tar(self, compression="gz"):
        return _tar(self.stage.root, self._out(f"tar.{compression}"), compression)

    def zip(self):
        out = self._out("zip")
        _run("bsdtar", "--format=zip", "-cf", out, "-C", self.stage.root, ".")
        return out

    def directory(self):
        return self.stage.root

    def _out(self, suffix):
        place = Path(tempfile.mkdtemp(dir=self.stage.root.parent))
        return place / f"{self.name}.{suffix}"

    def _copy(self, suffix):
        return shutil.copytree(self.stage.root, self._out(f"{suffix}.d"), symlinks=True)


def spell(form, name, major):
    """Dependencies on any version of that major."""
    low, high = f">={major}", f"<{major + 1}"
    return {
        "deb": [f"{name} (>= {major})", f"{name} (<< {major + 1}~)"],
        "rpm": [f"({name} >= {major} with {name} < {major + 1})"],
        "makepkg": [name + low, name + high],
        "wheel": [f"{name}{low},{high}"],
        "conda": [f"{name} {low},{high}.0a0"],
    }[re.sub("_bz2$", "", form)]


def _write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def _tar(directory, out, compression="gz"):
    with tarfile.open(out, f"w:{compression}") as archive:
        for entry in sorted(directory.iterdir()):
            archive.add(entry, entry.name)
    return out


def _run(*command, **options):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
