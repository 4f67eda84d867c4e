about: A toolkit was deleted, and the loader cache still lists its libraries.
layout:
  - driver
  - toolkit: 12.4
  - loader_conf: /usr/local/cuda-12.4/lib64
fault:
  - ldconfig
  - remove: /usr/local/cuda-12.4
expect:
  findings:
    - {id: cache-stale, severity: warning, remedy: [ldconfig]}
