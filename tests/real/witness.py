"""Reports which CUDA files a process really maps, and what their getters say.

Usage: PYTHON witness.py torch|tensorflow|jax|DIRECTORY
It runs in the interpreter under test, so it uses only the standard library.
"""

import ctypes
import glob
import json
import os
import re
import sys

CUDA_FILE = re.compile(
    r"/lib(cudnn\w*|cublas|cublasLt|cudart|cufft|curand|cusolver|cusparse|nvJitLink|nvrtc"
    r"|nvrtc-builtins|cupti|nccl)\.so[.\d]*$"
)
CUDNN_CHECKS = {
    8: ["OpsInfer", "OpsTrain", "CnnInfer", "CnnTrain", "AdvInfer", "AdvTrain"],
    9: ["Graph", "Ops", "Cnn", "Adv"],
}


def load_torch():
    import torch

    home = os.path.dirname(torch.__file__)
    ctypes.CDLL(f"{home}/lib/libtorch_cuda_linalg.so")
    torch.backends.cudnn.version()


def load_tensorflow():
    import tensorflow

    home = os.path.dirname(tensorflow.__file__)
    library = ctypes.CDLL(f"{home}/libtensorflow_framework.so.2")
    # The function returns its status through a hidden pointer.
    status = ctypes.create_string_buffer(64)
    library["_ZN3tsl8internal9DsoLoader22TryDlopenCUDALibrariesEv"](status)


def load_jax():
    from jax_plugins import xla_cuda12

    xla_cuda12._load_nvidia_libraries()
    from jax_cuda12_plugin import _solver, _sparse, _versions  # noqa: F401

    for name in ("cudnn", "cublas", "cufft", "cupti", "cusolver", "cusparse"):
        getattr(_versions, f"{name}_get_version")()


def load_directory(directory):
    for path in sorted(glob.glob(f"{directory}/lib*.so.*")):
        if CUDA_FILE.search(path) and "libcudnn_" not in path:
            ctypes.CDLL(path)


def mapped():
    with open("/proc/self/maps") as maps:
        paths = {line.split(maxsplit=5)[-1].strip() for line in maps}
    return {path: match[1] for path in paths if (match := CUDA_FILE.search(path))}


def load_cudnn_parts():
    for path, name in mapped().items():
        if name == "cudnn":
            front = ctypes.CDLL(path)
            for part in CUDNN_CHECKS.get(properties(front.cudnnGetProperty)[0], []):
                front[f"cudnn{part}VersionCheck"]()


def outputs(function, count, *arguments):
    values = [ctypes.c_int() for _ in range(count)]
    status = function(*arguments, *map(ctypes.byref, values))
    return [value.value for value in values] if status == 0 else None


def properties(function):
    return [outputs(function, 1, which)[0] for which in range(3)]


def version(path, name):
    """The numbers that the library's own getter gives, if it has one that needs no driver."""
    library = ctypes.CDLL(path)
    if name in ("cudnn", "cudnn_graph", "cudnn_ops_infer"):
        return properties(library.cudnnGetProperty)
    if name in ("cublas", "cublasLt", "cufft", "curand", "cusolver", "cusparse"):
        return properties(library[f"{name}GetProperty"])
    if name in ("nvrtc", "nvJitLink") and hasattr(library, f"{name}Version"):
        return outputs(library[f"{name}Version"], 2)
    if name == "cudart" and (number := outputs(library.cudaRuntimeGetVersion, 1)):
        return [number[0] // 1000, number[0] % 1000 // 10]
    if name == "nccl" and (number := outputs(library.ncclGetVersion, 1)):
        return [number[0] // 10000, number[0] // 100 % 100, number[0] % 100]
    return None


def main(subject):
    loaders = {"torch": load_torch, "tensorflow": load_tensorflow, "jax": load_jax}
    loaders.get(subject, lambda: load_directory(subject))()
    load_cudnn_parts()
    print(json.dumps({path: version(path, name) for path, name in mapped().items()}))


if __name__ == "__main__":
    main(sys.argv[1])
