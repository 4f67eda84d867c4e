about: MATLAB before R2021a has no code for Ampere.
layout:
  - matlab: {release: R2020b, cuda: 10.2, cudnn: 7.6.5}
fault:
  - driver: {version: 460.39, gpus: [rtx3080]}
twin:
  - driver: {version: 460.39, gpus: [rtx2080ti]}
scan: [/usr/local/MATLAB/R2020b]
expect:
  findings:
    - {id: gpu-unsupported, says: [8.6]}
