# NVIDIA's other libraries. A file is lib<name>.so*.
libraries:
  # These come with the toolkit.
  - name: nppc
    title: NPP
    wheel_dir: npp
    owners: &npp_owners ["nvidia-npp*", "libnpp*"]
    packages: &npp
      pip: "nvidia-npp{wheel_suffix}"
      conda: libnpp
      dpkg: "libnpp-{cuda_major}-{cuda_minor}"
      rpm: "libnpp-{cuda_major}-{cuda_minor}"
      pacman: cuda
    cuda: &in_soname [{from: soname}]
    source: &wheels the files of NVIDIA's wheels
  - {name: nppial, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: nppicc, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: nppidei, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: nppif, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: nppig, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: nppim, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: nppist, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: nppisu, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: nppitc, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - {name: npps, title: NPP, wheel_dir: npp, owners: *npp_owners, packages: *npp, cuda: *in_soname,
     only_if_needed: true, source: *wheels}
  - name: nvjpeg
    title: nvJPEG
    symbols: nvjpeg
    wheel_dir: nvjpeg
    owners: ["*nvjpeg", "*nvjpeg-*"]
    packages:
      pip: "nvidia-nvjpeg{wheel_suffix}"
      conda: libnvjpeg
      dpkg: "libnvjpeg-{cuda_major}-{cuda_minor}"
      rpm: "libnvjpeg-{cuda_major}-{cuda_minor}"
      pacman: cuda
    cuda: *in_soname
    source: *wheels
  - name: nvfatbin
    title: nvFatbin
    symbols: nvFatbin
    wheel_dir: nvfatbin
    owners: ["*nvfatbin*"]
    packages:
      pip: "nvidia-nvfatbin{wheel_suffix}"
      conda: libnvfatbin
      dpkg: "libnvfatbin-{cuda_major}-{cuda_minor}"
      rpm: "libnvfatbin-{cuda_major}-{cuda_minor}"
      pacman: cuda
    source: *wheels
  - name: cufile
    title: cuFile
    symbols: cuFile
    wheel_dir: cufile
    free_major: true
    owners: ["*cufile*"]
    packages:
      pip: "nvidia-cufile{wheel_suffix}"
      conda: libcufile
      dpkg: "libcufile-{cuda_major}-{cuda_minor}"
      rpm: "libcufile-{cuda_major}-{cuda_minor}"
      pacman: cuda
    soname: libcufile.so.0
    source: *wheels
  # The wheels of CUDA 12.9 and later hold only the second.
  - name: nvToolsExt
    title: NVTX
    wheel_dir: nvtx
    free_major: true
    packages: &nvtx {pip: "nvidia-nvtx{wheel_suffix}", conda: cuda-nvtx}
    soname: libnvToolsExt.so.1
    source: *wheels
  - {name: nvtx3interop, title: NVTX, wheel_dir: nvtx, free_major: true, packages: *nvtx,
     soname: libnvtx3interop.so.1, source: *wheels}

  # These are released apart from it, and their sonames say nothing of their CUDA.
  - name: cusparseLt
    title: cuSPARSELt
    symbols: cusparseLt
    wheel_dir: cusparselt
    owners: ["*cusparselt*"]
    packages: {pip: "nvidia-cusparselt-cu{cuda_major}", conda: cusparselt}
    soname: libcusparseLt.so.0
    source: *wheels
  - name: nvshmem_host
    title: NVSHMEM
    wheel_dir: nvshmem
    owners: ["*nvshmem*"]
    packages: {pip: "nvidia-nvshmem-cu{cuda_major}", conda: libnvshmem3}
    soname: libnvshmem_host.so.3
    source: *wheels
  - name: cudss
    title: cuDSS
    symbols: cudss
    owners: ["*cudss*"]
    packages: {pip: "nvidia-cudss-cu{cuda_major}", conda: libcudss}
    source: *wheels
  - name: cutensor
    title: cuTENSOR
    symbols: cutensor
    owners: [cutensor, "cutensor-*", "libcutensor[-0-9]*"]
    packages: {pip: "cutensor-cu{cuda_major}", conda: cutensor}
    source: *wheels
  - name: cutensorMg
    title: cuTENSORMg
    symbols: cutensorMg
    owners: [cutensor, "cutensor-*", "libcutensor[-0-9]*"]
    packages: {pip: "cutensor-cu{cuda_major}", conda: cutensor}
    only_if_needed: true
    source: *wheels
  - name: cutensorMp
    title: cuTENSORMp
    symbols: cutensorMp
    owners: [cutensor, "cutensor-*", "libcutensor[-0-9]*"]
    packages: {pip: "cutensor-cu{cuda_major}"}
    only_if_needed: true
    source: *wheels
  - name: custatevec
    title: cuStateVec
    symbols: custatevec
    owners: ["custatevec*"]
    packages: {pip: "custatevec-cu{cuda_major}", conda: custatevec}
    only_if_needed: true
    source: *wheels
  - name: cutensornet
    title: cuTensorNet
    symbols: cutensornet
    owners: ["cutensornet*"]
    packages: {pip: "cutensornet-cu{cuda_major}", conda: cutensornet}
    only_if_needed: true
    source: *wheels
  - name: cudensitymat
    title: cuDensityMat
    symbols: cudensitymat
    owners: ["cudensitymat*"]
    packages: {pip: "cudensitymat-cu{cuda_major}", conda: cudensitymat}
    only_if_needed: true
    source: *wheels
  - name: cupauliprop
    title: cuPauliProp
    symbols: cupauliprop
    owners: ["cupauliprop*"]
    packages: {pip: "cupauliprop-cu{cuda_major}"}
    only_if_needed: true
    source: *wheels
  - name: custabilizer
    title: cuStabilizer
    symbols: custabilizer
    owners: ["custabilizer*"]
    packages: {pip: "custabilizer-cu{cuda_major}"}
    only_if_needed: true
    source: *wheels
  - name: nvjpeg2k
    title: nvJPEG2000
    symbols: nvjpeg2k
    wheel_dir: nvjpeg2k
    owners: ["*nvjpeg2k*"]
    packages: {pip: "nvidia-nvjpeg2k-cu{cuda_major}", conda: libnvjpeg2k}
    only_if_needed: true
    source: *wheels
  - name: nvtiff
    title: nvTIFF
    symbols: nvtiff
    wheel_dir: nvtiff
    owners: ["*nvtiff*"]
    packages: {pip: "nvidia-nvtiff-cu{cuda_major}", conda: libnvtiff}
    only_if_needed: true
    source: *wheels
  - name: nvimgcodec
    title: nvImageCodec
    symbols: nvimgcodec
    owners: ["*nvimgcodec*"]
    packages: {pip: "nvidia-nvimgcodec-cu{cuda_major}", conda: libnvimgcodec}
    only_if_needed: true
    source: *wheels
  - name: nvcomp
    title: nvCOMP
    symbols: nvcomp
    owners: ["*nvcomp", "*nvcomp[-0-9]*"]
    packages: {pip: "nvidia-libnvcomp-cu{cuda_major}", conda: libnvcomp}
    only_if_needed: true
    source: *wheels
  - name: cublasmp
    title: cuBLASMp
    symbols: cublasMp
    owners: ["*cublasmp*"]
    packages: {pip: "nvidia-cublasmp-cu{cuda_major}", conda: libcublasmp}
    only_if_needed: true
    source: *wheels
  - name: cusolverMp
    title: cuSOLVERMp
    symbols: cusolverMp
    owners: ["*cusolvermp*"]
    packages: {pip: "nvidia-cusolvermp-cu{cuda_major}", conda: libcusolvermp}
    only_if_needed: true
    source: *wheels
  - name: cufftMp
    title: cuFFTMp
    symbols: cufftMp
    owners: ["*cufftmp*"]
    packages: {pip: "nvidia-cufftmp-cu{cuda_major}"}
    only_if_needed: true
    source: *wheels
