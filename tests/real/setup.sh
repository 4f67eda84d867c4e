#!/usr/bin/env bash
# Installs real frameworks and libraries under DIR, for the checks in this folder.
# Usage: setup.sh DIR [NAME...]   Needs uv and micromamba. Finished installs are kept.
set -euo pipefail

dir=${1:?usage: setup.sh DIR [NAME...]}
shift
mkdir -p "$dir"
dir=$(realpath "$dir")
# Both tools hard-link from their caches, which must therefore share DIR's file system.
export UV_CACHE_DIR=$dir/.cache/uv MAMBA_ROOT_PREFIX=$dir/.cache/mamba CONDA_OVERRIDE_CUDA=12.9

wheels() {
    uv venv -q --clear --python 3.11 "$prefix"
    uv pip install -q --python "$prefix/bin/python" "$@"
}

# NVIDIA's wheels, at the same versions wherever they are used, so that the cache holds one copy.
cublas12=(nvidia-cublas-cu12==12.9.3.13 nvidia-cuda-nvrtc-cu12==12.9.86)
cudnn9=("${cublas12[@]}" nvidia-cudnn-cu12==9.29.0.40)
cuda12=("${cudnn9[@]}" nvidia-cuda-runtime-cu12==12.9.79 nvidia-cufft-cu12==11.4.1.4
    nvidia-curand-cu12 nvidia-nvjitlink-cu12==12.9.86)

# A private home keeps these prefixes out of the user's environments.txt.
conda() { HOME=$dir/.cache micromamba create -q -y -p "$prefix" -c conda-forge "$@"; }

install() {
    case $1 in
    pip-torch) wheels torch==2.11.0 torchvision==0.26.0 numpy ;;
    pip-tensorflow) wheels 'tensorflow[and-cuda]==2.20.0' ;;
    # This release's run path leaves out cuSOLVER, so it cannot use a GPU as installed.
    pip-tensorflow-2.21) wheels 'tensorflow[and-cuda]==2.21.0' ;;
    pip-jax) wheels 'jax[cuda12]==0.10.2' ;;
    pip-onnxruntime) wheels onnxruntime-gpu==1.23.2 "${cuda12[@]}" ;;
    pip-ctranslate2-4.4) wheels ctranslate2==4.4.0 'setuptools<81' "${cudnn9[@]}" ;;
    pip-ctranslate2-4.5) wheels ctranslate2==4.5.0 'setuptools<81' "${cudnn9[@]}" ;;
    pip-cupy-13)
        wheels cupy-cuda12x==13.6.0 "${cuda12[@]}" nvidia-cusolver-cu12==11.7.5.82 \
            nvidia-cusparse-cu12==12.5.10.65
        ;;
    # What is left when torch alone is upgraded.
    pip-torchvision-0.23)
        wheels torch==2.11.0 numpy pillow
        uv pip install -q --python "$prefix/bin/python" --no-deps torchvision==0.23.0
        ;;
    # torch brings NVIDIA's wheels, which the others find by their own means.
    pip-neighbours)
        wheels torch==2.11.0 torchaudio==2.11.0 cupy-cuda13x==14.2.0 numba-cuda==0.30.4 \
            nvidia-nvvm==13.0.88 bitsandbytes==0.50.2 onnxruntime==1.23.2
        ;;
    conda-torch) conda 'pytorch=2.10.0=cuda129*' ;;
    conda-tensorflow) conda 'tensorflow=2.14.0=cuda118*' 'numpy<2' ;;
    parts/cudnn-9.2) conda --no-deps cudnn=9.2.1.18 ;;
    parts/cudnn-8.4) conda --no-deps cudnn=8.4.1.50 ;;
    parts/cudnn-7.6) conda --no-deps cudnn=7.6.5.32=h01f27c4_1 ;;
    parts/cuda-12.1) conda --no-deps libcublas=12.1.3.1 libcusparse=12.1.0.106 libnvjitlink=12.1.105 ;;
    parts/driver) conda cuda-compat=12.9.1 cuda-driver-dev_linux-64=12.9.79 ;;
    parts/nvml) conda --no-deps cuda-nvml-dev=12.9 ;;
    parts/cuobjdump) CONDA_OVERRIDE_CUDA=13.2 conda 'cuda-cuobjdump>=13' ;;
    *)
        echo "setup.sh: no installation is called $1" >&2
        return 2
        ;;
    esac
}

[ $# -gt 0 ] || set -- pip-torch pip-tensorflow pip-tensorflow-2.21 pip-jax \
    pip-onnxruntime pip-ctranslate2-4.4 pip-ctranslate2-4.5 pip-cupy-13 \
    pip-torchvision-0.23 pip-neighbours \
    conda-torch conda-tensorflow \
    parts/cudnn-9.2 parts/cudnn-8.4 parts/cudnn-7.6 parts/cuda-12.1 parts/driver

for name; do
    prefix=$dir/$name
    [ ! -e "$prefix/.installed" ] || continue
    echo "installing $name" >&2
    rm -rf "$prefix"
    install "$name"
    touch "$prefix/.installed"
done
