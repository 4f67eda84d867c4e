"""Markdown, metrics, graphs and the schema. tests/packaging gives them to their real readers."""

import re

import pytest

from support import presets
from support.fixture import Fixture
from support.fleet import ODD_NAME, broken_environment, validate


def test_markdown_masks_homes_users_and_the_host(tree):
    broken_environment(tree, "/home/alice/gpu-node7/venv")
    presets.venv(tree, "/nfs/home/dave/bob-venv")
    presets.torch(tree)
    presets.venv(tree, "/home/carol/venv")
    presets.torch(tree)
    tree.file("/etc/hostname", "gpu-node7.example.org\n")
    targets = ["/home/alice/gpu-node7/venv", "/nfs/home/dave/bob-venv", "/home/carol/venv"]
    result = tree.cudaudit("scan", "--format", "markdown", *targets)
    assert result.status == 1
    assert not re.search("alice|bob|carol|dave|node7", result.stdout)
    for kept in ("`~/HOST/venv`", "`~user2/venv`", "`/nfs/home/USER/USER-venv`", "/opt/cudnn/lib"):
        assert kept in result.stdout
    assert "**error** `family-split`" in result.stdout


def test_metrics_count_what_the_report_holds(tree):
    prefix = f"/srv/{ODD_NAME}"
    broken_environment(tree, prefix)
    lines = tree.cudaudit("scan", "--format", "prometheus", prefix).stdout.splitlines()
    pairs = [line.rsplit(" ", 1) for line in lines if not line.startswith("#")]
    samples = dict(pairs)
    assert len(samples) == len(pairs)
    label = r'\w+="([^"\\]|\\["\\])*"'
    assert all(re.fullmatch(rf"cudaudit_\w+(\{{{label}(,{label})*\}})?", s) for s in samples)
    errors = len(tree.scan(prefix).findings("error"))
    assert int(samples['cudaudit_findings{severity="error"}']) == errors > 0
    assert [value for name, value in pairs if 'verdict="broken"' in name] == ["1"]


def test_the_graph_shows_the_way_to_a_library(tree):
    broken_environment(tree, "/srv/venv")
    graph = tree.cudaudit("why", "cudnn_graph", "--for", "/srv/venv", "--format", "dot").stdout
    edges = dict(re.findall(r'"1:([^"]*)" -> "1:([^"]*)"', graph))
    node = next(node for node in edges if "/bin/python" in node)
    while node in edges:
        node = edges[node]
    assert node == "/opt/cudnn/lib/libcudnn_graph.so.9.14.0"
    assert 'label="LD_LIBRARY_PATH"' in graph


@pytest.mark.parametrize(
    "name",
    [
        "driver/upgraded-and-not-rebooted",
        "loading/cudnn-downgraded-alone",
        "loading/library-cut-short",
        "loading/stubs-on-path",
        "packages/wheel-library-deleted",
    ],
)
def test_scans_follow_the_schema(tree, name):
    fixture = Fixture.load(name)
    fixture.build(tree)
    validate(tree.scan(*fixture.arguments()).json, "report")


def test_other_outputs_follow_the_schema(tree):
    broken_environment(tree, "/srv/venv")
    validate(tree.scan("/srv/venv", "--ignore", "family-split").json, "report")
    validate(tree.cudaudit("why", "--json", "--for", "/srv/venv").json, "why")
    validate(tree.scan("/srv/venv", live=True).json, "report")


def test_the_other_commands_follow_the_schema(tree):
    broken_environment(tree, "/srv/venv")
    log = "Could not load library libcudnn_graph.so.9. Error: libcudnn_graph.so.9: cannot open"
    explained = tree.cudaudit("explain", "--json", "-", input=log).json
    assert explained["findings"]
    validate(explained, "explanation")
    validate(tree.cudaudit("explain", "--json", "family-split").json, "finding_kind")
    validate(tree.cudaudit("advise", "--json").json, "advice")
    validate(tree.cudaudit("advise", "--json", "tensorflow==2.3").json, "advice")
    staged = tree.path("/opt/cudnn")
    validate(tree.cudaudit("package", "--json", staged).json, "report")
    validate(tree.cudaudit("package", "--json", "--installed", staged).json, "report")
    fixed = tree.cudaudit("fix", "--json", "--symlinks", "--yes", "/srv/venv").json
    assert fixed["repairs"]
    validate(fixed, "fix")
    validate(tree.cudaudit("undo", "--json").json, "undo")


def test_the_schema_refuses_a_wrong_report(tree):
    jsonschema = pytest.importorskip("jsonschema", reason="python3-jsonschema is not installed")
    report = tree.scan().json
    report["findings"][0]["severity"] = "fatal"
    with pytest.raises(jsonschema.ValidationError):
        validate(report, "report")
