"""Holds cudaudit's verdicts to what the frameworks really do, on a machine with one GPU.

Usage: python3 gpu_table.py CUDAUDIT VENV [PART...]

VENV holds torch, JAX and the cuDNN 9 wheel. Every change is made in a scratch copy of it, or by a
variable. The parts are healthy, table, visible, kernels, memory, footprint, process and time; the
default is all. `kernels` also tries each wheel in $EXTRA_WHEELS: a package of FIRST_KERNELS, or
another NumPy for numba-cuda.
It fills the first GPU's memory for some seconds, so run it only where nobody else needs that GPU.
It needs only Python's own library, and exits with 1 if anything disagrees.
"""

import contextlib
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib import metadata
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
# With a foreign heuristic, torch convolves but cannot go on to this.
TRAINING = """
import torch
x = torch.randn(2, 8, 32, 32).cuda()
(x @ x).sum().item()
torch.nn.Conv2d(8, 8, 3).cuda()(x).sum().backward()
torch.nn.Conv2d(8, 8, 3).cuda().half()(x.half()).sum().item()
torch.nn.BatchNorm2d(8).cuda()(x).sum().item()
"""
# Other work than cudaudit's own trials do.
FIRST_KERNELS = {
    "torch": CONVOLUTION + "torch.nn.BatchNorm2d(8).cuda()(x).sum().item()",
    "jax": WORK["jax"],
    "cupy": "import cupy; x = cupy.arange(64.0).reshape(8, 8); float((x @ x).sum())",
    "numba_cuda": """
import numpy
from numba import cuda
@cuda.jit
def count(x):
    cuda.atomic.add(x, 0, 1)
x = numpy.zeros(1)
count[4, 64](x)
assert x[0] == 256
""",
    "triton": """
import torch, triton, triton.language as tl
@triton.jit
def fill(x):
    tl.store(x + tl.program_id(0), 7)
x = torch.zeros(4, device="cuda")
fill[(4,)](x)
assert x.sum().item() == 28
""",
    "torchvision": """
import torch, torchvision
torchvision.ops.roi_align(torch.ones(1, 1, 8, 8).cuda(), [torch.ones(1, 4).cuda()], 2).cpu()
""",
    "torchaudio": """
import torch, torchaudio
torchaudio.functional.lowpass_biquad(torch.rand(1, 800).cuda(), 8000, 400).cpu()
""",
    "bitsandbytes": """
import torch, bitsandbytes
bitsandbytes.nn.Linear4bit(64, 64).cuda()(torch.ones(2, 64).cuda()).cpu()
""",
    "ctranslate2": """
import ctranslate2 as c, numpy
x = numpy.ones(8, "float16")
c.StorageView.from_array(x).to_device(c.Device.cuda).to(c.DataType.float32).to_device(c.Device.cpu)
import ctypes; ctypes.CDLL("libcublas.so.12")  # as its first matrix product does
""",
}
START_CUDA = 'import ctypes, sys; sys.exit(ctypes.CDLL("libcuda.so.1").cuInit(0))'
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
PRINTING = threading.Lock()


class Bench:
    """A copy of the environment, made of hard links where possible, so no file may be written."""

    def __init__(self, program, venv, parent, agreements):
        self.program, self.agreements = program, agreements
        self.scratch = Path(tempfile.mkdtemp(dir=parent))
        self.venv = self.scratch / "venv"
        if subprocess.run(["cp", "-al", venv, self.venv], capture_output=True).returncode:
            shutil.rmtree(self.venv, ignore_errors=True)
            subprocess.run(["cp", "-a", venv, self.venv], check=True)
        self.python = self.venv / "bin/python"
        (self.wheels,) = self.venv.glob("lib/python*/site-packages/nvidia")

    def changed(self, change):
        if not change:
            return self
        bench = Bench(self.program, self.venv, self.scratch, self.agreements)
        change(bench)
        return bench

    def discard(self):
        """Each row does this for its copy, since removing them all in turn is slow."""
        subprocess.run(["rm", "-rf", self.scratch], check=True)

    def environment(self, before=None, after=None, **variables):
        entries = [before, os.environ.get("LD_LIBRARY_PATH"), after]
        path = ":".join(str(entry) for entry in entries if entry)
        own = {"LD_LIBRARY_PATH": path, "XLA_PYTHON_CLIENT_PREALLOCATE": "false"}
        own["TRITON_CACHE_DIR"] = tempfile.mkdtemp(dir=self.scratch)
        return os.environ | own | variables

    def start(self, code, env):
        """From a file, since Triton reads a kernel's source."""
        script = Path(tempfile.mkdtemp(dir=self.scratch)) / "work.py"
        script.write_text(code)
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([self.python, script], env=env, **quiet)

    def scan(self, *arguments, env=None):
        command = [self.program, "scan", "--json", *map(str, arguments)]
        return json.loads(subprocess.run(command, env=env, capture_output=True).stdout)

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
        self.agreements.append(holds)
        lines = [f"{'ok  ' if holds else 'FAIL'} {text}"]
        for finding in faults(report) if report else []:
            lines.append(f"  {finding['severity']}[{finding['id']}] {finding['message']}")
            lines.append(f"    {finding['evidence']}, {finding['live']}: {finding['live_note']}")
            for detail in finding["details"] if finding["id"] == "probe-failed" else []:
                lines.append(f"    {detail['path']}: {detail['why']}")
        lines += [f"  note: {note['message']}" for note in (report["notes"] if report else [])]
        with PRINTING:
            print("\n     ".join(lines), flush=True)


def faults(report):
    return [finding for finding in report["findings"] if finding["severity"] != "info"]


def consumers(report):
    return {consumer["name"]: consumer for consumer in report["consumers"]}


def in_parallel(function, items, workers):
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(function, items))


@dataclass
class Row:
    name: str
    needs: Path = Path("/")
    change: object = None  # a function, which is given a copy of its own
    env: dict = field(default_factory=dict)
    work: dict = field(default_factory=lambda: WORK)
    names: tuple = ()  # words that each report must have
    needs_a_call: bool = False  # without one, a failure is only a warning


def without(pattern):
    def change(bench):
        for path in list(bench.wheels.glob(pattern)):
            path.unlink()

    return change


def without_part(name):
    return without(f"cudnn/lib/libcudnn_{name}.so.9")


def version_links(bench):
    (record,) = bench.wheels.parent.glob("nvidia_cudnn_cu*.dist-info")
    version = ".".join(record.name.split("-")[1].split(".")[:3])
    for part in list(bench.wheels.glob("cudnn/lib/libcudnn_*.so.9")):
        part.with_name(part.name[:-1] + version).symlink_to(part.name)


def rows(bench):
    front, compat = SYSTEM_CUDNN / "libcudnn.so.9", TOOLKIT / "compat"
    stub, lt_stub = TOOLKIT / "lib64/stubs/libcuda.so", TOOLKIT / "lib64/stubs/libcublasLt.so"
    only_front = bench.directory_with(front.name, front)
    only_stub = bench.directory_with("libcuda.so.1", stub)
    only_lt_stub = bench.directory_with("libcublasLt.so.13", lt_stub)
    force, disable = "CUDA_FORCE_PTX_JIT", "CUDA_DISABLE_PTX_JIT"
    parts = ("graph", "ops", "cnn", "adv", "engines_precompiled", "engines_runtime_compiled")
    return [
        Row("no change"),
        Row("system cuDNN on the path", front, env={"after": SYSTEM_CUDNN}),
        Row("the same, with versioned links", front, version_links, {"after": SYSTEM_CUDNN}),
        Row("only the system's front library", front, env={"after": only_front}),
        *(Row(f"libcudnn_{part} deleted", front, without_part(part)) for part in parts),
        Row(
            "libcudnn_heuristic deleted",
            front,
            without_part("heuristic"),
            work=WORK | {"torch": TRAINING},
        ),
        Row("cuSPARSELt deleted", bench.wheels / "cusparselt", without("cusparselt/lib/*.so*")),
        Row("compat first on the path", compat / "libcuda.so.1", env={"before": compat}),
        Row("stub first on the path", stub, env={"before": only_stub}),
        Row("cuBLASLt's stub on the path", lt_stub, env={"before": only_lt_stub}),
        Row("PTX forced and disabled", env={force: "1", disable: "1"}, names=(force, disable)),
        Row("PTX forced", env={force: "1"}, names=(force,), needs_a_call=True),
        Row("PTX disabled", env={disable: "1"}),
        Row("CUDA_VISIBLE_DEVICES=0-3", env={"CUDA_VISIBLE_DEVICES": "0-3"}),
    ]


def compare(bench, row):
    if not row.needs.exists():
        print(f"skip {row.name}: there is no {row.needs}")
        return
    bench = bench.changed(row.change)
    env = bench.environment(**row.env)
    runs = {name: bench.start(code, env) for name, code in row.work.items()}
    reports = [bench.scan(bench.venv, "--live", level, env=env) for level in ("none", "gpu")]
    static, live = (sorted(finding["id"] for finding in faults(report)) for report in reports)
    holds, cells = static == live, []
    holds &= all(word in str(faults(report)) for word in row.names for report in reports)
    for name, run in runs.items():
        works = run.wait() == 0
        verdicts = [consumers(report)[name]["verdict"] for report in reports]
        if works:
            holds &= set(verdicts) <= {"ok", "warning"}
        else:
            holds &= verdicts == ["warning" if row.needs_a_call else "broken", "broken"]
        cells.append(f"{name} {'works' if works else 'fails'} ({', '.join(verdicts)})")
    bench.say(holds, f"{row.name}: {'; '.join(cells)}", reports[-1])
    if row.change:
        bench.discard()


def table(bench):
    print("What each framework does (its static verdict, its live verdict):")
    in_parallel(lambda row: compare(bench, row), rows(bench), 10)


def visible(bench):
    query = ["nvidia-smi", "--query-gpu=uuid", "--format=csv,noheader", "--id=0"]
    uuid = subprocess.check_output(query, text=True).strip()
    values = ["", "0", "0 1", "0;1", "0-3", "0x1", "00", "01", "+0", "-0", "-1", " 0", "0.5", ",0"]
    values += ["0,", "0,,0", "0,1,0", "0, 0", "0,00", "0 0", "0 1,0", "1 0", "1,0", '"0"', "all"]
    values += ["4294967296", "18446744073709551616", "GPU-", uuid[:5], uuid[4:], uuid[:8] + "zz"]
    values += [uuid, uuid.upper(), uuid.lower(), f" {uuid}", f"{uuid};1", f"{uuid[:12]} "]
    values += [f"GPU-{uuid[4:].replace('-', '')}", f"{uuid},{uuid[:10]}", f"{uuid},0", f"0,{uuid}"]

    def agrees(value):
        env = bench.environment(CUDA_VISIBLE_DEVICES=value)
        status = bench.start(START_CUDA, env).wait()
        said = [
            finding["message"] for finding in faults(bench.scan(bench.venv, "--static", env=env))
        ]
        return len(said) == 1 and f"error {status}" in said[0] if status else not said

    wrong = [
        v for v, holds in zip(values, in_parallel(agrees, values, 8), strict=True) if not holds
    ]
    bench.say(not wrong, f"{len(values)} values of CUDA_VISIBLE_DEVICES; misjudged: {wrong}")


def uninstall(bench, pattern):
    for path in list(bench.wheels.parent.glob(pattern)):
        if path.is_dir():
            shutil.rmtree(path)


def compare_kernel(bench, name, wheel=None, **variables):
    """The trials run one after another, so each package gets a copy without the others."""

    def change(copy):
        if wheel:
            uninstall(copy, wheel.name.split("-")[0] + "[-.]*")
            uninstall(copy, wheel.name.split("-")[0])
            with zipfile.ZipFile(wheel) as archive:
                archive.extractall(copy.wheels.parent)
        for other in set(FIRST_KERNELS) - {name, "torch"}:
            uninstall(copy, f"{other}*")

    bench = bench.changed(change)
    env = bench.environment(**variables)
    run = bench.start(FIRST_KERNELS[name], env)
    report = bench.scan(bench.venv, "--live", "framework", env=env)
    works, consumer = run.wait() == 0, consumers(report)[name]
    failures = [
        f["consumer"]
        for f in faults(report)
        if f["id"] in ("probe-failed", "toolchain-missing") or f["severity"] == "error"
    ]
    holds = consumer["live_level"] == "framework" and failures == ([] if works else [name])
    holds &= (consumer["verdict"] == "broken") == (not works and name != "triton")
    given = [wheel.name] if wheel else [f"{key}={value}" for key, value in variables.items()]
    what = " with ".join([name, *given])
    bench.say(holds, f"{what} {'works' if works else 'fails'} ({consumer['verdict']})", report)
    bench.discard()


def kernels(bench):
    print("What each package's first kernel does (its verdict with --live framework):")
    cases = [{"name": name} for name in FIRST_KERNELS if (bench.wheels.parent / name).exists()]
    cases.append({"name": "triton", "CC": "/nonexistent"})
    for wheel in Path(os.environ.get("EXTRA_WHEELS", bench.scratch)).glob("*.whl"):
        name = wheel.name.split("-")[0]
        cases.append({"name": "numba_cuda" if name == "numpy" else name, "wheel": wheel})
    in_parallel(lambda case: compare_kernel(bench, **case), cases, len(cases))


def healthy(bench):
    report = bench.scan()
    levels = {name: consumer["live_level"] for name, consumer in consumers(report).items()}
    holds = all(levels.get(name, "gpu") == "gpu" for name in ("torch", "jax", "cupy"))
    bench.say(holds and not faults(report), f"the whole machine: {levels}", report)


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


def keep_only_torch(bench):
    """Leaves what `pip install torch` brings."""
    site = bench.wheels.parent
    others = {normal(each.name): each for each in metadata.distributions(path=[str(site)])}
    wanted = ["torch", *(name for name in others if name.startswith("nvidia-"))]
    for name in wanted:
        requires = others.pop(name).requires or [] if name in others else []
        wanted += [
            normal(re.match(r"[\w.-]+", each)[0]) for each in requires if "extra" not in each
        ]
    for path in [site / file for each in others.values() for file in each.files]:
        path.unlink(missing_ok=True)
    subprocess.run(
        ["find", site, "-name", "__pycache__", "-prune", "-exec", "rm", "-r", "{}", "+"], check=True
    )
    subprocess.run(["find", site, "-type", "d", "-empty", "-delete"], check=True)


def normal(name):
    return re.sub(r"[_.]", "-", name.lower())


def timing(bench):
    """Each framework with libraries of its own takes a context of its own, in turn."""
    alone = bench.changed(keep_only_torch)
    commands = {
        "alone": [bench.program, "scan", alone.venv],
        "all": [bench.program, "scan", bench.venv],
        "torch": [bench.python, "-c", CONVOLUTION],
    }
    seconds = {name: [] for name in commands}
    for _ in range(6):
        for name, command in commands.items():
            start = time.perf_counter()
            subprocess.run(command, capture_output=True, check=True)
            seconds[name].append(time.perf_counter() - start)
    *scans, torch = (statistics.median(seconds[name][1:]) for name in commands)
    for title, scan, share in zip(("torch alone", "all frameworks"), scans, (6, 3), strict=True):
        text = f"scan of {title} {scan:.2f} s, import torch and a convolution {torch:.2f} s"
        bench.say(scan <= torch / share, f"{text}: {scan / torch:.2f}")
    alone.discard()


PARTS = {
    "healthy": healthy,
    "table": table,
    "visible": visible,
    "kernels": kernels,
    "memory": memory,
    "footprint": footprint,
    "process": process,
    "time": timing,
}


def main(program=None, venv=None, *parts):
    if not venv or not set(parts) <= set(PARTS):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="cudaudit-") as scratch:
        bench = Bench(Path(program).resolve(), Path(venv).resolve(), scratch, [])
        for part in parts or PARTS:
            start = time.perf_counter()
            PARTS[part](bench)
            print(f"({part} took {time.perf_counter() - start:.0f} s)", flush=True)
    return not all(bench.agreements)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
