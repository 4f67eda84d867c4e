about: NVIDIA's driver is installed, but nouveau took the card first.
fault:
  - gpu: {model: rtx3080, bound_to: nouveau}
  - driver_libraries: 550.90.07
  - kernel_module: 550.90.07
twin:
  - driver: 550.90.07
expect:
  findings:
    - {id: driver-missing, severity: error, says: [nouveau]}
  absent: [no-gpu]
