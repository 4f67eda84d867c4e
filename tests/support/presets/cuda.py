"""The CUDA Toolkit's libraries, with the dependencies and version evidence of the real ones."""

import json
from dataclasses import replace

from ..elf import Elf, fatbin
from ..steps import step

_TABLE = """
      cudart    cublas     cufft       curand      cusolver    cusparse    ptx  gcc
10.1  10.1.243  10.2.1.243 10.1.1.243  10.1.1.243  10.2.0.243  10.3.0.243  6.4  8
10.2  10.2.89   10.2.2.89  10.1.2.89   10.1.2.89   10.3.0.89   10.3.1.89   6.5  8
11.0  11.0.221  11.2.0.252 10.2.1.245  10.2.1.245  10.6.0.245  11.1.1.245  7.0  9
11.3  11.3.109  11.5.1.109 10.4.2.109  10.2.4.109  11.1.2.109  11.6.0.109  7.3  10
11.7  11.7.99   11.10.3.66 10.7.2.91   10.2.10.91  11.4.0.1    11.7.4.91   7.7  11
11.8  11.8.89   11.11.3.6  10.9.0.58   10.3.0.86   11.4.1.48   11.7.5.86   7.8  11
12.0  12.0.146  12.0.2.224 11.0.1.95   10.3.1.124  11.4.3.1    12.0.1.140  8.0  12
12.1  12.1.105  12.1.3.1   11.0.2.54   10.3.2.106  11.4.5.107  12.1.0.106  8.1  12
12.2  12.2.140  12.2.5.6   11.0.8.103  10.3.3.141  11.5.2.141  12.1.2.141  8.2  12
12.4  12.4.127  12.4.5.8   11.2.1.3    10.3.5.147  11.6.1.9    12.3.1.170  8.4  13
12.5  12.5.82   12.5.3.2   11.2.3.61   10.3.6.82   11.6.3.83   12.5.1.3    8.5  13
12.8  12.8.90   12.8.4.1   11.3.3.83   10.3.9.90   11.7.3.90   12.5.8.93   8.7  14
12.9  12.9.79   12.9.1.4   11.4.1.4    10.3.10.19  11.7.5.82   12.5.10.65  8.8  14
13.0  13.0.96   13.1.0.3   12.0.0.61   10.4.0.35   12.0.4.66   12.6.3.3    9.0  15
"""
_COLUMNS, *_ROWS = (line.split() for line in _TABLE.strip().splitlines())
RELEASES = {release: dict(zip(_COLUMNS, row, strict=True)) for release, *row in _ROWS}

LIBRARIES = (
    *("cudart", "cublasLt", "cublas", "cufft", "curand", "nvJitLink", "cusparse", "cusolver"),
    *("nvrtc", "nvrtc-builtins", "cupti"),
)


def numbers(version):
    """(2, 3, 0) for 2.3.0rc2."""
    return tuple(int(part) for part in version.split("rc")[0].split("."))


class Release:
    """One release of the toolkit, named MAJOR.MINOR."""

    def __init__(self, name):
        self.name = name
        self.number = self.major, self.minor = numbers(name)
        self.facts = RELEASES[name]
        self.libraries = [n for n in LIBRARIES if n != "nvJitLink" or self.major >= 12]

    def version(self, library):
        return self.facts.get(library.removesuffix("Lt"), self.facts["cudart"])

    def soname(self, library):
        suffix = numbers(self.version(library))[0]
        follows_toolkit = library in ("cudart", "nvrtc", "cupti") and self.major < 12
        if follows_toolkit or library == "nvrtc-builtins":
            suffix = self.name
        if self.major == 11 and self.minor >= 2:
            suffix = {"cudart": "11.0", "nvrtc": "11.2"}.get(library, suffix)
        return f"lib{library}.so.{suffix}"

    def imports(self, *libraries):
        """The `imports` of an Elf that is linked against these libraries."""
        return {
            "{0}@{0}".format(self.soname(library)): [_ENTRY_POINTS[library]]
            for library in libraries
        }

    def targets(self):
        """The device code that this release's own libraries hold."""
        lowest = {10: [30, 35, 50, 60, 70], 11: [35, 50, 60, 70], 12: [50, 60, 70], 13: []}
        added = {75: (10, 0), 80: (11, 0), 86: (11, 1), 90: (11, 8), 100: (12, 8), 120: (12, 8)}
        cubins = lowest[self.major] + [sm for sm, since in added.items() if self.number >= since]
        return [f"sm_{sm}" for sm in cubins] + [f"compute_{cubins[-1]}"]

    def device_code(self, targets=None):
        """The `sections` of an Elf that was compiled with this release."""
        return {".nv_fatbin": fatbin(targets or self.targets(), self.facts["ptx"])}

    def banner(self):
        return f"Cuda compilation tools, release {self.name}, V{self.facts['cudart']}"

    def library(self, name) -> Elf:
        soname = self.soname(name)
        fields = _SHAPES[name](self, *numbers(self.version(name))[:3])
        return Elf(soname, **{"node": soname, "runpath": "$ORIGIN", **fields})


_ENTRY_POINTS = {
    "cudart": "cudaMalloc",
    "cublas": "cublasCreate_v2",
    "cublasLt": "cublasLtCreate",
    "cufft": "cufftCreate",
    "curand": "curandCreateGenerator",
    "cusolver": "cusolverDnCreate",
    "cusparse": "cusparseCreate",
    "nvrtc": "nvrtcCreateProgram",
    "cupti": "cuptiSubscribe",
}


def stores(function, value):
    return f"int {function}(int *out) {{ *out = {value}; return 0; }}\n"


def returns(function, value):
    return f"unsigned long {function}(void) {{ return {value}; }}\n"


def property_getter(function, *parts):
    cases = "".join(f"case {index}: *out = {part}; return 0;" for index, part in enumerate(parts))
    return f"int {function}(int which, int *out) {{ switch (which) {{ {cases} }} return 1; }}\n"


def _pair_getter(function, major, minor):
    return f"int {function}(int *a, int *b) {{ *a = {major}; *b = {minor}; return 0; }}\n"


def _cudart(_release, major, minor, _patch):
    code = "__attribute__((noipa)) static " + stores("get", major * 1000 + minor * 10)
    code += "int cudaRuntimeGetVersion(int *out) { return get(out); }\n"
    code += stores("cudaDriverGetVersion", 0)
    return {"code": code, "exports": ["cudaMalloc"], "runpath": None}


def _cublaslt_symbols(release):
    since = {"cublasLtGetStatusString": (11, 4), "cublasLtGetEnvironmentMode": (12, 9)}
    return ["cublasLtCreate", *(name for name, first in since.items() if release.number >= first)]


def _cublaslt(release, major, minor, patch):
    scale = 1000 if major == 10 else 10000
    code = returns("cublasLtGetVersion", major * scale + minor * 100 + patch)
    code += returns("cublasLtGetCudartVersion", release.major * 1000 + release.minor * 10)
    code += property_getter("cublasLtGetProperty", major, minor, patch)
    return {"code": code, "exports": _cublaslt_symbols(release), "sections": release.device_code()}


def _cublas(release, *_version):
    """cuBLAS holds no version of its own: its getters forward to cuBLASLt."""
    code = """
    int cublasLtGetProperty(int, int *);
    unsigned long cublasLtGetVersion(void), cublasLtGetCudartVersion(void);
    int cublasGetProperty(int which, int *out) { return cublasLtGetProperty(which, out); }
    int cublasGetVersion_v2(void *handle, int *out) { *out = cublasLtGetVersion(); return 0; }
    unsigned long cublasGetCudartVersion(void) { return cublasLtGetCudartVersion(); }
    """
    getters = ["cublasLtGetProperty", "cublasLtGetVersion", "cublasLtGetCudartVersion"]
    return {
        "code": code,
        "exports": ["cublasCreate_v2"],
        "imports": {
            "{0}@{0}".format(release.soname("cublasLt")): getters + _cublaslt_symbols(release)
        },
        "sections": release.device_code(),
        "runpath": "$ORIGIN" if release.major > 10 else None,
    }


def _math_library(name):
    def shape(_release, major, minor, patch):
        code = stores(f"{name}GetVersion", major * 1000 + minor * 100 + patch)
        code += property_getter(f"{name}GetProperty", major, minor, patch)
        return {"code": code, "exports": [_ENTRY_POINTS[name]]}

    return shape


def _nvjitlink_symbols(major, minor):
    return [f"__nvJitLink{name}_{major}_{minor}" for name in ("AddData", "Create")]


def _nvjitlink(release, major, minor, _patch):
    early = release.number < (12, 2)
    return {
        "code": "" if early else _pair_getter("nvJitLinkVersion", major, minor),
        "exports": [name for m in range(minor + 1) for name in _nvjitlink_symbols(major, m)],
        "strings": [release.banner()],
        "hash_style": "sysv" if early else "gnu",
        "runpath": None,
    }


def _cusparse(release, major, minor, patch):
    value = major * 1000 + minor * 100 + patch
    code = f"int cusparseGetVersion(void *h, int *out) {{ if (!h) return 1; *out = {value};"
    code += "return 0; }\n" + property_getter("cusparseGetProperty", major, minor, patch)
    fields = {"code": code, "exports": ["cusparseCreate"]}
    if release.major >= 12:
        provider = "{0}@{0}".format(release.soname("nvJitLink"))
        fields["imports"] = {provider: _nvjitlink_symbols(*release.number)}
    return fields


def _cusolver(release, *version):
    needed = {10: [], 11: ["cublas", "cublasLt"]}.get(
        release.major, ["cublas", "cublasLt", "cusparse", "nvJitLink"]
    )
    fields = _math_library("cusolver")(release, *version)
    return fields | {"needed": [release.soname(name) for name in needed]}


def _nvrtc(release, major, minor, _patch):
    return {
        "code": _pair_getter("nvrtcVersion", major, minor),
        "exports": ["nvrtcCreateProgram"],
        "strings": [release.banner(), release.soname("nvrtc-builtins")],
    }


def _cupti(release, *_version):
    api = {10: 12, 11: 13, 12: 18 + release.minor, 13: 130001}[release.major]
    return {"code": stores("cuptiGetVersion", api), "exports": ["cuptiSubscribe"], "runpath": None}


_SHAPES = {
    "cudart": _cudart,
    "cublasLt": _cublaslt,
    "cublas": _cublas,
    "cufft": _math_library("cufft"),
    "curand": _math_library("curand"),
    "nvJitLink": _nvjitlink,
    "cusparse": _cusparse,
    "cusolver": _cusolver,
    "nvrtc": _nvrtc,
    "nvrtc-builtins": lambda *_: {"exports": ["getBuiltinHeader"], "node": None, "runpath": None},
    "cupti": _cupti,
}


def nccl(version, cuda) -> Elf:
    major, minor, patch = numbers(version)
    code = stores("ncclGetVersion", major * 10000 + minor * 100 + patch)
    return Elf("libnccl.so.2", code=code, strings=[f"NCCL version {version}+cuda{cuda}"])


def driver_stub() -> Elf:
    functions = ("cuInit", "cuDriverGetVersion", "cuDeviceGetCount", "cuDeviceGet")
    return Elf("libcuda.so.1", code="".join(returns(f, 34) for f in functions), libc=False)


def cublas_stub(release) -> Elf:
    soname = release.soname("cublas")
    say = 'puts("You are running using the stub version of cublas")'
    functions = ("cublasCreate_v2", "cublasGetProperty", "cublasGetVersion_v2")
    code = "".join(f"int {name}(void) {{ return {say}; }}\n" for name in functions)
    return Elf(soname, node=soname, code=code)


def install(tree, directory, elf, version=None):
    """Writes a library under its soname alone, or, given `version`, with its chain of links."""
    if version is None:
        tree.elf(f"{directory}/{elf.soname}", elf)
        return
    bare = elf.soname.split(".so")[0] + ".so"
    tree.elf(f"{directory}/{bare}.{version}", elf)
    tree.link(f"{directory}/{elf.soname}", f"{bare}.{version}")
    tree.link(f"{directory}/{bare}", elf.soname)


@step
def cuda_libraries(tree, cuda, directory, only=None, without=(), links=True, **overrides):
    """A release's libraries in one directory. `overrides` are fields of Elf."""
    release = Release(cuda)
    for name in only or release.libraries:
        if name not in without:
            elf = replace(release.library(name), **overrides)
            install(tree, directory, elf, release.version(name) if links else None)


def compiler_tools(tree, cuda, home, programs=("nvcc", "ptxas")):
    banner = Release(cuda).banner()
    for name in programs:
        code = f'int main(void) {{ puts("{banner}"); return 0; }}'
        tree.elf(f"{home}/bin/{name}", program=True, code=code)
    tree.file(f"{home}/nvvm/libdevice/libdevice.10.bc", b"BC\xc0\xde")


@step
def toolkit(tree, cuda, home=None, only=None, without=()):
    """A toolkit as NVIDIA's installer leaves it, in /usr/local/cuda-X.Y and on no search path."""
    release = Release(cuda)
    home = home or f"/usr/local/cuda-{cuda}"
    tree.link(f"{home}/lib64", "targets/x86_64-linux/lib")
    tree.link(f"{home}/include", "targets/x86_64-linux/include")
    cuda_libraries(tree, cuda, f"{home}/lib64", only, without)
    tree.elf(f"{home}/lib64/stubs/libcuda.so", driver_stub())
    tree.elf(f"{home}/lib64/stubs/libcublas.so", cublas_stub(release))
    compiler_tools(tree, cuda, home)
    number = release.major * 1000 + release.minor * 10
    tree.file(f"{home}/include/cuda.h", f"#define CUDA_VERSION {number}\n")
    limit = f"#if __GNUC__ > {release.facts['gcc']}\n#error unsupported GNU version\n#endif\n"
    tree.file(f"{home}/include/crt/host_config.h", limit)
    if release.number < (11, 1):
        tree.file(f"{home}/version.txt", f"CUDA Version {release.facts['cudart']}\n")
    else:
        record = {"cuda": {"name": "CUDA SDK", "version": f"{cuda}.1"}}
        tree.file(f"{home}/version.json", json.dumps(record))
