"""The time and peak memory of one scan of growing numbers of environments.

Usage: python3 -m tests.bench.site PROGRAM [LARGEST]

Each user has ten copies of the torch fixture, and one copy in 100 lacks a library. They are no
hard links, so that no file is spared by being known already. 10,000 take 6 GB.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support import Tree, presets

TEMPLATE = "/var/as/deep/as/copies"  # whose links are relative


def measure(command: list[str]) -> str:
    start = time.monotonic()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 1
    elapsed, used = time.monotonic() - start, usage.ru_utime + usage.ru_stime
    return f"{elapsed:.2f} s, {used:.2f} s of CPU time, {usage.ru_maxrss >> 10} MiB"


def add_environment(tree: Tree, number: int) -> None:
    project = tree.path(f"/home/user{number // 10}/src/project{number % 10}")
    project.mkdir(parents=True)
    subprocess.run(["cp", "-a", tree.path(TEMPLATE), project / ".venv"], check=True)
    if number % 100 == 0:
        next(project.rglob("libcudnn_graph.so.9")).unlink()


def main(program: str, largest: str = "10000") -> None:
    with tempfile.TemporaryDirectory() as directory:
        tree = Tree(Path(directory) / "root")
        presets.driver(tree)
        presets.venv(tree, TEMPLATE)
        presets.torch(tree)
        tree.ldconfig()
        for number in range(int(largest)):
            add_environment(tree, number)
            if number + 1 not in (100, 1000, int(largest)):
                continue
            for form in ("text", "json"):
                scan = [program, "scan", "--root", str(tree.root), "--format", form]
                print(f"{number + 1} environments, {form}: {measure(scan)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
