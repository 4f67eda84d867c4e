"""Times `fix --dry-run` on growing numbers of broken environments.

Usage: python3 -m tests.bench.fix PROGRAM
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support import Tree
from tests.support.fleet import broken_environment

COUNTS = (25, 50, 100, 200, 400)


def measure(command: list[str]) -> tuple[float, int]:
    """The seconds and the peak memory in MiB."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    usage = os.wait4(child.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_maxrss >> 10


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as directory:
        tree = Tree(Path(directory) / "root")
        broken_environment(tree, "/srv/0")
        tree.ldconfig()
        command = [program, "fix", "--symlinks", "--dry-run", "--root", str(tree.root), "/srv"]
        command += ["--setenv", "LD_LIBRARY_PATH=/opt/cudnn/lib"]
        for number in range(1, max(COUNTS)):
            copy = tree.path(f"/srv/{number}")
            shutil.copytree(tree.path("/srv/0"), copy, symlinks=True, copy_function=os.link)
            if number + 1 in COUNTS:
                seconds, mib = measure(command)
                print(f"{number + 1} environments: {seconds:.2f} s, {mib} MiB")


if __name__ == "__main__":
    main(sys.argv[1])
