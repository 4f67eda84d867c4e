# What fix never changes.
lists:
  - name: untouchable-directories
    source: the documentation of Nix, Guix, snapd, CernVM-FS, OSTree and WSL
    items: [/nix/store, /gnu/store, /snap, /cvmfs, /sysroot/ostree, /usr/lib/wsl, /run/opengl-driver]
  # Links that lead here are update-alternatives' own.
  - name: alternatives-directories
    source: update-alternatives(1)
    items: [/etc/alternatives]
