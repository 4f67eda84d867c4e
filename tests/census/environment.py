"""Installs one package into an environment of its own, and says who owns each file there."""

import csv
import json
import os
import re
import shutil
import subprocess
from functools import cached_property

from ..accuracy.scratch import PREFIX, Variant
from .packages import normal

INSTALL_LIMIT = 900
LARGE_WHEEL = 15 << 20
# Many packages need these, so the cache keeps them.
SHARED_WHEELS = re.compile(
    r"(torch|triton|numpy|scipy|pandas|llvmlite|pyarrow|cupy-.*|cuda-(bindings|core)"
    r"|nvidia-(cuda-.*|cublas|cudnn|cufft|curand|cusolver|cusparse(lt)?|nccl|nvjitlink|nvshmem))"
    r"(-cu1[23])?"
)


class LeftOut(Exception):
    """The package cannot be scored, for the reason given."""


def find_python(version):
    """uv does not see the versions of pyenv that are not active."""
    if shutil.which("pyenv"):
        found = subprocess.run(["pyenv", "prefix", version], capture_output=True, text=True)
        if found.returncode == 0:
            return f"{found.stdout.strip()}/bin/python"
    return version


class Environment:
    def __init__(self, package, real, work):
        self.package, self.real, self.work = package, real, work
        self.home = work / "environments" / package.name
        self.prefix = self.home / "prefix"
        self.cache = real / ".cache/uv"
        self.new_wheels = set()

    def tool(self, *command, **variables):
        """Runs a package manager. Returns its complaint, or None if it succeeded."""
        done = subprocess.run(
            ["timeout", str(INSTALL_LIMIT), *command],
            env={**os.environ, "UV_CACHE_DIR": str(self.cache), **variables},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if done.returncode == 0:
            return None
        return f"exit status {done.returncode}: {' '.join(done.stderr.split())[-400:]}"

    def pip(self, prefix, *arguments):
        python = prefix / "bin/python"
        return self.tool("uv", "pip", "install", "-q", "--python", python, *arguments)

    def cached_wheels(self):
        """uv has one link for each unpacked wheel, in a directory named for the distribution."""
        return {path for path in self.cache.glob("wheels-*/pypi/*/*") if path.is_symlink()}

    def install(self):
        shutil.rmtree(self.home, ignore_errors=True)
        self.home.mkdir(parents=True)
        requirements = self.package.install.split()
        if self.package.manager == "conda":
            failure = self.install_conda(requirements)
        else:
            failure = self.install_wheels(requirements)
        if failure:
            raise LeftOut(f"does not install: {failure}")

    def install_wheels(self, requirements):
        before = {path.parent.name for path in self.cached_wheels()}
        python = find_python(self.package.python)
        failure = self.tool("uv", "venv", "-q", "--relocatable", "--python", python, self.prefix)
        failure = failure or self.pip(self.prefix, "--only-binary", ":all:", *requirements)
        if not failure:
            self.new_wheels = set(self.distributions) - before
        return failure

    def install_conda(self, requirements):
        # Downloads go to the first directory, which is deleted with the environment.
        caches = f"{self.home}/downloads,{self.real}/.cache/mamba/pkgs"
        return self.tool(
            *("micromamba", "create", "-y", "-c", "conda-forge", "-p", self.prefix),
            *("--relocate-prefix", PREFIX, "--no-pyc", *requirements),
            HOME=str(self.home),
            MAMBA_ROOT_PREFIX=str(self.home / "root"),
            CONDA_PKGS_DIRS=caches,
            CONDA_OVERRIDE_CUDA="12.9",
        )

    def large_new_wheels(self):
        for name in self.new_wheels:
            paths = (self.prefix / file for file in self.distributions[name]["files"])
            size = sum(path.stat().st_size for path in paths if path.is_file())
            if size > LARGE_WHEEL and not SHARED_WHEELS.fullmatch(name):
                yield name

    def delete(self):
        """Also drops the large wheels that this install alone brought into the cache."""
        pending = self.work / "wheels-to-drop"
        pending.mkdir(exist_ok=True)
        for name in self.large_new_wheels():
            (pending / name).touch()
        shutil.rmtree(self.home, ignore_errors=True)
        # While another uv uses the cache it cannot be cleaned, and the names wait for next time.
        names = [path.name for path in pending.iterdir()]
        if names and not self.tool("uv", "cache", "clean", "-q", *names, UV_LOCK_TIMEOUT="5"):
            for name in names:
                (pending / name).unlink(missing_ok=True)

    @cached_property
    def distributions(self):
        """The version and files of each. Paths are relative to the prefix, here and below."""
        found = {}
        if self.package.manager == "conda":
            for path in self.prefix.glob("conda-meta/*.json"):
                record = json.loads(path.read_text())
                files = [*record["files"], f"conda-meta/{path.name}"]
                version = f"{record['version']}={record['build']}"
                found[normal(record["name"])] = {"version": version, "files": files}
            return found
        for path in self.prefix.glob("lib/python*/site-packages/*.dist-info/RECORD"):
            name, version = path.parent.stem.rsplit("-", 1)
            site = path.parent.parent.relative_to(self.prefix)
            rows = csv.reader(path.read_text().splitlines())
            files = [os.path.normpath(site / row[0]) for row in rows if row]
            found[normal(name)] = {"version": version, "files": files}
        return found

    @cached_property
    def owners(self):
        return {file: name for name, one in self.distributions.items() for file in one["files"]}

    def versions(self):
        return {name: one["version"] for name, one in sorted(self.distributions.items())}

    def relative(self, path):
        """The file behind a path inside a variant, or None if it is not the environment's."""
        if not path or not path.startswith(f"{PREFIX}/"):
            return None
        file = (self.prefix / path.removeprefix(f"{PREFIX}/")).resolve()
        if not file.is_relative_to(self.prefix):
            return None
        return str(file.relative_to(self.prefix))

    def variant(self, title, steps=(), base=None):
        """The environment with `steps` laid over it, cut off from the machine's own CUDA."""
        group = {
            "framework": self.package.name,
            "base": base or self.prefix,
            "common": [{"env": [f"PYTHONPYCACHEPREFIX={self.work}/bytecode"]}],
        }
        if self.package.manager == "conda":
            group["common"].append({"env": [f"CONDA_PREFIX={PREFIX}"]})
        variant = Variant(title, group, {"steps": list(steps)}, self.real, self.home)
        variant.build()
        return variant
