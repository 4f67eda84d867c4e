frameworks:
  - name: ollama
    title: Ollama
    source: Ollama's guide to installing on Linux; measured on conda-forge's 0.17.0
    application: true
    shares_prefix: true
    detect: bin/ollama
    # The program links no CUDA. It starts a runner, with that runner's directory on the path.
    search_path: [lib/ollama, "lib/ollama/{runner}"]
    gpu_files: [lib/ollama/libggml-cuda.so, "lib/ollama/cuda_*", "lib/ollama/runners/cuda*"]
    expects_gpu: true
    facts:
      - {gives: other_gpu, file: ["lib/ollama/rocm*", lib/ollama/libggml-hip.so, lib/ollama/libggml-vulkan.so], value: "yes"}
      - gives: remedy_cpu-only-build
        file: bin/ollama
        value: unpack all of Ollama's archive, since its CUDA runners are in lib/ollama, beside bin
      # It takes whichever runner works. The oldest asks least of the driver and the GPU.
      - {gives: runner, file: "lib/ollama/cuda_jetpack?", value: "cuda_jetpack{number_in_name}"}
      - {gives: oldest, file: [lib/ollama/cuda_v11, lib/ollama/cuda_v12, lib/ollama/cuda_v13, "lib/ollama/cuda_v1?"],
         value: "{number_in_name}"}
      - {gives: runner, file: lib/ollama, value: "cuda_v{oldest}"}
      - {gives: runner, file: lib/ollama, value: "."}
      # Where there is a second runner, it may make up for the first.
      - {gives: one_of_several, file: &another "lib/ollama/cuda_v1[!{oldest}]", value: "{runner}"}
      - {gives: only_runner, file: *another, value: none}
      - {gives: only_runner, file: lib/ollama, value: "{runner}"}
    steps:
      - {open: "lib/ollama/{only_runner}/libggml-cuda.so", stage: use}
      - {open: "lib/ollama/{one_of_several}/libggml-cuda.so", stage: use, unverified: true}
