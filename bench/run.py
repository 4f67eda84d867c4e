"""What `cudaudit run` adds to an import, in CPU time, the audit included.

Usage: python3 bench/run.py CUDAUDIT PYTHON [MODULE [PAIRS]]
"""

import os
import statistics
import sys


def cpu_seconds(command: list[str]) -> float:
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime


def main(cudaudit: str, python: str, module: str = "torch", pairs: str = "20") -> None:
    alone = [python, "-B", "-c", f"import {module}"]
    watched = [cudaudit, "run", "--", *alone]
    cpu_seconds(watched)  # fills the page cache
    times = [(cpu_seconds(alone), cpu_seconds(watched)) for _ in range(int(pairs))]
    for name, pick in (("least", min), ("median", statistics.median)):
        before, after = (pick(column) for column in zip(*times, strict=True))
        print(f"{name}: alone {before:.3f} s, watched {after:.3f} s, {after / before - 1:+.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
