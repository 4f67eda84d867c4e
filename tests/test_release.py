"""What a release offered still works, and what it wrote still opens.

Each folder of tests/release/ holds one release, as release/record.py stored it. Options, ids and
keys may be added, and messages and remedies reworded.
"""

import json
import os
import shutil
from pathlib import Path

import pytest

from release import acme, cases
from release.cases import APP, LIB, STATE
from support import Tree, cudaudit, presets
from support.packaging import Package, Stage

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("release/*/options.json"))
assert RELEASES, "no release is recorded"


def read(path):
    return json.loads(path.read_text())


def for_each(argument, names_in):
    """Runs a test for each release, and each name that `names_in` finds in its folder."""
    pairs = [(release, name) for release in RELEASES for name in sorted(names_in(release))]
    ids = [f"{release.name}-{name}" for release, name in pairs]
    return pytest.mark.parametrize(("release", argument), pairs, ids=ids)


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def any_release(request):
    return request.param


@pytest.fixture
def knowledge(any_release):
    return ["--knowledge", any_release / "knowledge"]


def install_state(tree, stored):
    """Copies by content, since a checkout's files may be writable by a group."""
    for path in stored.iterdir():
        tree.file(f"{STATE}/{path.name}", path.read_bytes(), "600")


# The command line


@pytest.mark.parametrize("with_pid", [False, True], ids=["root", "pid"])
def test_each_option_runs_to_the_same_status(tree, any_release, with_pid):
    run, changed = cases.option_runner(tree), []
    for command, statuses in read(any_release / "options.json").items():
        for option, status in statuses.items():
            if (option == "--pid") == with_pid:
                result = run(command, option)
                if result.status != status:
                    changed.append(f"{command} {option}: {result.status} {result.stderr}")
    assert changed == []


def test_exit_statuses_keep_their_meaning(tree):
    def status(*words, **options):
        return tree.cudaudit(*words, **options).status

    assert [cudaudit(word).status for word in ("--help", "--version", "unheard-of")] == [0, 0, 2]
    cases.healthy_app(tree)
    healthy = cases.report(tree, "healthy.json", LIB)
    for words in (["scan"], ["fix", "--symlinks"], ["why", "cufft", "--for"]):
        assert [status(*words, APP), status(*words, "/absent")] == [0, 2], words
    assert status("scan", "--unheard-of") == status("scan", "--live", "unheard-of") == 2
    assert status("explain", input="unheard of") == 1
    assert status("advise", "torch==2.9", "--driver", "470", "--gpu", "8.6") == 1
    assert status("package", tree.path(LIB)) == 0
    for command in ("explain", "advise", "undo", "package", "diff"):
        assert status(command, "/absent") == 2, command

    tree.copy(f"{LIB}/libcufft.so.11", f"{LIB}/libcufft.so.11")  # only a warning
    assert [status("scan", LIB), status("scan", LIB, "--fail-on", "warning")] == [0, 1]
    assert [status("diff", healthy), status("diff", healthy, "--fail-on", "error")] == [1, 0]
    assert status("diff", "--group", healthy, healthy, cases.report(tree, "now.json", LIB)) == 1


def test_each_finding_id_is_explained_and_can_be_ignored(tmp_path, any_release):
    ids = read(any_release / "finding-ids.json")
    for name in ids:
        assert cudaudit("explain", "--json", name).findings(id=name), name

    report = read(any_release / "reports/soname-link-dangling.json")
    before, after = tmp_path / "before.json", tmp_path / "after.json"
    before.write_text(json.dumps(report | {"findings": []}))
    findings = [report["findings"][0] | {"id": name} for name in ids]
    after.write_text(json.dumps(report | {"findings": findings}))
    assert cudaudit("diff", before, after).status == 1
    ignoring = cudaudit("diff", before, after, *(w for name in ids for w in ("--ignore", name)))
    assert ignoring.status == 0, ignoring


# Outputs


def fits(then, now):
    """Whether a path's words from `cases.shape` keep their promise. Any value may be unknown."""
    known = then - {"null", "absent"}
    added = {word for word in now - then - {"null"} if not word.startswith("=")}
    return bool(now) and known <= now and not (added if known else added & {"absent"})


@for_each("case", lambda release: read(release / "outputs.json"))
def test_json_keeps_its_keys_and_types(tree, release, case):
    now = cases.shape(cases.OUTPUTS[case](tree))
    changed = [
        f"{path}: was {words}, is {' '.join(sorted(now.get(path, ['gone'])))}"
        for path, words in read(release / "outputs.json")[case].items()
        if not fits(set(words.split()), now.get(path, set()))
    ]
    assert changed == []


def test_metrics_keep_their_names_and_labels(tree, any_release):
    now = cases.metrics(tree)
    for name, labels in read(any_release / "metrics.json").items():
        assert set(labels.split()) <= now[name], name


# Stored data


def test_journal_is_listed_and_undone(tree, any_release):
    stored = any_release / "journal"
    cases.repairable(tree)
    cases.lay(tree, read(stored / "before.json"))
    before = cases.listing(tree)
    cases.lay(tree, read(stored / "after.json"))
    install_state(tree, stored / "state")

    (then,) = read(stored / "list.json")["fixes"]
    (now,) = tree.cudaudit("undo", "--list", "--json").json["fixes"]
    for old, new in zip(then.pop("changes"), now["changes"], strict=True):
        assert old.items() <= new.items()
    assert then.items() <= now.items()

    result = tree.cudaudit("undo")
    assert result.status == 0, result
    assert cases.listing(tree) == before
    assert tree.cudaudit("undo", "--list", "--json").json["fixes"][0]["state"] == "undone"


@for_each("name", lambda release: (path.stem for path in release.glob("reports/*.json")))
def test_report_is_compared_with_a_fresh_scan(tree, tmp_path, release, name):
    report = release / f"reports/{name}.json"
    fixture = cases.fixture_of(report)
    same = fixture.build(tree).cudaudit("diff", "--json", report)
    assert (same.status, same.json["new_findings"], same.json["gone_findings"]) == (0, [], [])

    twin = fixture.build(Tree(tmp_path / "twin"), healthy=True)
    healed = twin.cudaudit("diff", "--json", report)
    shutil.rmtree(twin.root)
    assert healed.status == 0
    assert fixture.expect["findings"][0]["id"] in [f["id"] for f in healed.json["gone_findings"]]


@for_each("name", lambda release: (path.name for path in release.glob("hooks/*")))
def test_hook_picks_up_its_report(tree, release, name):
    def hook():
        tree.directory(STATE)
        tree.remove(STATE)
        install_state(tree, release / "hooks" / name)
        result = tree.cudaudit("diff", "--hook", *cases.HOOKS[name])
        assert result.status == 0
        return result.stdout + result.stderr

    cases.broken_app(tree)
    assert hook() == ""
    tree.truncate(f"{LIB}/libcudart.so.12", 2000)
    assert "library-damaged" in hook()


# A user's knowledge


def test_knowledge_describes_a_framework(tree, knowledge):
    acme.healthy(tree)
    result = tree.scan(*knowledge)
    assert result.faults == []
    consumer = result.consumer("acme", version="2.10.1", built_for_cuda="12.4", verdict="ok")
    loads = {load["name"]: load["version"] for load in consumer["loads"]}
    assert loads["libacmemath.so.3"] == loads["libacmemath_ops.so.3"] == "3.5.1"
    assert {"libcudart.so.12", "libcufft.so.11", "libacmeplot.so.1"} <= loads.keys()

    acme.math(tree, minor=2)
    assert tree.scan(*knowledge, "--setenv", "ACME_ANY_MATH=1").findings("error") == []


@pytest.mark.parametrize("fault", acme.FAULTS)
def test_knowledge_finds_a_fault(tree, knowledge, fault):
    cause, expected, words = acme.FAULTS[fault]
    acme.healthy(tree)
    cause(tree)
    result = tree.scan(*knowledge)
    told = json.dumps(result.findings("warning", "error", id=expected))
    assert [word for word in words if word not in told] == [], result


@pytest.mark.parametrize(
    ("manager", "name"), [(presets.dpkg, "libacmeio9-cuda-12"), (presets.pacman, "acme-io")]
)
def test_knowledge_names_a_system_package(tree, knowledge, manager, name):
    presets.cuda_libraries(tree, "12.4", LIB, only=["cudart"])
    manager(tree, "base", "1-1", [{"file": "/etc/base"}])
    tree.elf(APP, program=True, needed=["libcudart.so.12", "libacmeio.so.9"], runpath=LIB)
    (error,) = tree.scan(APP, *knowledge).findings("error")
    assert name in error["remedy"]


def test_knowledge_gives_places_and_versions(tree, knowledge):
    libraries = {
        "/acme/lib/libacmeio.so.9": ("4.1.2", {"strings": ["acme io r20.1-v4.1.2"]}),
        "/acme/toolkit/acme-lib/libacmejit.so.12": ("12.7", {"exports": ["acmeJit_12_7"]}),
        "/x/toolkit/lib/libacmejit.so.12": ("12.7", {"exports": ["acmeJit_12_7"]}),
        "/x/plot/lib/libacmeplot.so.1": ("1.6", {}),
    }
    for path, (_, fields) in libraries.items():
        tree.elf(path, soname=Path(path).name, **fields)
    tree.file("/x/plot/include/acmeplot.h", "#define PLOT_MAJOR 1\n#define PLOT_MINOR 6\n")
    environments = {"/home/bob/acme-env", "/x/envs/one", "/x/conda/two"}
    for prefix in environments:
        make = presets.conda_env if "conda" in prefix else presets.venv
        tree.file(f"{make(tree, prefix).site}/acme/__init__.py")
    tree.file("/acme/conda/.condarc", "envs_dirs:\n  - /x/conda\n")
    presets.gpu(tree, "a100")
    tree.file("/sys/devices/pci0000:00/0000:01:00.0/device", "0xfffe\n")
    tree.env(ACME_TOOLKIT="/x/toolkit", ACME_LIBRARIES="/x/plot", ACME_ENVS="/x/envs")

    result = tree.scan(*knowledge)
    for path, (version, _) in libraries.items():
        assert result.library(path)["version"] == version
    assert result.library("/acme/lib/libacmeio.so.9")["cuda_major"] == 12
    assert environments <= {consumer["environment"] for consumer in result.json["consumers"]}
    (gpu,) = result.json["host"]["gpus"]
    assert (gpu["name"], gpu["compute_capability"]) == ("Acme Accelerator", "4.2")


def test_knowledge_is_advised_from(tree, knowledge):
    def advise(wanted, gpu="8.6"):
        words = ["--json", "--driver", "580", "--gpu", gpu, wanted]
        return tree.cudaudit("advise", *knowledge, *words).json

    def best(*words):
        return advise(*words)["frameworks"][0]["best"]

    install = "pip install 'acme-cu12==2.10.*' --config tag=124/4/12.4"
    build = {"version": "2.10", "cuda": "12.4", "cudnn": "9.10", "install": install}
    assert (build | {"cubins": ["6.0", "8.0"], "ptx": ["8.0"]}).items() <= best("acme").items()
    assert best("Acme Learn", "6.1")["install"] == f"{install} 'acme-kernels<3'"
    build = {"lowest_driver": "531.11.22", "unverified": True, "install": "pip install acme-next"}
    assert build.items() <= best("acme==3.0").items()
    assert best("acmevision")["install"] == "pip install acmevision==0.7"
    assert best("torch==1.0", "7.0")["install"] == "pip install acme-torch"
    assert best("torch==2.7")["version"] == "2.7"
    assert "444" in advise("acme", "4.2")["obstacle"]


def test_knowledge_explains_logs(tree, knowledge):
    def explain(log):
        return tree.cudaudit("explain", "--json", *knowledge, input=log).json

    acme.healthy(tree)
    plugin = "acme starting\nacme: cannot now start libacmex.so.1\nacme: giving up\n"
    outcomes = {
        "acme: too hot": "unconfirmed",
        plugin: "not-layout",
        "acme: odd": "unknown",
        "acme: hello": "harmless",
        "acme: hello\nacme died": "unrecognised",
        "acme: no acmeRun here": "unrecognised",
        "acme starting\nacme: no otherRun here": "unrecognised",
        "acme starting\nacme: no acmeRun here\nacme recovered": "unrecognised",
    }
    assert {log: explain(log)["outcome"] for log in outcomes} == outcomes
    (guess,) = explain(plugin)["findings"]
    assert (guess["id"], guess["evidence"]) == ("acme-hazard", "log")
    assert "ask acme for libacmex.so.1" in guess["remedy"]

    tree.env(ACME_SAFE="0")
    (cause,) = explain("acme: too hot")["findings"]
    assert (cause["id"], cause["evidence"]) == ("acme-hazard", "scan")
    assert "Acme runs too hot." in tree.cudaudit("explain", *knowledge, "acme-hazard").stdout
    assert tree.scan(*knowledge, "--ignore", "acme-hazard").faults == []


def test_knowledge_keeps_fix_out_of_a_place(tree, knowledge):
    presets.cuda_libraries(tree, "12.4", "/acme/store", only=["cufft"])
    tree.remove("/acme/store/libcufft.so.11")
    words = ["fix", "--symlinks", "--dry-run", "--json", "/acme/store"]
    assert tree.cudaudit(*words).json["repairs"]
    assert not tree.cudaudit(*words, *knowledge).json["repairs"]


def test_knowledge_judges_a_package(tree, knowledge):
    stage = Stage(tree.root.parent / "stage")
    presets.application(stage, uses=["cufft"], runpath="/acme/scratch/lib")
    file = Package(stage, depends=["acme-fft"]).pacman()
    for words, expected in [([], "dependency-undeclared"), (knowledge, "rpath-unsafe")]:
        assert [f["id"] for f in tree.cudaudit("package", "--json", file, *words).faults] == [
            expected
        ]


def test_knowledge_names_a_status_of_the_driver(tree, any_release):
    acme.healthy(tree)
    shutil.copytree(any_release / "knowledge", tree.path("/knowledge"))
    for node in ("/dev/acme", "/dev/acme-uvm"):
        os.mkfifo(tree.path(node))
        tree.path(node).chmod(0o666)
    tree.env(CUDA_ACME="1")
    result = tree.cudaudit("scan", "--json", "--knowledge", "/knowledge", inside=True)
    assert "acme took the GPU" in json.dumps(result.findings(id="acme-hazard")), result
