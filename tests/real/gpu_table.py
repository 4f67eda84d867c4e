"""Holds cudaudit's verdicts to what torch and JAX really do, on a machine with a GPU.

Usage: python3 gpu_table.py CUDAUDIT VENV [PART...]

VENV holds torch, JAX and the cuDNN 9 wheel. Every change is made in a scratch copy of it, or by a
variable. The parts are healthy, table, memory, footprint, process and time; the default is all.
It fills the first GPU's memory for some seconds, so run it only where nobody else needs that GPU.
It needs only Python's own library, and exits with 1 if anything disagrees.
"""

import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CONVOLUTION = """
import torch
x = torch.randn(2, 8, 32, 32, device="cuda")
torch.nn.Conv2d(8, 8, 3).cuda()(x).sum().item()
"""
WORK = {
    "torch": CONVOLUTION
    + """
(x @ x).sum().item()
torch.nn.LSTM(32, 8).cuda()(x[0])[0].sum().item()
""",
    "jax": """
import jax, jax.numpy as jnp
assert jax.default_backend() == "gpu"
y = jax.lax.conv(jnp.ones((2, 8, 32, 32)), jnp.ones((8, 8, 3, 3)), (1, 1), "VALID")
float((y @ y).sum())
""",
}
HOLD_MEMORY = """
import ctypes, sys
cuda = ctypes.CDLL("libcuda.so.1")
context, block = ctypes.c_void_p(), ctypes.c_uint64()
free, total = ctypes.c_size_t(), ctypes.c_size_t()
assert not (cuda.cuInit(0) or cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0))
cuda.cuCtxSetCurrent(context)
cuda.cuMemGetInfo_v2(ctypes.byref(free), ctypes.byref(total))
size = ctypes.c_size_t(free.value - (int(sys.argv[1]) << 20))
assert not cuda.cuMemAlloc_v2(ctypes.byref(block), size)
print(flush=True)
sys.stdin.read()
"""
SYSTEM_CUDNN = Path(os.environ.get("SYSTEM_CUDNN", "/usr/lib/x86_64-linux-gnu"))
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))


class Bench:
    """A copy of the environment, made of hard links where possible, so no file may be written."""

    def __init__(self, program, venv, scratch):
        self.program, self.scratch, self.venv = program, scratch, scratch / "venv"
        if subprocess.run(["cp", "-al", venv, self.venv], capture_output=True).returncode:
            shutil.rmtree(self.venv, ignore_errors=True)
            subprocess.run(["cp", "-a", venv, self.venv], check=True)
        self.python = self.venv / "bin/python"
        (self.wheels,) = self.venv.glob("lib/python*/site-packages/nvidia")
        self.agrees = True

    def environment(self, before=None, after=None):
        entries = [before, os.environ.get("LD_LIBRARY_PATH"), after]
        path = ":".join(str(entry) for entry in entries if entry)
        return {**os.environ, "LD_LIBRARY_PATH": path, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}

    def scan(self, *arguments, env=None):
        command = [self.program, "scan", "--json", *map(str, arguments)]
        return json.loads(subprocess.run(command, env=env, stdout=subprocess.PIPE).stdout)

    @contextlib.contextmanager
    def running(self, code, *arguments):
        """Yields a process that has printed a line, and waits for its input to end."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([self.python, "-c", code, *arguments], **pipes) as process:
            assert process.stdout.readline(), "the process did not get ready"
            yield process

    def directory_with(self, name, target):
        directory = Path(tempfile.mkdtemp(dir=self.scratch))
        (directory / name).symlink_to(target)
        return directory

    def say(self, holds, text, report=None):
        self.agrees = self.agrees and holds
        print(f"{'ok  ' if holds else 'FAIL'} {text}", flush=True)
        for finding in faults(report) if report else []:
            print(f"       {finding['severity']}[{finding['id']}] {finding['message']}")
            print(f"         {finding['live']}: {finding['live_note']}")
            for detail in finding["details"] if finding["id"] == "probe-failed" else []:
                print(f"         {detail['path']}: {detail['why']}")
        for note in report["notes"] if report else []:
            print(f"       note: {note['message']}")


def faults(report):
    return [finding for finding in report["findings"] if finding["severity"] != "info"]


def consumers(report):
    return {consumer["name"]: consumer for consumer in report["consumers"]}


@contextlib.contextmanager
def without(bench, paths):
    aside = Path(tempfile.mkdtemp(dir=bench.scratch))
    for path in paths:
        path.rename(aside / path.name)
    yield
    for path in paths:
        (aside / path.name).rename(path)


@contextlib.contextmanager
def version_links(bench):
    (record,) = bench.wheels.parent.glob("nvidia_cudnn_cu*.dist-info")
    version = ".".join(record.name.split("-")[1].split(".")[:3])
    parts = bench.wheels.glob("cudnn/lib/libcudnn_*.so.9")
    links = {part.with_name(part.name[:-1] + version): part.name for part in parts}
    for link, target in links.items():
        link.symlink_to(target)
    yield
    for link in links:
        link.unlink()


def changes(bench):
    """Each row: its name, a file that it needs, a change of the files, and the search path."""
    front, adv = SYSTEM_CUDNN / "libcudnn.so.9", bench.wheels / "cudnn/lib/libcudnn_adv.so.9"
    sparse, stub = bench.wheels / "cusparselt/lib", TOOLKIT / "lib64/stubs/libcuda.so"
    same, compat = contextlib.nullcontext(), TOOLKIT / "compat"
    only_front = bench.directory_with(front.name, front)
    only_stub = bench.directory_with("libcuda.so.1", stub)
    return [
        ("no change", bench.python, same, {}),
        ("system cuDNN on the path", front, same, {"after": SYSTEM_CUDNN}),
        ("the same, with versioned links", front, version_links(bench), {"after": SYSTEM_CUDNN}),
        ("only the system's front library", front, same, {"after": only_front}),
        ("libcudnn_adv deleted", adv, without(bench, [adv]), {}),
        ("cuSPARSELt deleted", sparse, without(bench, list(sparse.glob("*.so*"))), {}),
        ("compat first on the path", compat / "libcuda.so.1", same, {"before": compat}),
        ("stub first on the path", stub, same, {"before": only_stub}),
    ]


def compare(bench, row, env):
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    runs = {name: subprocess.Popen([bench.python, "-c", WORK[name]], **quiet) for name in WORK}
    reports = [bench.scan(bench.venv, "--live", level, env=env) for level in ("none", "gpu")]
    static, live = ([finding["id"] for finding in faults(report)] for report in reports)
    holds, cells = static == live, []
    for name, run in runs.items():
        works = run.wait() == 0
        verdicts = [consumers(report)[name]["verdict"] for report in reports]
        holds &= set(verdicts) <= ({"ok", "warning"} if works else {"broken"})
        cells.append(f"{name} {'works' if works else 'fails'} ({', '.join(verdicts)})")
    bench.say(holds, f"{row}: {'; '.join(cells)}", reports[-1])


def table(bench):
    print("What each framework does (its static verdict, its live verdict):")
    for row, needed, change, path in changes(bench):
        if not needed.exists():
            print(f"skip {row}: there is no {needed}")
            continue
        with change:
            compare(bench, row, bench.environment(**path))


def healthy(bench):
    for level, target in (("gpu", []), ("framework", [bench.venv])):
        report = bench.scan(*target, "--live", level)
        levels = {name: consumer["live_level"] for name, consumer in consumers(report).items()}
        holds = all(levels.get(name, level) == level for name in ("torch", "jax", "cupy"))
        bench.say(holds and not faults(report), f"--live {level}: {levels}", report)


def memory(bench):
    for left in (32, 600, 900):
        with bench.running(HOLD_MEMORY, str(left)) as holder:
            report = bench.scan(bench.venv)
        holds = [finding["id"] for finding in faults(report)] == ["gpu-memory-low"]
        bench.say(holds, f"process {holder.pid} leaves {left} MiB", report)
    with bench.running(HOLD_MEMORY, "1100"):
        report = bench.scan(bench.venv)
    holds = not faults(report) and consumers(report)["torch"]["live_level"] == "gpu"
    bench.say(holds, "a process leaves 1100 MiB, which is enough", report)


def footprint(bench):
    query = ["--query-gpu=memory.used", "--format=csv,noheader,nounits", "--id=0", "-lms", "10"]
    for level, most in (("load", 16), ("gpu", 700)):
        with subprocess.Popen(["nvidia-smi", *query], stdout=subprocess.PIPE, text=True) as watch:
            before = int(watch.stdout.readline())
            bench.scan("--live", level)
            watch.terminate()
            peak = max(map(int, watch.stdout.read().split())) - before
        bench.say(peak <= most, f"--live {level} of the whole machine took at most {peak} MiB")


def process(bench):
    with bench.running(WORK["torch"] + "print(flush=True); import sys; sys.stdin.read()") as job:
        report = bench.scan("--pid", job.pid)
    holds = consumers(report)["torch"]["verdict"] == "ok" and not faults(report)
    bench.say(holds, f"--pid of a running job: {list(consumers(report))}", report)


def timing(bench):
    commands = {
        "scan": [bench.program, "scan", bench.venv],
        "torch": [bench.python, "-c", CONVOLUTION],
    }
    seconds = {name: [] for name in commands}
    for _ in range(6):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, capture_output=True, check=True)
            seconds[name].append(time.perf_counter() - start)
    scan, torch = (statistics.median(seconds[name][1:]) for name in commands)
    text = f"scan {scan:.2f} s, import torch and a convolution {torch:.2f} s: {scan / torch:.2f}"
    bench.say(scan <= torch / 3, text)


PARTS = {
    "healthy": healthy,
    "table": table,
    "memory": memory,
    "footprint": footprint,
    "process": process,
    "time": timing,
}


def main(program=None, venv=None, *parts):
    if not venv or not set(parts) <= set(PARTS):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="cudaudit-") as scratch:
        bench = Bench(Path(program).resolve(), Path(venv).resolve(), Path(scratch))
        for part in parts or PARTS:
            PARTS[part](bench)
    return not bench.agrees


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
