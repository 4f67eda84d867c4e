about: An upgrade replaced the versioned file and left the link pointing at the old one.
layout:
  - driver
  - cuda_libraries: [12.4, /opt/app/lib]
  - application: {uses: [cufft], runpath: $ORIGIN/../lib}
fault:
  - link: [/opt/app/lib/libcufft.so.11, libcufft.so.11.0.2.54]
scan: [/opt/app/bin/app]
expect:
  findings:
    - {id: link-dangling, severity: error, paths: [/opt/app/lib/libcufft.so.11]}
