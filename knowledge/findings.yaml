# What each finding id means. `cudaudit explain ID` prints an entry. After a change of ids or summaries,
# rewrite docs/findings.md: /usr/bin/python3 -m tests.support.findings_page
findings:
  - name: library-missing
    group: Loading
    summary: A needed library is nowhere on disk.
    explanation: >-
      The loader searched every place that the consumer allows, and no usable file of that name lies
      anywhere else. Often another major version was installed in its place. The program fails to
      start, or carries on without the GPU. An absent optional library is only info.
    remedy: >-
      Install the library at the major version that is asked for, or a build of the consumer made
      for the one that is there. Never link one major version under the name of another.
  - name: library-unreachable
    group: Loading
    summary: A needed library is on disk, but off the requester's search path.
    explanation: >-
      The file exists, in a directory that neither the run path, LD_LIBRARY_PATH nor ld.so.cache
      leads to. Typical places are a wheel's nvidia/*/lib and a toolkit that was never added to
      ld.so.conf.
    remedy: >-
      Run cudaudit fix --symlinks, which links it where the requester looks, or put its directory on
      the search path.
  - name: library-shadowed
    group: Loading
    summary: Another copy wins over the one installed for this consumer.
    explanation: >-
      The consumer came with its own copy, but LD_LIBRARY_PATH, LD_PRELOAD or an earlier import
      supplies a different one first. It is a warning; a winner that cannot serve the consumer has
      an error of its own. Under WSL, a Linux driver that wins over Windows' is an error.
    remedy: >-
      Take away the one entry that makes the other copy win, or change the order of the imports.
      cudaudit why NAME --for TARGET shows the search.
  - name: family-split
    group: Loading
    summary: Parts of a library that must share a release do not.
    explanation: >-
      cuDNN is a front library and several parts that it opens later, and cuBLAS is cublas and
      cublasLt. Each file is searched for by itself, so a process can get them from different
      releases. ldd does not show the parts that are opened later.
    remedy: >-
      Make one release supply every part: take the rival's directory off the search path, or run
      cudaudit fix --symlinks.
  - name: symbol-missing
    group: Loading
    summary: The chosen provider lacks a symbol or a symbol version.
    explanation: >-
      A library of the right name was found, but it is older than the one that the importer was
      built against, or was built with another C++ ABI. The loader reports an undefined symbol, at
      import or at the first call.
    remedy: >-
      Let the matching copy win, upgrade the provider, or install a build of the importer made for
      it.
  - name: soname-mismatch
    group: Loading
    summary: A file or link carries a name that its content does not.
    explanation: >-
      A link such as libcudnn.so.8 leads to another major version or to another library. The load
      succeeds, and the program later crashes or runs the wrong code.
    remedy: Remove the link, and install the library that the name promises.
  - name: library-damaged
    group: Loading
    summary: A library is empty, cut short or corrupt.
    explanation: >-
      An interrupted download, a full disk or a container image made on a GPU machine leaves such
      files. The loader stops at a damaged file and does not go on to a sound copy. It is an error
      where the file is loaded.
    remedy: Reinstall the package that owns the file, or remove the file if none does.
  - name: library-unreadable
    group: Loading
    summary: A library is there, but its mode does not let this user read it.
    explanation: >-
      An installation under a strict umask leaves such files, and the loader passes over them. It is
      reported for your own installations, and for root's where you name them. Another user's is
      `unknown`.
    remedy: Let the user read the file.
  - name: stub-loaded
    group: Loading
    summary: A link-time stub is loaded at run time.
    explanation: >-
      The toolkit's stubs directory holds empty imitations for linking on machines without a driver.
      Every call into them fails; the driver's stub answers with error 34.
    remedy: >-
      Take the stubs directory out of LD_LIBRARY_PATH and ld.so.conf, and remove links that lead
      into it.
  - name: executable-stack
    group: Loading
    summary: glibc 2.41 or later will refuse to open a library.
    explanation: >-
      The library asks for an executable stack, usually by a mistake in its build. From 2.41 on,
      dlopen fails with "cannot enable executable stack".
    remedy: Upgrade the package, or clear the flag with patchelf --clear-execstack.
  - name: dlopen-refused
    group: Loading
    summary: A library can be loaded only at the start of a program.
    explanation: >-
      It needs more static TLS than glibc reserves ("cannot allocate memory in static TLS block"), or
      it was linked with -z nodlopen.
    remedy: Enlarge the reserve with GLIBC_TUNABLES, or name the library in LD_PRELOAD.
  - name: library-replaced
    group: Loading
    summary: A running process has mapped a library that has since changed on disk.
    explanation: >-
      Found with --pid. The file was deleted or rewritten after the process loaded it, so parts that
      it opens later will come from another release.
    remedy: Restart the process.
  - name: link-missing
    group: Links
    summary: A library lacks the link by which it is asked for.
    explanation: >-
      Programs ask for the soname, such as libcudnn.so.9, and some for the bare name, such as
      libcuda.so. The file is there under its full version only.
    remedy: Run cudaudit fix --symlinks.
  - name: link-dangling
    group: Links
    summary: A library's link leads nowhere.
    explanation: The file that the link names was removed, or replaced by another release.
    remedy: >-
      Run cudaudit fix --symlinks if a file of that soname is still there; otherwise reinstall the
      library or remove the link.
  - name: link-is-copy
    group: Links
    summary: What should be a link is a copy of the library.
    explanation: >-
      Copying with cp, or unpacking a zip, turns links into files. ldconfig then complains, and an
      upgrade leaves the old copy in use.
    remedy: Run cudaudit fix --symlinks, which puts the link back.
  - name: cache-stale
    group: Links
    summary: ld.so.cache disagrees with the files.
    explanation: >-
      The loader reads the cache and not ld.so.conf, so a library that was added or removed since
      ldconfig last ran is not seen as it is.
    remedy: Run sudo ldconfig, or cudaudit fix --symlinks --ldconfig.
  - name: version-incompatible
    group: Matrix
    summary: The consumer's own rule rejects a library that it will load.
    explanation: >-
      Frameworks compare the library that they get with the one they were built against, and refuse
      an older minor or another major.
    remedy: >-
      Let a library that meets the rule win, or install one. cudaudit advise FRAMEWORK==VERSION
      shows what a release needs.
  - name: version-untested
    group: Matrix
    summary: The combination is outside what the consumer's makers tested.
    explanation: >-
      Nothing refuses it, and it may work. Distributions often rebuild a framework against a newer
      CUDA or cuDNN than its release was tested with, and single operations then fail.
    remedy: >-
      If something fails, move to the tested versions, which cudaudit advise FRAMEWORK==VERSION
      lists, or to a newer release of the consumer.
  - name: cuda-major-mixed
    group: Matrix
    summary: One process gets builds for different CUDA majors.
    explanation: >-
      Libraries such as cuDNN and NCCL have one soname for several CUDA majors, so the loader cannot
      tell a build for CUDA 11 from one for CUDA 12.
    remedy: Install the build of the library for the CUDA major that the consumer uses.
  - name: driver-too-old
    group: Matrix
    summary: The driver does not serve this build.
    explanation: >-
      Each CUDA major needs a lowest driver. Within a major an older driver runs compiled kernels,
      but cannot compile newer PTX, which matters when the build has no kernels for the GPU.
    remedy: >-
      Upgrade the driver, or install a build for an older CUDA. cudaudit advise lists those that
      fit.
  - name: gpu-unsupported
    group: Matrix
    summary: The build holds no device code for this GPU.
    explanation: >-
      Compiled kernels run only on GPUs of their own major architecture, and PTX only on its own or
      a later one. The usual symptom is "no kernel image is available".
    remedy: Install a build that covers the GPU. cudaudit advise lists those that fit.
  - name: known-issue
    group: Matrix
    summary: A listed bad combination, or a known fault that lies outside the layout.
    explanation: >-
      The knowledge lists combinations of consumer, library, driver and GPU that are known to fail
      although every file is in order. One that may not apply is only info.
    remedy: Follow the finding's remedy, which is usually a variable to set or a release to move to.
  - name: cpu-only-build
    group: Matrix
    summary: A build without CUDA is installed on a machine with a GPU.
    explanation: >-
      The framework runs, on the CPU alone. Package indexes and conda's solver often choose this
      build silently.
    remedy: Install the CUDA build with the command in the finding.
  - name: companion-mismatch
    group: Matrix
    summary: An add-on was built for another release or CUDA of its framework.
    explanation: >-
      Packages such as torchvision, flash-attn and bitsandbytes hold compiled code that is tied to
      one torch release, CUDA version or C++ ABI. JAX's jaxlib and CUDA plugin are tied to its release.
    remedy: >-
      Install the add-on's build for the installed framework, from the same index, or rebuild it.
  - name: package-conflict
    group: Packages
    summary: Two packages own one file.
    explanation: >-
      Rivals such as onnxruntime and onnxruntime-gpu, or the -cu11 and -cu12 wheels of one library,
      install into the same directory, and the later one overwrites the earlier.
    remedy: >-
      Uninstall both, then install the one that is wanted. Uninstalling only one deletes the files
      that they share.
  - name: package-incomplete
    group: Packages
    summary: A library that a package recorded is gone or replaced.
    explanation: >-
      The package manager still counts the package as installed, so installing it again does
      nothing. Uninstalling a rival that shared the file is the usual cause.
    remedy: Force a reinstall of the package.
  - name: requirement-unmet
    group: Packages
    summary: A distribution requires another version of a framework or a CUDA wheel.
    explanation: >-
      Installing one package can replace what another one pins, and pip only warns. It is an error
      where a module then lacks symbols, and otherwise a warning. A wheel that is absent is only
      info if nothing misses it, or if another copy of its library can be loaded.
    remedy: Install the version that is required, or a release of the dependent that takes this one.
  - name: requirements-unpinned
    group: Packages
    summary: A list of requirements leaves versions to the installer.
    explanation: >-
      What is not pinned may bring a framework or CUDA wheels along, and those are not judged. It is
      only info where the list names frameworks and leaves out what they require, which is then
      taken from the knowledge.
    remedy: Pin the list with `uv pip compile`, and scan the result.
  - name: import-failed
    group: Packages
    summary: A real import of the package failed, and no other finding explains it.
    explanation: >-
      It is an error if the loader refused a file. Any other reason lies outside CUDA, and is a
      warning, since the import ran with a scratch home and few variables.
    remedy: Read the exception, or import the package yourself to see all of it.
  - name: no-gpu
    group: Driver
    summary: No NVIDIA GPU is visible.
    explanation: >-
      This is info: build machines and images have none, and their libraries are still checked.
    remedy: >-
      In a container, start it with GPU access. To judge for another machine, give --driver and
      --gpu.
  - name: driver-missing
    group: Driver
    summary: There is a GPU, and no NVIDIA driver serves it.
    explanation: >-
      The module was not built for the running kernel, Secure Boot refused it, nouveau holds the
      GPU, or the driver was never installed.
    remedy: Install the driver or rebuild its module for this kernel, then load it or reboot.
  - name: driver-mismatch
    group: Driver
    summary: The loaded module and the driver's libraries are of different releases.
    explanation: >-
      They must be exactly the same release. An upgrade replaces the libraries at once, and the
      module only at the next boot.
    remedy: >-
      Reboot if the module on disk matches the libraries; otherwise reinstall the driver so that
      both come from one release.
  - name: driver-incomplete
    group: Driver
    summary: A library of the driver is absent.
    explanation: >-
      libcuda opens helpers of its own release, such as the PTX compiler. A container may also be
      given NVML without libcuda, so that nvidia-smi works and CUDA does not.
    remedy: >-
      Reinstall the driver's libraries. In a container, add compute to NVIDIA_DRIVER_CAPABILITIES.
  - name: compat-unusable
    group: Driver
    summary: A forward-compatibility libcuda wins where it cannot work.
    explanation: >-
      The compat library serves only data-centre and some workstation GPUs (error 804), and only a
      module older than itself (error 803).
    remedy: Take the compat directory off the search path, so that the driver's own libcuda is used.
  - name: device-inaccessible
    group: Driver
    summary: The GPU's device nodes are absent or cannot be used.
    explanation: >-
      CUDA opens /dev/nvidiactl, /dev/nvidiaN and /dev/nvidia-uvm. They may be missing, closed to
      this user, or stuck after a suspend (error 999). A machine with NVSwitch also needs its fabric
      manager (error 802).
    remedy: >-
      Follow the finding's remedy: join the nodes' group, run nvidia-modprobe -u -c 0, reload
      nvidia_uvm or start the fabric manager.
  - name: gpu-hidden
    group: Driver
    summary: A variable or a unit's setting hides every GPU.
    explanation: >-
      CUDA_VISIBLE_DEVICES is empty, or its first entry names no GPU. CUDA stops reading the list at
      the first entry that is not valid. A service's PrivateDevices hides the device nodes.
    remedy: Unset the variable, or set it to the index of a GPU that exists.
  - name: kernels-disabled
    group: Driver
    summary: Variables keep the driver from loading kernels.
    explanation: >-
      CUDA_FORCE_PTX_JIT=1 makes the driver ignore compiled kernels and use their PTX, which many
      lack. CUDA_DISABLE_PTX_JIT=1 forbids it to compile PTX. Both are meant for testing a build.
    remedy: Unset the variables that the finding names.
  - name: gpu-memory-low
    group: Driver
    summary: Too little GPU memory is free.
    explanation: >-
      cuBLAS and cuDNN cannot create their handles then, and report errors that look like a broken
      installation. Another process holds the memory, or the framework has reserved nearly all of
      it.
    remedy: >-
      Stop the process that nvidia-smi shows, or make the framework allocate as it goes, as
      TF_FORCE_GPU_ALLOW_GROWTH=true does.
  - name: toolchain-mismatch
    group: Toolchain
    summary: A compiler or a header does not suit the libraries, the driver or the GPU.
    explanation: >-
      nvcc is of another major than the framework, a compiler does not know the GPU or is too new
      for the driver, a header describes another release than the library beside it, or gcc is newer
      than nvcc accepts. It is an error only for a package that has no prebuilt code.
    remedy: >-
      Point CUDA_HOME and PATH at a toolkit of the framework's CUDA, install headers and library
      from one release, or give nvcc an older gcc.
  - name: toolchain-missing
    group: Toolchain
    summary: A framework will not find a tool that it compiles with.
    explanation: >-
      XLA, Triton, FlashInfer, DeepSpeed, numba-cuda and CuPy compile as they run, and each looks
      for compilers and headers in its own few places. It is an error for a package that has no
      prebuilt code, and info where nothing shows a reason to compile.
    remedy: >-
      Unset a variable that names something that is gone, such as CC or CUDA_HOME, or install the
      tool. XLA takes a toolkit from XLA_FLAGS=--xla_gpu_cuda_data_dir=DIR.
  - name: probe-failed
    group: Live
    summary: A live call failed, crashed or hung, and no other finding explains it.
    explanation: >-
      The probe repeats the consumer's loads in a child process and calls the libraries. The finding
      gives the call and its status.
    remedy: >-
      Run cudaudit why --for TARGET to see which files were used, and look for Xid lines in the
      kernel's log.
  - name: dependency-undeclared
    group: Archives
    summary: A package needs a library that it neither ships nor declares.
    explanation: >-
      It works on the packager's machine and fails where that library is not installed. A format
      with no metadata has no undeclared dependencies.
    remedy: Add the library's package to the dependencies, or ship the library.
  - name: package-mislabelled
    group: Archives
    summary: A package's name, version or architecture disagrees with its binaries.
    explanation: >-
      Package managers choose by the metadata alone, so they install such a package where its
      libraries cannot serve.
    remedy: Correct the metadata, or ship the build that it names.
  - name: rpath-unsafe
    group: Archives
    summary: A run path leads to a place that the package does not control.
    explanation: >-
      An empty or relative entry means the working directory, and a build directory may be made by
      anyone. Whoever can write there chooses the code that is loaded.
    remedy: >-
      Use entries that start with $ORIGIN, or absolute ones that only the administrator can write
      to.
  - name: stub-shipped
    group: Archives
    summary: A package ships a link-time stub where it can be loaded.
    explanation: The stub then wins over the real library, and every call fails.
    remedy: Leave the stub out, or keep it in a stubs directory that is on no search path.
  - name: driver-bundled
    group: Archives
    summary: A package ships the driver's own libraries.
    explanation: >-
      libcuda and its helpers must be of exactly the release of the kernel module, so a bundled copy
      works on almost no other machine.
    remedy: >-
      Leave them out, as auditwheel's --exclude libcuda.so.1 does, and use the machine's driver.
  - name: entry-point-broken
    group: Images
    summary: An image's entry point cannot start.
    explanation: >-
      The program, its interpreter or the user is missing, or the file may not be run. Only a warning
      where a script runs first, which may make the file.
    remedy: Correct the file, or ENTRYPOINT, CMD or USER.
  - name: file-inaccessible
    group: Images
    summary: The image's user may not read a file that a consumer needs.
    explanation: Often Python or a library was installed under /root, and USER was set afterwards.
    remedy: Install it elsewhere, or open the directory with chmod.
  - name: container-requirement
    group: Images
    summary: The host does not meet NVIDIA_REQUIRE_CUDA.
    explanation: >-
      NVIDIA's hook then refuses to start the container ("unsatisfied condition"), even if its
      programs would run. A start through CDI does not look. Only info where the GPU's brand decides.
    remedy: Use a newer driver or an older base image, or set NVIDIA_DISABLE_REQUIRE.
