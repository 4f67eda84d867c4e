# With the files beside it, this uses every section, key, choice and list of the release.
frameworks:
  - name: acme
    title: Acme Learn
    source: &made made up
    detect: [acme/version.py, acme/__init__.py]
    distributions: acme-cu*
    gpu_files: acme/_core.so
    lends: libacme_core.so
    expects_gpu: true
    runs_without_cuda: yes
    rarely_uses: acmeplot
    install: "pip install 'acme-cu{cuda_major}=={release}.*' --config tag={cuda_xy}/{cuda_minor}/{cuda}"
    conda_install: conda install acme-gpu
    pins: [{gpu: "<7.5", cuda: "12", cudnn: "9", add: "'acme-kernels<3'"}]
    facts:
      - {gives: version, file: &version "{package}/version.py", pattern: "^VERSION = '([^']+)"}
      - {gives: cuda, file: [acme/absent.py, *version], pattern: "^CUDA = '([0-9.]+)"}
      - {gives: cudnn, file: *version, pattern: "^CUDNN = ([0-9]+)", value: "{match}"}
      - {gives: cudnn_required, file: "{metadata}", pattern: "^Requires-Dist: cudnn>=([0-9.]+)"}
      - {gives: cpu, file: *version, pattern: "^DEVICE = (cpu|rocm)"}
      - {gives: other_gpu, file: *version, pattern: "^DEVICE = (rocm)"}
      - {gives: kernels, file: "acme_kernels-*", value: "{number_in_name}"}
      - {gives: soname_acmemath, file: "{prefix}/pyvenv.cfg", value: "3"}
      - {gives: remedy_library-missing, file: *version, value: "run acme-setup {version} {$ACME_SITE}"}
    steps:
      - {preload: [acmemath, acmeio], places: "vendor/{wheel_dir}/lib", stop_at_miss: true, global: true}
      - open: acme/_core.so
        stage: import
        need: required
        absent: has lost its acme core
        rescue: [{preload: cudart, places: "vendor/{wheel_dir}/lib"}]
      - {open: "acme/plugins/*.so", all: true, needs_caller: true, need: fragile}
      - {library: acmemath, by: acme/_core.so, stage: use}
      - {dlopen: "{libcufft}", by: acme/_core.so, if_loaded: "*/_core.so", versions: ">=2.10"}
      - {dlopen: libacmeplot.so.1, need: optional, unverified: true}
      - {dlopen: libacme_old.so, versions: "<2 || 2.9"}
      - {dlopen: libacme_other.so, if_loaded: "*/_other.so"}
    rules:
      - {library: acmemath, accepts: ">=3.5,!=3.6.0", versions: "2", cuda: "12", bypass: ACME_ANY_MATH}
      - {library: cudnn, as_built: true, same_as_host: any, unverified: true}
    pieces:
      - {title: Acme's kernels, fact: kernels, accepts: ">={version}", need: fragile, versions: "2"}
    releases:
      - {versions: "3.0", unverified: true, builds: {cuda: 12.99, install: pip install acme-next}}
      - versions: ">=2.9,<=2.10"
        builds:
          - {cuda: 12.4, cudnn: 9.10, cubins: [6.0, 8.0], ptx: [8.0]}
          - {cuda: 11.8, cudnn: 8.9, cubins: 3.5, install: pip install acme-legacy, unverified: true}

  - name: acmevision
    host: acme
    detect: acmevision/version.py
    install: "pip install acmevision=={release}"
    facts:
      - {gives: version, file: acmevision/version.py, pattern: "^VERSION = '([^']+)"}
      - {gives: cuda, file: acmevision/version.py, pattern: "^CUDA = '([0-9.]+)"}
      - {gives: host_version, file: "{metadata}", pattern: "^Requires-Dist: acme(==[0-9.]+)"}
    steps: {open: "acmevision/_cuda{host_cuda_major}.so"}
    rules: [{same_as_host: cuda-minor, versions: "<1"}, {same_as_host: cuda-major}]
    releases: {versions: "0.7", host: ">=2.9,<=2.10"}

  - name: acmelab
    application: true
    detect: bin/acmelab
    search_path: runtime
    facts:
      - {gives: version, file: RELEASE, pattern: "^(R[0-9]+)"}
      - {gives: number, file: RELEASE, pattern: "^R([0-9]+)"}
    steps: {dlopen: libcudart.so.12}

  # An entry of the release keeps what is not given.
  - name: torch
    releases: {versions: "1.0", builds: {cuda: 10.0, install: pip install acme-torch}}

issues:
  - name: acme-on-its-gpu
    consumer: acme
    versions: "2.10"
    cuda: "12"
    driver: ">=580"
    gpu: "8.6"
    gpu_names: "*RTX*"
    least_gpus: 1
    libraries: {acmemath: "<4"}
    unless_set: {ACME_SAFE: "1*"}
    id: acme-hazard
    severity: warning
    message: acme overheats
    remedy: export ACME_SAFE=1
  - {name: acme-note, consumer: acme, severity: info, message: acme is slow, remedy: wait}
  - {name: acme-rumour, consumer: acmelab, severity: error, unverified: true, message: acmelab may hang,
     remedy: wait}

tools:
  - name: acme-libdevice
    consumer: acme
    versions: ">=2"
    tool: libdevice
    options: {ACME_FLAGS: --cuda-dir}
    homes: ["{ACME_FLAGS}", "{site}/vendor/cu{cuda_major}", "{prefix}", "/opt/none-{cuda}"]
    files: nvvm/libdevice/libdevice*.bc
    absent: acme cannot compile
    remedy: export ACME_FLAGS=--cuda-dir={home}
  - {name: acme-ptxas, consumer: acme, tool: ptxas, homes: PATH, files: bin/ptxas, skips_below: 11.8}
  - {name: acme-nvcc, consumer: acme, tool: nvcc, homes: "{ACME_HOME}", files: bin/nvcc}

trials:
  - {name: acme, imports: import acme, computes: acme.ones(4).sum()}

rivals:
  - {name: acme, source: *made, items: [acme-cu12, acme-cpu]}
