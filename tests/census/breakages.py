"""Chooses breakages from what a package really loaded, and keeps those that really break it.

A breakage is plain data: `steps` for a variant, another `torch` or an older `driver`, and the
`names` by which a finding can name it.
"""

import glob
import os
import re
import subprocess
import zlib
from pathlib import Path

from ..accuracy.scratch import PREFIX
from . import binaries
from .truth import attempt, cuobjdump

# For each CUDA major, the last driver of the one before.
OLDER_DRIVER = {11: "440.118.02", 12: "520.61.05", 13: "575.57.08"}
LONGEST_STUMP = 8 << 20
TRIES = 3
TORCH_PRELOADS = re.compile(r"lib(nvrtc|cudnn|cusolver|nvJitLink)")


def victims(environment, truth):
    """The CUDA libraries to break, the most telling first.

    That is one which the package's own files need. torch's come last, and only if they do, since
    their loss shows without a look at the package.
    """
    loaded = truth["loaded"]
    needed = {name for file in truth["entries"] for name in loaded[file]["needed"]}
    torchs = {name for one in loaded.values() if one["owner"] == "torch" for name in one["needed"]}
    torchs |= {name for one in loaded.values() if one["soname"] in torchs for name in one["needed"]}
    if torchs:
        # torch also preloads parts of NVIDIA's libraries that nothing links.
        torchs |= {one["soname"] for one in loaded.values() if TORCH_PRELOADS.match(one["soname"])}

    def rank(file):
        soname = loaded[file]["soname"]
        shuffled = zlib.crc32(f"{environment.package.name} {soname}".encode())
        return soname in torchs, soname not in needed, file in truth["own"], shuffled

    def is_library(file):
        soname = loaded[file]["soname"]
        return soname in needed or (binaries.NVIDIA_LIBRARY.match(soname) and soname not in torchs)

    return sorted((f for f in loaded if is_library(f) and loaded[f]["owner"] != "torch"), key=rank)


def about(kind, file, truth, steps):
    facts, path = truth["loaded"][file], Path(PREFIX, file)
    names = [path.name, facts["soname"], str(path.parent), facts["owner"]]
    return {"title": f"{kind}-{path.name}", "file": file, "steps": steps, "names": names}


def deleted(environment, file, truth):
    return about("deleted", file, truth, [{"remove": [glob.escape(f"{PREFIX}/{file}")]}])


def cut(environment, file, truth):
    size = min(binaries.loaded_size(environment.prefix / file) // 2, LONGEST_STUMP)
    return about("cut", file, truth, [{"cut": [f"{PREFIX}/{file}", size]}])


def uninstalled(environment, file, truth):
    """Removes each file of the library's distribution, and the directories that this empties."""
    owner = truth["loaded"][file]["owner"]
    mine = environment.distributions[owner]["files"]
    others = [name for name, holder in environment.owners.items() if holder != owner]
    shared = {parent for name in {os.path.dirname(n) for n in others} for parent in lineage(name)}
    tops = {next(part for part in lineage(name) if part not in shared) for name in mine}
    present = sorted(top for top in tops if (environment.prefix / top).exists())
    steps = [{"remove": [glob.escape(f"{PREFIX}/{top}") for top in present]}]
    breakage = about("uninstalled", file, truth, steps)
    breakage["title"] = f"uninstalled-{owner}"
    # A finding may as well name another library that went with it.
    lost = [one["soname"] for one in truth["loaded"].values() if one["owner"] == owner]
    breakage["names"] += lost
    return breakage


def lineage(name):
    """a, a/b and a/b/c, for a/b/c."""
    parts = name.split("/")
    return ["/".join(parts[: count + 1]) for count in range(len(parts))]


def uninstalled_or_cut(environment, file, truth):
    owner = truth["loaded"][file]["owner"]
    if owner and file not in truth["own"] and zlib.crc32(environment.package.name.encode()) % 3:
        return uninstalled(environment, file, truth)
    return cut(environment, file, truth)


def other_torch(environment, truth):
    """For a package that links torch and pins it, another minor that the cache already has."""
    if not any("libc10.so" in truth["own"][file]["needed"] for file in truth["entries"]):
        return None
    files = environment.distributions.get(environment.package.distribution, {}).get("files", [])
    texts = [(environment.prefix / f).read_text() for f in files if f.endswith("-info/METADATA")]
    if not re.search(r"^Requires-Dist: torch\b *\(?[^;\n]*(==|~=|<)", "".join(texts), re.M):
        return None
    minor = truth["versions"]["torch"].split(".")[:2]
    wheels = [path.name for path in environment.cached_wheels() if path.parent.name == "torch"]
    for version in sorted(wheel.split("-")[0] for wheel in wheels):
        if version.split(".")[:2] != minor:
            names = ["torch", environment.package.distribution]
            return {"title": f"torch-{version}", "torch": version, "names": names}
    return None


def older_driver(environment, truth):
    """For device code with its runtime linked in. No import can show this without a GPU."""
    for file in truth["entries"]:
        path = environment.prefix / file
        if not truth["own"][file]["device_code"] or not binaries.mentions(path, [b"libcuda.so"]):
            continue
        major = binaries.toolkit_major(cuobjdump(environment), path)
        tagged = re.search(r"-cu(?:da)?(1\d)", truth["own"][file]["owner"])
        if not major and tagged:
            major = int(tagged[1])
        if major in OLDER_DRIVER:
            driver = OLDER_DRIVER[major]
            names = [path.name, truth["own"][file]["owner"], environment.package.distribution]
            failure = f"its runtime is of CUDA {major}"
            return {"title": f"driver-{driver}", "driver": driver, "names": names, "why": failure}
    return None


def base_of(environment, breakage):
    """The prefix under the breakage's steps, or None if the cache no longer has its torch."""
    if "torch" not in breakage:
        return environment.prefix
    copy = environment.home / breakage["title"]
    if not copy.exists():
        subprocess.run(["cp", "-al", environment.prefix, copy], check=True)
    if environment.pip(copy, "--offline", f"torch=={breakage['torch']}"):
        return None
    return copy


def breaks(environment, truth, breakage):
    base = base_of(environment, breakage)
    if not base:
        return False
    # Opening a file that is itself gone would prove nothing.
    entries = [file for file in truth["entries"] if file != breakage.get("file")]
    steps = breakage.get("steps", [])
    if breakage["title"].startswith("cut-"):
        entries = truth["entries"]
    breakage["why"], _ = attempt(environment, breakage["title"], entries, steps, base)
    return bool(breakage["why"])


def first_real(environment, truth, make, files):
    candidates = (make(environment, file, truth) for file in files[:TRIES])
    return next((one for one in candidates if breaks(environment, truth, one)), None)


def choose(environment, truth):
    if truth["failure"]:
        return [{"title": "as-installed", "names": truth["culprits"], "why": truth["failure"]}]
    files = victims(environment, truth)
    first = first_real(environment, truth, deleted, files)
    if first:
        # Another library if there is one, and none of those whose loss did no harm.
        index = files.index(first["file"])
        files = [*files[index + 1 : index + TRIES], first["file"]]
        chosen = [first, first_real(environment, truth, uninstalled_or_cut, files)]
    else:
        own = first_real(environment, truth, cut, truth["entries"])
        chosen = [older_driver(environment, truth), own]
    swap = other_torch(environment, truth)
    if swap and breaks(environment, truth, swap):
        chosen.append(swap)
    return [breakage for breakage in chosen if breakage]
