fixups:
  - name: refresh-cache
    title: Refresh the loader's cache
    position: 60
    answers: [cache-stale]
    operation: refresh-cache
    needs: ldconfig
    source: ldconfig(8)
