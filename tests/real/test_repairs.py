"""fix and undo on copies of real environments, made of hard links: only names may change."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import cudaudit
from support.fixing import changes, snapshot
from support.program import execute

TORCH = """
import torch
print(torch.backends.cudnn.version())
print(*{line.split()[-1] for line in open("/proc/self/maps") if "libcudnn" in line})
"""
TENSORFLOW = """
import ctypes, os, tensorflow
library = ctypes.CDLL(os.path.dirname(tensorflow.__file__) + "/libtensorflow_framework.so.2")
library["_ZN3tsl8internal9DsoLoader22TryDlopenCUDALibrariesEv"](ctypes.create_string_buffer(64))
print(*{line.split()[-1] for line in open("/proc/self/maps") if "libcusolver" in line})
"""


class Copy:
    """An environment that may be repaired, with a state directory of its own."""

    def __init__(self, source, scratch, variables):
        self.prefix = scratch / "environment"
        self.state = ("--state-dir", scratch / "state")
        self.variables = variables
        subprocess.run(["cp", "-al", source, self.prefix], check=True)

    def python(self, script):
        return execute([self.prefix / "bin/python", "-B", "-c", script], self.variables)

    def fix(self, option):
        line = ["fix", "--symlinks", "--json", option, *self.state, self.prefix]
        return cudaudit(*line, env=self.variables)

    def repair(self):
        """Applies the plan, once it is known to stay inside the copy."""
        planned = changes(self.fix("--dry-run"))
        assert planned
        assert all(Path(change["path"]).is_relative_to(self.prefix) for change in planned)
        assert all(change["action"] == "link" for change in planned)
        result = self.fix("--yes")
        assert result.json["applied"], result.stderr
        assert "with the real loader" in result.stderr
        assert not result.findings("error")
        assert changes(self.fix("--dry-run")) == []

    def undo(self):
        assert cudaudit("undo", *self.state).status == 0


@pytest.fixture
def copy_of(installed):
    scratches = []

    def make(name, **variables):
        source = installed(name)
        # Hard links need the same file system.
        scratches.append(Path(tempfile.mkdtemp(prefix=".copy-", dir=source.parent)))
        return Copy(source, scratches[-1], variables)

    yield make
    for scratch in scratches:
        shutil.rmtree(scratch)


def test_torch_works_again_beside_a_rival_cudnn(copy_of, installed, tmp_path):
    rival = tmp_path / "rival"
    rival.mkdir()
    for path in installed("parts/cudnn-9.2").glob("lib/libcudnn*"):
        (rival / path.name).symlink_to(path)
    copy = copy_of("pip-torch", LD_LIBRARY_PATH=rival)
    before = snapshot(copy.prefix, content=False)
    assert "cuDNN version incompatibility" in copy.python(TORCH).stderr

    copy.repair()
    run = copy.python(TORCH)
    version, *mapped = run.stdout.split()
    assert (run.status, version) == (0, "91900"), run.stderr
    assert "libcudnn_graph.so.9" in map(os.path.basename, mapped)
    assert all(Path(path).is_relative_to(copy.prefix) for path in mapped)

    copy.undo()
    assert snapshot(copy.prefix, content=False) == before


def test_tensorflow_gets_the_cusolver_that_its_run_path_omits(copy_of):
    copy = copy_of("pip-tensorflow-2.21")
    before = snapshot(copy.prefix, content=False)
    run = copy.python(TENSORFLOW)
    assert (run.status, run.stdout.split()) == (0, []), run.stderr

    copy.repair()
    assert "nvidia/cusolver/lib/libcusolver.so.11" in copy.python(TENSORFLOW).stdout

    copy.undo()
    assert snapshot(copy.prefix, content=False) == before
