fixups:
  - name: leftover-link
    title: Remove the dangling link
    position: 80
    answers: [link-dangling]
    operation: remove-dangling
    source: the loader passes over a dangling link, and the linker stops at it
