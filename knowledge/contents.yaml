# What packages will install, as far as the checks look at it. A lock file is judged by laying
# these outlines over the machine. The first entry that matches a package counts.
contents:
  - name: torch
    source: the requirements of PyPI's wheels from 1.13 to 2.16; the files of 2.11 and of conda-forge's 2.10
    pip: torch
    conda: pytorch
    distribution: torch
    cuda: {10.2: ">=1.5,<=1.12", 11.7: ">=1.13,<=2.0", 12.1: ">=2.1,<=2.4", 12.4: ">=2.5,<=2.6", 12.6: "2.7",
           12.8: ">=2.8,<=2.10", 13.0: ">=2.11,<=2.14", 13.2: ">=2.15,<=2.16"}
    cpu: {aarch64: "<2.11"}
    pins_wheels: true
    bundles: "<2"
    bundles_in: torch/lib
    requires:
      - libraries: &torch_libraries [cudart, cublas, cublasLt, cudnn, cufft, cusparse, cusolver, nccl, nvrtc]
      - {versions: "<2.15", libraries: curand}
    files:
      - {path: torch/version.py, given: cpu, text: "__version__ = '{version}'\ncuda = None\nhip = {other_gpu}"}
      - {path: torch/version.py, text: "__version__ = '{version}'\ncuda = '{cuda}'"}
      - {path: torch/version.py, text: &version "__version__ = '{version}'"}
      - {path: torch/include/caffe2/core/macros.h, given: conda, text: '"CUDNN_VERSION", "{cudnn}"'}
      - {path: torch/lib/libtorch_global_deps.so, needs: cudart, rpath: *torch_libraries}
      - {path: torch/lib/libtorch_cuda.so, needs: *torch_libraries, rpath: *torch_libraries}
      - {path: torch/lib/libc10_cuda.so, versions: "<2.15", needs: curand, rpath: curand}

  # PyPI has one build of each add-on, for the CUDA of the torch that it came out with.
  - name: torchvision
    source: the files of the 0.23.0 and 0.26.0 wheels
    pip: torchvision
    conda: torchvision
    host: torch
    cuda: {10.2: ">=0.8,<=0.13", 11.7: ">=0.14,<=0.15", 12.1: ">=0.16,<=0.19", 12.4: ">=0.20,<=0.21", 12.6: "0.22",
           12.8: ">=0.23,<=0.25", 13.0: ">=0.26,<=0.28", 13: "0.29"}
    cpu: {aarch64: "<0.26"}
    files:
      - {path: torchvision/version.py, text: &tagged "__version__ = '{release}+{tag}'"}
      - {path: torchvision/version.py, text: *version}
      - {path: torchvision/_C.so, needs: &add_on [libtorch_cuda.so, cudart]}
  - name: torchaudio
    source: the files of the 2.11.0 wheel
    pip: torchaudio
    conda: torchaudio
    host: torch
    cuda: {11.7: ">=0.13,<=2.0", 12.1: ">=2.1,<=2.4", 12.4: ">=2.5,<=2.6", 12.6: "2.7", 12.8: ">=2.8,<=2.10",
           13.0: "2.11.0", 13: "2.11"}
    cpu: {aarch64: "<2.11"}
    files:
      - {path: torchaudio/version.py, text: *tagged}
      - {path: torchaudio/version.py, text: *version}
      - {path: torchaudio/lib/libtorchaudio.so, needs: *add_on}
  - name: triton
    source: the files of the 3.6.0 wheel
    pip: [triton, pytorch-triton]
    conda: [triton, torchtriton]
    files: [{path: triton/__init__.py, text: *version}]
  - name: vllm
    source: &dependents the tables of the packages that pin torch
    pip: vllm
    host: torch
    files: &linked [{path: "{module}/_C.abi3.so", needs: *add_on}]
  - {name: sglang, source: *dependents, pip: sglang, host: torch, files: *linked}

  - name: tensorflow-cpu
    source: TensorFlow's installation guide
    pip: [tensorflow-cpu, tensorflow-cpu-aws, intel-tensorflow]
    framework: tensorflow
    cpu: &always {x86_64: ">=0", aarch64: ">=0"}
    files:
      - &tensorflow_for_cpu
        path: tensorflow/python/platform/build_info.py
        given: cpu
        text: is_cuda_build = False
  - name: tensorflow
    source: the files of the 2.20.0 and 2.21.0 wheels, and of conda-forge's 2.14.0
    pip: [tensorflow, tensorflow-gpu]
    conda: tensorflow-base
    distribution: tensorflow
    cpu: {aarch64: ">=0"}
    requires:
      - extras: and-cuda
        versions: ">=2.14"
        libraries: &xla_libraries [cudart, cublas, cublasLt, cudnn, cufft, cusolver, cusparse, cupti, nccl]
      - {extras: and-cuda, versions: ">=2.18", packages: nvidia-cuda-nvcc-cu12==12.9}
    files:
      - *tensorflow_for_cpu
      - {path: tensorflow/python/platform/build_info.py, text: "cuda_version = '{cuda}'\ncudnn_version = '{cudnn}'"}
      - {path: &core tensorflow/libtensorflow_framework.so.2, versions: "<2.14"}
      - {path: *core, versions: "2.21", runpath: [cudart, cublas, cudnn, cufft, cusparse, cupti, nccl]}
      - {path: *core, runpath: *xla_libraries}

  - name: jax
    source: &jax the requirements and the files of the 0.10.2 wheels
    pip: jax
    conda: jax
    requires:
      - {extras: [cuda, cuda12, cuda12-pip], versions: ">=0.4.26", packages: "jax-cuda12-plugin[with-cuda]=={version}"}
      - {extras: cuda12-local, versions: ">=0.4.26", packages: "jax-cuda12-plugin=={version}"}
      - {extras: cuda13, packages: "jax-cuda13-plugin[with-cuda]=={version}"}
      - {extras: cuda13-local, packages: "jax-cuda13-plugin=={version}"}
      - {extras: "cuda1?-pip", versions: "<0.4.26", packages: "jaxlib[with-cuda]=={version}+cuda{extra_cuda}"}
      - {extras: tpu, packages: libtpu==0}
    # The oldest jaxlib that it takes is not known, so only a newer one is refused.
    files: [{path: jax/version.py, text: "_version = '{version}'\n_minimum_jaxlib_version = '0'"}]
  - name: jax-plugin
    source: *jax
    pip: "jax-cuda1?-plugin"
    framework: jax
    requires:
      - &jax_wheels {extras: with-cuda, libraries: *xla_libraries}
      - {extras: with-cuda, packages: "{nvcc}"}
    files:
      - {path: "jax_cuda{cuda_major}_plugin/version.py", text: "_version = '{version}'"}
      - &versions_module {path: "jax_cuda{cuda_major}_plugin/_versions.so", rpath: *xla_libraries}
      - &plugin {path: "jax_plugins/xla_cuda{cuda_major}/xla_cuda_plugin.so", rpath: *xla_libraries}
  # Its builds for CUDA have that in their version or build string.
  - name: jaxlib
    source: *jax
    pip: jaxlib
    conda: jaxlib
    framework: jax
    cpu: *always
    requires: [*jax_wheels]
    files:
      - {path: jaxlib/version.py, text: "_version = '{release}'"}
      - {path: jaxlib/cuda/_versions.so, versions: "<0.4.31", rpath: *xla_libraries}
      - *versions_module
      - *plugin
  - name: jax-for-other-devices
    source: *jax
    pip: [libtpu, libtpu-nightly, "jax-rocm*-plugin"]
    files: [{path: libtpu/__init__.py, text: *version}]

  - name: ctranslate2
    source: the files of the 4.4.0 and 4.5.0 wheels
    pip: ctranslate2
    conda: ctranslate2
    cpu: {aarch64: ">=0"}
    files:
      - {path: ctranslate2/version.py, text: *version}
      - {path: ctranslate2/_ext.so, versions: ">=4.5,<=4.6.2", needs: &cudnn9 libcudnn-00000000.so.9.1.0, mentions: cublas}
      - {path: ctranslate2/_ext.so, versions: ">=3,<=4.4", needs: &cudnn8 libcudnn-00000000.so.8.9.7, mentions: cublas}
      - {path: ctranslate2/_ext.so, mentions: cublas}
      - {path: ctranslate2/libcudnn-00000000.so.9.1.0, versions: ">=4.5,<=4.6.2"}
      - {path: ctranslate2/libcudnn-00000000.so.8.9.7, versions: ">=3,<=4.4"}
  - name: faster-whisper
    source: the requirements of its 1.2.1 wheel
    pip: faster-whisper
    requires: [{versions: ">=1", packages: ctranslate2}]

  - name: onnxruntime-cpu
    source: the files of the 1.23.2 wheel
    pip: [onnxruntime, onnxruntime-openvino]
    framework: onnxruntime
    cpu: *always
    files: [{path: onnxruntime/__init__.py, text: *version}]
  - name: onnxruntime
    source: the requirements and the files of the 1.23.2 wheel
    pip: onnxruntime-gpu
    conda: onnxruntime
    requires:
      - {extras: cuda, libraries: [cudart, nvrtc, cufft, curand]}
      - {extras: cudnn, libraries: [cudnn, cublas, cublasLt]}
    files:
      - {path: onnxruntime/__init__.py, versions: ">=1.21", text: def preload_dlls}
      - {path: onnxruntime/__init__.py, text: *version}
      - path: &provider onnxruntime/capi/libonnxruntime_providers_cuda.so
        versions: "<1.27"
        needs: [cublasLt, cublas, curand, cufft, cudart, cudnn]
      - {path: *provider, needs: [cublasLt, cublas, curand, cudart]}

  - name: cupy
    source: the files of the 13.6.0 and 14.2.0 wheels
    pip: "cupy-cuda*"
    conda: cupy
    requires:
      - {extras: ctk, libraries: [cudart, nvrtc, cublas, cublasLt, curand, cufft, cusparse, cusolver]}
    files:
      - {path: cupy/__init__.py, text: *version}
      - {path: cupy/.data/_wheel.json, text: '"cuda": "{cuda}"'}
      - {path: cupy_backends/cuda/api/runtime.abi3.so}
      - {path: cupy_backends/cuda/libs/nvrtc.abi3.so, mentions: nvrtc}
      - {path: cupy_backends/cuda/libs/cublas.abi3.so, needs: cublas}
      - {path: cupy_backends/cuda/libs/curand.abi3.so, needs: curand}
      - {path: cupy_backends/cuda/libs/cusparse.abi3.so, needs: cusparse}
      - {path: cupy_backends/cuda/libs/cusolver.abi3.so, mentions: cusolver}
      - {path: cupy/cuda/cufft.abi3.so, needs: cufft}

  - name: tensorrt
    source: NVIDIA's guide to installing TensorRT with pip
    pip: ["tensorrt-cu1?", "tensorrt-cu1?-libs", "tensorrt-cu1?-bindings"]
    files:
      - {path: tensorrt/__init__.py, text: *version}
      - {path: "tensorrt_libs/libnvinfer.so.{major}"}

  # XLA's compilers.
  - name: nvcc-wheel
    source: the files of the 12.9.86 wheel
    pip: "nvidia-cuda-nvcc-cu1?"
    files:
      - {path: nvidia/cuda_nvcc/bin/ptxas, mentions: &release "Cuda compilation tools, release {major}.{minor}"}
      - {path: nvidia/cuda_nvcc/nvvm/libdevice/libdevice.10.bc, text: *version}
  - name: nvvm-wheel
    source: the files of the 13.0.88 wheel, which nvidia-cuda-nvcc requires
    pip: [nvidia-nvvm, nvidia-cuda-nvcc]
    files: [{path: "nvidia/cu{major}/nvvm/libdevice/libdevice.10.bc", text: *version}]
  - name: nvcc-package
    source: &conda_forge the files of conda-forge's packages for CUDA 12.9
    conda: [cuda-nvcc-tools, cuda-nvcc]
    files:
      - {path: "{prefix}/bin/ptxas", mentions: *release}
      - {path: "{prefix}/nvvm/libdevice/libdevice.10.bc", text: *version}

  # Any other wheel whose version names the torch that it was built for.
  - name: built-for-torch
    source: the names of the wheels of flash-attn, mamba-ssm and PyTorch Geometric
    pip: "*"
    label: "\\+.*(torch|pt)([12])\\.?([0-9][0-9]?)(\\.[0-9])?(c|$)"
    host: torch
    pins_host: "=={2}.{3}.*"
    files: *linked
  # Any other that is named for its CUDA. Whether it links a runtime or holds one is not known.
  - name: named-for-cuda
    source: the names of NVIDIA's and RAPIDS' wheels
    pip: ["[!n]*-cu1[0-9]", "[!n]*-cuda1[0-9]", "nvidia-dali-cuda1*"]
    files:
      - {path: "{module}/_module.so", needs: cudart}
      - {path: "{module}/{libcudart}"}

lists:
  # They use CUDA, and only their files tell how. A report on a lock file names them as not judged.
  - name: unoutlined-packages
    source: the census of real packages
    items: ["*-gpu", bitsandbytes, xformers, "flash-attn*", "flashinfer-*", deepspeed, torchcodec, torchao,
            mamba-ssm, causal-conv1d, pycuda, "transformer-engine*", "tensorrt*", cudf, cuml, kaolin, warp-lang,
            xgboost, catboost, taichi, open3d, llama-cpp-python, "mxnet-cu*"]
