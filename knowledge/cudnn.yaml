# cuDNN 7 is one file. From 8 on, a small front library opens its parts on first use.
families:
  - name: cudnn
    title: cuDNN
    front: cudnn
    reports: [cudnn_graph, cudnn_ops_infer, cudnn]
    strict: true
    # The graph interface then convolves with the engines that are compiled at run time.
    tolerates: [cudnn_engines_precompiled]
    source: measured on cuDNN 7.6.5, 8.4.1, 8.9.7, 9.2.1, 9.10.2, 9.19.0 and 9.29.0

libraries:
  - name: cudnn
    family: cudnn
    symbols: cudnn
    wheel_dir: cudnn
    owners: ["*cudnn*"]
    packages:
      pip: "nvidia-cudnn-cu{cuda_major}"
      conda: cudnn
      dpkg: "libcudnn{major}{cuda_suffix}"
      rpm: "libcudnn{major}{cuda_suffix}"
      pacman: cudnn
    version:
      - {from: name-format}
      - {from: getter, symbol: cudnnGetVersion}
      - {from: header, file: cudnn_version.h, macros: [CUDNN_MAJOR, CUDNN_MINOR, CUDNN_PATCHLEVEL]}
    cuda: &built_for [{from: getter, symbol: cudnnGetCudartVersion, encoding: cuda}]
    getter: cudnnGetVersion
    getter_kind: returns
    source: measured on the releases named above
    opens:
      # cuDNN 8 always starts with ops_infer. The others follow in the order of the model's layers.
      - {versions: "8", dlopen: libcudnn_ops_infer.so.8, entry: cudnnOpsInferVersionCheck}
      - {versions: "8", dlopen: libcudnn_ops_train.so.8, entry: cudnnOpsTrainVersionCheck, any_order: true}
      - {versions: "8", dlopen: libcudnn_cnn_infer.so.8, entry: cudnnCnnInferVersionCheck, any_order: true}
      - {versions: "8", dlopen: libcudnn_cnn_train.so.8, entry: cudnnCnnTrainVersionCheck, any_order: true}
      - {versions: "8", dlopen: libcudnn_adv_infer.so.8, entry: cudnnAdvInferVersionCheck, any_order: true}
      - {versions: "8", dlopen: libcudnn_adv_train.so.8, entry: cudnnAdvTrainVersionCheck, any_order: true}
      - {versions: ">=9", dlopen: "libcudnn_graph.so{series}", entry: cudnnGraphVersionCheck}
      - {versions: ">=9", dlopen: "libcudnn_ops.so{series}", entry: cudnnOpsVersionCheck, unless_owner: "*jit*"}
      - {versions: ">=9", dlopen: "libcudnn_cnn.so{series}", entry: cudnnCnnVersionCheck, unless_owner: "*jit*"}
      - {versions: ">=9", dlopen: "libcudnn_adv.so{series}", entry: cudnnAdvVersionCheck, unless_owner: "*jit*"}
      - {versions: ">=9", dlopen: "libcudnn_ext.so{series}", need: quiet, if_mentions: libcudnn_ext.so}

  - name: cudnn_graph
    family: cudnn
    version:
      - {from: data, symbol: cudnn_graph_version, encoding: packed}
      - &stamp {from: string, text: "cudnn_version_#_#_#_"}
      - {from: getter, symbol: cudnnGetVersion}
    cuda: *built_for
    opens:
      - {dlopen: "libcudnn_engines_precompiled.so{series}", unless_owner: "*jit*"}
      - {dlopen: "libcudnn_heuristic.so{series}", unless_owner: "*jit*"}
      - {dlopen: "libcudnn_engines_runtime_compiled.so{series}"}
      - {versions: ">=9.20", dlopen: "libcudnn_engines_tensor_ir.so{series}", need: quiet}
  - name: cudnn_ops
    family: cudnn
    version: [{from: data, symbol: cudnn_ops_infer_version, encoding: packed}]
  - name: cudnn_cnn
    family: cudnn
    version: [{from: getter, symbol: cudnnCnnVersionCheck}]
  - name: cudnn_adv
    family: cudnn
    version: &adv_version [{from: data, symbol: cudnn_adv_infer_version, encoding: packed}]
  - name: cudnn_engines_precompiled
    family: cudnn
    version: &assertion
      - {from: string, text: "cudnn_version != (# * 10000 + # * 100 + #)", within_kib: 4096}
    opens: [{dlopen: "libcublasLt.so.{cuda_major}", need: quiet}]
  - {name: cudnn_engines_runtime_compiled, family: cudnn, version: *assertion}
  # These three hold no version in their bytes.
  - {name: cudnn_heuristic, family: cudnn}
  - {name: cudnn_engines_tensor_ir, family: cudnn}
  - {name: cudnn_ext, family: cudnn}

  - name: cudnn_ops_infer
    family: cudnn
    version:
      - {from: data, symbol: cudnn_ops_infer_version, encoding: packed}
      - *stamp
      - {from: getter, symbol: cudnnGetVersion}
    cuda: *built_for
    opens:
      - {dlopen: "libcublasLt.so.{cuda_major}", need: quiet}
      - {dlopen: libcuda.so, need: fragile}
  - name: cudnn_ops_train
    family: cudnn
    version: [{from: data, symbol: cudnn_ops_train_version, encoding: packed}]
  - name: cudnn_cnn_infer
    family: cudnn
    version: [{from: data, symbol: cudnn_cnn_infer_version, encoding: packed}]
  - name: cudnn_cnn_train
    family: cudnn
    version: [{from: getter, symbol: cudnnCnnTrainVersionCheck}]
  - {name: cudnn_adv_infer, family: cudnn, version: *adv_version}
  - name: cudnn_adv_train
    family: cudnn
    version: [{from: getter, symbol: cudnnAdvTrainVersionCheck}]
