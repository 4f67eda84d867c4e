"""Finds the installations that setup.sh made."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def installed():
    """Returns the prefix of an installation, or skips the test."""

    def find(name):
        directory = os.environ.get("CUDAUDIT_REAL_DIR")
        if not directory:
            pytest.skip("CUDAUDIT_REAL_DIR is not set")
        if not Path(directory, name, ".installed").exists():
            pytest.skip(f"run tests/real/setup.sh {directory} {name}")
        return Path(directory, name).resolve()

    return find
