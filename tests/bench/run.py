"""What `cudaudit run` adds to an import, in CPU time.

Usage: python3 tests/bench/run.py CUDAUDIT PYTHON [MODULE [PAIRS]]
"""

import resource
import statistics
import subprocess
import sys


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str]) -> tuple[float, float]:
    """The CPU time of the whole command, and the part that was not spent in the import."""
    before = children_seconds()
    inside = float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    whole = children_seconds() - before
    return whole, whole - inside


def main(cudaudit: str, python: str, module: str = "torch", pairs: str = "20") -> None:
    source = f"import {module}, os, time; print(time.process_time(), flush=True); os._exit(0)"
    alone = [python, "-B", "-c", source]
    watched = [cudaudit, "run", "--", *alone]
    measure(watched)  # fills the page cache
    rows = [measure(alone) + measure(watched) for _ in range(int(pairs))]
    whole, rest, whole_watched, rest_watched = map(statistics.median, zip(*rows, strict=True))
    print(f"alone {whole:.3f} s, watched {whole_watched:.3f} s: {whole_watched / whole - 1:+.1%}")
    # The import itself varies by more than this, so it is told apart.
    own = rest_watched - rest
    print(f"of that, cudaudit's own process and its audit: {own:.3f} s, {own / whole:.1%}")


if __name__ == "__main__":
    main(*sys.argv[1:])
