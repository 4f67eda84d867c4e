"""Scores cudaudit on real packages, installed one at a time. See README.md here."""

import argparse
import dataclasses
import fcntl
import fnmatch
import itertools
import json
import os
import shutil
import sys
import time
from collections import Counter
from pathlib import Path

from ..accuracy.scratch import digest
from . import breakages, packages, scoring, truth
from .environment import Environment, LeftOut

# Raise this when a change to the harness outdates the remembered truths.
METHOD = 1
LEAST_FREE_SPACE = 6 << 30


def arguments():
    parser = argparse.ArgumentParser(prog="tests.census", description=__doc__)
    parser.add_argument("real", type=Path, help="the directory that tests/real/setup.sh filled")
    parser.add_argument("work", type=Path, help="for results, on the same file system")
    parser.add_argument("--program", type=Path, default=Path("build/cudaudit"))
    parser.add_argument("--batch", action="append", metavar="N", help="or `known`; repeatable")
    parser.add_argument("--packages", action="append", metavar="GLOB", help="repeatable")
    parser.add_argument("--truth-only", action="store_true", help="do not run cudaudit")
    parser.add_argument("--keep", action="store_true", help="leave the environments for a look")
    parser.add_argument("--verbose", action="store_true", help="show each complaint")
    options = parser.parse_args()
    for name in ("real", "work", "program"):
        setattr(options, name, getattr(options, name).resolve())
    return options


def remembered_truth(environment, results, key):
    path = results / f"truth-{key}-{digest(environment.versions())}.json"
    if not path.exists():
        found = truth.observe(environment)
        found["breakages"] = breakages.choose(environment, found)
        path.write_text(json.dumps(found, indent=1))
    return json.loads(path.read_text())


def truth_row(found):
    state = f"loads {len(found['loaded'])} CUDA files"
    if found["failure"]:
        state = f"fails as installed, {found['failure']}"
    return [state, *(breakage["title"] for breakage in found["breakages"])]


def examine(package, options, results, key):
    """Returns the package's counts, its row and the notes on it."""
    if shutil.disk_usage(options.work).free < LEAST_FREE_SPACE:
        raise SystemExit(f"less than {LEAST_FREE_SPACE >> 30} GB is free in {options.work}")
    environment = Environment(package, options.real, options.work)
    try:
        environment.install()
        found = remembered_truth(environment, results, key)
        if options.truth_only:
            counts = Counter(packages=1, breakages=len(found["breakages"]))
            return counts, truth_row(found), [one["why"] for one in found["breakages"]]
        scorer = scoring.Scorer(environment, found, options.program, results)
        scorer.score()
        return scorer.counts, scorer.row, scorer.notes
    finally:
        if not options.keep:
            environment.delete()


def visit(package, options):
    """Prints the package's row and returns its counts, which are empty if it is left out."""
    results = options.work / "results" / package.name
    results.mkdir(parents=True, exist_ok=True)
    key = digest(METHOD, dataclasses.asdict(package))
    left_out = results / f"left-out-{key}.txt"
    started = time.monotonic()
    with open(results / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not left_out.exists():
            try:
                counts, row, notes = examine(package, options, results, key)
            except LeftOut as reason:
                left_out.write_text(str(reason))
        if left_out.exists():
            counts, row, notes = Counter(), [f"left out: {left_out.read_text()}"], []
    print(f"{package.name:32} {time.monotonic() - started:4.0f}s  {'; '.join(row)}")
    for note in notes if options.verbose else ():
        print(f"        {' '.join(note.split())[:600]}")
    return counts


def run_batch(batch, groups, options):
    members = groups[batch]
    if options.packages:
        claims = options.work.glob("spares/*")
        taken = {claim.name for claim in claims if claim.read_text() == batch}
        members = [*members, *(spare for spare in groups["spare"] if spare.name in taken)]
        members = [p for p in members if any(fnmatch.fnmatch(p.name, g) for g in options.packages)]
    elif batch != packages.KNOWN:
        spares = packages.spares_for(batch, groups["spare"], options.work)
        members = itertools.chain(members, spares)
    totals = Counter()
    for package in members:
        totals.update(visit(package, options))
        if totals["packages"] == packages.BATCH_SIZE and batch != packages.KNOWN:
            break
    return totals


def summary(totals):
    return (
        "false errors on {false errors} of {healthy} healthy, and only warnings on {warned}; "
        "{seen} of {packages} seen; {named} of {breakages} breakages named, {named by an error} "
        "by an error, {named statically} with --static; drift in {drifted}"
    ).format_map(totals)


def passes(totals):
    return (
        not (totals["false errors"] or totals["failed scans"] or totals["drifted"])
        and 15 * totals["seen"] >= 14 * totals["packages"]
        and 10 * totals["named"] >= 9 * totals["breakages"]
    )


def main():
    options = arguments()
    groups = packages.load()
    batches = [name for name in groups if name != "spare"]
    if not set(options.batch or ()) <= set(batches):
        raise SystemExit(f"the batches are {', '.join(batches)}")
    os.nice(10)
    sys.stdout.reconfigure(line_buffering=True)
    scores = {}
    for batch in options.batch or batches:
        totals = run_batch(batch, groups, options)
        if not totals:
            continue
        scores[batch] = totals
        if options.truth_only:
            print(
                f"batch {batch}: {totals['packages']} packages, {totals['breakages']} breakages\n"
            )
        else:
            print(f"batch {batch}: {summary(totals)}\n")
    if not scores:
        raise SystemExit("no package was scored")
    failed = [batch for batch, totals in scores.items() if not passes(totals)]
    if failed and not options.truth_only:
        sys.exit(f"cudaudit falls short on batch {', '.join(failed)}")


main()
