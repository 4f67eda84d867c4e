"""Writes docs/findings.md from knowledge/findings.yaml."""

import textwrap

import yaml

from .elf import REPOSITORY

KINDS = yaml.safe_load((REPOSITORY / "knowledge/findings.yaml").read_text())["findings"]
HEAD = """# Findings

`cudaudit explain ID` prints an entry of this page, and `--ignore ID` accepts the finding. Severity
follows the effect, not the id: an **error** makes a consumer fail or lose the GPU, a **warning** is
fragile, untested or not yet in use, and **info** is worth knowing.

The text comes from `knowledge/findings.yaml`. After changing that, run
`/usr/bin/python3 -m tests.support.findings_page`."""


def _paragraph(text):
    escaped = text.replace("*", "\\*").replace("$", "\\$")
    return textwrap.fill(escaped, 100, break_on_hyphens=False, break_long_words=False)


def findings_page():
    blocks = [HEAD]
    for group in dict.fromkeys(kind["group"] for kind in KINDS):
        blocks.append(f"## {group}")
        for kind in KINDS:
            if kind["group"] == group:
                blocks.append(f"### {kind['name']}")
                blocks.append(_paragraph(f"{kind['summary']} {kind['explanation']}"))
                blocks.append(_paragraph(f"Remedy: {kind['remedy']}"))
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    (REPOSITORY / "docs/findings.md").write_text(findings_page())
