# Where things are installed. "~" stands for each home directory.
lists:
  - name: toolkit-homes
    source: the packages and installers of NVIDIA, Arch, Debian, Fedora, Spack and Nix
    items:
      - /usr/local/cuda*
      - /opt/cuda*
      - /usr/lib/cuda
      - /usr/lib/nvidia-cuda-toolkit
      - /opt/nvidia/hpc_sdk/Linux_*/*/cuda/[0-9]*
      - /opt/spack/opt/spack/*/*/cuda-*
      - /opt/spack/opt/spack/*/cuda-*
      - ~/spack/opt/spack/*/*/cuda-*
      - ~/spack/opt/spack/*/cuda-*
      - ~/cuda*
  - name: toolkit-variables
    source: the conventions of NVIDIA's samples, CMake, Spack and EasyBuild
    items: [CUDA_HOME, CUDA_PATH, CUDA_ROOT, CUDAToolkit_ROOT, NVHPC_CUDA_HOME, EBROOTCUDA]
  - name: toolkit-library-directories
    source: the layouts of NVIDIA's installers and of conda-forge
    items: [lib64, lib, targets/*/lib, extras/CUPTI/lib64]
  - name: library-directories
    source: the packages of NVIDIA, Debian and Fedora, NixOS, WSL2, Jetson, GKE and the GPU Operator
    items:
      - /usr/lib
      - /usr/lib64
      - /usr/lib/*-linux-gnu
      - /usr/local/lib
      - /usr/local/lib64
      - /usr/lib/*-linux-gnu/nvidia/current
      - /usr/lib/*-linux-gnu/nvidia
      - /usr/lib/*-linux-gnu/tegra
      - /usr/lib/nvidia*
      - /usr/lib64/nvidia
      - /usr/lib/wsl/lib
      - /run/opengl-driver/lib
      - /run/nvidia/driver/usr/lib64
      - /run/nvidia/driver/usr/lib/*-linux-gnu
      - /usr/local/nvidia/lib64
      - /usr/local/nvidia/lib
      - /home/kubernetes/bin/nvidia/lib64
      - /usr/local/cuda*/compat
      - /usr/local/cuda*/compat/lib.real
      - /usr/local/cudnn*/lib*
      - /opt/cudnn*/lib*
      - /usr/local/TensorRT*/lib
      - /opt/TensorRT*/lib
      - /opt/nvidia/hpc_sdk/Linux_*/*/math_libs/[0-9]*/lib64
      - /opt/nvidia/hpc_sdk/Linux_*/*/comm_libs/[0-9]*/nccl/lib
      - /opt/spack/opt/spack/*/*/cudnn-*/lib*
      - ~/spack/opt/spack/*/*/cudnn-*/lib*
      - ~/cudnn*/lib*
      - ~/.cupy/cuda_lib/*/*/*/lib
  - name: library-variables
    source: the conventions of CMake, Spack and EasyBuild
    items: [CUDNN_PATH, CUDNN_HOME, CUDNN_ROOT, EBROOTCUDNN, NCCL_HOME, EBROOTNCCL]
  # Where a new wheel puts its libraries: the first if its name has a CUDA major, else the second.
  - name: wheel-layouts
    source: NVIDIA's wheels
    items: ["nvidia/{wheel_dir}/lib", "nvidia/cu{cuda_major}/lib"]
  - name: site-library-directories
    source: the wheels of NVIDIA, PyTorch and TensorRT
    items: [nvidia/*/lib, nvidia/*/lib64, "nvidia/*/cu1[0-9]/lib", nvidia/nvimgcodec, torch/lib, cusparselt/lib,
            cutensor/lib, cuquantum/lib, tensorrt_libs, tensorrt, "*.libs"]

  - name: environments
    source: the defaults of conda, mamba, micromamba, pixi, uv, pyenv, pipx, Poetry and virtualenvwrapper
    items:
      - /opt/*conda*
      - /opt/*forge*
      - /opt/micromamba
      - /opt/*venv*
      - /opt/*/.venv
      - /opt/*/venv
      - /opt/pipx/venvs/*
      - /usr/local/*conda*
      - /venv
      - /.venv
      - /app/.venv
      - /srv/*venv*
      - ~/*conda*
      - ~/*forge*
      - ~/micromamba
      - ~/.micromamba
      - ~/.conda
      - ~/.mamba
      - ~/.local/share/mamba
      - ~/.pixi
      - ~/.cache/rattler/cache/envs/*
      - ~/.pyenv/versions/*
      - ~/.local/share/uv/tools/*
      - ~/.local/share/uv/python/*
      - ~/.local/share/pipx/venvs/*
      - ~/.local/pipx/venvs/*
      - ~/.local/share/virtualenvs/*
      - ~/.cache/pypoetry/virtualenvs/*
      - ~/.virtualenvs/*
      - ~/.venvs/*
      - ~/venvs/*
      - ~/envs/*
      - ~/.venv
      - ~/*env*
      - ~/*/.venv
      - ~/*/venv
      - ~/*/.pixi
  # Directories of a home that are not searched for environments. Nor are hidden ones.
  - name: without-projects
    source: the layouts of npm, Python, conda, Spack, Weights & Biases, MLflow, Maildir and snap
    items: [node_modules, __pycache__, site-packages, dist-packages, pkgs, spack, wandb, mlruns, Maildir, snap]
  # Each holds an environment, or below it the directories that follow the name.
  - name: environment-variables
    source: the documentation of the same tools
    items: [VIRTUAL_ENV, CONDA_PREFIX, CONDA_ROOT, MAMBA_ROOT_PREFIX, PIXI_HOME, UV_PROJECT_ENVIRONMENT,
            CONDA_ENVS_DIRS/*, CONDA_ENVS_PATH/*, WORKON_HOME/*, PYENV_ROOT/versions/*, PIPX_HOME/venvs/*,
            UV_TOOL_DIR/*]
  - name: conda-configuration
    source: conda's base/constants.py
    items: [/etc/conda, /var/lib/conda, ~/.config/conda, ~/.conda, "~"]
  - name: applications
    source: MathWorks' installer
    items: [/usr/local/MATLAB/R*, /opt/MATLAB/R*, /opt/matlab/R*, ~/MATLAB/R*]
  - name: shell-startup-files
    source: the manuals of bash, zsh and pam_env
    items: [/etc/environment, /etc/profile, /etc/profile.d/*.sh, /etc/bash.bashrc, /etc/bashrc, ~/.profile,
            ~/.bash_profile, ~/.bashrc, ~/.zshenv, ~/.zprofile, ~/.zshrc]

  # Taken as present in a tree that has no C library, such as a package or a partial image.
  - name: system-libraries
    source: the manylinux policy
    items: [libc.so.6, libm.so.6, libdl.so.2, librt.so.1, libpthread.so.0, libutil.so.1, libresolv.so.2,
            ld-linux*.so*, ld64.so*, libgcc_s.so.1, libstdc++.so.6]
  # The same, but their symbols bear no versions that would tell them from any other's.
  - {name: unversioned-system-libraries, source: the manylinux policy, items: [libz.so.1]}
  # Packages whose records are read before any other's when a library's owner is sought.
  - name: cuda-packages
    source: the packages of conda-forge and of NVIDIA's repositories
    items: [cudatoolkit, "cuda-cudart*", "cuda-nvrtc*", "cuda-cupti*", "cuda-nvtx*", "cuda-compat*",
            "cuda-driver*", "cuda-libs", "*cudnn*", "libcublas*", "libcufft*", "libcufile*", "libcurand*",
            "libcusolver*", "libcusparse*", "libcudss*", "libnpp*", "*cusparselt*", "*cutensor*", "libnv*", "*nccl*",
            "*nvidia*", "tensorrt*"]
  # With those, all that the apt hook reads of a large transaction.
  - name: packages-under-cuda
    source: the packages of Debian, Ubuntu and NVIDIA
    items: [libc6, libc-bin, libgcc-s1, libstdc++6, zlib1g, "*cuda*", "libcupti*", "libcutensor*", "*nvshmem*",
            "*torch*", "*tensorflow*", "glx-*", update-glx]
  # Text that shows a runtime linked in, and the release that compiled a file's device code.
  - name: static-runtime-marks
    source: measured on libcudart_static.a of CUDA 12.4, 12.9 and 13.0
    items: [cudaErrorInsufficientDriver]
  # Their kernels only pack or reduce buffers on the GPU, which many of their users never ask for.
  - name: incidental-device-code
    source: measured on conda-forge's MVAPICH 4.1; the others by their purpose
    items: ["libmpi.so*", "libmpich*", "libmpi_*", "libyaksa*", "libucc*", "libuct*", "mca_*"]
  - {name: compiler-marks, source: measured on the output of nvcc 13.0, items: ["Cuda compilation tools, release #.#"]}
  # Distributions whose ELF files are never searched for links to CUDA: NVIDIA's own are judged
  # through their users, and the others are large and known to have none.
  - name: not-consumers
    source: their wheels
    items: [nvidia-cublas*, nvidia-cuda-*, nvidia-cudnn-cu*, nvidia-cudnn-jit*, nvidia-cufft*, nvidia-cufile*,
            nvidia-curand*, nvidia-cusolver*, nvidia-cusparse*, nvidia-nccl*, nvidia-npp*, nvidia-nvjitlink*,
            nvidia-nvjpeg*, nvidia-nvshmem*, nvidia-nvtx*, nvidia-nvvm*, nvidia-nvfatbin*, nvidia-cudss*,
            nvidia-nvtiff*, nvidia-libnvcomp*, cutensor*, custatevec*, cudensitymat*, cupauliprop*, custabilizer*,
            numpy, scipy, pandas, pillow, matplotlib, scikit-learn, scikit-image, h5py, grpcio,
            statsmodels, sympy, pip, setuptools]
  # The rest of what NVIDIA ships beside the known libraries. They link CUDA, but are no users of it.
  - name: companion-libraries
    source: the toolkit of CUDA 13.0 and NVIDIA's wheels
    items: [libcufile_rdma.so*, libcuinj*, libaccinj*, libcudss_*, libnpp*, libnvblas.so*, libnvperf*,
            libnvidia-*, libnvinfer_*, libnvparsers.so*, libnvcaffe_parser.so*, libcheckpoint.so,
            libpcsamplingutil.so, nvshmem_*]
  # Searched only when a required library is nowhere else.
  - {name: unpacking-places, source: common practice, items: [/opt, /usr/local, /usr/lib/*-linux-gnu, /usr/lib64, "~"]}
  - {name: never-searched, source: common practice, items: [".*", include, share, src, pkgs, node_modules, "python[23]*"]}

# Packages that install into one directory, so that only one of them may be present.
rivals:
  - name: onnxruntime
    source: ONNX Runtime's installation guide
    items: [onnxruntime-gpu, onnxruntime, onnxruntime-openvino, onnxruntime-training]
  - name: tensorflow
    source: TensorFlow's wheels
    items: [tensorflow, tensorflow-cpu, tensorflow-rocm, intel-tensorflow]
  - name: cupy
    source: CuPy's installation guide
    items: [cupy-cuda*, cupy]
  - name: paddle
    source: PaddlePaddle's wheels
    items: [paddlepaddle-gpu, paddlepaddle]
  - name: cudnn
    source: &nvidia NVIDIA's wheels
    items: ["nvidia-cudnn-cu1[1-9]"]
  - {name: nccl, source: *nvidia, items: ["nvidia-nccl-cu1[1-9]"]}
  - {name: cusparselt, source: *nvidia, items: ["nvidia-cusparselt-cu1[1-9]"]}
  - {name: nvshmem, source: *nvidia, items: ["nvidia-nvshmem-cu1[1-9]"]}
