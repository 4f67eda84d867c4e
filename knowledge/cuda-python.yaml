# Packages that compile their kernels as they run.
frameworks:
  - name: cupy
    title: CuPy
    source: >-
      CuPy's installation guide and cupy_backends/cuda/libs; cuda-pathfinder's search order; measured
      on the 13.6.0, 14.2.0 and 14.3.0 wheels
    detect: [cupy/__init__.py, cupy/_version.py, cupy_cuda*.dist-info]
    distributions: [cupy-cuda*, cupy, cupy-rocm*, amd-cupy]
    install: "pip install 'cupy-cuda{cuda_major}x=={release}.*'"
    conda_install: conda install -c conda-forge cupy
    facts:
      - {gives: cpu, file: ["cupy_rocm*-info", "amd_cupy*-info"], value: "yes"}
      - {gives: cuda, file: cupy/.data/_wheel.json, pattern: '"cuda": "([0-9.]*[0-9])'}
      - {gives: cuda, file: "cupy_cuda1?x-*-info", value: "{number_in_name}"}
      - {gives: toolkit, file: cupy, value: "{$CUDA_PATH}"}
      - {gives: toolkit, file: cupy, value: "{$CUDA_HOME}"}
    steps:
      # From 14, cuda-pathfinder looks in the wheels, then on the loader's path, and last in the
      # toolkit that a variable names. conda's libraries are on the interpreter's run path.
      - versions: ">=14"
        preload: [nvrtc, cublasLt, cublas, curand, cufft, nvJitLink, cusparse, cusolver]
        places: &wheels ["nvidia/{wheel_dir}/lib", "nvidia/cu{cuda_major}/lib"]
      # The wheel of NVRTC 13 has no run path to its built-ins, so cuda-pathfinder opens them too.
      - {versions: ">=14", open: &builtins "nvidia/cu{cuda_major}/lib/libnvrtc-builtins.so.{cuda_major}.*", need: quiet}
      - {versions: ">=14", dlopen: &nvrtc ["{libnvrtc}", "{toolkit}/lib64/{libnvrtc}"], need: quiet}
      - {versions: ">=14", dlopen: ["{libcublas}", "{toolkit}/lib64/{libcublas}"], need: quiet}
      - {versions: ">=14", dlopen: ["{libcurand}", "{toolkit}/lib64/{libcurand}"], need: quiet}
      - {versions: ">=14", dlopen: ["{libcufft}", "{toolkit}/lib64/{libcufft}"], need: quiet}
      - {versions: ">=14", dlopen: ["{libcusparse}", "{toolkit}/lib64/{libcusparse}"], need: quiet}
      - {versions: ">=14", dlopen: ["{libcusolver}", "{toolkit}/lib64/{libcusolver}"], need: quiet}
      - open: "cupy_backends/cuda/api/runtime.*so"
      - {versions: "<14", library: nvrtc, by: "cupy_backends/cuda/libs/nvrtc.*so", if_mentions: libnvrtc.so, stage: use}
      - {versions: ">=14", library: nvrtc, stage: use}
      - {open: "cupy_backends/cuda/libs/cublas.*so", stage: use}
      # Each of these serves one subpackage, and the rest works without it.
      - {open: "cupy_backends/cuda/libs/curand.*so", stage: use, need: fragile}
      - {open: "cupy/cuda/cufft.*so", stage: use, need: fragile}
      - {open: "cupy_backends/cuda/libs/cusparse.*so", stage: use, need: fragile}
      - {library: cusolver, by: "cupy_backends/cuda/libs/cusolver.*so", if_mentions: libcusolver.so, stage: use, need: fragile}
      # From 14.3 the modules link none of these, and leave them to nvmath.
      - {versions: ">=14.3", library: cublas, stage: use}
      - {versions: ">=14.3", library: curand, stage: use, need: fragile}
      - {versions: ">=14.3", library: cusparse, stage: use, need: fragile}
      - {versions: ">=14.3", library: cusolver, stage: use, need: fragile}
    releases:
      - {versions: "14", builds: [{cuda: 12}, {cuda: 13}]}
      - {versions: "13", builds: [{cuda: 11}, {cuda: 12}, {cuda: 13}]}
      - versions: "12"
        builds: [{cuda: 10.2, install: "pip install 'cupy-cuda102=={release}.*'"}, {cuda: 11}, {cuda: 12}]

  - name: numba_cuda
    title: numba-cuda
    source: its installation guide and numba/cuda/cuda_paths.py; measured on the 0.30.4 wheel
    detect: [numba_cuda/__init__.py, numba_cuda/numba, numba_cuda-*.dist-info]
    install: "pip install 'numba-cuda[cu{cuda_major}]'"
    conda_install: conda install -c conda-forge numba-cuda
    facts:
      - {gives: cuda, file: "cuda_bindings-*.dist-info/METADATA", pattern: "^Version: ([0-9]+)"}
      - {gives: toolkit, file: numba_cuda, value: "{$CUDA_PATH}"}
      - {gives: toolkit, file: numba_cuda, value: "{$CUDA_HOME}"}
      - {gives: nvvm, file: numba_cuda/numba/cuda/cuda_paths.py, pattern: 'dynamic_lib\("nvvm"', value: libnvvm.so.4}
      - {gives: command_library-missing, file: numba_cuda, value: "pip install 'numba-cuda[cu{cuda_major}]'"}
    steps:
      - {preload: [cudart, nvrtc, nvJitLink], places: *wheels}
      - {open: *builtins, need: quiet}
      - {dlopen: *nvrtc, need: quiet}
      - open: ["nvidia/cu{cuda_major}/lib/libnvvm.so.4", "nvidia/cuda_nvcc/nvvm/lib64/libnvvm.so*",
               "{prefix}/nvvm/lib64/libnvvm.so.4"]
        stage: use
      # Only a warning: cuda-pathfinder also finds a toolkit by the runtime on the loader's path.
      - dlopen: ["{nvvm}", "{toolkit}/nvvm/lib64/{nvvm}", "/usr/local/cuda/nvvm/lib64/{nvvm}",
                 "/opt/cuda/nvvm/lib64/{nvvm}"]
        stage: use
        need: fragile
    releases:
      - {versions: ">=0.20,<=0.30", builds: [{cuda: 12}, {cuda: 13}]}

  - name: triton
    title: Triton
    source: triton/backends/nvidia/driver.py and triton/common/build.py; measured on the 3.6.0 wheel
    detect: [triton/__init__.py, triton/_C/libtriton*.so, triton-*.dist-info]
    distributions: [triton, pytorch-triton*, triton-rocm, triton-xpu]
    facts:
      - {gives: cpu, file: torch/version.py, pattern: "^cuda[^=]*= *None"}
      - {gives: linked, file: triton/backends/nvidia/driver.py, pattern: "^libraries = \\['cuda'\\]", value: libcuda.so}
    steps:
      - {library: cuda, stage: use}
      # Older releases link a launcher with -lcuda, which takes the bare name.
      - {versions: "<3", dlopen: libcuda.so, stage: use, need: fragile}
      - {versions: ">=3", dlopen: "{linked}", stage: use, need: fragile}

lists:
  - {name: consumer-variables, source: cuda-pathfinder's search order, items: [CUDA_PATH, CUDA_HOME]}
