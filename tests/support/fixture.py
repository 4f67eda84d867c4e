"""Reads the descriptions under fixtures/."""

from dataclasses import dataclass, field

import yaml

from . import steps
from .elf import REPOSITORY

FIXTURES = REPOSITORY / "fixtures"


class _Loader(yaml.SafeLoader):
    """Keeps numbers as they were written, so that 2.10 and 0600 survive."""


for _tag in ("int", "float"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_scalar)


@dataclass
class Fixture:
    """An installation with a fault, its healthy twin, and what a scan must say of each."""

    name: str
    about: str
    layout: list = field(default_factory=list)
    fault: list | None = None
    twin: list = field(default_factory=list)
    scan: list = field(default_factory=list)
    twin_scan: list | None = None
    user: str | None = None
    expect: dict = field(default_factory=dict)
    expect_twin: dict = field(default_factory=dict)

    @classmethod
    def load(cls, name):
        """Reads fixtures/NAME.yaml."""
        return cls(name, **yaml.load((FIXTURES / f"{name}.yaml").read_text(), _Loader))

    @classmethod
    def all(cls):
        paths = sorted(FIXTURES.rglob("*.yaml"))
        return [cls.load(str(path.relative_to(FIXTURES).with_suffix(""))) for path in paths]

    def arguments(self, healthy=False):
        """The targets and options of the scan."""
        return self.twin_scan if healthy and self.twin_scan else self.scan

    def build(self, tree, healthy=False):
        steps.apply(tree, self.layout)
        steps.apply(tree, self.twin if healthy or self.fault is None else self.fault)
        return tree
