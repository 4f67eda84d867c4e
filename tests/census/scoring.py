"""Scans a package's environment, healthy and broken, and holds the reports to the truth."""

import json
import re
from collections import Counter
from pathlib import Path

from ..accuracy.scratch import PREFIX
from . import binaries, breakages
from .packages import normal

# Newer than any toolkit, so that every build fits it.
FITTING_DRIVER = "650.10"
MODES = {"static": ["--static"], "live": []}
TIME_LIMIT = 500


def complaints(report, *severities):
    return [finding for finding in report["findings"] if finding["severity"] in severities]


def words(finding):
    details = [text for detail in finding["details"] for text in detail.values() if text]
    return " ".join([finding["message"], *finding["paths"], *details])


def has_name(text, name):
    """A directory counts only by itself, and a package's name not as a part of a path."""
    if name.startswith("/"):
        return re.search(rf"{re.escape(name)}/?(?![\w/-])", text)
    if ".so" in name:
        return name in text
    return re.search(rf"(?<![\w/-]){re.escape(normal(name))}(?![\w/-])", normal_words(text))


def normal_words(text):
    return re.sub(r"_|\.(?=\w)", "-", text).lower()


def names_it(finding, breakage):
    text = words(finding)
    if "driver" in breakage or "torch" in breakage:
        # The package as a whole is what fails, so it may be named as the consumer.
        text += "".join(f" {one['consumer']}" for one in [finding, *finding["affected"]])
    if "driver" in breakage and "driver" not in f"{finding['id']} {text}".lower():
        return False
    return any(has_name(text, name) for name in breakage["names"] if name)


def is_seen(environment, truth, report):
    own, package = truth["own"], environment.package
    names = {package.distribution, package.stem, package.consumer}
    for file, facts in own.items():
        module = file.partition("site-packages/")[2].split("/")[0].split(".")[0]
        names |= {facts["owner"], module, Path(file).name, f"{PREFIX}/{file}"}
    names = {normal(name) for name in names if name}
    for consumer in report["consumers"]:
        paths = [load[key] for load in consumer["loads"] for key in ("path", "requested_by")]
        if normal(consumer["name"]) in names or any(environment.relative(p) in own for p in paths):
            return True
    return False


def drift(environment, truth, report):
    """Where the knowledge's load steps differ from what the real import did."""
    name = environment.package.consumer
    loads = [load for one in report["consumers"] if one["name"] == name for load in one["loads"]]
    predicted = {environment.relative(load["path"]) for load in loads}
    preloaded = {environment.relative(load["path"]) for load in loads if load["via"] == "preload"}

    def libraries(files):
        names = (Path(file).name for file in files if file)
        return sorted(filter(binaries.NVIDIA_LIBRARY.match, names))

    mapped = truth["loaded"].keys()
    return [
        *(f"{file} is mapped, but not among the loads" for file in libraries(mapped - predicted)),
        *(f"{file} is said to be preloaded, but is not" for file in libraries(preloaded - mapped)),
    ]


class Scorer:
    """Collects one package's `counts`, a `row` of words, and `notes` on what went wrong."""

    def __init__(self, environment, truth, program, results):
        self.environment, self.truth = environment, truth
        self.program, self.results = program, results
        self.counts, self.row, self.notes = Counter(packages=1), [], []

    def scan(self, variant, mode, driver=FITTING_DRIVER):
        options = ["--json", "--driver", driver, "--gpu", self.truth["gpu"], *MODES[mode]]
        result = variant.run("timeout", str(TIME_LIMIT), self.program, "scan", *options, PREFIX)
        (self.results / f"{variant.name}.{mode}.json").write_text(result["stdout"])
        if result["status"] in (0, 1):
            return json.loads(result["stdout"])
        self.counts["failed scans"] += 1
        self.row.append(f"SCAN FAILED ({variant.name}, {mode}, status {result['status']})")
        self.notes.append(result["stderr"][-500:])
        return {"consumers": [], "findings": []}

    def note(self, heading, findings):
        for finding in findings:
            self.notes.append(f"{heading}: {finding['severity']} {finding['id']}: {words(finding)}")

    def score(self):
        variant = self.environment.variant("fresh")
        fresh = {mode: self.scan(variant, mode) for mode in MODES}
        if not self.truth["failure"]:
            self.score_health(fresh)
        seen = all(is_seen(self.environment, self.truth, report) for report in fresh.values())
        self.counts["seen"] += seen
        self.row.append("seen" if seen else "UNSEEN")
        if self.environment.package.consumer and not self.truth["failure"]:
            differences = drift(self.environment, self.truth, fresh["static"])
            self.counts["drifted"] += bool(differences)
            self.row += [f"DRIFT: {difference}" for difference in differences]
        for breakage in self.truth["breakages"]:
            self.score_breakage(breakage, fresh)

    def score_health(self, fresh):
        wrong = [mode for mode, report in fresh.items() if complaints(report, "error")]
        warned = any(complaints(report, "warning") for report in fresh.values())
        self.counts["healthy"] += 1
        if wrong:
            self.counts["false errors"] += 1
            self.row.append(f"FALSE ERROR ({', '.join(wrong)})")
        elif warned:
            self.counts["warned"] += 1
            self.row.append("warned")
        else:
            self.row.append("quiet")
        for mode, report in fresh.items():
            self.note(f"fresh, {mode}", complaints(report, "error", "warning"))

    def naming(self, breakage, variant, mode, fresh):
        """The findings that name the breakage. What the healthy install got too does not count."""
        if self.truth["failure"]:
            said = complaints(fresh, "error", "warning")
        else:
            report = self.scan(variant, mode, breakage.get("driver", FITTING_DRIVER))
            before = [(one["severity"], words(one)) for one in fresh["findings"]]
            said = complaints(report, "error", "warning")
            said = [one for one in said if (one["severity"], words(one)) not in before]
        self.note(f"{breakage['title']}, {mode}", said)
        return [finding["severity"] for finding in said if names_it(finding, breakage)]

    def score_breakage(self, breakage, fresh):
        title = breakage["title"]
        base = breakages.base_of(self.environment, breakage)
        if not base:
            self.row.append(f"{title}: no longer in the cache")
            return
        self.notes.append(f"{title}: the truth is {breakage['why']}")
        variant = self.environment.variant(title, breakage.get("steps", []), base)
        named = {mode: self.naming(breakage, variant, mode, fresh[mode]) for mode in MODES}
        self.counts["breakages"] += 1
        self.counts["named"] += bool(named["live"])
        self.counts["named by an error"] += "error" in named["live"]
        self.counts["named statically"] += bool(named["static"])
        self.row.append(f"{title}: {min(named['live'], default='MISSED')}")
