"""cuDNN 7, and cuDNN 8 and 9 with a front library that opens its parts as the real one does."""

from dataclasses import replace

from ..elf import Elf
from ..steps import step
from .cuda import Release, install, numbers, property_getter, returns

# Each part with the parts that it is linked against. The first holds the version getters.
PARTS = {
    8: {
        "ops_infer": [],
        "ops_train": ["ops_infer"],
        "cnn_infer": ["ops_infer"],
        "cnn_train": ["ops_infer", "ops_train", "cnn_infer"],
        "adv_infer": ["ops_infer"],
        "adv_train": ["ops_infer", "ops_train", "adv_infer"],
    },
    9: {
        "graph": [],
        "ops": ["graph"],
        "cnn": ["ops", "graph"],
        "adv": ["ops", "graph"],
        "heuristic": ["graph"],
        "engines_precompiled": ["graph"],
        "engines_runtime_compiled": ["graph"],
    },
}
OPENED_BY_GRAPH = ("heuristic", "engines_precompiled", "engines_runtime_compiled")
VERSION_OBJECTS = {
    **{part: f"cudnn_{part}_version" for part in ("ops_infer", "ops_train", "cnn_infer")},
    **dict.fromkeys(("adv_infer", "adv"), "cudnn_adv_infer_version"),
    "ops": "cudnn_ops_infer_version",
    "graph": "cudnn_graph_version",
}

_OPEN_PART = {
    8: r"""
    __attribute__((noipa)) static void *entry(const char *name, const char *symbol) {
        void *part = dlopen(name, RTLD_NOW);
        if (!part) {
            dprintf(2, "Could not load library %s. Error: %s\n", name, dlerror());
            abort();
        }
        return dlsym(part, symbol);
    }
    """,
    9: r"""
    __attribute__((noipa)) static void *entry(const char *bare, const char *symbol) {
        char names[4][80];
        snprintf(names[0], 80, "%s.%d.%d.%d", bare, MAJOR, MINOR, PATCH);
        snprintf(names[1], 80, "%s.%d.%d", bare, MAJOR, MINOR);
        snprintf(names[2], 80, "%s.%d", bare, MAJOR);
        snprintf(names[3], 80, "%s", bare);
        for (int i = 0; i < 4; i++) {
            void *part = dlopen(names[i], RTLD_NOW);
            if (part)
                return dlsym(part, symbol);
        }
        dprintf(2, "Unable to load any of {%s, %s, %s, %s}\n", names[0], names[1], names[2], bare);
        abort();
    }
    """,
}


class Cudnn:
    """One build of cuDNN."""

    def __init__(self, version, cuda):
        self.major, self.minor, self.patch = self.number = numbers(version)[:3]
        self.version = ".".join(map(str, self.number))
        self.build = (*numbers(version), 1)[3]
        self.release = Release(cuda)
        self.parts = PARTS.get(self.major, {})
        self.soname = f"libcudnn.so.{self.major}"

    def front(self) -> Elf:
        if not self.parts:
            code, sections = self._getters(), self.release.device_code()
            return Elf(self.soname, node=self.soname, code=code, sections=sections)
        base = next(iter(self.parts))
        code = self._opener()
        for getter in ("Create", "GetVersion", "GetCudartVersion", "GetProperty"):
            code += self._trampoline(f"cudnn{getter}", base)
        for part in self.parts:
            if part not in OPENED_BY_GRAPH:
                code += self._trampoline(_check_name(part), part, first=base)
        return Elf(self.soname, node=self.soname, code=code, runpath="$ORIGIN")

    def part(self, name) -> Elf:
        soname = self._part_soname(name)
        elf = Elf(soname, node=soname, runpath="$ORIGIN", exports=[self._private_symbol(name)])
        elf.imports = {
            "{0}@{0}".format(self._part_soname(other)): self._symbols_used(name, other)
            for other in self.parts[name]
        }
        elf.code = self._version_check(name)
        elf.strings = self._strings(name)
        if not self.parts[name]:
            elf.code += self._getters()
        if name in ("graph", "cnn_infer"):
            elf.needed = ["libz.so.1"]
        if name == "ops_infer" and self.number < (8, 5):
            elf.needed = [self.release.soname("cublas"), self.release.soname("cublasLt")]
        if name in ("ops", "ops_infer"):
            elf.sections = self.release.device_code()
        return elf

    def header(self):
        names = ("MAJOR", "MINOR", "PATCHLEVEL")
        return "".join(f"#define CUDNN_{n} {v}\n" for n, v in zip(names, self.number, strict=True))

    def _part_soname(self, part):
        return f"libcudnn_{part}.so.{self.major}"

    def _private_symbol(self, part):
        """The parts share C++ symbols that change from one minor release to the next."""
        name = f"{part}_{self.major}_{self.minor}"
        return f"_ZN5cudnn{len(name)}{name}Ev"

    def _symbols_used(self, user, provider):
        # The real adv part loads beside another release, and only its check notices.
        symbols = [] if user == "adv" else [self._private_symbol(provider)]
        if provider == self.parts[user][0] and user not in OPENED_BY_GRAPH:
            symbols.append(VERSION_OBJECTS[provider])
        return symbols

    def _version_check(self, part):
        if part in OPENED_BY_GRAPH:
            return ""
        packed = self.major << 16 | self.minor << 8 | self.patch
        code = f"const int {VERSION_OBJECTS[part]} = {packed};\n" if part in VERSION_OBJECTS else ""
        if not self.parts[part]:
            return code + returns(_check_name(part), 0)
        other = VERSION_OBJECTS[self.parts[part][0]]
        return f"""{code}
        extern const int {other};
        __attribute__((noipa)) static int differs(void) {{ return {other} != {packed}; }}
        int {_check_name(part)}(void) {{ return differs() ? {1002 if self.major > 8 else 14} : 0; }}
        """

    def _getters(self):
        scale = 10000 if self.major > 8 else 1000
        code = returns("cudnnGetVersion", self.major * scale + self.minor * 100 + self.patch)
        code += returns(
            "cudnnGetCudartVersion", self.release.major * 1000 + self.release.minor * 10
        )
        code += property_getter("cudnnGetProperty", *self.number)
        return code + returns("cudnnCreate", 1001 if self.major > 8 else 1)

    def _strings(self, part):
        strings = []
        if not self.parts[part]:
            strings.append("cudnn_version_{}_{}_{}_{}_".format(*self.number, self.build))
        if part == "graph":
            strings += [f"libcudnn_{name}.so" for name in OPENED_BY_GRAPH]
            strings.append(self.release.soname("nvrtc"))
        if part in ("ops_infer", "adv", "engines_precompiled"):
            strings.append(self.release.soname("cublasLt"))
        if part.startswith("engines"):
            strings.append("cudnn_version != ({} * 10000 + {} * 100 + {})".format(*self.number))
        if part == "cnn_infer":
            strings.append("libcuda.so")
        return strings

    def _opener(self):
        if self.major == 8:
            return _OPEN_PART[8]
        macros = "#define MAJOR {}\n#define MINOR {}\n#define PATCH {}\n".format(*self.number)
        return macros + _OPEN_PART[9]

    def _trampoline(self, function, part, first=None):
        def look_up(name):
            return f'entry("libcudnn_{name}.so{".8" if self.major == 8 else ""}", "{function}")'

        before = f"{look_up(first)};" if first else ""
        call = f"((long (*)(long, long)){look_up(part)})(a, b)"
        return f"long {function}(long a, long b) {{ {before} return {call}; }}\n"


def _check_name(part):
    return f"cudnn{part.title().replace('_', '')}VersionCheck"


@step
def cudnn(tree, version, cuda, directory, only=None, links=True, include=None, **part_overrides):
    """cuDNN in one directory. `only` names parts, or `front`; the overrides are fields of Elf."""
    build = Cudnn(version, cuda)
    for name in only or ["front", *build.parts]:
        elf = build.front() if name == "front" else replace(build.part(name), **part_overrides)
        install(tree, directory, elf, build.version if links else None)
    if include:
        tree.file(f"{include}/{'cudnn_version.h' if build.parts else 'cudnn.h'}", build.header())
    if include and build.parts:
        tree.file(f"{include}/cudnn.h", '#include "cudnn_version.h"\n')


@step
def cudnn_version_links(tree, directory, version):
    """Gives each part of a cuDNN 9 wheel the name that the front library asks for first."""
    for part in PARTS[9]:
        tree.link(f"{directory}/libcudnn_{part}.so.{version}", f"libcudnn_{part}.so.9")
