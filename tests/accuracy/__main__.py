"""Scores cudaudit and its peers on variants of real installations. See README.md here."""

import argparse
import fnmatch
import sys
from collections import Counter
from pathlib import Path

from . import remedies, scratch, tools

COLUMNS = {
    "Faults found": ("found", "broken"),
    "With warnings": ("hinted", "broken"),
    "Culprit named": ("named", "broken"),
    "False errors": ("false error", "healthy"),
    "Healthy, but warned": ("warned", "healthy"),
}


def truth(variant):
    """None if the variant works, or else the last words of what failed."""
    script = (scratch.HERE / "truth.py").read_text()
    result = variant.remembered("truth", script, lambda: variant.run(*variant.question))
    if result["status"] == 0:
        return None
    lines = (result["stdout"] + result["stderr"]).strip().splitlines()
    return f"exit status {result['status']}: {lines[-1] if lines else ''}"


def marks(variant, broken, said):
    texts = said.errors + said.warnings
    if broken:
        named = any(name.lower() in text.lower() for name in variant.culprit for text in texts)
        earned = {"broken": True, "found": said.errors, "hinted": texts, "named": named}
    else:
        warned = said.warnings and not said.errors
        earned = {"healthy": True, "false error": said.errors, "warned": warned}
    return [mark for mark, holds in earned.items() if holds]


def table(scores):
    rows = [["Tool", *COLUMNS], ["---"] * (len(COLUMNS) + 1)]
    for name, score in scores.items():
        cells = [f"{score[count]} of {score[total]}" for count, total in COLUMNS.values()]
        rows.append([f"`{name}`", *cells])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def arguments():
    parser = argparse.ArgumentParser(prog="tests.accuracy", description=__doc__)
    parser.add_argument("real", type=Path, help="the directory that tests/real/setup.sh filled")
    parser.add_argument("work", type=Path, help="for variants and results, on the same file system")
    parser.add_argument("--program", type=Path, default=Path("build/cudaudit"))
    parser.add_argument("--variants", default="*", metavar="GLOB")
    parser.add_argument("--tools", default="*", metavar="GLOB")
    parser.add_argument("--no-remedies", action="store_true", help="do not run the remedies")
    parser.add_argument("--verbose", action="store_true", help="show each complaint")
    return parser.parse_args()


def score(variant, chosen, scores, verbose):
    """Runs the tools on a variant. Returns whether cudaudit was right."""
    variant.build()
    failure = truth(variant)
    print(f"{variant.name}: {failure or 'works'}"[:200], flush=True)
    if failure and (variant is variant.reference or not variant.culprit):
        raise SystemExit(f"{variant.name} fails, so it needs a culprit and cannot be a reference")
    right = True
    for tool in (tool for tool in chosen if tool.applies(variant)):
        said = tool.complaints(variant)
        earned = marks(variant, failure, said)
        scores[tool.name].update(earned)
        print(f"    {tool.name}: {', '.join(earned[1:]) or ('MISSED' if failure else 'quiet')}")
        for text in (said.errors + said.warnings)[:5] if verbose else ():
            print("        " + " ".join(text.split())[-500:])
        if isinstance(tool, tools.Cudaudit):
            right &= {"found", "named"} <= {*earned} if failure else not said.errors
    return right


def score_remedies(variants, program):
    """Returns whether nine in ten of those that can run work, and none does harm."""
    counts = Counter()
    for variant in filter(truth, variants):
        outcome = remedies.try_first(variant, program)
        counts[outcome.result] += 1
        counts["checked"] += outcome.checked
        counts["checked, and does not work"] += outcome.checked and bool(outcome.why)
        mark = "" if outcome.checked else " (not checked)"
        print(f"{variant.name}: {outcome.result}: {outcome.remedy}{mark}", flush=True)
        if outcome.why:
            print(f"    {outcome.why}", flush=True)
    ran = counts["works"] + counts["fails"] + counts["harms"]
    print(f"\nFirst remedies: {counts['works']} of {ran} work.")
    for name in ("harms", "by hand", "cannot run", "checked", "checked, and does not work"):
        print(f"    {name}: {counts[name]}")
    return counts["works"] * 10 >= ran * 9 and not counts["harms"]


def main():
    options = arguments()
    variants = scratch.load(options.real.resolve(), options.work.resolve())
    variants = [variant for variant in variants if fnmatch.fnmatch(variant.name, options.variants)]
    if not variants:
        raise SystemExit(f"no variant matches {options.variants}")
    everyone = tools.ours(options.program.resolve()) + tools.peers()
    chosen = [tool for tool in everyone if fnmatch.fnmatch(tool.name, options.tools)]
    scores = {tool.name: Counter() for tool in chosen}
    wrong = [v.name for v in variants if not score(v, chosen, scores, options.verbose)]
    print(f"\n{table(scores)}")
    print(flush=True)
    if not options.no_remedies and not score_remedies(variants, options.program.resolve()):
        wrong.append("the remedies")
    if wrong:
        sys.exit(f"\ncudaudit is wrong about: {', '.join(wrong)}")


main()
