"""The `tree` fixture, and the closing line of a run."""

import os
import shutil
import signal

import pytest

from support import Tree

# Trees that others may write to would change whose code cudaudit agrees to run.
os.umask(0o022)

# A background job inherits these ignored, and would pass that on to what the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGQUIT, signal.SIG_DFL)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

FAILED = pytest.StashKey[bool]()


@pytest.fixture
def tree(tmp_path, request):
    """An empty system. It is kept for inspection if the test fails."""
    yield Tree(tmp_path / "root")
    if not request.node.stash.get(FAILED, False):
        shutil.rmtree(tmp_path / "root")


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item):
    report = (yield).get_result()
    if report.failed:
        item.stash[FAILED] = True


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput") or config.option.collectonly:
        return
    passed, failed, errors, skipped = (
        len(reporter.stats.get(outcome, [])) for outcome in ("passed", "failed", "error", "skipped")
    )
    line = f"{passed} passed, {failed + errors} failed"
    reporter.write_line(line + (f", {skipped} skipped" if skipped else ""))
