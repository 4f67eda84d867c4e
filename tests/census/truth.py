"""Finds out what a package really loads, and whether it loads. It knows nothing of cudaudit."""

import re
import shlex
from pathlib import Path

from ..accuracy.scratch import PREFIX
from . import binaries
from .environment import LeftOut

IMPORTER = Path(__file__).resolve().with_name("importer.py")
TIME_LIMIT = 300
TIMED_OUT = 124
DRIVER = [
    {"put": ["/usr/local/driver", "parts/driver:cuda-compat/lib*"]},
    {"put_as": ["/usr/local/driver/libnvidia-ml.so.1", "parts/nvml:targets/*/lib/stubs/*-ml.so"]},
    {"ldconfig": ["/usr/local/driver"]},
]
TORCH = re.compile(r"lib(torch|c10)")
# The group is what a finding has to name.
LOADER_ERROR = re.compile(
    r"([^\s:'\"]+): cannot open shared object file"
    r"|([^\s:'\"]+): undefined symbol"
    r"|([^\s:'\"]+): version `[^']+' not found"
)


def last_words(result):
    """The loader's complaints, since the first may be the cause of the last; else the last line."""
    lines = (result["stdout"] + result["stderr"]).strip().splitlines()
    lines = [line for line in lines if LOADER_ERROR.search(line)] or lines[-1:]
    return f"exit status {result['status']}: {' | '.join(dict.fromkeys(lines))[:1000]}"


def run_program(variant, program):
    name, *arguments = shlex.split(program)
    trace = ["env", "LD_DEBUG=files", "LD_DEBUG_OUTPUT=trace", f"{PREFIX}/{name}", *arguments]
    result = variant.run("timeout", str(TIME_LIMIT), *trace)
    text = "".join(path.read_text() for path in variant.layer("home").glob("trace.*"))
    # Without a GPU a program may well end with an error of its own, but it did load.
    if 0 < result["status"] < TIMED_OUT and not LOADER_ERROR.search(result["stderr"]):
        result["status"] = 0
    return result, [f"{PREFIX}/{name}", *re.findall(r"calling init: (.*)", text)]


def run_import(variant, statement, entries):
    python = variant.python
    if not statement:
        python = "/usr/bin/python3"
    files = [f"{PREFIX}/{file}" for file in entries]
    result = variant.run("timeout", str(TIME_LIMIT), python, "-P", IMPORTER, statement, *files)
    if result["status"]:
        return result, []
    return result, variant.layer("home/mapped").read_text().splitlines()


def attempt(environment, title, entries, steps=(), base=None):
    """Loads the package, with a driver. Returns the failure or None, and the files it mapped."""
    package = environment.package
    variant = environment.variant(f"truth-{title}", [*DRIVER, *steps], base)
    if package.program:
        result, paths = run_program(variant, package.program)
    else:
        result, paths = run_import(variant, package.statement, entries)
    if result["status"] == TIMED_OUT:
        raise LeftOut(f"does not load within {TIME_LIMIT} seconds")
    if result["status"]:
        return last_words(result), []
    return None, sorted({environment.relative(path) for path in paths} - {None})


def cuda_files(environment, files):
    described = {file: binaries.describe(environment.prefix / file) for file in files}
    return {
        file: {**facts, "owner": environment.owners.get(file)}
        for file, facts in described.items()
        if facts
    }


def named_entries(environment):
    entries = []
    for pattern in environment.package.entry.split():
        paths = sorted(environment.prefix.glob(pattern.replace("SITE", "lib/*/site-packages")))
        if not paths:
            raise LeftOut(f"has no file {pattern}")
        entries.append(str(paths[0].resolve().relative_to(environment.prefix)))
    return entries


def loader_culprits(environment, failure):
    """The files that a fresh install's failure is about, if that failure can be scored."""
    names = [Path(found[found.lastindex]).name for found in LOADER_ERROR.finditer(failure)]
    if not names:
        raise LeftOut(f"does not import, with no error from the loader: {failure}")
    if any(map(binaries.DRIVER_LIBRARY.match, names)) or re.search(r"symbol: cu[A-Z]", failure):
        raise LeftOut(f"needs more of a driver than the truth run has: {failure}")
    installed = {Path(file).name for file in environment.owners}
    first = names[0]
    if not (first in installed or binaries.NVIDIA_LIBRARY.match(first) or TORCH.match(first)):
        raise LeftOut(f"needs a system library that is not CUDA's: {failure}")
    return names


def open_lazy_part(environment, own):
    """For an import that loads none of its CUDA code, opens the largest such library after it."""
    libraries = [file for file in own if ".so" in Path(file).name]
    if not libraries:
        raise LeftOut("has CUDA code only in programs, and names none")
    entry = max(libraries, key=lambda file: (environment.prefix / file).stat().st_size)
    failure, mapped = attempt(environment, "lazy", [entry])
    if failure:
        raise LeftOut(f"needs an entry, since {Path(entry).name} does not load alone: {failure}")
    return mapped


def observe(environment):
    """The truth about a fresh install."""
    package = environment.package
    files = [file for file, owner in environment.owners.items() if package.includes(owner)]
    own = cuda_files(environment, files)
    if not own:
        raise LeftOut("holds no native code that uses CUDA")
    truth = {"versions": environment.versions(), "own": own, "loaded": {}, "entries": []}
    truth["failure"], mapped = attempt(environment, "fresh", named_entries(environment))
    if truth["failure"]:
        truth["culprits"] = loader_culprits(environment, truth["failure"])
    else:
        if not own.keys() & mapped and not package.consumer:
            mapped = open_lazy_part(environment, own)
        truth["loaded"] = cuda_files(environment, mapped)
        truth["entries"] = [file for file in mapped if file in own]
    with_code = [file for file in truth["entries"] or own if own[file]["device_code"]]
    paths = [environment.prefix / file for file in with_code]
    truth["gpu"] = binaries.fitting_gpu(cuobjdump(environment), paths)
    return truth


def cuobjdump(environment):
    return environment.real / "parts/cuobjdump/bin/cuobjdump"
