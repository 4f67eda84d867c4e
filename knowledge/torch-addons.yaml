# Packages that are imported after torch. Others that link it, such as flash-attn, need no entry:
# they are judged from their ELF files.
frameworks:
  - name: torchvision
    source: >-
      torchvision/extension.py of 0.15.2, 0.16.0, 0.26.0 and 0.29.2; Spack's py-torchvision package;
      measured on the 0.26.0 wheel
    host: torch
    detect: [torchvision/version.py, torchvision/__init__.py, torchvision-*.dist-info]
    expects_gpu: true
    install: "pip install 'torchvision=={release}.*' --index-url https://download.pytorch.org/whl/cu{cuda_xy}"
    conda_install: "conda install -c conda-forge 'torchvision=*=cuda*'"
    # The version ends in +cu118 for CUDA 11.8.
    facts: &tagged_version
      - {gives: version, file: &file "{package}/version.py", pattern: "^__version__[^=]*= *['\"]([^'\"]+)"}
      - {gives: cpu, file: *file, pattern: "^__version__.*\\+(cpu|rocm|xpu)"}
      - {gives: other_gpu, file: *file, pattern: "^__version__.*\\+(rocm|xpu)"}
      - {gives: tag_major, file: *file, pattern: "^__version__.*\\+cu([0-9]+)[0-9]['\"]"}
      - {gives: cuda, file: *file, pattern: "^__version__.*\\+cu[0-9]+([0-9])['\"]", value: "{tag_major}.{match}"}
      - {gives: host_version, file: "{metadata}", pattern: "^Requires-Dist: torch *\\(?([=>]=[0-9.]*[0-9])"}
      - {gives: same_patch, file: *file, value: ">=2.1"}
    steps:
      - open: [torchvision/_C.so, "torchvision/_C*.so"]
      # Without it only the image decoders are lost.
      - {open: "torchvision/image*.so", need: fragile}
    rules:
      - {same_as_host: cuda-minor, versions: "<0.16"}
      - {same_as_host: cuda-major}
    releases:
      - {versions: "0.29", host: ">=2.14"}
      - {versions: "0.28", host: "2.13", unverified: true}
      - {versions: "0.27", host: "2.12"}
      - {versions: "0.26", host: "2.11"}
      - {versions: "0.25", host: "2.10"}
      - {versions: "0.24", host: "2.9"}
      - {versions: "0.23", host: "2.8"}
      - {versions: "0.22", host: "2.7"}
      - {versions: "0.21", host: "2.6"}
      - {versions: "0.20", host: "2.5"}
      - {versions: "0.19", host: "2.4"}
      - {versions: "0.18", host: "2.3"}
      - {versions: "0.17", host: "2.2"}
      - {versions: "0.16", host: "2.1"}
      - {versions: "0.15", host: "2.0"}
      - {versions: "0.14", host: "1.13"}
      - {versions: "0.13", host: "1.12"}
      - {versions: "0.12", host: "1.11"}
      - {versions: "0.11", host: "1.10"}
      - {versions: "0.10", host: "1.9"}
      - {versions: "0.9", host: "1.8"}
      - {versions: "0.8", host: "1.7"}

  - name: torchaudio
    source: >-
      torchaudio/_extension/utils.py; Spack's py-torchaudio package; measured on the 2.11.0 and 2.11.1 wheels
    host: torch
    detect: [torchaudio/version.py, torchaudio/__init__.py, torchaudio-*.dist-info]
    install: "pip install 'torchaudio=={release}.*' --index-url https://download.pytorch.org/whl/cu{cuda_xy}"
    facts: *tagged_version
    steps:
      - open: ["torchaudio/lib/libtorchaudio.*so", "torchaudio/lib/_torchaudio.*so", "torchaudio/_torchaudio.*so"]
    rules:
      - {same_as_host: cuda-minor, versions: ">=0.13,<2.11.1"}
      - {same_as_host: cuda-major}
    releases:
      # 2.11.1 declares torch>=2.11, but calls functions that came with 2.13.
      - {versions: "2.11.1", host: ">=2.13"}
      - {versions: "2.11.0", host: ">=2.11"}
      - {versions: "2.10", host: "2.10"}
      - {versions: "2.9", host: "2.9"}
      - {versions: "2.8", host: "2.8"}
      - {versions: "2.7", host: "2.7"}
      - {versions: "2.6", host: "2.6"}
      - {versions: "2.5", host: "2.5"}
      - {versions: "2.4", host: "2.4"}
      - {versions: "2.3", host: "2.3"}
      - {versions: "2.2", host: "2.2"}
      - {versions: "2.1", host: "2.1"}
      - {versions: "2.0", host: "2.0"}
      - {versions: "0.13", host: "1.13"}
      - {versions: "0.12", host: "1.12"}
      - {versions: "0.11", host: "1.11"}
      - {versions: "0.10", host: "1.10"}
      - {versions: "0.9", host: "1.9"}
      - {versions: "0.8", host: "1.8"}
      - {versions: "0.7", host: "1.7"}

  - name: bitsandbytes
    source: bitsandbytes/cextension.py of 0.45.0 and 0.50.2; measured on both wheels
    host: torch
    detect: [bitsandbytes/__init__.py, bitsandbytes/libbitsandbytes*.so, bitsandbytes-*.dist-info]
    gpu_files: bitsandbytes/libbitsandbytes*.so
    install: pip install --upgrade bitsandbytes
    # It holds one binary for each CUDA release, and takes the one for torch's.
    facts:
      - {gives: asked, file: bitsandbytes, value: "{$BNB_CUDA_VERSION}"}
      - {gives: asked, file: bitsandbytes, value: "{host_cuda_xy}"}
      # The variable also turns the fallbacks off.
      - {gives: next_older, file: bitsandbytes, value: "{$BNB_CUDA_VERSION}"}
      - {gives: same_major, file: bitsandbytes, value: "{$BNB_CUDA_VERSION}"}
      - {gives: same_major, file: bitsandbytes, value: "{host_cuda_major}?"}
      - gives: remedy_companion-mismatch
        file: bitsandbytes
        value: "`unset BNB_CUDA_VERSION`, which asks for {$BNB_CUDA_VERSION}"
      - gives: next_older
        file: "bitsandbytes/libbitsandbytes_cuda{host_cuda_major}[0-{host_cuda_minor}].so"
        value: "{number_in_name}"
    steps:
      - versions: "<0.50"
        open: &asked "bitsandbytes/libbitsandbytes_cuda{asked}.so"
        absent: &absent "has no libbitsandbytes_cuda{asked}.so, and torch is built for CUDA {host_cuda}"
      - versions: ">=0.50"
        open: [*asked, "bitsandbytes/libbitsandbytes_cuda{next_older}.so",
               "bitsandbytes/libbitsandbytes_cuda{same_major}.so"]
        absent: *absent

lists:
  - {name: consumer-variables, source: bitsandbytes/cextension.py, items: [BNB_CUDA_VERSION]}
