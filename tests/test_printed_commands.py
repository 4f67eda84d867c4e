"""A cudaudit command that a report prints repeats the options, and does what it says."""

import shlex

import pytest

from support import Fixture, presets
from support.fixing import picture, printed, run_as_printed

RIVAL = "loading/cudnn9-rival-on-path"


def offers(result):
    """The remedies that run cudaudit fix."""
    remedies = [remedy for finding in result.faults for remedy in finding["remedies"]]
    return [remedy for remedy in remedies if "cudaudit fix" in " ".join(remedy["commands"])]


def test_fix_and_its_undo_run_as_printed(tree, tmp_path):
    Fixture.load(RIVAL).build(tree)
    tree.env(UNRELATED="it's `a` $(b)")
    (tmp_path / "more facts").mkdir()
    options = ["--driver", "580.95.05", "--gpu", "9.0", "--knowledge", str(tmp_path / "more facts")]
    options += ["--state-dir", str(tmp_path / "state"), "--ignore", "cache-stale", "--static"]
    before = picture(tree)
    (offer,) = offers(tree.scan("/srv/venv", *options, "--verbose", "--fail-on", "warning"))
    assert offer["checked"]
    (command,) = offer["commands"]
    assert shlex.split(command)[3:] == ["/srv/venv", *tree.root_options(), *options]

    fixed = run_as_printed(f"{command} --yes")
    assert tree.scan("/srv/venv", *options).faults == []
    assert run_as_printed(printed(fixed, "cudaudit undo")).status == 0
    assert picture(tree) == before


@pytest.mark.parametrize("differs", [False, True])
def test_fix_is_offered_only_if_it_would_mend(tree, differs):
    Fixture.load("links/soname-link-is-a-copy").build(tree)
    copy = tree.path(tree.realpath("/usr/local/cuda-10.1/lib64/libcudnn.so.7"))
    if differs:
        copy.write_bytes(copy.read_bytes()[:-1] + b"\1")
    assert len(offers(tree.scan())) == (not differs)


@pytest.mark.parametrize("count", [8, 9])
def test_fix_of_very_many_findings_is_offered_untried(tree, count):
    for number in range(count):
        presets.cuda_libraries(tree, "12.4", f"/opt/{number}/lib", only=["cufft"])
    tree.remove("/opt/*/lib/libcufft.so.11")
    # The bare name dangles too, so each directory has two findings.
    assert [offer["checked"] for offer in offers(tree.scan("/opt"))] == [count == 8] * count * 2


@pytest.mark.parametrize("owner", ["root", "alice"])
def test_sudo_is_asked_for_with_the_path_that_it_drops(tree, owner):
    Fixture.load(RIVAL).build(tree)
    tree.chown("/srv/venv", owner)
    (offer,) = offers(tree.scan("/srv/venv", user="alice"))
    words = shlex.split(offer["commands"][0])
    assert (words[0] == "sudo") == (owner == "root")
    if owner == "root":
        tree.environment.clear()
        assert tree.cudaudit(*words[2:], "--yes", "--json", inside=True).json["applied"]


def test_commands_within_advice_repeat_the_options(tree):
    log = "RuntimeError: CUDA error: no kernel image is available for execution on the device\n"
    result = tree.cudaudit("explain", "--json", "--gpu", "12.0", input=log)
    assert f"`cudaudit advise --root {tree.root} --gpu 12.0`" in result.findings()[0]["remedy"]


def test_scan_that_explain_points_to_has_its_target(tree):
    result = tree.cudaudit("explain", "--for", "/usr/lib", input="unheard of")
    assert f"`cudaudit scan /usr/lib --root {tree.root}`" in result.stdout


def test_nothing_to_do_takes_a_few_lines(tree):
    presets.driver(tree)
    for name in ("cublas", "cufft", "curand", "cusparse"):
        presets.application(tree, f"/opt/app/bin/{name}", uses=[name])
    result = tree.cudaudit("fix", "--symlinks", "/opt/app")
    assert result.status == 1
    assert result.stdout.startswith("Nothing to do")
    assert len(result.stdout.splitlines()) <= 7
    rest = run_as_printed(printed(result, "cudaudit scan")).stdout
    assert rest.count("error[") == 4
    assert tree.cudaudit("fix", "--symlinks", "--verbose", "/opt/app").stdout.count("error[") == 4


def test_nothing_to_do_says_why(tree):
    def said():
        return tree.cudaudit("fix", "--symlinks", "/srv/venv").stdout

    presets.driver(tree)
    site = presets.venv(tree).site
    assert said() == "Nothing to do: nothing that uses CUDA was found.\n"
    presets.torch(tree)
    assert said() == "Nothing to do: no fault was found.\n"
    tree.remove(f"{site}/nvidia/cu13/lib/libcufft.so.12")
    assert said().startswith("Nothing to do: fix has no repair for what is wrong.\n")
