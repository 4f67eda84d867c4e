"""Builds CUDA installations out of small ELF files and runs cudaudit on them.

tests/README.md describes the interface.
"""

from . import presets
from .elf import Elf
from .fixture import Fixture
from .program import Result, actions_of, cudaudit, overlong_lines
from .tree import LIBDIR, Tree

__all__ = [
    "LIBDIR",
    "Elf",
    "Fixture",
    "Result",
    "Tree",
    "actions_of",
    "cudaudit",
    "overlong_lines",
    "presets",
]
