"""torch, TensorFlow, JAX and plain programs, installed into `tree.python`.

`libraries` says where a framework's CUDA libraries come from:
  wheels   NVIDIA's wheels, which are installed with it
  bundled  its own directory
  conda    conda packages, which are installed with it
  system   wherever the loader finds them
"""

from ..steps import step
from .cuda import Release, cuda_libraries, install, nccl, numbers, returns
from .cudnn import cudnn as cudnn_libraries
from .packages import (
    conda_cuda_packages,
    cuda_wheels,
    cudnn_wheel,
    nccl_wheel,
    wheel_directories,
    wheel_record,
)

C10_ERROR = {
    "old": "_ZN3c105ErrorC2ENS_14SourceLocationESs",
    "cxx11": "_ZN3c105ErrorC2ENS_14SourceLocationENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE",  # noqa: E501
}


def cudnn_imports(version):
    return {"libcudnn.so.{0}@libcudnn.so.{0}".format(numbers(version)[0]): ["cudnnCreate"]}


def _provide(tree, libraries, cuda, cudnn):
    """Installs what comes with a framework, and returns the pins of the wheels."""
    if libraries == "wheels":
        return [*cuda_wheels(tree, cuda), cudnn_wheel(tree, cudnn, cuda), nccl_wheel(tree, cuda)]
    if libraries == "conda":
        conda_cuda_packages(tree, cuda, cudnn)
    return []


def _search_path(libraries, cuda, depth, omit=()):
    """The run path of a file that lies `depth` directories below site-packages."""
    up = "$ORIGIN" + "/.." * depth
    entries = ["$ORIGIN"]
    if libraries == "wheels":
        entries += [
            f"{up}/nvidia/{name}/lib" for name in wheel_directories(cuda) if name not in omit
        ]
    if libraries == "conda":
        entries.append(f"{up}/../..")
    return ":".join(entries)


@step
def torch(tree, version="2.11.0", cuda="13.0", cudnn="9.19.0.56", libraries="wheels", targets=None):
    """With `cuda` set to None, the CPU build."""
    libraries = libraries if cuda else "system"
    pins = [pin for pin in _provide(tree, libraries, cuda, cudnn) if "nvcc" not in pin]
    tag = "runpath" if libraries == "bundled" else "rpath"
    with wheel_record(tree, "torch", version, pins) as site:
        home = f"{site}/torch"
        tree.file(f"{home}/__init__.py")
        local = f"cu{cuda.replace('.', '')}" if cuda else "cpu"
        text = f"__version__ = '{version}+{local}'\ncuda: Optional[str] = {cuda!r}\nhip = None\n"
        tree.file(f"{home}/version.py", text)
        module = f"{home}/{tree.python.extension('_C')}"
        tree.elf(module, needed=["libtorch_python.so"], **{tag: "$ORIGIN:$ORIGIN/lib"})
        files = _torch_cpu_files(version)
        if cuda:
            files |= _torch_cuda_files(version, Release(cuda), cudnn, targets)
            built = ".".join(cudnn.split(".")[:3])
            macros = f'  {{"CUDA_VERSION", "{cuda}"}}, \\\n  {{"CUDNN_VERSION", "{built}"}}, \\\n'
            tree.file(f"{home}/include/caffe2/core/macros.h", macros)
        search = {tag: _search_path(libraries, cuda, 2)}
        for name, fields in files.items():
            tree.elf(f"{home}/lib/{name}", soname=name, **search, **fields)
        if libraries == "bundled":
            cuda_libraries(tree, cuda, f"{home}/lib", links=False, runpath="$ORIGIN")
            cudnn_libraries(tree, cudnn, cuda, f"{home}/lib", links=False)
            install(tree, f"{home}/lib", nccl("2.28.9", cuda))


def _torch_cpu_files(version):
    return {
        "libtorch_global_deps.so": {},
        "libc10.so": {"exports": [C10_ERROR["cxx11" if numbers(version) >= (2, 7) else "old"]]},
        "libtorch_cpu.so": {"needed": ["libc10.so"]},
        "libtorch.so": {"needed": ["libtorch_cpu.so"]},
        "libtorch_python.so": {"needed": ["libtorch.so", "libc10.so"]},
    }


def _torch_cuda_files(version, release, cudnn, targets):
    first = ["cudart"]
    if numbers(version) < (2, 10):
        first += ["cufft", "curand", "cublas"] + (["cublasLt"] if numbers(version) >= (2,) else [])
    linked = release.imports("cudart", "cusparse", "cufft", "curand", "cublas", "cublasLt")
    targets = targets or [target for target in release.targets() if target.startswith("sm_")]
    return {
        "libtorch_global_deps.so": {"needed": [release.soname(name) for name in first]},
        "libc10_cuda.so": {"needed": ["libc10.so"], "imports": release.imports("cudart")},
        "libtorch_cuda.so": {
            "needed": ["libc10_cuda.so", "libtorch_cpu.so", "libnccl.so.2"],
            "imports": linked | cudnn_imports(cudnn),
            "sections": release.device_code(targets),
        },
        "libtorch.so": {"needed": ["libtorch_cpu.so", "libtorch_cuda.so"]},
        "libtorch_python.so": {
            "needed": ["libtorch.so", "libc10.so"],
            "imports": cudnn_imports(cudnn),
            "strings": [" ".join(targets)],
        },
        "libtorch_cuda_linalg.so": {
            "needed": ["libtorch_cuda.so"],
            "imports": release.imports("cusolver"),
        },
        "libcaffe2_nvrtc.so": {"needed": ["libcuda.so.1"], "imports": release.imports("nvrtc")},
    }


@step
def tensorflow(
    tree,
    version="2.20.0",
    cuda="12.5",
    cudnn="9.3.0.75",
    libraries="wheels",
    targets=None,
    run_path_omits=(),
):
    release = Release(cuda)
    targets = targets or release.targets()
    pins = _provide(tree, libraries, cuda, cudnn)
    requires = [f'{pin.replace("==", ">=")}; extra == "and-cuda"' for pin in pins]
    names = ("cudart", "cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse", "cupti")
    sonames = {name: release.soname(name) for name in names}
    sonames["cudnn"] = f"libcudnn.so.{numbers(cudnn)[0]}"
    tag = "rpath" if libraries == "conda" else "runpath"
    with wheel_record(tree, "tensorflow", version, requires) as site:
        tree.file(f"{site}/tensorflow/__init__.py")
        home = f"{site}/tensorflow" + ("_core" if numbers(version) < (2, 2) else "")
        info = _tensorflow_build_info(version, cuda, numbers(cudnn)[0], targets)
        tree.file(f"{home}/python/platform/build_info.py", info)
        config = f'#define TF_CUDA_VERSION "{cuda}"\n' + "".join(
            f'#define TF_{name.upper()}_VERSION "{soname.split(".so.")[1]}"\n'
            for name, soname in sonames.items()
            if name != "cublasLt"
        )
        tree.file(f"{home}/include/third_party/gpus/cuda/cuda_config.h", config)
        search = {tag: _search_path(libraries, cuda, 1, run_path_omits)}
        files = {"libtensorflow_framework.so.2": {"code": _tensorflow_loader(sonames)}}
        kernels = {"needed": list(files), "sections": release.device_code(targets)}
        if numbers(version) >= (2, 12):
            files["libtensorflow_cc.so.2"] = kernels
            kernels = {"needed": list(files)}
        for name, fields in files.items():
            tree.elf(f"{home}/{name}", soname=name, **search, **fields)
        module = f"{home}/python/_pywrap_tensorflow_internal.so"
        tree.elf(module, **{tag: "$ORIGIN/..:$ORIGIN"}, **kernels)


def _tensorflow_build_info(version, cuda, cudnn_major, targets):
    if numbers(version) < (2, 3):
        return (
            f"is_cuda_build = True\ncuda_version_number = '{cuda}'\n"
            f"cudnn_version_number = '{cudnn_major}'\n"
        )
    pairs = [("cuda_compute_capabilities", list(targets)), ("cuda_version", cuda)]
    pairs += [("cudnn_version", str(cudnn_major)), ("is_cuda_build", True)]
    pairs += [("is_rocm_build", False), ("is_tensorrt_build", False)]
    return f"import collections\n\nbuild_info = collections.OrderedDict({pairs!r})\n"


def _tensorflow_loader(sonames):
    """Like the real library, it also exports CUDA's names without being a CUDA library."""
    opens = " + ".join(f'!dlopen("{soname}", RTLD_NOW)' for soname in sonames.values())
    code = f"int _ZN3tsl8internal9DsoLoader22TryDlopenCUDALibrariesEv(void) {{ return {opens}; }}\n"
    return code + returns("cudnnGetVersion", 0) + returns("cuInit", 0)


@step
def jax(tree, version="0.10.2", cuda="12.9", cudnn="9.10.2.21", libraries="wheels", needs="9.8"):
    """`cudnn` is the release that is installed, and `needs` the lowest that the plugin accepts."""
    release = Release(cuda)
    _provide(tree, libraries, cuda, cudnn)
    tag = "runpath" if numbers(version) < (0, 6, 2) else "rpath"
    version_file = f'_version = "{version}"\n_release_version: str = "{version}"\n'
    version_file += f"_minimum_jaxlib_version = '{version}'\n"
    plugin = f"cuda{release.major}"

    for name in ("jax", "jaxlib"):
        with wheel_record(tree, name, version) as site:
            tree.file(f"{site}/{name}/__init__.py")
            tree.file(f"{site}/{name}/version.py", version_file)
            if name == "jaxlib":
                tree.elf(f"{site}/jaxlib/libjax_common.so", soname="libjax_common.so")
                tree.elf(f"{site}/jaxlib/_jax.so", needed=["libjax_common.so"], rpath="$ORIGIN")
    with wheel_record(tree, f"jax-{plugin}-pjrt", version):
        home = f"{site}/jax_plugins/xla_{plugin}"
        tree.file(f"{home}/__init__.py")
        tree.file(f"{home}/version.py", version_file)
        search = {tag: _search_path(libraries, cuda, 2)}
        tree.elf(f"{home}/xla_cuda_plugin.so", sections=release.device_code(), **search)
    limit = f"<{numbers(needs)[0] + 1}.0,>={needs}"
    requires = [f'nvidia-cudnn-cu{release.major}{limit}; extra == "with-cuda"']
    with wheel_record(tree, f"jax-{plugin}-plugin", version, requires):
        home = f"{site}/jax_{plugin}_plugin"
        tree.file(f"{home}/__init__.py")
        tree.file(f"{home}/version.py", version_file)
        for name in ("_versions", "_solver", "_sparse", "_linalg", "_rnn", "cuda_plugin_extension"):
            tree.elf(f"{home}/{name}.so", **{tag: _search_path(libraries, cuda, 1)})


@step
def application(tree, path="/opt/app/bin/app", cuda="12.4", uses=(), cudnn=None, **fields):
    """A program linked against the toolkit's libraries in `uses`, and perhaps against cuDNN."""
    imports = Release(cuda).imports(*uses) | (cudnn_imports(cudnn) if cudnn else {})
    tree.elf(path, program=True, imports=imports, **fields)
