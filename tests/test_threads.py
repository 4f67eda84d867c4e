"""A scan says the same on one thread as on several."""

import os
import shutil

import pytest

from support import Tree, presets
from support.presets.packages import wheel_record
from support.program import PROGRAM, checked, execute, sanitizer_options

CORES = os.sched_getaffinity(0)
PLACES = [f"/srv/envs/{number:03}" for number in range(200)]
# One in each part of the scan.
UNREACHABLE = PLACES[10::60]

pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="there is only one core")


def environment(tree, place, cuda, needs, wheels, finds_them=True):
    python = presets.venv(tree, place)
    presets.cuda_wheels(tree, cuda, only=wheels)
    runpath = ":".join(f"$ORIGIN/../nvidia/{wheel}/lib" for wheel in wheels if finds_them)
    with wheel_record(tree, "pkg", "1.0"):
        tree.elf(f"{python.site}/pkg/_C.abi3.so", needed=needs, runpath=runpath or None)


def scan_on(cores, tree, *arguments):
    tree.ldconfig()
    command = [PROGRAM, "scan", *tree.root_options(), *arguments]
    return checked(execute(command, sanitizer_options(), lambda: os.sched_setaffinity(0, cores)))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    tree = Tree(tmp_path_factory.mktemp("site") / "root")
    environment(
        tree,
        PLACES[0],
        "12.8",
        ["libnvJitLink.so.12", "libcusparse.so.12"],
        ["nvjitlink", "cusparse"],
    )
    for place in PLACES[1:]:
        if place in UNREACHABLE:
            environment(tree, place, "12.1", ["libnvJitLink.so.12"], ["nvjitlink"], False)
        else:
            shutil.copytree(tree.path(PLACES[0]), tree.path(place), True, copy_function=os.link)
    return tree


@pytest.mark.parametrize(
    "arguments",
    [["/srv/envs"], ["--json", "/srv/envs"], ["--json", *PLACES[:12]]],
    ids=["parts as text", "parts as JSON", "named environments"],
)
def test_the_report_does_not_depend_on_the_threads(site, arguments):
    alone, together = (scan_on(cores, site, *arguments) for cores in ({min(CORES)}, CORES))
    assert UNREACHABLE[0] in alone.stdout
    assert (together.status, together.stdout) == (alone.status, alone.stdout)


def test_an_export_that_breaks_other_environments_is_limited_to_its_own(site):
    result = scan_on(CORES, site, "--json", *PLACES[8:14])
    (fault,) = result.faults
    assert fault["environment"] == UNREACHABLE[0]
    summaries = [remedy["summary"] for remedy in fault["remedies"]]
    assert any("for pkg alone; otherwise" in summary for summary in summaries), summaries


def test_the_same_export_stands_where_it_breaks_nothing(site):
    result = scan_on(CORES, site, "--json", *UNREACHABLE[:2])
    assert len(result.faults) == 2
    for fault in result.faults:
        assert any(
            remedy["checked"] and "LD_LIBRARY_PATH" in remedy["summary"] + str(remedy["actions"])
            for remedy in fault["remedies"]
        ), fault["remedies"]
