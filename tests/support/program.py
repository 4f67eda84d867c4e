"""Runs the program under test and reads its answer."""

import functools
import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import sandbox
from .elf import REPOSITORY

PROGRAM = Path(os.environ.get("CUDAUDIT", REPOSITORY / "build/cudaudit")).resolve()
HANG_LIMIT = 120  # seconds; only there so that a hang ends as a failure
SANITIZER_REPORTS = (
    "ERROR: AddressSanitizer",
    "ERROR: LeakSanitizer",
    ": runtime error: ",
    "ThreadSanitizer",
)


@dataclass
class Result:
    """What a command printed, and its exit status."""

    status: int
    stdout: str
    stderr: str

    @functools.cached_property
    def json(self):
        assert self.stdout.startswith("{"), f"no JSON; exit status {self.status}: {self.stderr}"
        return json.loads(self.stdout)

    def findings(self, *severities, **fields):
        """The findings with one of these severities (default: any) and these values."""
        return [
            finding
            for finding in _having(self.json["findings"], fields)
            if not severities or finding["severity"] in severities
        ]

    @property
    def faults(self):
        """The warnings and errors."""
        return self.findings("warning", "error")

    def consumer(self, name, **fields):
        """The one consumer with this name and these values."""
        matches = _having(self.json["consumers"], {"name": name, **fields})
        assert len(matches) == 1, f"{len(matches)} consumers match {name} {fields}\n{self}"
        return matches[0]

    def library(self, path):
        """The one entry of `libraries` for this file."""
        matches = _having(self.json["libraries"], {"path": str(path)})
        assert len(matches) == 1, f"{path} is listed {len(matches)} times"
        return matches[0]

    def __repr__(self):
        try:
            report = json.loads(self.stdout)
            lines = [f"{c['name']}: {c['verdict']}" for c in report["consumers"]]
            lines += map(json.dumps, report["findings"] + report.get("notes", []))
        except (ValueError, KeyError):
            lines = [self.stdout]
        return "\n".join([f"exit status {self.status}", *lines, self.stderr]).strip()


def actions_of(finding, *kinds):
    """The actions of these kinds, in all the remedies of a finding."""
    actions = [action for remedy in finding["remedies"] for action in remedy["actions"]]
    return [action for action in actions if action["kind"] in kinds]


def overlong_lines(text):
    """The lines past 100 columns that could have been wrapped: no command and no single path."""
    unbreakable = r"\s*((fix|or|install): )?(/|sudo |uv |pip |conda |export |ln |cudaudit )"
    return [
        line for line in text.splitlines() if len(line) > 100 and not re.match(unbreakable, line)
    ]


def cudaudit(*args, env=None, cache=None, **options) -> Result:
    """Runs cudaudit on the host with only `env` set. `cache` replaces its ld.so.cache."""
    enter = sandbox.with_loader_cache(cache) if cache else None
    return checked(execute([PROGRAM, *args], sanitizer_options() | (env or {}), enter, **options))


def execute(command, env, enter=None, **options) -> Result:
    """Runs any command. `options` go to subprocess.run."""
    options = {"stdout": subprocess.PIPE, "input": "", **options}
    done = subprocess.run(
        list(map(str, command)),
        env={name: str(value) for name, value in env.items()},
        preexec_fn=enter,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="surrogateescape",
        timeout=HANG_LIMIT,
        **options,
    )
    return Result(done.returncode, done.stdout or "", done.stderr)


def checked(result):
    """Fails the test if cudaudit crashed or a sanitizer spoke, whatever else it expects."""
    assert result.status in (0, 1, 2), f"exit status {result.status}: {result.stderr}"
    assert not any(report in result.stderr for report in SANITIZER_REPORTS), result.stderr
    return result


def is_sanitized(kinds="at"):
    """By AddressSanitizer ("a") or ThreadSanitizer ("t")."""
    program = PROGRAM.read_bytes()
    return any(f"__{kind}san_init".encode() in program for kind in kinds)


def sanitizer_options():
    return {name: value for name, value in os.environ.items() if name.endswith("SAN_OPTIONS")}


def _having(records, fields):
    return [r for r in records if all(r.get(key) == value for key, value in fields.items())]
