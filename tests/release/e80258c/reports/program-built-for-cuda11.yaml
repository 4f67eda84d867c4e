about: A program needs CUDA 11's libraries on a machine that has only CUDA 12.
layout:
  - driver
  - toolkit: 12.4
  - loader_conf: /usr/local/cuda-12.4/lib64
fault:
  - application: {cuda: 11.8, uses: [cublasLt, cublas, cudart]}
twin:
  - application: {cuda: 12.4, uses: [cublasLt, cublas, cudart]}
scan: [/opt/app/bin/app]
expect:
  findings:
    - {id: library-missing, severity: error, says: [libcublasLt.so.11], live: confirmed}
