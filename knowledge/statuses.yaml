# What the functions that the probe calls can return, and what that means.
statuses:
  - name: driver
    library: cuda
    source: cuda.h of CUDA 13.0
    names:
      1: CUDA_ERROR_INVALID_VALUE
      2: CUDA_ERROR_OUT_OF_MEMORY
      3: CUDA_ERROR_NOT_INITIALIZED
      4: CUDA_ERROR_DEINITIALIZED
      34: CUDA_ERROR_STUB_LIBRARY
      36: CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER
      46: CUDA_ERROR_DEVICE_UNAVAILABLE
      100: CUDA_ERROR_NO_DEVICE
      101: CUDA_ERROR_INVALID_DEVICE
      102: CUDA_ERROR_DEVICE_NOT_LICENSED
      200: CUDA_ERROR_INVALID_IMAGE
      201: CUDA_ERROR_INVALID_CONTEXT
      205: CUDA_ERROR_MAP_FAILED
      209: CUDA_ERROR_NO_BINARY_FOR_GPU
      214: CUDA_ERROR_ECC_UNCORRECTABLE
      216: CUDA_ERROR_CONTEXT_ALREADY_IN_USE
      218: CUDA_ERROR_INVALID_PTX
      221: CUDA_ERROR_JIT_COMPILER_NOT_FOUND
      222: CUDA_ERROR_UNSUPPORTED_PTX_VERSION
      223: CUDA_ERROR_JIT_COMPILATION_DISABLED
      224: CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY
      302: CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND
      303: CUDA_ERROR_SHARED_OBJECT_INIT_FAILED
      304: CUDA_ERROR_OPERATING_SYSTEM
      700: CUDA_ERROR_ILLEGAL_ADDRESS
      701: CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES
      702: CUDA_ERROR_LAUNCH_TIMEOUT
      709: CUDA_ERROR_CONTEXT_IS_DESTROYED
      710: CUDA_ERROR_ASSERT
      714: CUDA_ERROR_HARDWARE_STACK_ERROR
      715: CUDA_ERROR_ILLEGAL_INSTRUCTION
      716: CUDA_ERROR_MISALIGNED_ADDRESS
      719: CUDA_ERROR_LAUNCH_FAILED
      800: CUDA_ERROR_NOT_PERMITTED
      801: CUDA_ERROR_NOT_SUPPORTED
      802: CUDA_ERROR_SYSTEM_NOT_READY
      803: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
      804: CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE
      805: CUDA_ERROR_MPS_CONNECTION_FAILED
      806: CUDA_ERROR_MPS_RPC_FAILURE
      807: CUDA_ERROR_MPS_SERVER_NOT_READY
      808: CUDA_ERROR_MPS_MAX_CLIENTS_REACHED
      809: CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED
      999: CUDA_ERROR_UNKNOWN
  - name: cublas
    library: cublas
    source: cublas_api.h of CUDA 13.0
    names:
      1: CUBLAS_STATUS_NOT_INITIALIZED
      3: CUBLAS_STATUS_ALLOC_FAILED
      7: CUBLAS_STATUS_INVALID_VALUE
      8: CUBLAS_STATUS_ARCH_MISMATCH
      11: CUBLAS_STATUS_MAPPING_ERROR
      13: CUBLAS_STATUS_EXECUTION_FAILED
      14: CUBLAS_STATUS_INTERNAL_ERROR
      15: CUBLAS_STATUS_NOT_SUPPORTED
      16: CUBLAS_STATUS_LICENSE_ERROR
  - name: cudnn-8
    library: cudnn
    versions: "<9"
    source: the headers of cuDNN 7.6 and 8.4
    names:
      1: CUDNN_STATUS_NOT_INITIALIZED
      2: CUDNN_STATUS_ALLOC_FAILED
      3: CUDNN_STATUS_BAD_PARAM
      4: CUDNN_STATUS_INTERNAL_ERROR
      5: CUDNN_STATUS_INVALID_VALUE
      6: CUDNN_STATUS_ARCH_MISMATCH
      7: CUDNN_STATUS_MAPPING_ERROR
      8: CUDNN_STATUS_EXECUTION_FAILED
      9: CUDNN_STATUS_NOT_SUPPORTED
      10: CUDNN_STATUS_LICENSE_ERROR
      11: CUDNN_STATUS_RUNTIME_PREREQUISITE_MISSING
      12: CUDNN_STATUS_RUNTIME_IN_PROGRESS
      13: CUDNN_STATUS_RUNTIME_FP_OVERFLOW
      14: CUDNN_STATUS_VERSION_MISMATCH
  - name: cudnn-9
    library: cudnn
    versions: ">=9"
    source: cudnn_graph.h of cuDNN 9
    names:
      1001: CUDNN_STATUS_NOT_INITIALIZED
      1002: CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH
      1003: CUDNN_STATUS_SERIALIZATION_VERSION_MISMATCH
      1004: CUDNN_STATUS_DEPRECATED
      1005: CUDNN_STATUS_LICENSE_ERROR
      1006: CUDNN_STATUS_RUNTIME_IN_PROGRESS
      1007: CUDNN_STATUS_RUNTIME_FP_OVERFLOW
      1008: CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED
      2000: CUDNN_STATUS_BAD_PARAM
      2002: CUDNN_STATUS_BAD_PARAM_NULL_POINTER
      2003: CUDNN_STATUS_BAD_PARAM_MISALIGNED_POINTER
      2004: CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED
      2005: CUDNN_STATUS_BAD_PARAM_OUT_OF_BOUND
      2006: CUDNN_STATUS_BAD_PARAM_SIZE_INSUFFICIENT
      2007: CUDNN_STATUS_BAD_PARAM_STREAM_MISMATCH
      2008: CUDNN_STATUS_BAD_PARAM_SHAPE_MISMATCH
      2009: CUDNN_STATUS_BAD_PARAM_DUPLICATED_ENTRIES
      2010: CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE
      2011: CUDNN_STATUS_BAD_PARAM_CUDA_GRAPH_MISMATCH
      2012: CUDNN_STATUS_BAD_PARAM_DESCRIPTOR_TYPE
      3000: CUDNN_STATUS_NOT_SUPPORTED
      3001: CUDNN_STATUS_NOT_SUPPORTED_GRAPH_PATTERN
      3002: CUDNN_STATUS_NOT_SUPPORTED_SHAPE
      3003: CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE
      3004: CUDNN_STATUS_NOT_SUPPORTED_LAYOUT
      3005: CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER
      3006: CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDART
      3007: CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH
      3008: CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING
      3009: CUDNN_STATUS_NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE
      3010: CUDNN_STATUS_NOT_SUPPORTED_SHARED_MEMORY_INSUFFICIENT
      3011: CUDNN_STATUS_NOT_SUPPORTED_PADDING
      3012: CUDNN_STATUS_NOT_SUPPORTED_BAD_LAUNCH_PARAM
      3013: CUDNN_STATUS_NOT_SUPPORTED_CUDA_GRAPH_NATIVE_API
      3014: CUDNN_STATUS_NOT_SUPPORTED_INVALID_DYNAMIC_SHAPE
      4000: CUDNN_STATUS_INTERNAL_ERROR
      4001: CUDNN_STATUS_INTERNAL_ERROR_COMPILATION_FAILED
      4002: CUDNN_STATUS_INTERNAL_ERROR_UNEXPECTED_VALUE
      4003: CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED
      4004: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED
      4005: CUDNN_STATUS_INTERNAL_ERROR_BAD_LAUNCH_PARAM
      4006: CUDNN_STATUS_INTERNAL_ERROR_TEXTURE_CREATION_FAILED
      5000: CUDNN_STATUS_EXECUTION_FAILED
      5001: CUDNN_STATUS_EXECUTION_FAILED_CUDA_DRIVER
      5002: CUDNN_STATUS_EXECUTION_FAILED_CUBLAS
      5003: CUDNN_STATUS_EXECUTION_FAILED_CUDART
      5004: CUDNN_STATUS_EXECUTION_FAILED_CURAND

# The first that fits counts. A finding in `explained_by` is confirmed, and no `id` is added.
status_causes:
  - name: stub
    statuses: CUDA_ERROR_STUB_LIBRARY
    id: stub-loaded
    cause: this libcuda is a stub, meant only for linking
    remedy: take the stub's directory off the search path, so that the driver's libcuda is found
  - name: hidden
    statuses: [CUDA_ERROR_NO_DEVICE, CUDA_ERROR_INVALID_DEVICE]
    if_set: CUDA_VISIBLE_DEVICES
    explained_by: &no_device [device-inaccessible, driver-missing, gpu-unsupported]
    id: gpu-hidden
    cause: CUDA_VISIBLE_DEVICES leaves no GPU that the driver can use
    remedy: unset CUDA_VISIBLE_DEVICES, or give it GPUs that `nvidia-smi -L` lists
  - name: no-device
    statuses: CUDA_ERROR_NO_DEVICE
    explained_by: *no_device
    id: device-inaccessible
    cause: the driver offers this process no GPU
    remedy: >-
      run `nvidia-smi -L`; a job or container may have been given no GPU, and a GPU in MIG mode needs
      an instance
  - name: fabric
    statuses: CUDA_ERROR_SYSTEM_NOT_READY
    about: "*fabricmanager"
    id: device-inaccessible
    cause: the NVSwitch fabric is not up
    remedy: >-
      install the nvidia-fabricmanager of the driver's version, then: `sudo systemctl enable --now
      nvidia-fabricmanager`
  - name: mismatch
    statuses: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH
    explained_by: [compat-unusable, library-shadowed]
    id: driver-mismatch
    cause: this libcuda and the loaded kernel module are of different releases
    remedy: install the kernel module and the libraries of one driver release
  - name: compat
    statuses: CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE
    explained_by: driver-mismatch
    id: compat-unusable
    cause: this forward-compatibility libcuda does not serve this GPU
    remedy: take its directory off the search path, so that the driver's own libcuda is found
  - name: uvm
    statuses: CUDA_ERROR_UNKNOWN
    id: device-inaccessible
    cause: the nvidia-uvm module is not working, as often after a suspend
    remedy: >-
      stop what uses the GPU, then: `sudo modprobe -r nvidia-uvm && sudo modprobe nvidia-uvm`; if that
      does not help, look for Xid lines in dmesg
  - name: unavailable
    statuses: [CUDA_ERROR_DEVICE_UNAVAILABLE, CUDA_ERROR_DEVICE_NOT_LICENSED, CUDA_ERROR_MPS_*]
    id: device-inaccessible
    cause: the GPU takes no new process
    remedy: run `nvidia-smi -q`, and look at the compute mode, the licence and any MPS server
  - name: memory
    statuses: [CUDA_ERROR_OUT_OF_MEMORY, CUBLAS_STATUS_ALLOC_FAILED, CUDNN_STATUS_ALLOC_FAILED,
               CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED]
    id: gpu-memory-low
    cause: memory could not be allocated
    remedy: free memory on the GPU (nvidia-smi shows who holds it), and lift any ulimit -v
  - name: parts
    statuses: [CUDNN_STATUS_VERSION_MISMATCH, CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH]
    id: family-split
    cause: cuDNN's sub-libraries are of different releases
    remedy: reinstall cuDNN, and take other copies of it off the search path
  - name: lost-part
    statuses: [CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED, CUDNN_STATUS_*SUBLIBRARY_UNAVAILABLE,
               CUDNN_STATUS_*RUNTIME_PREREQUISITE_MISSING]
    id: probe-failed
    cause: cuDNN cannot load one of its parts, or a library that they need
    remedy: run the program with CUDNN_LOGLEVEL_DBG=2 CUDNN_LOGDEST_DBG=stderr to see which
  - name: architecture
    statuses: [CUDA_ERROR_NO_BINARY_FOR_GPU, "*_ARCH_MISMATCH"]
    explained_by: kernels-disabled
    id: gpu-unsupported
    cause: the library has no code for this GPU
    remedy: install a build for a CUDA release that supports this GPU
  - name: old-driver
    statuses: [CUDA_ERROR_UNSUPPORTED_PTX_VERSION, CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER,
               CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER]
    id: driver-too-old
    cause: the library needs a newer driver
    remedy: update the driver, or install a build for an older CUDA
  - name: compiler-disabled
    statuses: CUDA_ERROR_JIT_COMPILATION_DISABLED
    id: kernels-disabled
    cause: CUDA_DISABLE_PTX_JIT or CUDA_DISABLE_JIT forbids the driver to compile the library's PTX
    remedy: let the driver compile
    commands: [unset CUDA_DISABLE_PTX_JIT, unset CUDA_DISABLE_JIT]
  - name: no-compiler
    statuses: CUDA_ERROR_JIT_COMPILER_NOT_FOUND
    id: driver-incomplete
    cause: libcuda cannot load its PTX compiler
    remedy: reinstall the NVIDIA driver with all its libraries
  - name: parameter
    statuses: CUDNN_STATUS_BAD_PARAM
    explained_by: known-issue
    about: "*tf32*"
    id: probe-failed
    cause: cuDNN refuses a valid convolution
    remedy: try NVIDIA_TF32_OVERRIDE=0, or a newer cuDNN
