fixups:
  - name: toolkit-link
    title: Point the toolkit's link at the one toolkit that fits
    position: 20
    answers: [link-dangling, library-unreachable, library-missing, cache-stale]
    operation: link-toolkit
    source: NVIDIA's installation guide for Linux
