fixups:
  - name: reach-system
    title: Link the library and its family into a directory that every program searches
    position: 70
    answers: [library-unreachable]
    operation: link-family
    into: system
    source: ld.so(8)
