families:
  - {name: acme, title: AcmeMath, front: acmemath, reports: [acmemath], strict: true}

libraries:
  - name: acmemath
    family: acme
    symbols: acme
    wheel_dir: math
    owners: acme-math*
    packages: {pip: "acme-math{wheel_suffix}", conda: acme-math}
    version: [{from: getter, symbol: acmeGetVersion, encoding: decimal}, {from: name-format}]
    cuda: {from: getter, symbol: acmeGetCudartVersion, encoding: cuda}
    getter: acmeGetVersion
    getter_kind: returns
    getter_encoding: decimal
    getter_versions: ">=3"
    stub_function: acmeInit
    stub_returns: 77
    stub_text: only an acme stub
    opens:
      - {dlopen: "libacmemath_ops.so{series}", entry: acmeOpsCheck, any_order: true, versions: "3"}
      - {dlopen: "libacmemath_{major}_{minor}_{cuda_major}.so", need: quiet, unless_owner: "*-lite"}
      - {dlopen: libacmemath_extra.so, if_mentions: libacmemath_extra.so}
  - name: acmemath_ops
    family: acme
    version: {from: data, symbol: acme_ops_version, encoding: packed}
    getter_kind: none
  - name: acmeio
    title: AcmeIO
    soname: libacmeio.so.9
    free_major: true
    packages:
      pip: "acme-io{wheel_suffix}"
      conda: acme-io
      dpkg: "libacmeio{major}{cuda_suffix}"
      rpm: "libacmeio-{cuda_major}-{cuda_minor}"
      pacman: acme-io
    version: {from: string, text: "acme io r*-v#.#.#", within_kib: 64}
    cuda_by_version: {12: ">=4,<5"}
    getter: acmeIoVersion
    getter_kind: stores
  - name: acmeplot
    version: {from: header, file: acmeplot.h, macros: [PLOT_MAJOR, PLOT_MINOR]}
    getter: acmePlotProperty
    getter_kind: property
  - name: acmejit
    version: [{from: exports, symbol: acmeJit}, {from: pair, symbol: acmeJitVersion}]
    cuda: {from: soname}
    getter: acmeJitVersion
    getter_kind: pair
  - {name: acmedriver, driver: true}

headers:
  - {name: acme, library: acmemath, files: ../include/acme.h, macros: [ACME_MAJOR, ACME_MINOR]}

toolkits:
  - name: 12.99
    branch: 579
    driver: 579.10
    lowest_driver: 531.11.22
    ptx: 8.9
    highest_gcc: 14
    gpus: [7.5, 8.6]
    sonames: {cudart: 12, acmejit: 12}

chips:
  - name: acme-chip
    architecture: Acme
    compute_capability: 4.2
    last_branch: 444
    integrated: false
    unverified: true
    devices: {fffe: Acme Accelerator}

statuses:
  - {name: driver, library: cuda, versions: ">=1", names: {100: ACME_ERROR_NO_DEVICE}}

status_causes:
  - name: acme-no-device
    statuses: ACME_ERROR_*
    if_set: CUDA_ACME
    id: acme-hazard
    explained_by: [driver-missing]
    cause: acme took the GPU
    remedy: give it back
