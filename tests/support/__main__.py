"""Builds one fixture and prints the command that scans it."""

import argparse
import shlex
from pathlib import Path

from . import Fixture, Tree
from .program import PROGRAM


def main():
    parser = argparse.ArgumentParser(prog="python3 -m tests.support", description=__doc__)
    parser.add_argument("name", help="such as loading/cudnn9-rival-on-path")
    parser.add_argument("directory", type=Path, help="must not exist yet")
    parser.add_argument("--twin", action="store_true", help="build the healthy twin")
    arguments = parser.parse_args()
    if arguments.directory.exists():
        parser.error(f"{arguments.directory} exists")

    fixture = Fixture.load(arguments.name)
    tree = fixture.build(Tree(arguments.directory), arguments.twin)
    if not tree.path("/etc/ld.so.cache").exists():
        tree.ldconfig()
    print(
        shlex.join([str(PROGRAM), "scan", *tree.root_options(), *fixture.arguments(arguments.twin)])
    )


main()
