"""Imitations of real installations. Each takes the tree first, and is also a step of fixtures."""

from .addons import bitsandbytes, ctranslate2, flash_attn, matlab, onnxruntime, torchvision, triton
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
    "onnxruntime",
    "pacman",
    "system_python",
    "tensorflow",
    "toolkit",
    "torch",
    "torchvision",
    "triton",
    "venv",
    "wheel",
    "wsl",
]
