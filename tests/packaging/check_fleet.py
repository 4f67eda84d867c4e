"""The real readers of the fleet's files and of the formats."""

import configparser
import json
import re
from xml.etree import ElementTree

import yaml

from support import Tree, presets
from support.elf import REPOSITORY
from support.fleet import ODD_NAME, broken_environment, require, run, validate
from support.program import PROGRAM

FLEET = REPOSITORY / "packaging/fleet"
ODD_PREFIX = f"/srv/{ODD_NAME}"


def metrics_of(tree, *args):
    return tree.cudaudit("scan", "--format", "prometheus", *args).stdout


def test_promtool_accepts_the_metrics(tree):
    require("promtool")
    assert run("promtool", "check", "metrics", input=metrics_of(tree)) == ""
    broken_environment(tree, ODD_PREFIX)
    tree.ldconfig()
    assert run("promtool", "check", "metrics", input=metrics_of(tree, ODD_PREFIX)) == ""


def test_the_rules_fire_on_real_metrics(tree, tmp_path):
    require("promtool")
    assert "3 rules found" in run("promtool", "check", "rules", FLEET / "alerts.yaml")
    broken_environment(tree, "/srv/venv")
    samples = re.findall(r"^(cudaudit\S*) (\d+)$", metrics_of(tree, "/srv/venv"), re.M)
    samples.append(('node_textfile_mtime_seconds{file="/any/cudaudit.prom"}', "0"))

    def firing(name, time, count):
        query = f'sum(ALERTS{{alertname="{name}", alertstate="firing"}}) or vector(0)'
        return {"expr": query, "eval_time": time, "exp_samples": [{"labels": "{}", "value": count}]}

    case = {
        "interval": "1m",
        "input_series": [{"series": name, "values": f"{value}+0x250"} for name, value in samples],
        "promql_expr_test": [
            *(firing("CudaBroken", "1m", 0), firing("CudaBroken", "10m", 1)),
            *(firing("CudauditStale", "2h", 0), firing("CudauditStale", "4h", 1)),
        ],
    }
    suite = {"rule_files": [str(FLEET / "alerts.yaml")], "tests": [case]}
    (tmp_path / "suite.yaml").write_text(yaml.safe_dump(suite))
    assert "SUCCESS" in run("promtool", "test", "rules", tmp_path / "suite.yaml")


def test_the_service_writes_the_metrics(tree, tmp_path):
    require("systemd-analyze")
    for unit in FLEET.glob("cudaudit-metrics.*"):
        text = unit.read_text().replace("/usr/bin/cudaudit", str(PROGRAM))
        (tmp_path / unit.name).write_text(text)
    units = sorted(tmp_path.glob("cudaudit-metrics.*"))
    assert run("systemd-analyze", "verify", "--man=no", *units) == ""
    service = configparser.ConfigParser(strict=False, interpolation=None)
    service.read_string(units[0].read_text().replace("\\\n", " "))
    variables = {"TEXTFILE_DIRECTORY": str(tmp_path), "CUDAUDIT_OPTIONS": f"--root {tree.root}"}
    run("sh", "-c", service["Service"]["ExecStart"].replace("$$", "$"), env=variables)
    assert (tmp_path / "cudaudit.prom").read_text().startswith("# HELP")


def test_the_playbook_groups_the_hosts(tmp_path):
    require("ansible-playbook")
    hosts = {}
    for name, gpu in (("node1", "gtx1080ti"), ("node2", "rtx2080ti"), ("node3", "gtx1080ti")):
        tree = Tree(tmp_path / name)
        presets.driver(tree, gpus=[gpu])
        tree.ldconfig()
        hosts[name] = {"ansible_connection": "local", "cudaudit_options": tree.root_options()}
    (tmp_path / "hosts.yaml").write_text(yaml.safe_dump({"all": {"hosts": hosts}}))
    settings = {"cudaudit_program": str(PROGRAM), "ansible_python_interpreter": "/usr/bin/python3"}
    output = run(
        *("ansible-playbook", "-i", "hosts.yaml", FLEET / "playbook.yaml"),
        *("-e", json.dumps(settings)),
        cwd=tmp_path,
        env={"PWD": str(tmp_path), "HOME": str(tmp_path), "LC_ALL": "C.UTF-8"},
    )
    assert "differ only in the GPU" in output
    assert "Group 2, 1 machine: node2.json" in output
    validate(json.loads((tmp_path / "cudaudit-reports/node2.json").read_text()), "report")


def test_graphviz_draws_odd_paths(tree):
    require("dot")
    broken_environment(tree, ODD_PREFIX)
    graph = tree.cudaudit("why", "--for", ODD_PREFIX, "--format", "dot").stdout
    drawn = "".join(ElementTree.fromstring(run("dot", "-Tsvg", input=graph)).itertext())
    assert '/srv/a "b" \\c\\x0a|`d` <i>*e*&\\xff' in drawn
    assert "libcudnn_graph.so.9" in drawn


def test_markdown_keeps_odd_paths_as_text(tree):
    require("cmark-gfm")
    broken_environment(tree, ODD_PREFIX)
    page = tree.cudaudit("scan", "--format", "markdown", ODD_PREFIX).stdout
    html = run("cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", input=page)
    body = ElementTree.fromstring(f"<body>{html}</body>")
    cells = ["".join(cell.itertext()) for cell in body.find("table/tbody/tr")]
    assert (cells[0], cells[-1]) == ('/srv/a "b" \\c\\x0a|`d` <i>*e*&\\xff', "broken")
    assert not {element.tag for element in body.iter()} & {"i", "em", "del", "a"}
