lists:
  # Opened by libcuda itself, and of the same release.
  - name: driver-helpers
    source: measured on driver 575.57.08
    items: [libnvidia-ptxjitcompiler.so.1]
  - name: need-proprietary-module
    source: the README of NVIDIA/open-gpu-kernel-modules
    items: [Maxwell, Pascal, Volta]
  - {name: need-open-module, source: the NixOS wiki's page on NVIDIA, items: [Blackwell]}
  # Forward compatibility is for data-centre GPUs and some workstation models.
  - name: gpus-without-compat
    source: NVIDIA's guide to forward compatibility
    items: ["*GeForce*", "*TITAN*"]
