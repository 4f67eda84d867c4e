"""Compares `cudaudit why` with the real ld.so on seeded random layouts."""

import os
import random
import re
from dataclasses import replace

import pytest

from support import LIBDIR, Elf

SEEDS = int(os.environ.get("CUDAUDIT_LAYOUTS", 400))
BATCH = 50  # layouts that share one base system

# A library needs only later ones, apart from an occasional cycle.
NAMES = ["libone.so.1", "libtwo.so.2", "libthree.so", "libfour.so.4"]
PROGRAM = "/w/app/bin/app"
PRIVATE = ["/w/app/lib", "/w/a", "/w/b", "/w/deep/c", "/w/lib/x86_64-linux-gnu"]
CACHED = ["/w/cached", "/w/cached2"]
DEFAULT = [LIBDIR, "/usr/lib"]
RUN_PATH_ENTRIES = [
    *PRIVATE,
    *("$ORIGIN", "$ORIGIN", "${ORIGIN}/../a", "$ORIGIN/../lib", "$ORIGIN/../b/", "$ORIGIN/.."),
    *("/w/$LIB", "/w/alias", "/w/alias/../c", "/w/absent", "w/b", ""),
]
ENVIRONMENT_ENTRIES = [*PRIVATE, "/w/${LIB}", "$ORIGIN/../lib", "/w/alias/", "/w/absent", "w/a", ""]


class Layout:
    """A program and several rival copies of its libraries, all decided by one seed."""

    def __init__(self, tree, seed):
        self.tree = tree
        self.random = random.Random(seed)
        # Most faults end the load, so only some layouts have them.
        self.fault_rate = self.random.choice([0, 0, 0.05, 0.15])

    def build(self):
        tree = self.tree
        for directory in PRIVATE + CACHED:
            tree.directory(directory)
        tree.link("/w/alias", "deep/c")
        tree.file("/etc/ld.so.conf.d/cuda.conf", "\n".join(self.random.sample(CACHED, 2)) + "\n")
        late = []
        for index, name in enumerate(NAMES):
            places = self.random.sample(PRIVATE, self.random.randint(1, 4))
            places += [d for d in CACHED + DEFAULT if self.chance(0.35)]
            places += ["/"] * self.chance(0.3)
            for directory in places:
                if self.chance(0.1):
                    late.append((directory, index))
                else:
                    self.place(directory, index)
            if self.chance(0.15):
                level = self.random.choice(["x86-64-v2", "x86-64-v2", "unheard-of"])
                directory = self.random.choice(PRIVATE + CACHED)
                tree.elf(f"{directory}/glibc-hwcaps/{level}/{name}", self.library(index))
        tree.ldconfig(self.random.choice(["new", "compat"]))
        # What follows makes the cache stale.
        for directory, index in late:
            self.place(directory, index)
        if self.chance(0.1):
            tree.remove(CACHED[0])
        tree.environment = self.environment()
        return self.program()

    def clear(self):
        self.tree.remove("/w")
        for directory in ["/", *DEFAULT]:
            for name in NAMES:
                self.tree.path(f"{directory}/{name}").unlink(missing_ok=True)

    def chance(self, probability):
        return self.random.random() < probability

    def fault(self):
        return self.chance(self.fault_rate)

    def place(self, directory, index):
        tree, name = self.tree, NAMES[index]
        path = f"{directory}/{name}"
        elf = self.library(index)
        if self.fault():
            tree.file(path, self.random.choice([b"", b"text\n" * 200, elf.build()[:40]]))
        elif self.chance(0.08):
            tree.elf(path, replace(elf, machine=self.random.choice(["aarch64", "i386"])))
        elif self.chance(0.06):
            tree.link(path, self.random.choice([name, "absent"]))
        elif self.chance(0.2):
            # $ORIGIN stays the directory of the link.
            target = f"/w/store/{self.random.getrandbits(32):x}/{name}.0"
            tree.elf(target, elf)
            tree.link(path, target)
        else:
            tree.elf(path, elf)

    def library(self, index):
        elf = Elf(NAMES[index], libc=False, node="V1", exports=[f"entry{index}"])
        if self.fault():
            elf = replace(elf, **self.random.choice([{"node": "V2"}, {"exports": ["unrelated"]}]))
        elf.needed = [name for name in NAMES[index + 1 :] if self.chance(0.4)]
        if index and self.chance(0.05):
            elf.needed.append(NAMES[index - 1])
        if index + 1 < len(NAMES) and self.chance(0.6):
            following = NAMES[index + 1]
            provider = self.random.choice([following, f"{following}@V1", f"{following}@V1"])
            elf.imports = {"" if self.fault() else provider: [f"entry{index + 1}"]}
        elf.weak_imports = ["nowhere"] * (index % 2)
        elf.nodeflib = self.chance(0.1)
        return self.with_run_paths(elf)

    def program(self):
        elf = Elf(program=True, needed=self.random.sample(NAMES, self.random.randint(0, 2)))
        elf.imports = {self.random.choice([NAMES[0], f"{NAMES[0]}@V1"]): ["entry0"]}
        self.tree.elf(PROGRAM, self.with_run_paths(elf))
        if self.chance(0.8):
            return PROGRAM
        # Unlike a library's, a program's $ORIGIN is the directory of the real file.
        self.tree.link("/w/deep/bin/app", PROGRAM)
        return "/w/deep/bin/app"

    def with_run_paths(self, elf):
        for tag in self.random.choice(
            [[], ["rpath"], ["rpath"], ["runpath"], ["rpath", "runpath"]]
        ):
            setattr(elf, tag, self.search_path(RUN_PATH_ENTRIES))
        return elf

    def search_path(self, entries, separator=":"):
        return separator.join(self.random.sample(entries, self.random.randint(1, 4)))

    def environment(self):
        variables = {}
        if self.chance(0.6):
            separator = self.random.choice(":::;")
            variables["LD_LIBRARY_PATH"] = self.search_path(ENVIRONMENT_ENTRIES, separator)
        if self.chance(0.2):
            names = self.random.sample(NAMES, self.random.randint(1, 2))
            places = [f"{self.random.choice(PRIVATE)}/" * self.chance(0.7) for _ in names]
            entries = map("".join, zip(places, names, strict=True))
            variables["LD_PRELOAD"] = self.random.choice(": ").join(entries)
        return variables


def real_loads(tree, program):
    """The (name, path) pairs that ld.so lists, up to the first name that it does not find."""
    listing = tree.run(program, env={"LD_TRACE_LOADED_OBJECTS": "1"}).stdout
    for line in listing.splitlines():
        match = re.fullmatch(r"\t(\S+)(?: => (not found|\S+))?(?: \(0x\w+\))?", line)
        if not match or re.search("linux-vdso|ld-linux", line):
            continue
        name, path = match[1], match[2] or match[1]
        yield os.path.basename(name), None if path == "not found" else tree.realpath(path)
        if path == "not found":
            return


def disagreement(tree, program):
    """Returns what the model got wrong, if anything, and whether the program starts."""
    real = tree.run(program, env={"LD_BIND_NOW": "1"})
    starts = real.status == 0
    result = tree.cudaudit("why", "--json", "--for", program)
    predicted = {(os.path.basename(load["name"]), load["path"]) for load in result.json["loads"]}
    actual = list(real_loads(tree, program))
    if missed := [load for load in actual if load not in predicted]:
        return f"ld.so has {missed}, cudaudit has {sorted(predicted, key=str)}", starts
    if result.status != (0 if starts else 1):
        return f"exit status {result.status}, but ld.so says: {real.stderr or 'nothing'}", starts
    paths = {path for name, path in predicted if name in NAMES and path}
    if starts and not real.stderr and (extra := paths - {path for _, path in actual}):
        return f"ld.so does not load {extra}", starts
    return None, starts


@pytest.mark.parametrize("first", range(0, SEEDS, BATCH))
def test_model_agrees_with_the_real_loader(tree, first):
    outcomes = set()
    for seed in range(first, first + BATCH):
        layout = Layout(tree, seed)
        program = layout.build()
        problem, starts = disagreement(tree, program)
        command = f"cudaudit why --for {program} {' '.join(map(repr, tree.root_options()))}"
        assert not problem, f"seed {seed}: {problem}\n{command}"
        outcomes.add(starts)
        layout.clear()
    assert outcomes == {True, False}, "the generator must make both sound and broken layouts"
