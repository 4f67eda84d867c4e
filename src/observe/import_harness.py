"""Runs the Python operations of a probe's script, and leaves the rest to the probe.

It is given to the audited interpreter with -c, and speaks as protocol.h describes.
"""

import sys

# The working directory is no part of the installation.
sys.path[:] = [entry for entry in sys.path if entry]

import errno  # noqa: E402
import os  # noqa: E402

TYPE_CHECKING = False  # importing `typing` would run more before the package
if TYPE_CHECKING:
    from typing import Any

ANSWER_FD, SCRIPT_FD, PROBE_FD = 3, 4, 5
FIELDS = 4
LONGEST_TEXT = 4000
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
# For each audit event that changes a file, the argument that names it.
CHANGED_ARGUMENT = {
    "open": 0,
    "os.mkdir": 0,
    "os.remove": 0,
    "os.rmdir": 0,
    "os.chmod": 0,
    "os.rename": 1,
    "os.link": 1,
    "os.symlink": 1,
}


def say(kind: str, number: int, text: str = "") -> None:
    text = text.replace("\n", " ")[:LONGEST_TEXT]
    os.write(ANSWER_FD, os.fsencode(f"{kind} {number} {text}\n"))


def describe(error: BaseException) -> str:
    """The exception and those behind it, with tabs between them."""
    parts: list[str] = []
    link: BaseException | None = error
    while link and len(parts) < 4:
        words = " ".join(str(link).split())
        if len(words) > LONGEST_TEXT // 4:
            words = words[: LONGEST_TEXT // 8] + " ... " + words[-LONGEST_TEXT // 8 :]
        parts.append(type(link).__name__ + (": " + words if words else ""))
        link = link.__cause__ or link.__context__
    return "\t".join(parts)


def say_opened(number: int, trace: bytes) -> None:
    """Each dlopen in the loader's trace, with the last name that it looked for."""
    attempts = []
    for line in os.fsdecode(trace).splitlines():
        name, _, how = line.partition("\tfile=")[2].partition(" [0];  ")
        if how.startswith("dynamically loaded by"):
            attempts.append([name, name])
        elif how.startswith("needed by") and attempts and "relocation dependency" not in how:
            attempts[-1][1] = name
    for attempt in attempts:
        say("O", number, "\t".join(attempt))


def say_mapped(number: int) -> None:
    with open("/proc/self/maps", "rb") as maps:
        paths = {line[line.index(b"/") : -1] for line in maps if b"/" in line and b".so" in line}
    for path in sorted(paths):
        say("M", number, os.fsdecode(path))


def protect_environment() -> None:
    """Python code then finds the installation read-only, as another user would."""
    places = tuple(os.path.realpath(place) + "/" for place in [sys.prefix, *sys.path])
    scratch = os.path.realpath(os.environ["HOME"]) + "/"

    def refuse_changes(event: str, arguments: "tuple[Any, ...]") -> None:
        if event not in CHANGED_ARGUMENT:
            return
        path = arguments[CHANGED_ARGUMENT[event]]
        if isinstance(path, int) or (event == "open" and not arguments[2] & WRITING):
            return
        path = os.path.realpath(os.fsdecode(path))
        if event == "os.mkdir" and os.path.isdir(path):
            return
        if path.startswith(places) and not path.startswith(scratch):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), path)

    if hasattr(sys, "addaudithook"):  # from Python 3.8
        sys.addaudithook(refuse_changes)


def main() -> None:
    # What the package starts is not traced.
    trace_path = os.environ.pop("LD_DEBUG_OUTPUT") + "." + str(os.getpid())
    del os.environ["LD_DEBUG"]
    trace = os.open(trace_path, os.O_RDONLY)
    fields = os.fsdecode(os.pread(SCRIPT_FD, os.fstat(SCRIPT_FD).st_size, 0)).split("\0")
    operations = [fields[i : i + FIELDS] for i in range(0, len(fields) - 1, FIELDS)]
    names = {"os": os}
    protect_environment()
    has_failed = False
    for number, (kind, flags, _, code) in enumerate(operations):
        if kind != "i" or (number and has_failed != ("f" in flags)):
            continue
        say("B", number)
        try:
            exec(code, names)
            say("D", number)
        except BaseException as error:
            say("F", number, describe(error))
            has_failed = has_failed or number == 0
        say_opened(number, os.read(trace, os.fstat(trace).st_size))
        say_mapped(number)
    say("E", len(operations))
    if not has_failed and operations[-1][0] != "i":
        import ctypes

        ctypes.CDLL("/proc/self/fd/" + str(PROBE_FD)).probe_run()


try:
    main()
finally:
    os._exit(0)
