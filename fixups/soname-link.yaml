fixups:
  - name: soname-link
    title: Create the missing soname link
    position: 30
    answers: [link-missing]
    operation: link-soname
    where: absent
    source: ldconfig(8)
