# The packages of the census, roughly by downloads, with the kinds spread over the batches.
#
#   install    Requirements. The first is the package, and the rest are what its makers document.
#   manager    pip, or conda for conda-forge.
#   statement  Python that imports it, and makes the lazy loads that need no GPU.
#   entry      Globs for files to open after that. SITE is site-packages.
#   program    A command to run instead of an import.
#   wraps      Parts of the names of distributions that hold its native code, if not its own name.
#   python     3.11, unless it has no wheel for that.
#   consumer   Its name in knowledge/, whose load steps are then checked.
#
# A companion torch is pinned to one release where the package allows it, to spare the disk.
# It is imported first, as the package's users do.

1:
  - {install: "cuda-bindings[all]==12.*", statement: "from cuda.bindings import nvrtc, runtime; nvrtc.nvrtcVersion()"}
  - {install: nvidia-cutlass-dsl, statement: import cutlass.cute}
  - {install: torchao torch==2.14.0 numpy, statement: import torchao}
  - {install: nvidia-cudnn-frontend nvidia-cudnn-cu12 nvidia-cuda-runtime-cu12, statement: "import cudnn; cudnn.backend_version()"}
  - {install: xformers==0.0.35 torch==2.14.0, statement: import xformers.ops, entry: SITE/xformers/_C.so}
  - {install: comfy-aimdo, statement: import comfy_aimdo.control}
  - {install: comfy-kitchen torch==2.14.0 packaging, statement: "import torch, comfy_kitchen"}
  - {install: "cuda-core[cu12]", statement: "import cuda.core; from cuda.bindings import nvrtc; nvrtc.nvrtcVersion()"}
  - {install: cupti-python, statement: from cupti import cupti}
  - {install: taichi, statement: import taichi}
  - {install: rmm-cu12, statement: import rmm}
  - {install: kvikio-cu12, statement: import kvikio}
  - {install: pycuda python=3.13 cuda-version=12.9, manager: conda, statement: "import pycuda.driver, pycuda.curandom"}
  - {install: unidock cuda-version=12.9, manager: conda, program: bin/unidock --version}
  - {install: "libhwloc=*=cuda* cuda-version=12.9", manager: conda, program: bin/lstopo-no-graphics}

2:
  - {install: open3d, statement: import open3d}
  - {install: nixl-cu13 torch==2.14.0, statement: "import torch, nixl_cu13"}
  - {install: mooncake-transfer-engine nvidia-cuda-runtime-cu12, statement: import mooncake.engine}
  - {install: pylibraft-cu12, statement: import pylibraft.common, wraps: libraft}
  - {install: cudf-cu12, statement: import cudf}
  - {install: nvshmem4py-cu12, statement: "import nvshmem.core; nvshmem.core.get_version()", wraps: nvshmem}
  - {install: cuequivariance-ops-torch-cu13 torch==2.14.0 numpy packaging, statement: "import torch, cuequivariance_ops_torch", wraps: cuequivariance-ops}
  - {install: "nvidia-nvimgcodec-cu12[all]", statement: from nvidia import nvimgcodec}
  - {install: drjit, statement: import drjit.cuda}
  - {install: sapien, statement: import sapien}
  - {install: fbgemm-gpu torch==2.14.0 numpy packaging, statement: "import torch, fbgemm_gpu"}
  - {install: cufinufft nvidia-cufft-cu12 nvidia-cuda-runtime-cu12, statement: import cufinufft}
  - {install: "libfaiss=*=cuda* cuda-version=12.9", manager: conda, entry: lib/libfaiss.so}
  - {install: "kaldi=*=cuda* cuda-version=12.9", manager: conda, program: bin/nnet3-compute --help}
  - {install: nvcomp python=3.13 cuda-version=12.9, manager: conda, statement: from nvidia import nvcomp}

3:
  - {install: faiss-gpu, statement: import faiss}
  - {install: cuml-cu12, statement: import cuml}
  - {install: ucxx-cu12, statement: import ucxx}
  - {install: "ctransformers[cuda]", statement: "from ctransformers.lib import load_cuda; load_cuda()", entry: SITE/ctransformers/lib/cuda/*.so}
  - {install: quadrants, statement: import quadrants}
  - {install: nvidia-resiliency-ext torch==2.14.0 numpy packaging, statement: "import torch, nvidia_resiliency_ext.attribution.straggler.cupti", python: "3.12"}
  - {install: "mlx[cuda12]", statement: import mlx.core}
  - {install: nvidia-dali-cuda120, statement: import nvidia.dali}
  - {install: qiskit-aer-gpu, statement: import qiskit_aer}
  - {install: pycolmap-cuda12, statement: import pycolmap}
  - {install: torch-harmonics-cu130 torch==2.14.0 numpy packaging, statement: "import torch, torch_harmonics"}
  - {install: stringzillas-cuda, statement: import stringzillas}
  - {install: "lammps=*=cuda* cuda-version=12.9", manager: conda, program: bin/lmp -h}
  - {install: "causal-conv1d pytorch=2.10.0=cuda129_mkl* python=3.13", manager: conda, statement: import causal_conv1d}
  - {install: libcudss cuda-version=12.9, manager: conda, entry: lib/libcudss.so.*}

4:
  - {install: cuvs-cu12, statement: import cuvs.neighbors}
  - {install: "gpt4all[cuda]", statement: import gpt4all, entry: SITE/gpt4all/*/build/libllamamodel-mainline-cuda.so}
  - {install: mitsuba, statement: import mitsuba, wraps: drjit}
  - {install: torchmonarch torch==2.14.0 numpy packaging, statement: "import torch, monarch.actor"}
  - {install: cuquantum-python-cu12, statement: "from cuquantum.bindings import custatevec, cutensornet; custatevec.get_version(); cutensornet.get_version()"}
  - {install: pennylane-lightning-gpu, statement: import pennylane_lightning.lightning_gpu_ops}
  - {install: cvcuda-cu12, statement: import cvcuda}
  - {install: spconv-cu126, statement: import spconv.core_cc, wraps: cumm}
  - {install: astra-toolbox, statement: import astra}
  - {install: cucim-cu12, statement: import cucim.clara}
  - {install: fbgemm-gpu-genai torch==2.14.0 numpy packaging, statement: "import torch, fbgemm_gpu.experimental.gen_ai"}
  - {install: slangpy, statement: import slangpy}
  - {install: "colmap=*=cuda* cuda-version=12.9", manager: conda, program: bin/colmap help}
  - {install: libmagma cuda-version=12.9, manager: conda, entry: lib/libmagma.so*}
  - {install: cufinufft python=3.12 cuda-version=12.9, manager: conda, statement: import cufinufft}

5:
  - {install: raft-dask-cu12, statement: import raft_dask.common}
  - {install: "nvmath-python[cu12]", statement: "from nvmath.bindings import cufft, cublasLt; cufft.get_version(); cublasLt.get_version()"}
  - {install: gpu4pyscf-cuda12x, statement: import gpu4pyscf}
  - {install: onnxruntime-genai-cuda, statement: import onnxruntime_genai}
  - {install: nvidia-nvcomp-cu12, statement: from nvidia import nvcomp, wraps: libnvcomp}
  - {install: "cuda-cccl[cu12]", statement: import cuda.compute}
  - {install: subquadratic-ops-torch-cu13 torch==2.14.0 numpy packaging, statement: "import torch, subquadratic_ops_torch.causal_conv1d"}
  - {install: pylibwholegraph-cu12, statement: import pylibwholegraph.binding.wholememory_binding, wraps: libwholegraph}
  - {install: ovito, statement: import ovito}
  - {install: osqp-cu12 osqp, statement: import osqp_cuda}
  - {install: pyclesperanto-cuda pyclesperanto, statement: import pyclesperanto}
  - {install: kedm-cuda12x, statement: import kedm}
  - {install: "petsc=*=cuda12_real* cuda-version=12.9", manager: conda, entry: lib/libpetsc.so}
  - {install: "tiny-cuda-nn pytorch=2.10.0=cuda129_mkl* python=3.13", manager: conda, statement: "import torch, tinycudann_bindings._90_C"}
  - {install: cutensor cuda-version=12.9, manager: conda, entry: lib/libcutensorMg.so.*}

6:
  - {install: nvforest-cu12, statement: import nvforest}
  - {install: cuda-quantum-cu12, statement: import cudaq}
  - {install: holoscan-cu12, statement: import holoscan.core}
  - {install: pylibcugraph-cu12, statement: import pylibcugraph, wraps: libcugraph}
  - {install: tensorrt-rtx-cu12, statement: import tensorrt_rtx}
  - {install: fastemriwaveforms-cuda12x nvidia-cuda-runtime-cu12 nvidia-cublas-cu12 nvidia-cusparse-cu12, statement: import few}
  - {install: pysiglib-cuda pysiglib torch==2.14.0 numpy packaging, statement: "import torch, pysiglib"}
  - {install: xllamacpp-cuda12x, statement: import xllamacpp}
  - {install: desilofhe-cu129, statement: import desilofhe}
  - {install: rapids-singlecell-cu12, statement: import rapids_singlecell, python: "3.12"}
  - {install: "numba-cuda-mlir[cu12]", statement: from numba_cuda_mlir import cuda}
  - {install: pyqrack-cuda, statement: import pyqrack}
  - {install: "flash-attn pytorch=2.10.0=cuda129_mkl* python=3.13", manager: conda, statement: import flash_attn}
  - {install: "hoomd=*=gpu*", manager: conda, statement: import hoomd}
  - {install: ucx cuda-cudart cuda-version=12.9, manager: conda, entry: lib/ucx/libuct_cuda.so}

# These replace, in order, the packages that are left out.
spare:
  - {install: fastsafetensors, statement: import fastsafetensors.cpp}
  - {install: cuda-tile, statement: import cuda.tile}
  - {install: pylibcudf-cu12, statement: import pylibcudf, wraps: libcudf}
  - {install: libucx-cu12, statement: "import libucx; libucx.load_library()"}
  - {install: "cuda-bench[cu12]", statement: import cuda.bench}
  - {install: cuproj-cu12, statement: import cuproj}
  - {install: qsimcirq, statement: import qsimcirq}
  - {install: pynvjitlink-cu12, statement: import pynvjitlink.api}
  - {install: cumm-cu126, statement: import cumm.core_cc}
  - {install: gbrl-gpu torch==2.14.0 numpy packaging, statement: "import torch, gbrl"}
  - {install: cuequivariance-ops-cu12, statement: import cuequivariance_ops}
  - {install: tensorrt-lean-cu12, statement: import tensorrt_lean}
  - {install: mistralrs-cuda, statement: import mistralrs}
  - {install: nyxus-cuda12x, statement: import nyxus}
  - {install: "nccl4py[cu12]", statement: import nccl.core}
  - {install: cuopt-cu12, statement: import cuopt.linear_programming}
  - {install: embed-anything-gpu, statement: import embed_anything}
  - {install: cyllama-cuda12, statement: import cyllama, python: "3.12"}
  - {install: qoco-cuda qoco, statement: import qoco_cuda}
  - {install: rapidsmpf-cu12, statement: import rapidsmpf.shuffler}
  - {install: bipp-cuda12x, statement: import bipp}
  - {install: itk-cudacommon-cuda128, statement: "import itk; itk.CudaDataManager"}
  - {install: shap-cuda, statement: import shap._cext_gpu, python: "3.12"}
  - {install: torch-quickfps-cu130 torch==2.14.0 numpy packaging, statement: "import torch, torch_quickfps"}
  - {install: pyradiomics-cuda, statement: import radiomics}
  - {install: nvidia-cuest-cu12, statement: pass}
  - {install: moreau-cuda12, statement: import moreau_cuda, python: "3.12"}
  - {install: bbhx-cuda12x, statement: import bbhx, python: "3.12"}
  - {install: cudaq-qec-cu12, statement: import cudaq_qec}
  - {install: nvidia-cudss-cu12, statement: pass}
  - {install: cutensornet-cu12, statement: pass}
  - {install: tilelang torch==2.14.0 numpy packaging, statement: "import torch, tilelang"}
  - {install: instanttensor torch==2.14.0 numpy packaging, statement: "import torch, instanttensor"}
  - {install: decord2, statement: import decord}
  - {install: faiss-cuda, statement: import faiss}
  - {install: cuspatial-cu12, statement: import cuspatial}
  - {install: ezkl-gpu, statement: import ezkl}
  - {install: nvidia-libmathdx-cu12, statement: pass}
  - {install: nvidia-nvtiff-cu12, statement: pass}
  - {install: nvidia-nvjpeg2k-cu12, statement: pass}

# The frameworks that knowledge/ describes, at their newest. Each statement makes the lazy loads.
known:
  - install: ctranslate2
    consumer: ctranslate2
    # Its first matrix product makes this load.
    statement: "import ctranslate2, ctypes; ctypes.CDLL('libcublas.so.12')"
  - {install: triton, consumer: triton, statement: import triton}
  - install: "cupy-cuda12x[ctk]"
    consumer: cupy
    statement: >-
      import cupy; from cupy_backends.cuda.libs import cublas, curand, cusolver, cusparse, nvrtc;
      from cupy.cuda import cufft; nvrtc.getVersion()
  - install: "numba-cuda[cu12]"
    consumer: numba_cuda
    statement: >-
      from numba import cuda; from numba.cuda.cudadrv import libs;
      [libs.open_cudalib(name) for name in ('nvvm', 'nvrtc', 'cudart')]
  - install: "onnxruntime-gpu[cuda,cudnn]"
    consumer: onnxruntime
    statement: >-
      import onnxruntime as o; from onnxruntime.datasets import get_example; o.preload_dlls();
      o.InferenceSession(get_example('mul_1.onnx'), providers=['CUDAExecutionProvider'])
  - {install: torch numpy, consumer: torch, statement: "import torch; torch.backends.cudnn.version()", entry: SITE/torch/lib/libtorch_cuda_linalg.so}
  - {install: torchvision, consumer: torchvision, statement: import torchvision}
  - {install: torchaudio torch==2.11.0, consumer: torchaudio, statement: import torchaudio}
  - {install: bitsandbytes torch==2.14.0, consumer: bitsandbytes, statement: import bitsandbytes, entry: SITE/bitsandbytes/libbitsandbytes_cuda130.so}
  - install: "jax[cuda12]"
    consumer: jax
    statement: >-
      from jax_plugins import xla_cuda12 as x; x._load_nvidia_libraries();
      from jax_cuda12_plugin import _solver, _sparse, _versions
  - install: "tensorflow[and-cuda]"
    consumer: tensorflow
    statement: >-
      import ctypes, tensorflow as t;
      library = ctypes.CDLL(t.sysconfig.get_lib() + '/libtensorflow_framework.so.2');
      library['_ZN3tsl8internal9DsoLoader22TryDlopenCUDALibrariesEv'](ctypes.create_string_buffer(64))
  - {install: tensorrt-cu12, consumer: tensorrt, statement: import tensorrt}
  - {install: paddlepaddle-gpu setuptools, consumer: paddle, statement: import paddle}
