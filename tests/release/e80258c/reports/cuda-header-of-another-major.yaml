about: A cuda.h of CUDA 11 lies beside the runtime of CUDA 12.
layout:
  - driver
  - toolkit: 12.4
fault:
  - file: [/usr/local/cuda-12.4/include/cuda.h, "#define CUDA_VERSION 11080\n"]
scan: [/usr/local/cuda-12.4]
expect:
  findings:
    - {id: toolchain-mismatch, severity: warning, says: [cuda.h, 11.8, 12.4]}
