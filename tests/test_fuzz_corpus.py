"""Replays the fuzz targets on their seeds, on seeded mutations and on inputs that once failed."""

import os
import random
import subprocess
from pathlib import Path

import pytest

from fuzz import seeds
from support import Tree
from support.program import PROGRAM

REPLAY = PROGRAM.with_name("replay")
FOUND = Path(__file__).parent / "fuzz/corpus"
MUTATIONS = 60


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 8)):
        data[int(chance.random() ** 3 * len(data))] = chance.choice((0, 255, chance.randrange(256)))
    return bytes(data[: chance.randint(1, 4 * len(data))])


def test_corpus_replays_without_fault(tmp_path):
    if not REPLAY.exists():
        pytest.skip(f"{REPLAY} is not built; make test builds it")
    chance = random.Random(1)
    corpus = seeds.collect(Tree(tmp_path / "root"))
    for inputs in corpus.values():
        inputs += [mutated(chance.choice(inputs), chance) for _ in range(MUTATIONS)]
    seeds.write(corpus, tmp_path)
    for target in corpus:
        files = [*sorted((tmp_path / target).iterdir()), *sorted(FOUND.glob(f"{target}/*"))]
        done = subprocess.run(
            [REPLAY, *files],
            env=os.environ | {"CUDAUDIT_FUZZ_TARGET": target},
            capture_output=True,
            text=True,
            errors="replace",
        )
        fed = done.stdout.splitlines()
        assert (done.returncode, len(fed)) == (0, len(files)), (target, fed[-1:], done.stderr)
