"""diff: a report against a scan, against a later report, and among machines."""

import copy
import json

import pytest

from support import Tree, cudaudit, presets
from support.fleet import arch_with_cudnn8, downgrade_cudnn, save_report, validate

FINDING = {
    "id": "library-missing",
    "severity": "error",
    "consumer": "torch",
    "environment": "/srv/venv",
    "message": "torch 2.4.0 needs libcudnn.so.9",
    "paths": ["/srv/venv/libtorch_cuda.so"],
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """One machine before and after its cuDNN was downgraded."""
    directory = tmp_path_factory.mktemp("reports")
    tree = Tree(directory / "root")
    arch_with_cudnn8(tree)
    before = save_report(tree, directory / "before.json")
    downgrade_cudnn(tree)
    return tree, before, save_report(tree, directory / "after.json")


def ids(findings):
    return [finding["id"] for finding in findings]


def compare(tmp_path, before, after, *args):
    for name, findings in (("before", before), ("after", after)):
        report = {"schema": 1, "libraries": [], "consumers": [], "findings": findings}
        (tmp_path / name).write_text(json.dumps(report))
    return cudaudit("diff", "--json", tmp_path / "before", tmp_path / "after", *args)


def test_a_downgrade_is_told_from_library_to_finding(reports):
    tree, before, after = reports
    result = tree.cudaudit("diff", "--json", before)
    validate(result.json, "difference")
    assert result.status == 1
    assert result.json == cudaudit("diff", "--json", before, after).json
    changes = {(c["kind"], c["consumer"], c["name"]): c for c in result.json["changes"]}
    library, load = changes["library", None, "libcudnn"], changes["load", "tensorflow", "libcudnn"]
    assert (library["before"], library["after"]) == ("8.0.2", "7.6.5")
    assert "/usr/lib/libcudnn.so.8.0.2" in load["before"]
    assert load["after"] == "libcudnn.so.8 fails to load"
    assert changes["verdict", "tensorflow", None]["after"] == "broken"
    assert "library-missing" in ids(result.json["new_findings"])


def test_text_names_the_change_and_fits(reports):
    lines = cudaudit("diff", *reports[1:]).stdout.splitlines()
    assert "  library libcudnn in /usr/lib: 8.0.2 -> 7.6.5" in lines
    assert any(line.startswith("error[library-missing]") for line in lines)
    assert max(map(len, lines)) <= 100


def test_old_and_healed_findings_do_not_fail(reports):
    tree, before, after = reports
    same = tree.cudaudit("diff", after)
    assert (same.status, same.stdout) == (0, "Nothing changed.\n")
    healed = cudaudit("diff", "--json", "--fail-on", "error", after, before)
    assert healed.status == 0
    assert "library-missing" in ids(healed.json["gone_findings"])


def test_the_reports_targets_are_scanned_again(tree, tmp_path):
    presets.venv(tree, "/data/hidden")
    presets.torch(tree)
    report = save_report(tree, tmp_path / "report.json", "/data/hidden")
    assert tree.cudaudit("diff", report).stdout == "Nothing changed.\n"
    presets.driver(tree)
    tree.ldconfig()
    assert "driver kernel module: none -> 580.178.04" in tree.cudaudit("diff", report).stdout
    tree.remove("/data/hidden")
    lost = tree.cudaudit("diff", report)
    assert (lost.status, "/data/hidden" in lost.stderr) == (2, True)


def missing(*names):
    return {"subjects": names, "details": [{"name": name} for name in names]}


@pytest.mark.parametrize("has_subjects", [True, False])
@pytest.mark.parametrize(
    ("edit", "is_new"),
    [
        ({"message": "torch 2.5.1 wants it, in other words", "paths": ["/elsewhere"]}, False),
        ({"severity": "warning"}, False),
        (missing("libcublas.so.12"), True),
        (missing("libcudnn.so.8"), True),
        ({"environment": "/srv/other"}, True),
    ],
)
def test_which_findings_are_the_same(tmp_path, edit, is_new, has_subjects):
    earlier = FINDING | missing("libcudnn.so.9")
    later = earlier | edit
    if not has_subjects:
        del earlier["subjects"]
    result = compare(tmp_path, [earlier], [later])
    assert result.status == len(result.json["new_findings"]) == is_new
    assert len(result.json["gone_findings"]) == is_new


def test_what_fails(tmp_path):
    warning, info = FINDING | {"severity": "warning"}, FINDING | {"severity": "info"}
    assert compare(tmp_path, [warning], [FINDING]).status == 1
    one, both = FINDING | missing("liba.so.1"), FINDING | missing("liba.so.1", "libb.so.1")
    assert compare(tmp_path, [one], [both]).status == 1
    assert compare(tmp_path, [both], [one]).status == 0
    assert compare(tmp_path, [], [warning]).status == 1
    assert compare(tmp_path, [], [warning], "--fail-on", "error").status == 0
    assert compare(tmp_path, [], [info]).status == 0
    assert compare(tmp_path, [], [FINDING], "--fail-on", "never").status == 0
    assert compare(tmp_path, [], [FINDING], "--ignore", "library-missing:/srv/*").status == 0


def test_only_the_gpu_sets_machines_apart(tmp_path):
    for name, gpu in (("a", "rtx2080ti"), ("b", "gtx1080ti"), ("c", "gtx1080ti")):
        tree = Tree(tmp_path / name)
        presets.driver(tree, "440.33.01", [gpu])
        presets.venv(tree, python="3.7")
        presets.tensorflow(tree, version="2.1.0", cuda="10.1", cudnn="7.6.5", libraries="system")
        presets.toolkit(tree, "10.1")
        presets.cudnn(tree, "7.6.5", "10.1", "/usr/local/cuda-10.1/lib64")
        tree.loader_conf("/usr/local/cuda-10.1/lib64")
        save_report(tree, tmp_path / f"{name}.json")
    paths = sorted(tmp_path.glob("*.json"))
    text = cudaudit("diff", *paths).stdout
    assert "differ only in the GPU" in text
    assert "Group 1, 2 machines: b.json and c.json" in text
    assert "GPU GeForce GTX 1080 Ti (6.1) -> GeForce RTX 2080 Ti (7.5)" in text
    validate(cudaudit("diff", "--json", *paths).json, "groups")


def test_many_machines_fall_into_their_groups(reports, tmp_path):
    healthy, broken = (json.loads(path.read_text()) for path in reports[1:])
    older = copy.deepcopy(healthy)
    older["host"]["driver"]["kernel_version"] = "450.36"
    shuffled = healthy | {"libraries": healthy["libraries"][::-1]}
    for number, report in enumerate([broken] + [healthy, older, shuffled] * 20):
        (tmp_path / f"{number}.json").write_text(json.dumps(report))
    result = cudaudit("diff", "--json", *tmp_path.iterdir())
    groups = result.json["groups"]
    assert [len(group["reports"]) for group in groups] == [40, 20, 1]
    assert [change["after"] for change in groups[1]["changes"]] == ["450.36"]
    assert "library-missing" in ids(groups[2]["new_findings"])
    assert result.status == 1
    assert cudaudit("diff", *[reports[2]] * 3).status == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reports_as_windows_saves_them(reports, tmp_path, encoding):
    saved = tmp_path / "saved.json"
    saved.write_text(reports[1].read_text().replace("\n", "\r\n"), encoding)
    assert cudaudit("diff", reports[1], saved).stdout == "Nothing changed.\n"


def test_a_report_cut_anywhere_is_called_cut_short(reports, tmp_path):
    text = reports[1].read_text()
    paths = [tmp_path / str(length) for length in [*range(1, 300), len(text) - 2]]
    for path in paths:
        path.write_text(text[: int(path.name)])
    result = cudaudit("diff", *paths)
    assert (result.status, result.stdout) == (2, "")
    assert result.stderr.count("is cut short") == len(paths)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ('{"schema": 2}', "has schema 2"),
        ("Driver 580", "is not a report"),
        ("[1]", "is not a report"),
        ('{"schema": 1, "loads": []}', "no list of libraries"),
        ('{"schema": 1, "libraries": [7], "consumers": [], "findings": []}', "without a path"),
        ('{"schema": 1, "libraries": [], "consumers": [], "findings": [{}]}', "without an id"),
    ],
)
def test_unusable_reports(reports, content, cause):
    result = cudaudit("diff", reports[1], "-", input=content)
    assert (result.status, result.stdout) == (2, "")
    assert result.stderr.startswith("cudaudit: -: ")
    assert cause in result.stderr
