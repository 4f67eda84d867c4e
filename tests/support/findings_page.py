"""Writes docs/findings.md from knowledge/findings.yaml."""

import yaml

from .elf import REPOSITORY

KINDS = yaml.safe_load((REPOSITORY / "knowledge/findings.yaml").read_text())["findings"]
HEAD = """# Findings

`cudaudit explain ID` gives each finding's causes and remedy. Its [severity](scan.md#severity)
depends on its effect, not its id."""


def findings_page():
    blocks = [HEAD]
    for group in dict.fromkeys(kind["group"] for kind in KINDS):
        rows = [f"- `{k['name']}`: {k['summary']}" for k in KINDS if k["group"] == group]
        blocks += [f"## {group}", "\n".join(rows)]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    (REPOSITORY / "docs/findings.md").write_text(findings_page())
