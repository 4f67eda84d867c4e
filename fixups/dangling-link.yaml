fixups:
  - name: dangling-link
    title: Point the dangling link at the library that is there
    position: 31
    answers: [link-dangling]
    operation: link-soname
    where: dangling
    source: ldconfig(8)
