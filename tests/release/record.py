"""Records what a released program offers and writes, for test_release.py to hold.

In the tests/ directory of that release's checkout, whose fixtures and finding ids it reads:

    CUDAUDIT=/path/to/cudaudit /usr/bin/python3 -m release.record COMMIT

This fills tests/release/COMMIT/, which is then never edited. Only its knowledge/ is written by
hand: copy that of the release before, and add the keys and lists that are new.
"""

import argparse
import json
import os
import re
import shutil
import tempfile
from pathlib import Path

import yaml

from support import Tree, cudaudit
from support.elf import REPOSITORY
from support.fixture import FIXTURES

from . import cases


def write_json(path, value):
    path.write_text(json.dumps(value, indent=1, sort_keys=True) + "\n")


def spelled(table):
    return {name: " ".join(sorted(words)) for name, words in table.items()}


def copy_state(tree, to):
    to.mkdir(parents=True)
    for path in tree.path(cases.STATE).iterdir():
        shutil.copyfile(path, to / path.name)


def options_of(command):
    """Each option in the command's help, once for each of its choices."""
    text = cudaudit(command, "--help").stdout
    for option, value, meaning in re.findall(r"^  (--\S+) ?(\S*) +(.*)", text, re.MULTILINE):
        if option == "--format":
            value = meaning.replace(", ", "|")
        yield from (f"{option} {v}" for v in value.split("|")) if "|" in value else [option]


def record_options(folder, tree):
    run, statuses = cases.option_runner(tree), {}
    for command in re.findall(r"^  (\w+)  ", cudaudit("--help").stdout, re.MULTILINE):
        for option in options_of(command):
            result = run(command, option)
            assert result.status != 2, f"{command} {option}: {result.stderr}"
            statuses.setdefault(command, {})[option] = result.status
    write_json(folder / "options.json", statuses)


def record_finding_ids(folder):
    kinds = yaml.safe_load((REPOSITORY / "knowledge/findings.yaml").read_text())["findings"]
    write_json(folder / "finding-ids.json", sorted(kind["name"] for kind in kinds))


def record_outputs(folder, new_tree):
    shapes = {name: spelled(cases.shape(case(new_tree()))) for name, case in cases.OUTPUTS.items()}
    write_json(folder / "outputs.json", shapes)
    write_json(folder / "metrics.json", spelled(cases.metrics(new_tree())))


def record_journal(folder, tree):
    words = cases.repairable(tree)
    before = cases.listing(tree)
    result = tree.cudaudit("fix", *words)
    assert result.status == 0, result
    after = cases.listing(tree)
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    copy_state(tree, folder / "journal/state")
    write_json(folder / "journal/before.json", {name: before.get(name) for name in changed})
    write_json(folder / "journal/after.json", {name: after.get(name) for name in changed})
    (folder / "journal/list.json").write_text(tree.cudaudit("undo", "--list", "--json").stdout)


def record_report(folder, tree, name):
    path = folder / "reports" / f"{Path(name).name}.json"
    path.parent.mkdir(exist_ok=True)
    shutil.copy(FIXTURES / f"{name}.yaml", path.parent)
    fixture = cases.fixture_of(path)
    path.write_text(fixture.build(tree).scan(*fixture.arguments()).stdout)


def record_hook(folder, tree, name):
    cases.broken_app(tree)
    tree.cudaudit("diff", "--hook", *cases.HOOKS[name])
    copy_state(tree, folder / "hooks" / name)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("commit", help="the name of the folder")
    folder = Path(__file__).resolve().parent / parser.parse_args().commit
    if any(path.name != "knowledge" for path in folder.glob("*")):
        parser.error(f"{folder} is already recorded")
    folder.mkdir(exist_ok=True)
    os.umask(0o022)

    with tempfile.TemporaryDirectory() as scratch:

        def new_tree():
            return Tree(Path(tempfile.mkdtemp(dir=scratch), "root"))

        record_options(folder, new_tree())
        record_finding_ids(folder)
        record_outputs(folder, new_tree)
        record_journal(folder, new_tree())
        for name in cases.REPORTS:
            record_report(folder, new_tree(), name)
        for name in cases.HOOKS:
            record_hook(folder, new_tree(), name)

    for path in folder.rglob("*.json"):
        assert scratch not in path.read_text(), f"{path} holds a path of this machine"


if __name__ == "__main__":
    main()
