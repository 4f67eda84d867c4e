# What the live checks go by. docs/live.md describes the keys.
lists:
  # CUDA can start without loading a module or making a node where all of one line exist.
  - name: gpu-device-nodes
    source: measured on driver 580; NVIDIA's guides to WSL and Jetson
    items: [/dev/nvidiactl /dev/nvidia-uvm, /dev/dxg, /dev/nvmap]
  # The families and libraries that a GPU probe opens as the consumer has them.
  - name: gpu-probe-libraries
    source: what the probe's calls load
    items: [cuda, cublas, cudnn, nvrtc]
  # With one of these parts, cuDNN 8 and later can convolve in both directions.
  - name: cudnn-convolution-parts
    source: measured on cuDNN 8.4 and 9.19
    items: [cudnn_cnn, cudnn_cnn_train]
  # Each of these says that CUDA cannot start, so a GPU that computes contradicts it.
  - name: findings-that-stop-cuda
    source: the findings' own meaning
    items: [driver-mismatch, compat-unusable, gpu-hidden, device-inaccessible]
  # These account for a failure of any library, whatever files they name.
  - name: findings-that-stop-libraries
    source: the findings' own meaning
    items: [driver-too-old, gpu-unsupported, cuda-major-mixed]
  # All that a probe gets of the environment, since it may run another user's code.
  - name: probe-variables
    source: the manuals of glibc, CUDA, cuDNN and cuBLAS
    items: ["CUDA_*", "CUDNN_*", "CUBLAS_*", "NVIDIA_*", GLIBC_TUNABLES]
  # And what a framework's interpreter gets besides.
  - name: trial-variables
    source: the frameworks' manuals
    items: [PATH, PYTHONPATH, PYTHONNOUSERSITE, CONDA_PREFIX, VIRTUAL_ENV, "PYTORCH_*", "TORCH_*",
            "JAX_*", "XLA_*", "TF_*", "CUPY_*"]

# Python. `imports` runs everywhere, and `computes` where there is a GPU with room.
trials:
  - name: torch
    imports: import torch
    computes: |
      x = torch.ones(1, 2, 8, 8, device="cuda")
      y = torch.nn.functional.conv2d(x, torch.ones(2, 2, 3, 3, device="cuda"))[0, 0]
      assert abs((y @ y)[0, 0].item() - 1944) < 1, "the result is wrong"
  - name: jax
    imports: |
      os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
      import jax, jax.numpy as jnp
    computes: |
      gpu = jax.devices("gpu")[0]
      x, w = (jax.device_put(jnp.ones(shape), gpu) for shape in [(1, 2, 8, 8), (2, 2, 3, 3)])
      y = jax.lax.conv(x, w, (1, 1), "VALID")[0, 0]
      assert abs(float((y @ y)[0, 0]) - 1944) < 1, "the result is wrong"
  - name: tensorflow
    imports: |
      os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] = "true"
      import tensorflow as tf
    computes: |
      tf.compat.v1.enable_eager_execution()
      assert tf.config.experimental.list_physical_devices("GPU"), "TensorFlow sees no GPU"
      with tf.device("/GPU:0"):
          y = tf.nn.conv2d(tf.ones([1, 8, 8, 2]), tf.ones([3, 3, 2, 2]), 1, "VALID")[0, :, :, 0]
          assert abs(float(tf.matmul(y, y)[0, 0]) - 1944) < 1, "the result is wrong"
  - name: cupy
    imports: |
      os.environ["CUPY_CACHE_IN_MEMORY"] = "1"
      import cupy
    computes: |
      y = cupy.full((6, 6), 18, dtype="float32")
      assert abs(float((y @ y)[0, 0]) - 1944) < 1, "the result is wrong"
