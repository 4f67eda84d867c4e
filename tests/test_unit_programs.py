"""Runs the cmocka programs, so that one command counts every test."""

import os
import subprocess
from pathlib import Path

import pytest

from support.elf import REPOSITORY

DIRECTORY = Path(os.environ.get("CUDAUDIT_UNIT_DIR", REPOSITORY / "build/unit")).resolve()
PROGRAMS = sorted(p for p in DIRECTORY.glob("test_*") if p.is_file() and os.access(p, os.X_OK))
NONE_BUILT = pytest.param(None, marks=pytest.mark.skip(reason=f"no programs in {DIRECTORY}"))


@pytest.mark.parametrize("program", PROGRAMS or [NONE_BUILT], ids=lambda p: p and p.name)
def test_unit_program(program):
    done = subprocess.run([program], cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
