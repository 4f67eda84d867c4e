"""Scans every description under fixtures/, and its healthy twin."""

import json
import re
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from support import Fixture, actions_of

FIXTURES = Fixture.all()
FAULTY = [fixture for fixture in FIXTURES if fixture.fault is not None]
LIVE = [f for f in FAULTY if any("live" in finding for finding in f.expect["findings"])]
LIVE_HEALTHY = LIVE + [fixture for fixture in FIXTURES if fixture.expect_twin.get("live")]


def each(fixtures):
    return pytest.mark.parametrize("fixture", fixtures, ids=lambda fixture: fixture.name)


@each(FAULTY)
def test_fault_is_found(tree, fixture):
    result = fixture.build(tree).scan(*fixture.arguments(), user=fixture.user)
    check(result, **fixture.expect)
    check_advice(result, tree.environment)
    assert len({finding["key"] for finding in result.findings()}) == len(result.findings())
    assert {finding["live"] for finding in result.findings()} == {"not-run"}


@each(LIVE)
def test_fault_is_confirmed_live(tree, fixture):
    result = fixture.build(tree).scan(*fixture.arguments(), live=True)
    check(result, ran_live=True, **fixture.expect)
    assert not result.findings(live="contradicted")
    assert not result.findings(id="probe-failed")


@each(FIXTURES)
def test_twin_is_healthy(tree, fixture):
    result = fixture.build(tree, healthy=True).scan(*fixture.arguments(True), user=fixture.user)
    check_twin(result, fixture)


@each(LIVE_HEALTHY)
def test_twin_is_healthy_live(tree, fixture):
    result = fixture.build(tree, healthy=True).scan(*fixture.arguments(True), live=True)
    check_twin(result, fixture)
    assert not result.findings(live="contradicted")


def check_twin(result, fixture):
    expected = {key: value for key, value in fixture.expect_twin.items() if key != "live"}
    allowed = expected.pop("allowed", [])
    assert not [f for f in result.faults if f["id"] not in allowed], result
    # A twin must not pass because its consumers were overlooked.
    for name in fixture.expect.get("verdicts", {}):
        assert result.consumer(name)["verdict"] in ("ok", "warning" if allowed else "ok"), result
    check(result, **expected)


def check(
    result, findings=(), verdicts=None, loads=None, absent=(), other_errors=(), ran_live=False
):
    matched = [find(result, ran_live, **expected) for expected in findings]
    for name, verdict in (verdicts or {}).items():
        assert result.consumer(name)["verdict"] == verdict, result
    for name, expected in (loads or {}).items():
        check_loads(result.consumer(name)["loads"], expected)
    assert not [finding for finding in result.findings() if finding["id"] in absent], result
    errors = result.findings("error")
    assert result.status == (1 if errors else 0), result
    extra = [error for error in errors if error not in matched and error["id"] not in other_errors]
    assert not extra, f"one cause must be one finding\n{result}"


def find(result, ran_live, **expected):
    """Returns the first finding that has everything the description asks for."""
    candidates = [f for f in result.findings() if f["id"] in as_list(expected["id"])]
    assert candidates, f"no finding is {expected['id']}\n{result}"
    if not ran_live:
        expected.pop("live", None)
    expected.pop("id")
    closest = min(candidates, key=lambda finding: len(list(defects(finding, **expected))))
    unmet = list(defects(closest, **expected))
    assert not unmet, f"{closest['id']}: {'; '.join(unmet)}\n{result}"
    return closest


def defects(
    finding,
    severity=("warning", "error"),
    consumer=None,
    live=None,
    paths=(),
    says=(),
    remedy=(),
    remedy_lacks=(),
    uninstalls=(),
):
    if finding["severity"] not in as_list(severity):
        yield f"severity is not {severity}"
    for key, value in (("consumer", consumer), ("live", live)):
        if value and finding[key] != value:
            yield f"{key} is not {value}"
    for pattern in paths:
        if not any(fnmatchcase(path, pattern) for path in finding["paths"]):
            yield f"no path matches {pattern}"
    text, advice = json.dumps(finding).lower(), (finding["remedy"] or "").lower()
    yield from (f"does not say {word}" for word in says if word.lower() not in text)
    yield from (f"remedy lacks {word}" for word in remedy if word.lower() not in advice)
    yield from (f"remedy says {word}" for word in remedy_lacks if word.lower() in advice)
    removed = {name for action in actions_of(finding, "uninstall") for name in action["packages"]}
    if not set(uninstalls) <= removed:
        yield f"remedy does not uninstall all of {uninstalls}"


def check_loads(loads, expected):
    """Compares where each name ends up. cuDNN tries several names, so any success counts."""
    for name, pattern in expected.items():
        paths = [load["path"] for load in loads if fnmatchcase(load["name"], name)]
        assert paths, f"{name} is not among {[load['name'] for load in loads]}"
        found = [path for path in paths if path]
        if pattern is None:
            assert not found
        else:
            assert found, f"{name} is not found"
            assert all(fnmatchcase(path, pattern) for path in found), f"{name} is {found}"


def check_advice(result, environment):
    """Every fault has a remedy, and none is one of the popular ones that do harm."""
    entries = set(environment.get("LD_LIBRARY_PATH", "").split(":"))
    for finding in result.faults:
        assert finding["remedies"], f"{finding['id']} has no remedy"
        for link in actions_of(finding, "link"):
            assert soname_series(link["path"]) <= soname_series(link["target"]), link
            assert "stubs" not in Path(link["target"]).parts, link
        for action in actions_of(finding, "prepend-entry", "set-variable"):
            added = re.split("[:/]", action.get("entry") or action["value"])
            assert not {"stubs", "compat"} & set(added), action
        for action in actions_of(finding, "unset-variable"):
            assert action["variable"] != "LD_LIBRARY_PATH", action
        for action in actions_of(finding, "drop-entry"):
            if action["variable"] == "LD_LIBRARY_PATH" and "value" in action:
                assert entries - set(action["value"].split(":")) <= {action["entry"]}, action


def soname_series(path):
    """The stem and the major that a library's name promises. The driver's files bear no major."""
    match = re.fullmatch(r"(lib[\w-]+)\.so(?:\.(\d+).*)?", Path(path).name)
    if not match:
        return set()
    return {match[1]} if match[1] == "libcuda" else set(match.groups()) - {None}


def test_keys_tell_the_findings_of_a_report_apart(tree):
    for name in ("one", "two"):
        tree.link(f"/opt/{name}/libcublas.so.12", "gone")
    keys = [finding["key"] for finding in tree.scan("/opt/one", "/opt/two").faults]
    assert len(set(keys)) == len(keys) == 2


def as_list(value):
    return [value] if isinstance(value, str) else value
