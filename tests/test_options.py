"""Options, exit statuses and the shape of the JSON."""

import re

import pytest

from support import LIBDIR, Fixture, cudaudit, presets
from support.program import PROGRAM, execute, is_sanitized

BROKEN = "loading/cudnn9-rival-on-path"
FRAGILE = "loading/cudnn9-rival-new-enough-for-jax"


@pytest.fixture
def broken(tree):
    return Fixture.load(BROKEN).build(tree)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [([], ["scan", "why"]), (["scan"], ["--root", "--fail-on", "--live"]), (["why"], ["--for"])],
)
def test_help(arguments, words):
    result = cudaudit(*arguments, "--help")
    assert (result.status, result.stderr) == (0, "")
    assert all(word in result.stdout for word in words)


def test_version():
    result = cudaudit("--version")
    assert result.status == 0
    assert re.match(r"cudaudit \d+\.\d+", result.stdout)


@pytest.mark.parametrize(
    ("arguments", "culprit"),
    [
        ("frobnicate", "frobnicate"),
        ("scan --frobnicate", "--frobnicate"),
        ("scan --root", "--root"),
        ("scan --format yaml", "yaml"),
        ("scan --fail-on sometimes", "sometimes"),
        ("scan --live maybe", "maybe"),
        ("scan --setenv NO_EQUALS_SIGN", "--setenv"),
        ("scan --gpu fast", "--gpu"),
        ("scan --driver newest", "--driver"),
        ("why libcudnn.so.9", "--for"),
    ],
)
def test_usage_mistake(arguments, culprit):
    result = cudaudit(*arguments.split())
    assert (result.status, result.stdout) == (2, "")
    assert culprit in result.stderr
    assert len(result.stderr.splitlines()) <= 2


@pytest.mark.parametrize(
    ("name", "healthy", "statuses"),
    [(BROKEN, False, [1, 1, 1, 0]), (FRAGILE, False, [0, 0, 1, 0]), (BROKEN, True, [0, 0, 0, 0])],
    ids=["error", "warning", "healthy"],
)
def test_fail_on(tree, name, healthy, statuses):
    Fixture.load(name).build(tree, healthy)
    options = [[], *(["--fail-on", level] for level in ("error", "warning", "never"))]
    assert [tree.scan("/srv/venv", *option).status for option in options] == statuses


@pytest.mark.parametrize(
    ("pattern", "status"),
    [
        ("family-split", 0),
        ("family-split:/usr/lib/*", 0),
        ("family-split:/elsewhere/*", 1),
        ("stub-loaded", 1),
    ],
)
def test_ignore(broken, pattern, status):
    result = broken.cudaudit("scan", "/srv/venv", "--ignore", pattern)
    assert result.status == status
    assert ("1 ignored" in result.stdout) == (status == 0)


def test_root_starts_with_an_empty_environment(broken):
    variables, broken.environment = broken.environment, {}
    assert broken.cudaudit("scan", "/srv/venv", env=variables).status == 0


def test_later_option_overrides_an_earlier_variable(broken):
    assert broken.scan("/srv/venv", "--unsetenv", "LD_LIBRARY_PATH").status == 0
    assert broken.scan("/srv/venv", "--setenv", "LD_LIBRARY_PATH=/opt").status == 0


def test_callers_environment_is_the_default(tree):
    """This tree is used where it lies, with no --root."""
    presets.venv(tree)
    presets.torch(tree)
    presets.cudnn(tree, "9.14.0", "13.0", "/opt/cudnn")
    tree.ldconfig()

    def split(*options):
        command = ["scan", "--json", "--live", "load", tree.path("/srv/venv"), *options]
        env = {"LD_LIBRARY_PATH": tree.path("/opt/cudnn")}
        return cudaudit(*command, env=env, cache=tree.path("/etc/ld.so.cache")).findings(
            id="family-split"
        )

    assert [finding["live"] for finding in split()] == ["confirmed"]
    assert [finding["live"] for finding in split("--static")] == ["not-run"]
    assert split("--unsetenv", "LD_LIBRARY_PATH") == []


def test_relative_target(tree):
    presets.venv(tree)
    presets.torch(tree, cuda=None)
    result = cudaudit("scan", "--json", "--static", "./venv/", cwd=tree.path("/srv"))
    assert result.consumer("torch")["environment"] == str(tree.path("/srv/venv"))


def test_starts_whatever_the_library_path_holds(tree):
    if is_sanitized():
        pytest.skip("a sanitizer needs shared libraries")
    for name in ("libelf.so.1", "libyaml-0.so.2", "libjansson.so.4", "libz.so.1", "libc.so.6"):
        tree.file(f"/junk/{name}", "not a library\n" * 100)
    assert execute([PROGRAM, "--version"], {"LD_LIBRARY_PATH": tree.path("/junk")}).status == 0


@pytest.mark.parametrize(
    ("options", "finding"),
    [
        (["--driver", "550.90.07", "--gpu", "8.6"], "driver-too-old"),
        (["--driver", "580.95.05", "--gpu", "sm_61"], "gpu-unsupported"),
        (["--driver", "580.95.05", "--gpu", "sm_90", "--gpu", "6.1"], "gpu-unsupported"),
        (["--driver", "580.95.05", "--gpu", "sm_90", "--gpu", "8.9"], None),
    ],
)
def test_judging_for_another_machine(tree, options, finding):
    presets.venv(tree)
    presets.torch(tree)
    result = tree.scan("/srv/venv", *options)
    assert {fault["id"] for fault in result.faults} == ({finding} if finding else set()), result


def test_json_shape(broken):
    report = broken.scan("/srv/venv").json
    assert report["schema"] == 1
    assert report["notes"] == []
    assert report["host"]["gpus"][0]["compute_capability"] == "9.0"
    (torch,) = report["consumers"]
    assert (torch["name"], torch["version"]) == ("torch", "2.11.0+cu130")
    shapes = [
        (report["libraries"], "path soname version version_source package"),
        (report["consumers"], "name version environment verdict loads"),
        (torch["loads"], "name path version via requested_by"),
        (report["findings"], "id severity consumer environment message paths remedy live"),
    ]
    for records, keys in shapes:
        assert records
        assert all(record.keys() >= set(keys.split()) for record in records)


def test_empty_machine(tree):
    result = tree.scan()
    assert result.status == 0
    assert result.json["consumers"] == result.json["libraries"] == result.json["host"]["gpus"] == []
    assert [(f["id"], f["severity"]) for f in result.findings()] == [("no-gpu", "info")]


def test_paths_are_as_seen_from_inside_the_root(broken):
    result = broken.scan("/srv/venv")
    assert f"{LIBDIR}/libcudnn_graph.so.9.14.0" in result.stdout
    reported = {key: result.json[key] for key in ("libraries", "consumers")}
    assert str(broken.root) not in str(reported) + str([f["paths"] for f in result.findings()])


def test_order_is_stable(broken):
    first = broken.scan("/srv/venv").json
    second = broken.cudaudit("scan", "--format", "json", "/srv/venv").json
    assert all(first[key] == second[key] for key in ("libraries", "consumers", "findings"))


def test_output_that_cannot_be_written(tree):
    with open("/dev/full", "w") as full:
        result = tree.cudaudit("scan", stdout=full)
    assert result.status == 2
    assert result.stderr
