fixups:
  - name: identical-copy
    title: Replace the identical copy with a link
    position: 32
    answers: [link-is-copy]
    operation: link-soname
    where: identical-copy
    source: ldconfig(8), which passes over a soname that is no link
