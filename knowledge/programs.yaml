# Where programs that use CUDA are looked for.
lists:
  # Searched like the directories on PATH.
  - name: program-directories
    source: &fhs the Filesystem Hierarchy Standard, and the habits of container images
    items: [/usr/bin, /usr/sbin, /usr/local/bin, /usr/local/sbin]
  # Each holds one application, with the libraries that it brings.
  - name: program-trees
    source: *fhs
    items: [/app, /opt/*, /usr/local/*, /usr/local/lib/*, /srv/*/bin]
  # Directories at the top of a conda environment. GROMACS has bin.AVX2_256 and lib.AVX2_256.
  - name: conda-program-directories
    source: the packages of conda-forge
    items: [bin, "bin.*", sbin, lib, "lib.*", libexec]
  # Directories that are not entered, besides those of never-searched.
  - name: without-programs
    source: common practice; NVIDIA's profilers bring a file for each CUDA that they may meet
    items: ["*-packages", __pycache__, stubs, compat, cmake, CMakeFiles, pkgconfig, man, doc, docs, locale,
            terminfo, "tcl[0-9]*", "tk[0-9]*", "nsight*", "Nsight*"]
  # Files that are consumers only when named: NVIDIA's tools, and plug-ins that their hosts pass over
  # in silence where there is no CUDA.
  - name: tools-and-plugins
    source: the toolkit of CUDA 12.9, the driver, UCX, UCC, Open MPI and hwloc
    items: ["nvidia-*", __nvcc_device_query, nvprof, "cuda-gdb*", compute-sanitizer, cuda-memcheck, "gds*", ncclparam, ncclras,
            "libsanitizer-*", "libnvidia-*", "libuc[mtxc]_*", "mca_*", "libmca_*", "hwloc_*"]
