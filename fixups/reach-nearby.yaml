fixups:
  - name: reach-nearby
    title: Link the library and its family into a directory that is searched
    position: 50
    answers: [library-unreachable]
    operation: link-family
    into: search-path
    source: ld.so(8)
