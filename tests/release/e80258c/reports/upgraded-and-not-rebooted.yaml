about: The libraries and the module on disk are newer than the loaded module.
fault:
  - driver: {version: 550.90.07, libraries: 550.107.02, on_disk: 550.107.02}
twin:
  - driver: 550.107.02
expect:
  findings:
    - {id: driver-mismatch, severity: error, says: [550.90.07, 550.107.02], remedy: [reboot]}
