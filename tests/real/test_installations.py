"""On real installations: no false error, every mapped file predicted, and true versions."""

import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from support import Result, cudaudit
from support.program import execute

FRAMEWORKS = {
    "pip-torch": "torch",
    "pip-tensorflow": "tensorflow",
    "pip-jax": "jax",
    "conda-torch": "torch",
    "conda-tensorflow": "tensorflow",
}
ENVIRONMENT = {"PATH": "/usr/bin:/bin"}


def witness(python, subject):
    """Maps each CUDA file that the subject loads to its live version, or to None."""
    # -B keeps byte code out of the installation.
    command = [python, "-B", Path(__file__).with_name("witness.py"), subject]
    result = execute(command, ENVIRONMENT)
    assert result.status == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def scan(target, *options):
    return cudaudit("scan", "--json", *options, target, env=ENVIRONMENT)


@dataclass
class Subject:
    target: Path
    framework: str | None
    mapped: dict
    static: Result


@pytest.fixture(scope="module", params=[*FRAMEWORKS, "toolkit"])
def subject(request, installed):
    framework = FRAMEWORKS.get(request.param)
    if framework:
        target = installed(request.param)
        mapped = witness(target / "bin/python", framework)
    elif "CUDA_HOME" in os.environ:
        target = Path(os.environ["CUDA_HOME"])
        mapped = witness(sys.executable, target / "lib64")
    else:
        pytest.skip("CUDA_HOME is not set")
    return Subject(target, framework, mapped, scan(target, "--static"))


def test_witness_saw_the_lazy_loads(subject):
    wanted = ["libcudart.", "libcublasLt.", "libcusolver."]
    wanted += ["libcudnn_adv"] if subject.framework else []
    assert [name for name in wanted if not any(name in path for path in subject.mapped)] == []


def test_no_false_error(subject):
    for result in (subject.static, scan(subject.target)):
        assert (result.status, result.findings("error")) == (0, []), result
        assert not result.findings(live="contradicted")
        assert {c["verdict"] for c in result.json["consumers"]} <= {"ok", "warning"}, result
        assert result.json["consumers"]


def test_every_mapped_file_was_predicted(subject):
    static = subject.static
    consumers = (
        [static.consumer(subject.framework)] if subject.framework else static.json["consumers"]
    )
    predicted = {load["path"] for consumer in consumers for load in consumer["loads"]}
    assert sorted(set(subject.mapped) - predicted) == []


def test_static_versions_equal_the_live_ones(subject):
    live = {path: ".".join(map(str, parts)) for path, parts in subject.mapped.items() if parts}
    static = {path: subject.static.library(path)["version"] for path in live}
    assert len(live) >= 5
    # Static evidence may go on to a patch or build number that the getter leaves out.
    wrong = {p: (static[p], live[p]) for p in live if not f"{static[p]}.".startswith(f"{live[p]}.")}
    assert wrong == {}


def test_tensorflow_2_21_cannot_reach_cusolver(installed):
    prefix = installed("pip-tensorflow-2.21")
    assert not any("libcusolver" in path for path in witness(prefix / "bin/python", "tensorflow"))
    for options, live in ((["--static"], "not-run"), ([], "confirmed")):
        (finding,) = scan(prefix, *options).findings("error")
        assert (finding["id"], finding["live"]) == ("library-unreachable", live)
        assert any("nvidia/cusolver/lib" in path for path in finding["paths"])
