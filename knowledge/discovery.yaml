lists:
  # The rest of what NVIDIA ships beside the known libraries. They link CUDA, but are no users of it.
  - name: companion-libraries
    source: the toolkit of CUDA 13.0 and NVIDIA's wheels
    items: [libcufftw.so*, libcusolverMg.so*, libcufile_rdma.so*, libcuinj*, libaccinj*, libcutensorMg.so*,
            libcudss_*, libnpp*, libnvblas.so*, libnvperf*, libnvidia-*, libnvcuvid.so*, libnvoptix.so*,
            libnvinfer_*, libnvparsers.so*, libnvcaffe_parser.so*, libcudadebugger.so*, libcheckpoint.so,
            libpcsamplingutil.so, nvshmem_*]
