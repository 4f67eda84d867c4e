"""The entries of packages.yaml, and which of them make up a batch."""

import re
from dataclasses import dataclass, field
from pathlib import Path

import yaml

BATCH_SIZE = 15
KNOWN = "known"


def normal(name):
    return re.sub(r"[-_.]+", "-", name).lower()


@dataclass
class Package:
    """The header of packages.yaml explains the fields."""

    install: str
    statement: str = ""
    manager: str = "pip"
    python: str = "3.11"
    entry: str = ""
    program: str = ""
    wraps: str = ""
    consumer: str = ""
    distribution: str = field(init=False)
    name: str = field(init=False)

    def __post_init__(self):
        self.distribution = normal(re.match(r"[\w.-]+", self.install)[0])
        self.name = self.distribution
        if self.manager == "conda":
            self.name = f"conda-{self.distribution}"

    @property
    def stem(self):
        return re.sub(r"-(cu|cuda)\d+x?$", "", self.distribution)

    def includes(self, distribution):
        """Whether a distribution is a part of this package, as librmm-cu12 is of rmm-cu12."""
        return any(word in distribution for word in [self.stem, *self.wraps.split()])


def load():
    """The groups by name: batches "1", "2" and so on, "known" and "spare"."""
    groups = yaml.safe_load(Path(__file__).with_name("packages.yaml").read_text())
    return {str(name): [Package(**entry) for entry in group] for name, group in groups.items()}


def spares_for(batch, spares, work):
    """The spares that no other batch has taken. Each stays with the first batch that asks."""
    claims = work / "spares"
    claims.mkdir(parents=True, exist_ok=True)
    for package in spares:
        claim = claims / package.name
        if not claim.exists():
            claim.write_text(batch)
        if claim.read_text() == batch:
            yield package
