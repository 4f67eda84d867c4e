"""Python environments, and the records that pip, conda, dpkg and pacman keep."""

import base64
import contextlib
import hashlib
import json
import os
from dataclasses import dataclass

from ..steps import apply, step
from .cuda import Release, compiler_tools, cuda_libraries, install, nccl
from .cudnn import cudnn

# The directory under nvidia/ that holds each library before CUDA 13.
COMPONENTS = {
    "cuda_runtime": ["cudart"],
    "cublas": ["cublasLt", "cublas"],
    "cufft": ["cufft"],
    "curand": ["curand"],
    "nvjitlink": ["nvJitLink"],
    "cusparse": ["cusparse"],
    "cusolver": ["cusolver"],
    "cuda_nvrtc": ["nvrtc", "nvrtc-builtins"],
    "cuda_cupti": ["cupti"],
}
SIBLINGS = {"cusparse": ["nvjitlink"], "cusolver": ["cublas", "nvjitlink", "cusparse"]}


@dataclass
class Python:
    """Where packages are installed. Assign one to `tree.python` to choose another place."""

    prefix: str
    version: str
    site: str

    def extension(self, name):
        return f"{name}.cpython-{self.version.replace('.', '')}-x86_64-linux-gnu.so"


def _interpreter(tree, prefix, version, **fields):
    tree.elf(f"{prefix}/bin/python{version}", program=True, exports=["Py_Initialize"], **fields)
    tree.file(f"{prefix}/lib/python{version}/os.py")
    _name_interpreter(tree, prefix, version)


def _name_interpreter(tree, prefix, version):
    for name in ("python", "python3"):
        tree.link(f"{prefix}/bin/{name}", f"python{version}")


def _select(tree, prefix, version, site=None):
    tree.python = Python(prefix, version, site or f"{prefix}/lib/python{version}/site-packages")
    tree.directory(tree.python.site)
    return tree.python


@step
def system_python(tree, prefix="/usr", python="3.11", site=None):
    """An interpreter that is no virtual environment: the system's, or one of pyenv's."""
    _interpreter(tree, prefix, python)
    return _select(tree, prefix, python, site)


@step
def venv(tree, prefix="/srv/venv", python="3.11", system_site_packages=False):
    base = f"/usr/bin/python{python}"
    if not tree.path(base).exists():
        _interpreter(tree, "/usr", python)
    tree.link(f"{prefix}/bin/python{python}", os.path.relpath(base, f"{prefix}/bin"))
    _name_interpreter(tree, prefix, python)
    setting = f"include-system-site-packages = {str(system_site_packages).lower()}"
    tree.file(f"{prefix}/pyvenv.cfg", f"home = /usr/bin\n{setting}\nversion = {python}.7\n")
    return _select(tree, prefix, python)


@step
def conda_env(tree, prefix="/opt/conda/envs/ml", python="3.11"):
    """A conda environment, whose interpreter has the RPATH $ORIGIN/../lib."""
    tree.file(f"{prefix}/conda-meta/history")
    _select(tree, prefix, python)
    with conda_record(tree, "python", f"{python}.7"):
        _interpreter(tree, prefix, python, rpath="$ORIGIN/../lib")
    return tree.python


@contextlib.contextmanager
def wheel_record(tree, name, version, requires=()):
    """Writes a dist-info directory that owns the files made inside the block."""
    site = tree.python.site
    info = f"{site}/{name.replace('-', '_')}-{version}.dist-info"
    with tree.recording() as paths:
        yield site
        lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
        lines += [f"Requires-Dist: {requirement}" for requirement in requires]
        tree.file(f"{info}/METADATA", "\n".join(lines) + "\n\n")
        tree.file(f"{info}/INSTALLER", "pip\n")
    rows = []
    for path in paths:
        content = tree.path(tree.realpath(path)).read_bytes()
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.append(f"{os.path.relpath(path, site)},sha256={digest},{len(content)}\r\n")
    tree.file(f"{info}/RECORD", "".join(rows) + f"{os.path.basename(info)}/RECORD,,\r\n")


@contextlib.contextmanager
def conda_record(tree, name, version, build="h0_0", depends=()):
    """Writes a conda-meta record that owns the files made inside the block."""
    prefix = tree.python.prefix
    with tree.recording() as paths:
        yield prefix
    entries = []
    for path in paths:
        content = tree.path(tree.realpath(path)).read_bytes()
        entries.append(
            {
                "_path": os.path.relpath(path, prefix),
                "path_type": "softlink" if tree.path(path).is_symlink() else "hardlink",
                "sha256": hashlib.sha256(content).hexdigest(),
                "size_in_bytes": len(content),
            }
        )
    record = {"name": name, "version": version, "build": build, "depends": list(depends)}
    record |= {"channel": "conda-forge", "files": [entry["_path"] for entry in entries]}
    record["paths_data"] = {"paths": entries, "paths_version": 1}
    tree.file(f"{prefix}/conda-meta/{name}-{version}-{build}.json", json.dumps(record, indent=2))


@step
def wheel(tree, name, version, holds=(), requires=()):
    with wheel_record(tree, name, version, requires):
        apply(tree, holds)


@step
def conda_package(tree, name, version, holds=(), build="h0_0", depends=()):
    with conda_record(tree, name, version, build, depends):
        apply(tree, holds)


@step
def dpkg(tree, name, version, holds=()):
    with tree.recording() as paths:
        apply(tree, holds)
    tree.file(f"/var/lib/dpkg/info/{name}:amd64.list", "".join(f"{path}\n" for path in paths))
    with tree.path("/var/lib/dpkg/status").open("a") as status:
        status.write(f"Package: {name}\nStatus: install ok installed\nArchitecture: amd64\n")
        status.write(f"Multi-Arch: same\nVersion: {version}\n\n")


@step
def pacman(tree, name, version, holds=()):
    with tree.recording() as paths:
        apply(tree, holds)
    real = (f"{tree.realpath(os.path.dirname(p))}/{os.path.basename(p)}" for p in paths)
    record = f"/var/lib/pacman/local/{name}-{version}"
    tree.file(f"{record}/desc", f"%NAME%\n{name}\n\n%VERSION%\n{version}\n\n")
    tree.file(f"{record}/files", "%FILES%\n" + "".join(f"{path[1:]}\n" for path in real) + "\n")
    tree.file("/etc/os-release", "ID=arch\n")


@contextlib.contextmanager
def _nvidia_wheel(tree, name, version, component):
    with wheel_record(tree, name, version) as site:
        tree.file(f"{site}/nvidia/__init__.py")
        yield f"{site}/nvidia/{component}"


def wheel_directories(cuda):
    """The directories under nvidia/ that the wheels of this release fill."""
    return [*(["cu13"] if Release(cuda).major >= 13 else COMPONENTS), "cudnn", "nccl"]


@step
def cuda_wheels(tree, cuda, only=None):
    """NVIDIA's wheels for one release, or `only` some components. Returns their pins."""
    release = Release(cuda)
    split = release.major < 13
    pins = []
    for component in only or [*COMPONENTS, "cuda_nvcc"]:
        libraries = COMPONENTS.get(component, [])
        if not set(libraries) <= set(release.libraries):
            continue
        name = f"nvidia-{component.replace('_', '-')}" + (f"-cu{release.major}" if split else "")
        version = release.version(libraries[0] if libraries else "cudart")
        overrides = {}
        if split and component in SIBLINGS:
            siblings = (f"$ORIGIN/../../{sibling}/lib" for sibling in SIBLINGS[component])
            overrides["runpath"] = ":".join(["$ORIGIN", *siblings])
        with _nvidia_wheel(tree, name, version, component if split else "cu13") as home:
            if libraries:
                cuda_libraries(tree, cuda, f"{home}/lib", libraries, links=False, **overrides)
            else:
                compiler_tools(tree, cuda, home, ["ptxas"])
        pins.append(f"{name}=={version}")
    return pins


@step
def cudnn_wheel(tree, version, cuda):
    """Returns its pin."""
    name = f"nvidia-cudnn-cu{Release(cuda).major}"
    siblings = (f"$ORIGIN/../../{sibling}/lib" for sibling in ("cublas", "cuda_nvrtc", "cu13"))
    with _nvidia_wheel(tree, name, version, "cudnn") as home:
        runpath = ":".join(["$ORIGIN", *siblings])
        include = f"{home}/include"
        cudnn(tree, version, cuda, f"{home}/lib", links=False, include=include, runpath=runpath)
    return f"{name}=={version}"


@step
def nccl_wheel(tree, cuda, version="2.28.9"):
    """Returns its pin."""
    name = f"nvidia-nccl-cu{Release(cuda).major}"
    with _nvidia_wheel(tree, name, version, "nccl") as home:
        install(tree, f"{home}/lib", nccl(version, cuda))
    return f"{name}=={version}"


def conda_cuda_packages(tree, cuda, cudnn_version):
    """conda-forge's layout: the toolkit's files under targets/, with links in lib/."""
    release = Release(cuda)
    with conda_record(tree, "cuda-libraries", f"{cuda}.1") as prefix:
        real = f"{prefix}/targets/x86_64-linux/lib"
        cuda_libraries(tree, cuda, real, runpath=None, rpath="$ORIGIN")
        for name in release.libraries:
            file = f"lib{name}.so.{release.version(name)}"
            for link in (file, release.soname(name)):
                tree.link(f"{prefix}/lib/{link}", f"../targets/x86_64-linux/lib/{file}")
        compiler_tools(tree, cuda, prefix, ["ptxas"])
    with conda_record(tree, "libcudnn", cudnn_version):
        cudnn(tree, cudnn_version, cuda, f"{prefix}/lib")
    with conda_record(tree, "nccl", "2.28.9.1"):
        install(tree, f"{prefix}/lib", nccl("2.28.9", cuda), "2.28.9")
