"""Times the scan of an image with a real environment, beside decompressing its layers, and syft.

Usage: python3 -m tests.bench.image CUDAUDIT ENVIRONMENT LAYOUT   The layout is made once, and kept.
"""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from tests.support import real_image

RUNS = int(os.environ.get("RUNS", 3))
MIB = 1 << 20


def temporary_bytes(pid: int, scratch: Path) -> int:
    """The disk space of the files in `scratch`, with those that only a descriptor holds."""
    blocks = {}
    for path in [*Path(f"/proc/{pid}/fd").glob("*"), *scratch.rglob("*")]:
        with contextlib.suppress(OSError):
            if os.path.realpath(path).startswith(str(scratch)):
                blocks[path.stat().st_ino] = path.stat().st_blocks
    return 512 * sum(blocks.values())


def measure(command: Sequence[str | Path], cores: int) -> tuple[float, float, float, float]:
    """Wall seconds, CPU seconds, and the peaks of memory and temporary space in MiB."""
    with tempfile.TemporaryDirectory(dir="/var/tmp") as scratch:
        start, peak = time.monotonic(), 0
        process = subprocess.Popen(
            command,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": scratch, "SYFT_CHECK_FOR_APP_UPDATE": "false"},
            preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores]),
        )
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            with contextlib.suppress(OSError):
                peak = max(peak, temporary_bytes(process.pid, Path(scratch)))
            time.sleep(0.1)
        _, status, usage = ended
        assert status == 0, f"{command} failed"
        cpu = usage.ru_utime + usage.ru_stime
        return time.monotonic() - start, cpu, usage.ru_maxrss / 1024, peak / MIB


def main(program: Path, environment: Path, layout: Path) -> None:
    layers = real_image.write(real_image.start(environment), environment, layout)
    scan = [
        program,
        "scan",
        "--image",
        layout,
        "--driver",
        "580.65.06",
        "--gpu",
        "9.0",
        "--fail-on",
        "never",
    ]
    jobs = {
        "gzip -dc": (["gzip", "-dc", *layers], 1),
        "bsdtar -xO (zlib)": (
            ["sh", "-c", 'for f; do bsdtar -xOf "$f"; done 2>&1', "-", *layers],
            1,
        ),
        "cudaudit, one core": (scan, 1),
        "cudaudit, two cores": (scan, 2),
    }
    if shutil.which("syft"):
        jobs["syft, two cores"] = (["syft", "-q", f"oci-dir:{layout}"], 2)
    rounds = [{name: measure(*job) for name, job in jobs.items()} for _ in range(RUNS)]
    medians = {
        name: [statistics.median(c) for c in zip(*(r[name] for r in rounds), strict=True)]
        for name in jobs
    }
    unpacked = sum(p.lstat().st_size for p in environment.rglob("*")) / MIB
    packed = sum(layer.stat().st_size for layer in layers) / MIB
    print(f"{packed:.0f} MiB packed, {unpacked:.0f} MiB unpacked; medians of {RUNS}")
    print(f"{'':22}wall s  ratio   CPU s  ratio  memory MiB  temporary MiB")
    for name, (wall, cpu, memory, space) in medians.items():
        wall_ratio, cpu_ratio = wall / medians["gzip -dc"][0], cpu / medians["gzip -dc"][1]
        print(
            f"{name:22}{wall:6.1f}{wall_ratio:7.2f}{cpu:8.1f}{cpu_ratio:7.2f}{memory:12.0f}{space:15.0f}"
        )


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:4]))
