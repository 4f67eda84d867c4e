about: The front library of the cuDNN 8 wheel gets its parts from another cuDNN 8 on the path.
layout:
  - driver
  - venv
  - torch: {version: 2.0.1, cuda: 11.8, cudnn: 8.7.0.84}
  - cudnn: [8.4.1, 11.8, /opt/cudnn/lib]
fault:
  - env: {LD_LIBRARY_PATH: /opt/cudnn/lib}
scan: [/srv/venv]
expect:
  verdicts: {torch: broken}
  findings:
    - id: family-split
      severity: error
      consumer: torch
      paths: ["/opt/cudnn/lib/libcudnn_*"]
      says: [8.4.1, LD_LIBRARY_PATH]
      live: confirmed
