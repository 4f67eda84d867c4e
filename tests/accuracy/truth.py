"""Exits with 0 if a framework gets as far as it can without a GPU. It knows nothing of cudaudit.

Usage: PYTHON truth.py FRAMEWORK
It runs in the interpreter under test, so it uses only the standard library.
"""

import ctypes
import glob
import json
import os
import re
import struct
import sys

sys.path.insert(0, os.path.join(os.path.dirname(__file__), "../real"))
from witness import CUDNN_CHECKS, properties

RTLD_DI_SERINFO, RTLD_DI_SERINFOSIZE = 4, 5
CUDA_ERROR_STUB_LIBRARY = 34
GPU_ONLY_PARTS = ("heuristic", "engines_precompiled", "engines_runtime_compiled")


def require(condition, failure):
    if not condition:
        sys.exit(failure)


def mapped(pattern):
    with open("/proc/self/maps") as maps:
        paths = {line.split(maxsplit=5)[-1].strip() for line in maps}
    return sorted(path for path in paths if re.match(pattern, os.path.basename(path)))


def search_path(library):
    """The directories in which, by the loader's own account, this library's dlopen looks."""
    dlinfo, handle = ctypes.CDLL("libdl.so.2").dlinfo, ctypes.c_void_p(library._handle)
    head = ctypes.create_string_buffer(32)
    dlinfo(handle, RTLD_DI_SERINFOSIZE, head)
    size, count = struct.unpack_from("NI", head)
    answer = ctypes.create_string_buffer(head.raw, size)
    dlinfo(handle, RTLD_DI_SERINFO, answer)
    names = [struct.unpack_from("P", answer, 16 + 16 * index)[0] for index in range(count)]
    return [os.fsdecode(ctypes.string_at(name)) for name in names]


def open_for(requester, *names):
    """Makes a dlopen that the requester would make once it had a GPU."""
    for name in names:
        paths = [f"{directory}/{name}" for directory in search_path(ctypes.CDLL(requester))]
        try:
            return ctypes.CDLL(next(filter(os.path.exists, paths), name))
        except OSError as error:
            print(error, file=sys.stderr)
    sys.exit(f"cannot load {' or '.join(names)}")


def check_cudnn(parts=None):
    """Loads cuDNN's parts through its own checks, and returns its version."""
    fronts = mapped(r"libcudnn(-\w+)?\.so")
    require(fronts, "cuDNN is not loaded")
    front = ctypes.CDLL(fronts[0])
    major, minor, patch = properties(front.cudnnGetProperty)
    require(major in CUDNN_CHECKS, f"cuDNN {major} is loaded")
    for part in parts or CUDNN_CHECKS[major]:
        status = front[f"cudnn{part}VersionCheck"]()
        require(status == 0, f"cudnn{part}VersionCheck returned {status}")
    for part in GPU_ONLY_PARTS if major == 9 else ():
        suffixes = (f".9.{minor}.{patch}", f".9.{minor}", ".9", "")
        open_for(mapped("libcudnn_graph")[0], *(f"libcudnn_{part}.so{end}" for end in suffixes))
    return major, minor


def check_xla_rule(loaded, built):
    """XLA, in TensorFlow and in JAX, applies this rule to cuDNN only once it has a device."""
    require(loaded[0] == built[0] and loaded >= built, f"loaded cuDNN {loaded}, built for {built}")


def check_driver():
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return
    status = driver.cuDriverGetVersion(ctypes.byref(ctypes.c_int()))
    require(status != CUDA_ERROR_STUB_LIBRARY, "libcuda.so.1 is a stub")


def torch():
    import torch

    ctypes.CDLL(f"{os.path.dirname(torch.__file__)}/lib/libtorch_cuda_linalg.so")
    torch.backends.cudnn.version()
    check_cudnn()


def tensorflow_cudnn(home):
    """The cuDNN of the build: from the header in the wheel, or else conda's lower bound."""
    for path in glob.glob(f"{home}/include/third_party/gpus/cudnn/include/cudnn_version.h"):
        with open(path) as file:
            return tuple(map(int, re.findall(r"define CUDNN_M(?:AJ|IN)OR (\d+)", file.read())))
    with open(glob.glob(f"{sys.prefix}/conda-meta/tensorflow-base-*.json")[0]) as file:
        needs = " ".join(json.load(file)["depends"])
    return tuple(map(int, re.search(r"cudnn >=(\d+)\.(\d+)", needs).groups()))


def tensorflow():
    import tensorflow

    home = os.path.dirname(tensorflow.__file__)
    library = ctypes.CDLL(f"{home}/libtensorflow_framework.so.2")
    # The status comes through a hidden pointer. Success is 0 or 1, by Abseil's release.
    status = (ctypes.c_size_t * 8)()
    library["_ZN3tsl8internal9DsoLoader22TryDlopenCUDALibrariesEv"](status)
    require(status[0] in (0, 1), "Cannot dlopen some GPU libraries")
    check_xla_rule(check_cudnn(), tensorflow_cudnn(home))


def jax():
    from jax_plugins import xla_cuda12 as plugin

    plugin._load_nvidia_libraries()
    plugin._import_extensions()
    plugin.cuda_versions.cuda_device_count = lambda: 0
    plugin._check_cuda_versions(raise_on_first_error=True)
    plugin.cuda_versions.cusolver_get_version()
    ctypes.CDLL(plugin._get_library_path())
    built = plugin.cuda_versions.cudnn_build_version()
    check_xla_rule(check_cudnn(), (built // 10000, built // 100 % 100))


def onnxruntime():
    import onnxruntime
    from onnxruntime.datasets import get_example

    provider = "CUDAExecutionProvider"
    require(provider in onnxruntime.get_available_providers(), f"there is no {provider}")
    onnxruntime.preload_dlls()
    onnxruntime.InferenceSession(get_example("mul_1.onnx"), providers=[provider])
    require(mapped("libonnxruntime_providers_cuda"), f"{provider} did not load")
    check_cudnn()


def ctranslate2():
    import ctranslate2

    open_for(mapped("libctranslate2")[0], "libcublas.so.12")
    # It calls cuDNN only for forward convolutions.
    old = ctranslate2.__version__.startswith("4.4.")
    check_cudnn(["OpsInfer", "CnnInfer"] if old else ["Graph", "Ops", "Cnn"])


if __name__ == "__main__":
    frameworks = (torch, tensorflow, jax, onnxruntime, ctranslate2)
    {framework.__name__: framework for framework in frameworks}[sys.argv[1]]()
    check_driver()
