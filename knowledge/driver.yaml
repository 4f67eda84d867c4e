lists:
  # Opened by libcuda itself, and of the same release.
  - name: driver-helpers
    source: measured on driver 575.57.08
    items: [libnvidia-ptxjitcompiler.so.1]
  # Forward compatibility is for data-centre GPUs and some workstation models.
  - name: gpus-without-compat
    source: NVIDIA's guide to forward compatibility
    items: ["*GeForce*", "*TITAN*"]
