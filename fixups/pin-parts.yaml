fixups:
  - name: pin-parts
    title: Pin the parts to their front library with fully versioned links
    position: 45
    answers: [family-split, library-shadowed, version-incompatible, symbol-missing, cuda-major-mixed]
    operation: pin-parts
    source: measured with torch 2.11 and cuDNN 9.19, which asks for libcudnn_graph.so.9.19.0 first
