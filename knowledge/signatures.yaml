# Lines of error logs, and the findings that would print them; docs/explain.md has the format.
# Where two signatures fit the same words the earlier wins, so the specific ones come first.
signatures:
  - name: windows
    source: &reports the programs' own messages, as public bug reports quote them
    role: foreign
    says: &windows ['\lib\site-packages', 'C:\', 'D:\', python.exe, nvcuda.dll,
                    cudnn64_, cublas64_, cudart64_, "OS: Microsoft Windows", "OS: Windows",
                    "Windows 10", "Windows 11", "Windows Server", WinError, WDDM]
    unless: &linux [WSL, /lib/python3, "cannot open shared object"]
    meaning: The log is from Windows, so this machine's files say nothing about it.

  # Harmless
  - name: tensorrt-absent
    source: *reports
    role: harmless
    says: ["Could not load dynamic library '{library}'"]
    names: ["libnvinfer*"]
    id: library-missing
    meaning: TensorRT ({library}) is optional. TensorFlow uses the GPU without it.
  - name: tensorrt-warning
    source: *reports
    role: harmless
    says: ["Could not find TensorRT", "Cannot dlopen some TensorRT libraries"]
    id: library-missing
    meaning: TensorRT is optional. TensorFlow uses the GPU without it.
  - name: profiler-absent
    source: *reports
    role: harmless
    says: ["Could not load dynamic library '{library}'"]
    names: ["libcupti*"]
    id: library-missing
    meaning: Only the profiler needs {library}.
  - name: registered-twice
    source: *reports
    role: harmless
    says: ["Unable to register cuDNN factory", "Unable to register cuFFT factory",
           "Unable to register cuBLAS factory", "computation placer already registered"]
    meaning: TensorFlow registers some of its parts twice. The first registration works.
  - name: numa-node
    source: *reports
    role: harmless
    says: ["NUMA node read from SysFS had negative value", "could not open file to read NUMA node",
           "Could not identify NUMA node"]
    meaning: The kernel names no NUMA node for the GPU, and node 0 is assumed.
  - name: cpu-notices
    source: *reports
    role: harmless
    says: ["binary is optimized to use available CPU", "binary is optimized with oneAPI",
           "Your CPU supports instructions that", "oneDNN custom operations are on"]
    meaning: A notice about the CPU, which has no bearing on the GPU.
  - name: other-backends
    source: *reports
    role: harmless
    says: ["Unable to initialize backend 'tpu", "Unable to initialize backend 'rocm'"]
    meaning: JAX tries every kind of accelerator, and this kind is absent.
  - name: serial-compilation
    source: *reports
    role: harmless
    says: ["XLA is disabling parallel compilation"]
    meaning: The driver is older than ptxas. XLA works, and compiles more slowly.
  - name: ptx-left-to-driver
    source: *reports
    role: harmless
    says: ["Relying on driver to perform ptx compilation"]
    id: toolchain-missing
    meaning: TensorFlow has no usable ptxas, and lets the driver compile instead.
  - name: cudnn-plan-skipped
    source: *reports
    role: harmless
    says: ["Plan failed with a cudnnException * CUDNN_STATUS_NOT_SUPPORTED"]
    meaning: One of cuDNN's plans did not apply, and PyTorch took the next.
  - name: torchvision-image-extension
    source: *reports
    role: harmless
    says: ["Failed to load image Python extension: * undefined symbol: {symbol}",
           "Failed to load image Python extension"]
    id: companion-mismatch
    meaning: Only torchvision.io's image functions are lost. It may have been built for another torch.

  # Known faults that lie outside the layout, or have no known cause
  - name: matlab-tf32
    source: MATLAB Answers, on R2021a with Ampere GPUs
    says: ["Unexpected error calling cuDNN: CUDNN_STATUS_BAD_PARAM"]
    consumer: matlab
    blame: elsewhere
    findings: [known-issue, gpu-unsupported]
    workaround: NVIDIA_TF32_OVERRIDE
    meaning: >-
      The cuDNN that MATLAB R2021a bundles (before 8.2) refuses some backward filter convolutions in
      TF32 on GPUs of compute capability 8.6. The installation is not at fault.
    remedy: set NVIDIA_TF32_OVERRIDE=0 before starting MATLAB, at some cost in speed; or update MATLAB
  - name: cublas-fails-on-windows
    source: a report of torch 1.13 on an RTX A6000, whose cause was never found
    says: [CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_EXECUTION_FAILED, illegal memory access]
    with: *windows
    unless: *linux
    blame: unknown
    meaning: >-
      The cause is unknown: in reports of this error on Windows it was never found. A driver that is
      newer than the build's CUDA is no mismatch. GPU errors surface late, so an earlier kernel may
      be at fault; or the display watchdog (TDR) may have stopped a long one.
    remedy: &trace_cublas >-
      run again with CUDA_LAUNCH_BLOCKING=1 to find the call that fails first, and with
      CUBLAS_LOGINFO_DBG=1 and CUBLAS_LOGDEST_DBG=cublas.log to record cuBLAS's arguments
  - name: rnn-math-type
    source: a report of TensorFlow 2.3 rebuilt for CUDA 11.0 and cuDNN 8.0
    says: ["Check failed: cudnnSetRNNMatrixMathType"]
    library: cudnn
    findings: [version-untested, version-incompatible, family-split, soname-mismatch, known-issue]
    meaning: >-
      cuDNN refused a call as TensorFlow makes it (status 3 is CUDNN_STATUS_BAD_PARAM). This is seen
      where TensorFlow 2.3, which was tested with CUDA 10.1 and cuDNN 7.6, is rebuilt for cuDNN 8.
    remedy: >-
      move TensorFlow, CUDA and cuDNN together to a tested set, which `cudaudit advise
      tensorflow==VERSION` names; downgrading cuDNN alone loses the GPU
  - name: tensorflow-cudnn-handle
    source: *reports
    says: ["Could not create cudnn handle: CUDNN_STATUS_INTERNAL_ERROR",
           "Could not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED",
           "failed to create cublas handle: CUBLAS_STATUS_ALLOC_FAILED"]
    library: cudnn
    blame: elsewhere
    id: known-issue
    findings: [gpu-memory-low, known-issue, family-split, version-incompatible, cuda-major-mixed,
               soname-mismatch, driver-too-old]
    workaround: TF_FORCE_GPU_ALLOW_GROWTH
    meaning: >-
      The libraries loaded, so the layout is not at fault: TensorFlow reserved nearly all of the GPU's
      memory, and left too little to create a handle.
    remedy: &growth >-
      turn on memory growth with TF_FORCE_GPU_ALLOW_GROWTH=true, and stop other processes that hold
      the GPU's memory

  # Loading
  - name: executable-stack
    source: glibc's loader
    says: ["{library}: cannot enable executable stack", "cannot enable executable stack"]
    findings: [executable-stack]
    meaning: glibc 2.41 and later refuse to open {library}, which asks for an executable stack.
    remedy: upgrade the package, or clear the flag with `patchelf --clear-execstack`
  - name: damaged-file
    source: glibc's loader
    says: ["{library}: file too short", "{library}: invalid ELF header", "{library} is empty, not checked",
           "{library}: cannot read file data", "{library}: ELF load command"]
    names: &cuda_names ["libcu*", "libnv*", "libnccl*", "libnpp*", "libtorch*", "libc10*", "libtensorflow*"]
    findings: [library-damaged]
    meaning: "{library} is empty, cut short or no library at all."
    remedy: reinstall the package that owns {library}, or remove the file if none does
  - name: copy-for-link
    source: glibc's ldconfig
    says: ["{library} is not a symbolic link"]
    unless: [/usr/lib/wsl/lib]
    names: *cuda_names
    findings: [link-is-copy]
    meaning: "{library} should be a link, and is a copy of the library."
    commands: cudaudit fix --symlinks
  - name: wsl-copies
    source: glibc's ldconfig
    role: harmless
    says: ["/usr/lib/wsl/lib/libcuda.so.1 is not a symbolic link"]
    meaning: WSL2 supplies its driver as plain copies, which is normal.
  - name: torch-abi
    source: glibc's loader
    says: ["undefined symbol: {symbol}"]
    names: ["_Z*3c10*", "_ZN2at*", "_ZNK2at*", "_Z*5torch*", "_Z*6caffe2*"]
    findings: [companion-mismatch, symbol-missing]
    meaning: An add-on needs {symbol} from torch. It was built for another release or C++ ABI of torch.
    remedy: install the add-on's build for this torch, CUDA and C++ ABI, or rebuild it from source
  - name: cuda-symbol
    source: glibc's loader
    says: ["undefined symbol: {symbol}", "symbol {symbol} version lib*not defined in file",
           "Cannot load symbol {symbol}"]
    names: ["cu[A-Z]*", "*cuda*", "*cudnn*", "*cublas*", "cufft*", "curand*", "cusolver*", "cusparse*",
            "cupti*", "*nvJitLink*", "nvrtc*", "nccl*", "nvml*", "nvshmem*", "*gemm*"]
    findings: &wrong_copy [symbol-missing, family-split, library-shadowed, soname-mismatch,
                           version-incompatible, package-conflict, cuda-major-mixed, library-missing,
                           library-unreachable, driver-too-old]
    meaning: >-
      The library that should supply {symbol} is from another release than its user. Usually a second
      copy wins through LD_LIBRARY_PATH.
    remedy: &find_winner >-
      see which copy wins with `cudaudit why --for ENVIRONMENT`, and take the entry that supplies it out
      of LD_LIBRARY_PATH
  - name: version-node
    source: glibc's loader
    says: ["version `{library}' not found", "{library}: no version information available"]
    names: *cuda_names
    findings: [soname-mismatch, symbol-missing]
    meaning: The file that is loaded as {library} is really another major version.
    remedy: remove the link that bears the name {library}, and install that library itself
  - name: driver-bare-name
    source: *reports
    says: ["cannot find -lcuda", "libcuda.so cannot found", "libcuda.so: cannot open shared object"]
    unless: ["cannot find -lcudart", "cannot find -lcudnn"]
    library: cuda
    findings: [link-missing, driver-incomplete, driver-missing]
    meaning: Something asks for the driver by its bare name, libcuda.so, and only libcuda.so.1 is there.
    remedy: link libcuda.so to libcuda.so.1 in the real driver's directory, then run `sudo ldconfig`
  - name: driver-library-absent
    source: *reports
    says: &not_loaded ["Could not load dynamic library '{library}'", "{library}: cannot open shared object",
                       "Could not load library {library}", "Could not dlopen library '{library}'",
                       "Unable to load any of ({library}", "Couldn't open CUDA library {library}",
                       "Library {library} is not found", "{library} not found in the system path",
                       "failed to open {library}"]
    names: ["libcuda.so*", "libnvidia-*"]
    findings: [driver-missing, driver-incomplete, link-missing, link-dangling, library-unreachable,
               cache-stale, library-damaged, no-gpu]
    meaning: "{library} belongs to the NVIDIA driver, not to the toolkit, and was not found."
    remedy: install the driver; in a container, start it with GPU access and the compute capability
  - name: library-not-loaded
    source: *reports
    says: *not_loaded
    names: *cuda_names
    findings: &not_found [library-missing, library-unreachable, link-missing, link-dangling, cache-stale,
                          package-incomplete, family-split, symbol-missing, library-damaged,
                          companion-mismatch, package-conflict]
    meaning: The program needs {library} and could not load it.
    remedy: >-
      install {library} or put its directory on the search path, or use a build made for the version
      that is installed; another major cannot stand in for it
  - name: dll-not-loaded
    source: *reports
    says: ["Could not load dynamic library 'cu*.dll'", "Could not locate cu*.dll", "Library cu*.dll is not found",
           "Could not load library cu*.dll"]
    findings: [library-missing]
    meaning: A CUDA library was not found.
    remedy: install the version that the DLL's name shows, and put its directory on PATH
  - name: torch-preload
    source: torch/__init__.py
    says: ["0-9] not found in the system path"]
    consumer: torch
    findings: [library-missing, library-unreachable, package-incomplete, symbol-missing, library-damaged]
    meaning: torch could not load its CUDA libraries, and then found no wheel that holds this one.
    remedy: reinstall torch with its dependencies
  - name: jax-cusparse
    source: JAX's checks at start-up
    says: ["Unable to load cuSPARSE", "The cuSPARSE library was not found"]
    library: cusparse
    findings: &hidden_dependency [library-unreachable, symbol-missing, library-shadowed, library-missing,
                                  family-split, package-incomplete]
    id: library-shadowed
    meaning: >-
      cuSPARSE could not be loaded. If it is installed, it usually got an older nvJitLink through
      LD_LIBRARY_PATH.
    remedy: *find_winner
  - name: jax-library
    source: JAX's checks at start-up
    says: ["Unable to load cuDNN", "Unable to load cuBLAS", "Unable to load cuSOLVER", "Unable to load cuFFT",
           "Unable to load cuPTI", "Unable to load CUDA. Is it installed"]
    findings: *hidden_dependency
    meaning: JAX could not load one of its CUDA libraries, or something that the library needs.
    remedy: see which load fails with `cudaudit why --for ENVIRONMENT`
  - name: cudnn-parts
    source: cuDNN's status codes
    says: [CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH, CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED,
           CUDNN_STATUS_VERSION_MISMATCH, CUDNN_STATUS_NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE]
    library: cudnn
    findings: [family-split, library-missing, library-unreachable, package-incomplete, symbol-missing,
               library-shadowed, package-conflict]
    meaning: One of cuDNN's parts is absent, or comes from another release than its front library.
    remedy: *find_winner
  - name: cudnn-too-old
    source: the checks of PyTorch, TensorFlow and JAX
    says: ["cuDNN version incompatibility", "cuDNN version mismatch", "Loaded runtime CuDNN library",
           "Found cuDNN version * but JAX was built against", "Outdated cuDNN installation"]
    library: cudnn
    findings: &too_old [version-incompatible, family-split, library-shadowed, soname-mismatch,
                        package-conflict]
    meaning: The framework got an older cuDNN than it was built against, or another major, and refuses it.
    remedy: >-
      take the older cuDNN's directory out of LD_LIBRARY_PATH, or upgrade cuDNN; where two frameworks
      bring their own, import the one with the newer cuDNN first
  - name: library-too-old
    source: JAX's checks at start-up
    says: ["but JAX was built against version", "Outdated cu*installation found"]
    findings: *too_old
    meaning: JAX got an older CUDA library than it was built against, and refuses it.
    remedy: *find_winner
  - name: stub
    source: CUDA's error 34
    says: [CUDA_ERROR_STUB_LIBRARY, cudaErrorStubLibrary, "driver is a stub library", "error 34",
           "UNKNOWN ERROR (34)", "using the stub version of", "returned 34"]
    with: &about_cuda [cuda, cuInit, stub version, nvidia, nvml, nvrm]
    findings: [stub-loaded]
    meaning: A link-time stub from the toolkit's stubs directory was loaded in place of the real library.
    remedy: take the stubs directory out of LD_LIBRARY_PATH and ld.so.conf

  # Packages
  - name: built-for-other-cuda
    source: the checks of torchvision and torchaudio
    says: ["were compiled with different CUDA", "operator torchvision::nms does not exist",
           "Couldn't load custom C++ ops", "Could not run 'torchvision::nms' with arguments from the 'CUDA'"]
    findings: [companion-mismatch, symbol-missing, library-missing]
    meaning: The add-on was built for another release of torch, or for another CUDA.
    remedy: install torch and its add-ons in one command, from one index
  - name: jax-pieces
    source: the checks of JAX and jaxlib at import
    says: ["but it is not compatible with the installed jaxlib version",
           "but this version of jax requires version", "is newer than and incompatible with jax version"]
    consumer: jax
    findings: [companion-mismatch]
    meaning: JAX, jaxlib and the CUDA plugin are not of one release.
    remedy: install them in one command, with the extra for your CUDA, as in 'jax[cuda12]'
  - name: bitsandbytes-binary
    source: bitsandbytes' cextension.py
    says: ["Could not find the bitsandbytes CUDA binary", "CUDA Setup failed despite GPU being available",
           "Required library version not found: libbitsandbytes", "Configured CUDA binary not found",
           "bitsandbytes was compiled without GPU support"]
    findings: [companion-mismatch, library-missing, library-unreachable, cpu-only-build]
    meaning: bitsandbytes has no binary for the CUDA that torch was built for, or cannot load it.
    remedy: upgrade bitsandbytes, or install a torch for a CUDA that it has a binary for
  - name: onnxruntime-provider-absent
    source: ONNX Runtime's Python package
    says: ["'CUDAExecutionProvider' is not in available provider names"]
    consumer: onnxruntime
    findings: [package-conflict, cpu-only-build]
    meaning: The CPU build of ONNX Runtime is in use. It overwrites onnxruntime-gpu if both are installed.
    commands: [pip uninstall onnxruntime onnxruntime-gpu, pip install onnxruntime-gpu]
  - name: cupy-twice
    source: CuPy's _environment.py
    says: ["multiple CuPy packages are installed"]
    findings: [package-conflict]
    meaning: Several CuPy packages have overwritten each other.
    remedy: uninstall all the CuPy packages, then install the one for this CUDA
  - name: cpu-build
    source: *reports
    says: ["Torch not compiled with CUDA enabled", "a CUDA-enabled jaxlib is not installed",
           "was not compiled with CUDA support"]
    findings: [cpu-only-build, package-conflict]
    meaning: The installed build has no CUDA support.
    remedy: install a CUDA build; `cudaudit advise` gives the command

  # Driver and GPU
  - name: driver-mismatch
    source: NVML's error 18, and CUDA's error 803
    says: ["Driver/library version mismatch", "does not match DSO version", "NVRM: API mismatch",
           CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, cudaErrorSystemDriverMismatch, "Error 803",
           "unsupported display driver / cuda driver combination", NVML_ERROR_LIB_RM_VERSION_MISMATCH,
           "UNKNOWN ERROR (803)"]
    findings: [driver-mismatch, compat-unusable, library-shadowed]
    library: cuda
    meaning: >-
      The driver's libraries are of another release than the loaded module: the driver was upgraded
      without a reboot, or a compat libcuda that is older than the module wins.
    remedy: >-
      after an upgrade, reboot; otherwise take the compat directory off the search path, or reinstall
      the driver
  - name: compat-on-other-gpu
    source: CUDA's error 804
    says: ["forward compatibility was attempted on non supported HW", "Error 804", "UNKNOWN ERROR (804)",
           CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE, cudaErrorCompatNotSupportedOnDevice]
    findings: [compat-unusable, driver-mismatch]
    meaning: A libcuda that is newer than the module was loaded, which only data-centre GPUs allow.
    remedy: take the compat directory off the search path; or reboot, if the driver was just upgraded
  - name: fabric-manager
    source: CUDA's error 802
    says: ["system not yet initialized", "Error 802", CUDA_ERROR_SYSTEM_NOT_READY, cudaErrorSystemNotReady]
    findings: [device-inaccessible]
    meaning: The GPUs are joined by NVSwitch, and no fabric manager of the driver's release is running.
    commands: sudo systemctl enable --now nvidia-fabricmanager
  - name: driver-too-old
    source: CUDA's errors 35 and 36
    says: ["driver version is insufficient for CUDA runtime version", cudaErrorInsufficientDriver,
           "NVIDIA driver on your system is too old", "not supported in the installed CUDA driver",
           "unsatisfied condition: cuda", "CUDA error 35", "cudaGetDeviceCount returned 35"]
    findings: [driver-too-old, driver-missing, driver-incomplete, stub-loaded, library-shadowed, no-gpu]
    library: cuda
    meaning: The driver is older than this build's CUDA needs, or no driver was found at all.
    remedy: &fitting upgrade the driver, or install a build that fits it; `cudaudit advise` lists them
  - name: ptx-too-new
    source: CUDA's error 222
    says: ["PTX was compiled with an unsupported toolchain", CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
           cudaErrorUnsupportedPtxVersion]
    findings: [driver-too-old, gpu-unsupported]
    meaning: The build has only PTX for this GPU, and the driver is too old to compile it.
    remedy: *fitting
  - name: ptx-compiler-absent
    source: CUDA's error 221
    says: ["PTX JIT compiler library not found", CUDA_ERROR_JIT_COMPILER_NOT_FOUND, cudaErrorJitCompilerNotFound]
    findings: [driver-incomplete]
    meaning: The driver's libnvidia-ptxjitcompiler.so.1 is absent.
    remedy: reinstall the driver's libraries
  - name: no-kernel-image
    source: CUDA's errors 98 and 209, and the checks of PyTorch and MATLAB
    says: ["no kernel image is available", CUDA_ERROR_NO_BINARY_FOR_GPU, cudaErrorNoKernelImageForDevice,
           "is not compatible with the current PyTorch installation", "invalid device function",
           "no longer supports this GPU because it is too old", CUBLAS_STATUS_ARCH_MISMATCH,
           CUDNN_STATUS_ARCH_MISMATCH, CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH,
           "Minimum and Maximum cuda capability supported", "has a higher compute capability",
           "was not built with CUDA kernel binaries compatible with"]
    findings: [gpu-unsupported, driver-too-old]
    meaning: The build holds no device code for this GPU.
    remedy: install a build that covers the GPU; `cudaudit advise` lists them
  - name: driver-absent
    source: *reports
    says: ["couldn't communicate with the NVIDIA driver", "Found no NVIDIA driver", "Driver Not Loaded",
           "kernel driver does not appear to be running", "Module nvidia not found", "could not insert 'nvidia",
           "NVML Shared Library Not Found", "couldn't find libnvidia-ml.so", "UNKNOWN ERROR (303)"]
    findings: [driver-missing, driver-incomplete, driver-mismatch, library-damaged, no-gpu]
    meaning: The NVIDIA module is not loaded, or the driver's libraries are absent.
    remedy: install the driver for the running kernel; in a container, start it with GPU access
  - name: container-runtime
    source: Docker's daemon
    says: ["could not select device driver * with capabilities: gpu"]
    id: no-gpu
    blame: elsewhere
    meaning: Docker has no NVIDIA runtime, so it cannot give a container the GPU.
    remedy: install the NVIDIA Container Toolkit on the host, and restart Docker
  - name: device-closed
    source: *reports
    says: ["NVML: Insufficient Permissions", "could not open the device file /dev/nvidia",
           "/dev/nvidia*: Permission denied", "/dev/nvidia0 does not exist", "NVML: Unknown Error"]
    findings: [device-inaccessible, driver-missing]
    meaning: This process cannot open the GPU's device nodes.
    remedy: join the group that owns /dev/nvidia*; restart a container that has lost them
  - name: unknown-error
    source: CUDA's error 999
    says: [CUDA_ERROR_UNKNOWN, cudaErrorUnknown, "CUDA unknown error", "CUDA error: unknown error",
           "error 999", "error (999)", "returned 999"]
    with: *about_cuda
    findings: [device-inaccessible, driver-mismatch, driver-missing]
    meaning: CUDA could not start. Usually /dev/nvidia-uvm is absent, or its module is stuck after a suspend.
    commands: [sudo modprobe -r nvidia_uvm, sudo modprobe nvidia_uvm, sudo nvidia-modprobe -u -c 0]
  - name: no-device
    source: CUDA's error 100
    says: ["no CUDA-capable device is detected", CUDA_ERROR_NO_DEVICE, cudaErrorNoDevice,
           "No CUDA GPUs are available", "No visible GPU devices"]
    findings: [gpu-hidden, driver-missing, device-inaccessible, driver-mismatch, driver-incomplete,
               library-shadowed, no-gpu]
    library: cuda
    meaning: >-
      CUDA sees no GPU: CUDA_VISIBLE_DEVICES hides them all, the module is not loaded, or under WSL2 a
      Linux driver package shadows the host's.
    remedy: check CUDA_VISIBLE_DEVICES, and that nvidia-smi lists the GPU in the same shell or container
  - name: device-ordinal
    source: CUDA's error 101
    says: ["invalid device ordinal", "CUDA_ERROR_INVALID_DEVICE:"]
    blame: elsewhere
    findings: [gpu-hidden]
    meaning: The program asks for a GPU that is not visible. The visible ones are numbered from 0.
    remedy: make the program's device index agree with CUDA_VISIBLE_DEVICES

  # Toolchain
  - name: libdevice-absent
    source: XLA's messages
    says: ["libdevice not found", "Can't find libdevice directory", "libdevice is required by this HLO module"]
    findings: [toolchain-missing]
    meaning: XLA found no nvvm/libdevice in the directories that it searches.
    remedy: &xla_tools >-
      install NVIDIA's nvcc wheel, or name a toolkit in XLA_FLAGS=--xla_gpu_cuda_data_dir=DIR
  - name: ptxas-too-old
    source: the messages of ptxas, nvcc and XLA
    says: ["is not defined for option 'gpu-name'", "Unsupported .version", "ptxas too old",
           "ptxas does not support CC", "You are using ptxas", "Unsupported gpu architecture",
           "invalid value for --gpu-architecture"]
    findings: [toolchain-mismatch, toolchain-missing]
    meaning: The ptxas, nvcc or NVRTC that was found does not know this GPU, or this version of PTX.
    remedy: put the bin directory of a toolkit that fits the build and the GPU first on PATH
  - name: ptxas-absent
    source: XLA's messages
    says: ["Couldn't invoke ptxas", "Couldn't get ptxas version", "Failed to launch ptxas",
           "Couldn't find a suitable version of ptxas", "No PTX compilation provider is available"]
    unless: ["Relying on driver to perform ptx compilation"]
    findings: [toolchain-missing, toolchain-mismatch]
    meaning: XLA found no ptxas.
    remedy: *xla_tools
  - name: nvcc-mismatch
    source: torch/utils/cpp_extension.py
    says: ["mismatches the version that was used to compile", "does not match the version used to compile"]
    findings: [toolchain-mismatch]
    workaround: nvcc
    meaning: The nvcc that builds the extension is of another CUDA than torch. Prebuilt code is not affected.
    remedy: set CUDA_HOME to a toolkit of the version that torch.version.cuda shows
  - name: nvcc-absent
    source: *reports
    says: ["CUDA_HOME environment variable is not set", "nvcc: command not found", "nvcc: not found",
           "No CMAKE_CUDA_COMPILER could be found", "No such file or directory: *bin/nvcc",
           "cuda_runtime.h: No such file", "cuda_runtime_api.h: No such file", "cuda.h: No such file"]
    findings: [toolchain-missing]
    meaning: Building needs nvcc and its headers, which come with the CUDA Toolkit and not with the driver or with torch.
    remedy: install a toolkit of the framework's CUDA version, and set CUDA_HOME to it
  - name: host-compiler
    source: the toolkit's crt/host_config.h
    says: ["unsupported GNU version", "unsupported clang version"]
    findings: [toolchain-mismatch]
    workaround: gcc
    meaning: The host compiler is newer than this nvcc accepts.
    remedy: give nvcc an older compiler with -ccbin, or use a newer toolkit

  # Status codes with several causes
  - name: out-of-memory
    source: CUDA's error 2, and the status codes of cuBLAS and cuDNN
    says: ["CUDA out of memory", "CUDA error: out of memory", CUDA_ERROR_OUT_OF_MEMORY,
           cudaErrorMemoryAllocation, CUBLAS_STATUS_ALLOC_FAILED, CUDNN_STATUS_ALLOC_FAILED,
           CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED, "OOM when allocating tensor",
           "RESOURCE_EXHAUSTED: Out of memory", "Out of memory allocating", "Out of memory on device"]
    blame: elsewhere
    findings: [gpu-memory-low]
    meaning: The GPU's memory ran out. The installation is not at fault.
    remedy: use a smaller batch, or stop the other processes that nvidia-smi shows
  - name: kernel-assertion
    source: CUDA's error 710
    says: ["device-side assert triggered", CUDA_ERROR_ASSERT, cudaErrorAssert]
    blame: elsewhere
    meaning: >-
      A kernel's own check failed, usually on an index or a label that is out of range. Later CUDA
      errors follow from it. The installation is not at fault.
    remedy: run again with CUDA_LAUNCH_BLOCKING=1, or on the CPU, to find the call that fails first
  - name: watchdog
    source: CUDA's error 702
    says: ["the launch timed out", CUDA_ERROR_LAUNCH_TIMEOUT, cudaErrorLaunchTimeout]
    blame: elsewhere
    meaning: The GPU also drives a display, whose watchdog stopped a kernel that ran for too long.
    remedy: use a GPU without a display, or split the work into shorter kernels
  - name: forked
    source: *reports
    says: ["Cannot re-initialize CUDA in forked subprocess", "CUDA error: initialization error",
           CUDA_ERROR_NOT_INITIALIZED]
    blame: elsewhere
    id: known-issue
    findings: [driver-mismatch, device-inaccessible, driver-missing]
    meaning: CUDA is not started in this process. Usually it was forked from one that had used CUDA.
    remedy: start the workers with the spawn method, or fork before the first CUDA call
  - name: device-busy
    source: CUDA's error 46
    says: ["busy or unavailable", CUDA_ERROR_DEVICE_UNAVAILABLE, cudaErrorDevicesUnavailable]
    blame: elsewhere
    meaning: Another process has the GPU in exclusive mode, or the GPU is in a faulty state.
    remedy: see nvidia-smi for the compute mode and the process
  - name: hardware
    source: CUDA's error 214, and the kernel module's messages
    says: ["uncorrectable ECC error", CUDA_ERROR_ECC_UNCORRECTABLE, "has fallen off the bus", "GPU is lost"]
    blame: elsewhere
    meaning: The GPU or its connection has failed. The libraries are not at fault.
    remedy: look for Xid lines in the kernel's log, reboot, and check the GPU's power and cooling
  - name: cublas-not-initialised
    source: cuBLAS's status 1
    says: [CUBLAS_STATUS_NOT_INITIALIZED, "failed to create cublas handle"]
    library: cublas
    findings: &cannot_start [library-unreachable, library-missing, library-shadowed, family-split,
                             soname-mismatch, symbol-missing, link-missing, link-dangling, cache-stale,
                             version-incompatible, cuda-major-mixed, stub-loaded, library-damaged,
                             package-conflict, package-incomplete, driver-too-old, gpu-unsupported,
                             gpu-memory-low, version-untested, known-issue]
    workaround: TF_FORCE_GPU_ALLOW_GROWTH
    meaning: >-
      cuBLAS could not start: it was not found, it is from another CUDA than the rest, or the GPU's
      memory is full. CUDA 10.1 installs it outside the toolkit, in /usr/lib/x86_64-linux-gnu or /usr/lib64.
    remedy: >-
      see which cublas and cublasLt are loaded with `cudaudit why --for ENVIRONMENT`; if they are right,
      free GPU memory (for TensorFlow, TF_FORCE_GPU_ALLOW_GROWTH=true)
  - name: cudnn-not-initialised
    source: cuDNN's status codes
    says: [CUDNN_STATUS_NOT_INITIALIZED]
    library: cudnn
    id: cuda-major-mixed
    findings: *cannot_start
    meaning: >-
      cuDNN could not start: it was built for another CUDA or a newer driver, its parts are from
      several releases, or the GPU's memory is full.
    remedy: install the cuDNN built for the framework's CUDA; if that is the one loaded, free GPU memory
  - name: cublas-fails
    source: cuBLAS's statuses 11, 13 and 14
    says: [CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_EXECUTION_FAILED, CUBLAS_STATUS_MAPPING_ERROR]
    unless: &asserted ["device-side assert triggered"]
    library: cublas
    blame: unknown
    id: known-issue
    findings: &misbehaves [family-split, soname-mismatch, library-shadowed, cuda-major-mixed, gpu-unsupported,
                           version-incompatible, gpu-memory-low, known-issue, probe-failed]
    meaning: >-
      A cuBLAS call failed on the GPU, and the cause is unknown. A driver that is newer than the
      build's CUDA is no mismatch. GPU errors surface late, so an earlier kernel may be at fault; or a
      display's watchdog, as on Windows, may have stopped a long one.
    remedy: *trace_cublas
  - name: cublas-refuses
    source: cuBLAS's statuses 7 and 15
    says: [CUBLAS_STATUS_INVALID_VALUE, CUBLAS_STATUS_NOT_SUPPORTED]
    library: cublas
    blame: unknown
    id: known-issue
    findings: *misbehaves
    meaning: >-
      cuBLAS refused the call's shapes or types. If they are right, cublas and cublasLt may come from
      different releases.
    remedy: *trace_cublas
  - name: cudnn-internal-error
    source: cuDNN's status codes, and a measurement with little free memory
    says: [CUDNN_STATUS_INTERNAL_ERROR]
    unless: *asserted
    library: cudnn
    blame: unknown
    id: gpu-memory-low
    findings: *misbehaves
    workaround: TF_FORCE_GPU_ALLOW_GROWTH
    meaning: cuDNN failed within. Most often too little GPU memory is free, or an earlier kernel failed.
    remedy: >-
      use a smaller batch or free GPU memory (for TensorFlow, TF_FORCE_GPU_ALLOW_GROWTH=true); then
      try CUDA_LAUNCH_BLOCKING=1
  - name: cudnn-refuses
    source: cuDNN's status codes
    says: [CUDNN_STATUS_BAD_PARAM, CUDNN_STATUS_NOT_SUPPORTED, CUDNN_STATUS_EXECUTION_FAILED,
           CUDNN_STATUS_MAPPING_ERROR]
    unless: *asserted
    library: cudnn
    blame: unknown
    id: known-issue
    findings: *misbehaves
    meaning: >-
      A cuDNN call failed. Its shapes, types or strides may be at fault, or an earlier kernel, or a
      cuDNN that does not suit the build or the GPU.
    remedy: >-
      run again with CUDA_LAUNCH_BLOCKING=1, and with CUDNN_LOGDEST_DBG=stderr and CUDNN_LOGLEVEL_DBG=2
      (cuDNN 8 takes CUDNN_LOGERR_DBG=1) to have cuDNN give its reason
  - name: math-library-fails
    source: the status codes of cuSOLVER, cuSPARSE, cuFFT and cuRAND
    says: [CUSOLVER_STATUS_INTERNAL_ERROR, CUSOLVER_STATUS_NOT_INITIALIZED, CUSPARSE_STATUS_NOT_INITIALIZED,
           CUFFT_INTERNAL_ERROR, CURAND_STATUS_INITIALIZATION_FAILED, "cuSolver internal error"]
    blame: unknown
    id: gpu-memory-low
    findings: *misbehaves
    meaning: A CUDA math library could not start, for lack of free GPU memory or of code for this GPU.
    remedy: free GPU memory, and check with `cudaudit advise` that the build covers the GPU
  - name: nccl-fails
    source: NCCL's result codes
    says: [ncclUnhandledCudaError, ncclSystemError, ncclInternalError, "NCCL error * unhandled"]
    library: nccl
    blame: unknown
    id: known-issue
    findings: [package-conflict, cuda-major-mixed, library-shadowed, driver-too-old, known-issue]
    meaning: NCCL failed, and this line does not say why. A small /dev/shm or the network are common causes.
    remedy: run again with NCCL_DEBUG=WARN, which prints the reason
  - name: bad-access
    source: CUDA's errors 700, 715, 716 and 719
    says: ["illegal memory access", CUDA_ERROR_ILLEGAL_ADDRESS, cudaErrorIllegalAddress,
           "CUDA error: misaligned address", "an illegal instruction was encountered",
           "unspecified launch failure", CUDA_ERROR_LAUNCH_FAILED]
    blame: unknown
    id: known-issue
    findings: [soname-mismatch, family-split, cuda-major-mixed, probe-failed]
    meaning: >-
      A kernel crashed, and the cause is unknown. GPU errors surface late, so an earlier kernel may be
      at fault; or a display's watchdog, as on Windows, may have stopped a long one. A driver that is
      newer than the build's CUDA is no mismatch.
    remedy: >-
      run again with CUDA_LAUNCH_BLOCKING=1 or under compute-sanitizer to find the kernel; if it is
      cuBLAS's, CUBLAS_LOGINFO_DBG=1 and CUBLAS_LOGDEST_DBG=cublas.log record its arguments

  # Lines that follow from another, and matter only where that one is not in the log
  - name: gpu-libraries-skipped
    source: TensorFlow's gpu_device.cc
    role: consequence
    says: ["Cannot dlopen some GPU libraries", "Skipping registering GPU devices"]
    consumer: tensorflow
    findings: *not_found
    meaning: TensorFlow could not load every CUDA library, and runs on the CPU. It does not say which.
    remedy: see which load fails with `cudaudit why --for ENVIRONMENT`
  - name: no-cuda-drivers
    source: TensorFlow's cudart_stub.cc
    role: consequence
    says: ["Could not find cuda drivers on your machine"]
    unless: ["Created device /*GPU:0"]
    consumer: tensorflow
    findings: [library-missing, library-unreachable, driver-missing, no-gpu]
    meaning: Despite its words, TensorFlow could not load the CUDA runtime, libcudart.
    commands: pip install 'tensorflow[and-cuda]'
  - name: no-convolution-algorithm
    source: *reports
    role: consequence
    says: ["Failed to get convolution algorithm", "DNN library initialization failed", "DNN library is not found",
           "Fail to find the dnn implementation"]
    library: cudnn
    blame: unknown
    id: known-issue
    findings: *cannot_start
    workaround: TF_FORCE_GPU_ALLOW_GROWTH
    meaning: >-
      cuDNN did not start; an earlier line of the log says why. With a sound layout, the framework has
      usually reserved nearly all of the GPU's memory.
    remedy: *growth
  - name: no-engine
    source: *reports
    role: consequence
    says: ["unable to find an engine to execute this computation", "Unable to find a valid cuDNN algorithm"]
    library: cudnn
    blame: unknown
    id: known-issue
    findings: *cannot_start
    meaning: >-
      torch found no way to run a convolution. With a sound layout, the GPU's memory is usually full.
    remedy: use a smaller batch, and stop other processes that hold the GPU's memory
  - name: no-blas
    source: *reports
    role: consequence
    says: ["Blas GEMM launch failed", "Blas SGEMM launch failed", "Blas xGEMM launch failed",
           "without BLAS support"]
    library: cublas
    blame: unknown
    id: known-issue
    findings: *cannot_start
    meaning: cuBLAS did not start; an earlier line of the log says why. Often the GPU's memory is full.
    remedy: *growth
  - name: fell-back-to-cpu
    source: *reports
    role: consequence
    says: ["No GPU/TPU found, falling back to CPU", "Unable to initialize backend 'cuda'",
           "CUDA backend failed to initialize", "Failed to create CUDAExecutionProvider",
           "torch.cuda.is_available() is False", "Jax plugin configuration error"]
    findings: [library-missing, library-unreachable, library-shadowed, symbol-missing, family-split,
               version-incompatible, stub-loaded, cpu-only-build, package-conflict, driver-too-old,
               driver-missing, driver-mismatch, driver-incomplete, compat-unusable, device-inaccessible,
               gpu-hidden, no-gpu]
    meaning: The framework could not start CUDA, and has only the CPU.
    remedy: run `cudaudit scan ENVIRONMENT`

lists:
  # A log with one of these has failed, even if every line that is recognised is harmless.
  - name: failure-marks
    source: the messages of Python, the shell, Slurm and the C++ runtime
    items: ["Traceback (most recent call last)", Segmentation fault, core dumped, terminate called,
            "Check failed:", Killed, oom-kill, oom_kill, Bus error, Illegal instruction,
            Floating point exception, Aborted]
  # Findings that can make any library fail, whichever file they name.
  - name: faults-of-every-library
    source: the meaning of the findings
    items: ["driver-*", "gpu-*", device-inaccessible, compat-unusable, no-gpu, cuda-major-mixed]
