"""What the tests of diff, the hooks and the formats share."""

import json
import os
import shutil
import subprocess

import pytest

from . import steps
from .elf import REPOSITORY
from .fixture import Fixture
from .program import PROGRAM

ODD_NAME = 'a "b" \\c\n|`d` <i>*e*&\udcff'


def arch_with_cudnn8(tree):
    """A distribution's TensorFlow that works, and that `downgrade_cudnn` breaks."""
    Fixture.load("loading/cudnn-downgraded-alone").build(tree, healthy=True)


def replace_cudnn(tree, version, cuda):
    tree.remove("/usr/lib/libcudnn*")
    tree.remove("/var/lib/pacman/local/cudnn-*")
    package = {"name": "cudnn", "version": "1-1", "holds": [{"cudnn": [version, cuda, "/usr/lib"]}]}
    steps.apply(tree, [{"pacman": package}, "ldconfig"])


def downgrade_cudnn(tree):
    replace_cudnn(tree, "7.6.5", "10.2")


def broken_environment(tree, prefix):
    """torch, whose cuDNN gets its parts from an older one."""
    rival = {"cudnn": ["9.14.0", "13.0", "/opt/cudnn/lib"]}
    steps.apply(tree, ["driver", {"venv": {"prefix": prefix}}, "torch", rival])
    tree.env(LD_LIBRARY_PATH="/opt/cudnn/lib")


def save_report(tree, path, *args):
    path.write_text(tree.scan(*args).stdout)
    return path


def validate(output, kind):
    """Checks a JSON output against its part of the schema, and that the schema knows each key."""
    jsonschema = pytest.importorskip("jsonschema", reason="python3-jsonschema is not installed")
    text = (REPOSITORY / "schema/report.schema.json").read_text()
    jsonschema.Draft202012Validator(json.loads(text)).validate(output)
    closed = json.loads(text, object_hook=_closed)
    part = {"$defs": closed["$defs"], "$ref": f"#/$defs/{kind}"}
    jsonschema.Draft202012Validator(part).validate(output)


def _closed(schema):
    return {"additionalProperties": False, **schema} if "properties" in schema else schema


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def run(*command, env=None, check=True, **options):
    """Runs a tool in the caller's environment. Returns its stdout and stderr together."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
    done = subprocess.run(
        list(map(str, command)),
        env=inherited | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        **{"input": "", **options},
    )
    assert done.returncode == 0 or not check, done.stdout[-4000:]
    return done.stdout


def make(*args, **options):
    """Runs make with the program under test taken as built."""
    built = [f"BUILD={PROGRAM.parent}", "--old-file", PROGRAM]
    return run("make", "-s", "-C", REPOSITORY, *built, *args, **options)
