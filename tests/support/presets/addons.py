"""Other consumers of CUDA, and packages that are compiled against torch."""

from dataclasses import replace

from ..steps import step
from .cuda import Release, compiler_tools, cuda_libraries, numbers
from .cudnn import Cudnn
from .cudnn import cudnn as cudnn_libraries
from .frameworks import C10_ERROR, cudnn_imports
from .packages import wheel_record

# An add-on has no run path to these: importing torch has loaded them.
TORCH_LIBRARIES = ("libc10.so", "libtorch.so", "libtorch_cpu.so", "libtorch_python.so")
TORCH_CUDA_LIBRARIES = (*TORCH_LIBRARIES, "libc10_cuda.so", "libtorch_cuda.so")


@step
def torchvision(tree, version, cuda, torch):
    with wheel_record(tree, "torchvision", version, [f"torch=={torch}"]) as site:
        tree.file(f"{site}/torchvision/__init__.py")
        text = f"__version__ = '{version}+cu{cuda.replace('.', '')}'\n"
        tree.file(f"{site}/torchvision/version.py", text)
        imports = Release(cuda).imports("cudart")
        tree.elf(f"{site}/torchvision/_C.so", needed=TORCH_CUDA_LIBRARIES, imports=imports)


@step
def flash_attn(tree, cuda, abi, version="2.7.4"):
    """`abi` is the C++ string ABI of the torch it was built for: old or cxx11."""
    with wheel_record(tree, "flash-attn", version, ["torch"]) as site:
        tree.file(f"{site}/flash_attn/__init__.py", f'__version__ = "{version}"\n')
        imports = {"libc10.so": [C10_ERROR[abi]]} | Release(cuda).imports("cudart")
        module = f"{site}/{tree.python.extension('flash_attn_2_cuda')}"
        tree.elf(module, needed=TORCH_CUDA_LIBRARIES, imports=imports)


@step
def bitsandbytes(tree, version, builds):
    with wheel_record(tree, "bitsandbytes", version, ["torch"]) as site:
        tree.file(f"{site}/bitsandbytes/__init__.py", f'__version__ = "{version}"\n')
        tree.elf(f"{site}/bitsandbytes/libbitsandbytes_cpu.so")
        for cuda in builds:
            path = f"{site}/bitsandbytes/libbitsandbytes_cuda{cuda.replace('.', '')}.so"
            tree.elf(path, imports=Release(cuda).imports("cudart", "cublas", "cusparse"))


@step
def triton(tree, version, cuda):
    with wheel_record(tree, "triton", version) as site:
        tree.file(f"{site}/triton/__init__.py", f"__version__ = '{version}'\n")
        tree.elf(f"{site}/triton/_C/libtriton.so", soname="libtriton.so")
        compiler_tools(tree, cuda, f"{site}/triton/third_party/cuda", ["ptxas"])


@step
def ctranslate2(tree, version, execstack=False):
    """The wheel bundles cuDNN's front library under a hashed name, and none of its parts."""
    cudnn = Cudnn("9.1.0" if numbers(version) >= (4, 5) else "8.9.7", "12.2")
    front = f"libcudnn-0a1b2c3d.so.{cudnn.version}"
    core = f"libctranslate2-4e5f6a7b.so.{version}"
    with wheel_record(tree, "ctranslate2", version) as site:
        tree.file(f"{site}/ctranslate2/__init__.py")
        tree.file(f"{site}/ctranslate2/version.py", f'__version__ = "{version}"\n')
        module = f"{site}/ctranslate2/{tree.python.extension('_ext')}"
        tree.elf(module, needed=[core], rpath="$ORIGIN/../ctranslate2.libs")
        tree.elf(f"{site}/ctranslate2.libs/{front}", replace(cudnn.front(), soname=front))
        tree.elf(
            f"{site}/ctranslate2.libs/{core}",
            soname=core,
            rpath="$ORIGIN",
            imports={f"{front}@{cudnn.soname}": ["cudnnCreate"]},
            strings=["libcublas.so.12", "libcuda.so.1"],
            execstack=execstack,
        )


@step
def onnxruntime(tree, version, cuda=None, cudnn=None):
    """With `cuda`, onnxruntime-gpu. Both distributions fill the same directory."""
    name = "onnxruntime-gpu" if cuda else "onnxruntime"
    with wheel_record(tree, name, version) as site:
        home = f"{site}/onnxruntime"
        tree.file(f"{home}/__init__.py", f'__version__ = "{version}"\n')
        module = tree.python.extension("onnxruntime_pybind11_state")
        tree.elf(f"{home}/capi/{module}", strings=[name * 40], rpath="$ORIGIN")
        shared = "libonnxruntime_providers_shared.so"
        tree.elf(f"{home}/capi/{shared}", soname=shared, exports=["Provider_GetHost"])
        if cuda:
            imports = Release(cuda).imports("cublasLt", "cublas", "curand", "cufft", "cudart")
            imports |= cudnn_imports(cudnn) | {"": ["Provider_GetHost"]}
            provider = "libonnxruntime_providers_cuda.so"
            tree.elf(f"{home}/capi/{provider}", soname=provider, imports=imports)


@step
def matlab(tree, release, cuda, cudnn):
    home = f"/usr/local/MATLAB/{release}"
    text = f"<MathWorks_version_info>\n  <release>{release}</release>\n</MathWorks_version_info>\n"
    tree.file(f"{home}/VersionInfo.xml", text)
    binaries = f"{home}/bin/glnxa64"
    tree.elf(f"{binaries}/MATLAB", program=True, rpath="$ORIGIN")
    imports = Release(cuda).imports("cudart", "cublas") | cudnn_imports(cudnn)
    tree.elf(f"{binaries}/libmwgpu.so", soname="libmwgpu.so", rpath="$ORIGIN", imports=imports)
    cuda_libraries(tree, cuda, binaries, runpath="$ORIGIN")
    cudnn_libraries(tree, cudnn, cuda, binaries)
