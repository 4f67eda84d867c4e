fixups:
  - name: loader-drop-in
    title: Add the library's directory to the loader's configuration
    position: 61
    answers: [library-unreachable]
    operation: add-to-configuration
    needs: ldconfig
    # Read last, so that it never outranks a directory that is already listed.
    file: /etc/ld.so.conf.d/zz-cudaudit.conf
    source: ldconfig(8)
