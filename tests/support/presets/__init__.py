"""Imitations of real installations. Each takes the tree first, and is also a step of fixtures."""

from .addons import (
    bitsandbytes,
    ctranslate2,
    cupy,
    flash_attn,
    matlab,
    numba_cuda,
    onnxruntime,
    paddle,
    tensorrt,
    torchaudio,
    torchvision,
    triton,
)
from .cuda import cuda_libraries, toolkit
from .cudnn import cudnn, cudnn_version_links
from .driver import driver, driver_libraries, gpu, kernel_module, libcuda, wsl
from .frameworks import application, jax, tensorflow, torch
from .packages import (
    conda_env,
    conda_package,
    cuda_wheels,
    cudnn_wheel,
    dpkg,
    nccl_wheel,
    pacman,
    system_python,
    venv,
    wheel,
)
from .system import glibc

__all__ = [
    "application",
    "bitsandbytes",
    "conda_env",
    "conda_package",
    "ctranslate2",
    "cuda_libraries",
    "cuda_wheels",
    "cudnn",
    "cudnn_version_links",
    "cudnn_wheel",
    "cupy",
    "dpkg",
    "driver",
    "driver_libraries",
    "flash_attn",
    "glibc",
    "gpu",
    "jax",
    "kernel_module",
    "libcuda",
    "matlab",
    "nccl_wheel",
    "numba_cuda",
    "onnxruntime",
    "pacman",
    "paddle",
    "system_python",
    "tensorflow",
    "tensorrt",
    "toolkit",
    "torch",
    "torchaudio",
    "torchvision",
    "triton",
    "venv",
    "wheel",
    "wsl",
]
