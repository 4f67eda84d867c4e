fixups:
  - name: stale-link
    title: Remove links of an earlier fix that no longer fit
    position: 10
    answers: [link-dangling, soname-mismatch]
    operation: remove-stale
    source: cuDNN 9 takes a fully versioned name at its word
