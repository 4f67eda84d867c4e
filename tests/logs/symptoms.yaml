# What each faulty fixture prints. `explain` must put that fixture's own finding first.
loading/old-nvjitlink-under-torch: >-
  ImportError: /srv/venv/lib/python3.11/site-packages/torch/lib/../../nvidia/cusparse/lib/libcusparse.so.12:
  undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12
loading/old-nvjitlink-under-jax: "RuntimeError: Unable to load cuSPARSE. Is it installed?"
loading/old-cublaslt-under-torch: >-
  OSError: libcublas.so.11: undefined symbol: cublasLtGetStatusString, version libcublasLt.so.11
loading/cudnn8-rival-on-path: >-
  Could not load library libcudnn_cnn_train.so.8. Error: /opt/lib/libcudnn_cnn_train.so.8: undefined
  symbol: _ZN5cudnn3cnn5infer22queryClusterPropertiesERPhS3_, version libcudnn_cnn_infer.so.8
loading/cudnn9-rival-on-path: >-
  RuntimeError: cuDNN version incompatibility: PyTorch was compiled against (9, 19, 0) but found
  runtime version (9, 14, 0).
loading/cudnn9-part-deleted: "RuntimeError: cuDNN error: CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH"
matrix/older-cudnn-beats-torch-runpath: >-
  RuntimeError: cuDNN version incompatibility: PyTorch was compiled against (8, 3, 2) but linked
  against (8, 0, 3)
loading/torch-cudnn-too-old-for-jax: >-
  CUDA backend failed to initialize: Found cuDNN version 8700, but JAX was built against version 8800,
  which is newer.
loading/ctranslate2-needs-cudnn8: >-
  Could not load library libcudnn_ops_infer.so.8. Error: libcudnn_ops_infer.so.8: cannot open shared
  object file: No such file or directory
loading/ctranslate2-cudnn-wheel-off-path: |
  Unable to load any of {libcudnn_cnn.so.9.1.0, libcudnn_cnn.so.9.1, libcudnn_cnn.so.9, libcudnn_cnn.so}
  Invalid handle. Cannot load symbol cudnnCreateConvolutionDescriptor
loading/onnxruntime-built-for-cuda11: >-
  [E:onnxruntime:Default] Failed to load library libonnxruntime_providers_cuda.so with error:
  libcublasLt.so.11: cannot open shared object file: No such file or directory
loading/program-built-for-cuda11: >-
  ./app: error while loading shared libraries: libcudart.so.11.0: cannot open shared object file
loading/tensorflow-run-path-omits-cusolver: "W0000 gpu_device.cc:2342] Cannot dlopen some GPU libraries."
loading/cudnn8-parts-without-run-path: >-
  Could not load library libcudnn_cnn_infer.so.8. Error: libcudnn_ops_infer.so.8: cannot open shared
  object file
links/libcuda-without-bare-name: "/usr/bin/ld: cannot find -lcuda: No such file or directory"
loading/stubs-on-path: "Unexpected error from cudaGetDeviceCount(). Error 34: CUDA driver is a stub library"
loading/cudnn8-linked-to-cudnn9: "cuDNN error: CUDNN_STATUS_NOT_INITIALIZED"
loading/executable-stack-on-new-glibc: >-
  ImportError: libctranslate2-4e5f6a7b.so.4.5.0: cannot enable executable stack as shared object
  requires: Invalid argument
loading/flash-attn-for-other-cxx-abi: >-
  ImportError: flash_attn_2_cuda.cpython-311-x86_64-linux-gnu.so: undefined symbol:
  _ZN3c105ErrorC2ENS_14SourceLocationENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE
packages/nccl-for-two-cuda-majors: "ImportError: libtorch_cuda.so: undefined symbol: ncclCommRegister"
packages/onnxruntime-over-onnxruntime-gpu: >-
  UserWarning: Specified provider 'CUDAExecutionProvider' is not in available provider names.
packages/torchvision-for-another-cuda: >-
  RuntimeError: Detected that PyTorch and torchvision were compiled with different CUDA versions.
packages/bitsandbytes-without-a-matching-binary: >-
  Could not find the bitsandbytes CUDA binary at PosixPath('libbitsandbytes_cuda130.so')
packages/cpu-torch-beside-a-gpu: "AssertionError: Torch not compiled with CUDA enabled"
driver/upgraded-and-not-rebooted: "Failed to initialize NVML: Driver/library version mismatch"
driver/no-module-for-the-running-kernel: >-
  NVIDIA-SMI has failed because it couldn’t communicate with the NVIDIA driver.
driver/compat-on-geforce: "Error 804: forward compatibility was attempted on non supported HW"
driver/compat-older-than-the-module: "failed call to cuInit: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"
driver/linux-driver-inside-wsl: "cudaErrorNoDevice: no CUDA-capable device is detected"
driver/no-ptx-compiler: "CUDA error: PTX JIT compiler library not found"
driver/container-given-only-nvml: "OSError: libcuda.so.1: cannot open shared object file"
driver/empty-libcuda-is-loaded: "OSError: /usr/lib/x86_64-linux-gnu/libcuda.so.1: file too short"
driver/no-uvm-device-node: "UserWarning: CUDA initialization: CUDA unknown error - this may be due to"
gpu/hidden-by-empty-variable: "RuntimeError: No CUDA GPUs are available"
gpu/newer-than-the-build: "CUDA error: no kernel image is available for execution on the device"
driver/too-old-for-the-cuda-major: "CUDA driver version is insufficient for CUDA runtime version"
driver/too-old-for-the-ptx: "CUDA error: the provided PTX was compiled with an unsupported toolchain."
toolchain/no-libdevice-for-xla: "INTERNAL: libdevice not found at ./libdevice.10.bc"
toolchain/old-ptxas-first-on-path: "ptxas fatal   : Value 'sm_90' is not defined for option 'gpu-name'"
toolchain/nvcc-of-another-major: >-
  The detected CUDA version (12.4) mismatches the version that was used to compile PyTorch (13.0).
toolchain/gcc-too-new-for-nvcc: "#error -- unsupported GNU version! gcc versions later than 13 are not"
