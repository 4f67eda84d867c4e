"""Runs a statement, opens files, and writes the paths that are then mapped to ./mapped.

Usage: PYTHON importer.py STATEMENT [FILE...]
It runs in the interpreter under test, so it uses only the standard library.
"""

import ctypes
import os
import sys

statement, *files = sys.argv[1:]
del sys.argv[1:]
exec(statement, {"__name__": "census"})
for file in files:
    ctypes.CDLL(file, os.RTLD_LAZY)
with open("/proc/self/maps") as maps, open("mapped", "w") as mapped:
    mapped.writelines({line.split(maxsplit=5)[-1] for line in maps})
# A crash while shutting down without a GPU says nothing about loading.
os._exit(0)
