# Distributions that must be of one release, though their metadata does not say so.
lockstep:
  - name: flashinfer-python
    source: flashinfer/jit/env.py of 0.5.0, 0.6.10 and 0.7.8
    followers: [flashinfer-cubin, flashinfer-jit-cache]
    versions: ">=0.5"
    checked: "<=0.7"
    bypass: FLASHINFER_DISABLE_VERSION_CHECK
