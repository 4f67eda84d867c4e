fixups:
  - name: lying-name
    title: Set aside what lies about its soname; something may lean on it
    position: 15
    answers: [soname-mismatch]
    operation: set-aside
    needs: risky
    source: a link across sonames loads, and then runs code with another interface
