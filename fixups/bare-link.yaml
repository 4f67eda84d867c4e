fixups:
  - name: bare-link
    title: Create the unversioned name that is asked for
    position: 40
    answers: [link-missing, link-dangling, library-missing, library-unreachable]
    operation: link-bare
    source: cuDNN 8 and older Triton releases ask for libcuda.so
