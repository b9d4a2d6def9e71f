"""Makes pytest go on past failed tests and keep them out of its exit code, so that any other failure shows there."""

from __future__ import annotations

import json
import os
import re
import shutil
import uuid
from pathlib import Path
from typing import Any, Generator

import pytest

PLAN_FILE = Path(os.environ["NEUROFLAKE_BUILD_PLAN"])
PLAN = json.loads(PLAN_FILE.read_text(encoding="utf-8"))


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    if PLAN["keepGoing"]:
        config.option.maxfail = 0
        config.option.stepwise = config.option.stepwise_skip = config.option.stepwise_reset = False
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Account(config))


def identify(config: pytest.Config, item: pytest.Item) -> tuple[str, str, str]:
    """Returns the class, the function and the case under which the JUnit report lists a test."""
    path, bracket, parameters = item.nodeid.partition("[")
    file, *names = path.split("::")
    parts = [config.option.junitprefix, re.sub(r"\.py$", "", file.replace("/", ".")), *names]
    return ".".join(filter(None, parts[:-1])), parts[-1], bracket + parameters


@pytest.hookimpl(hookwrapper=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> Generator[None, Any, None]:
    """Chooses last, so that a plugin which splits the suite makes the same shards as before."""
    yield
    if PLAN["only"] is None:
        return
    wanted = {(container, name) for container, names in PLAN["only"].items() for name in names}
    files = tuple(container + "." for container, name in wanted if not name)

    def is_wanted(item: pytest.Item) -> bool:
        container, function, case = identify(config, item)
        return (container, function + case) in wanted or (container + ".").startswith(files)

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


class Account:
    """Writes the report, and what the report cannot show."""

    def __init__(self, config: pytest.Config) -> None:
        self.stem = PLAN_FILE.parent / f"result-{uuid.uuid4().hex}"
        self.failures = 0
        self.faults: list[str] = []
        self.finished = False
        self.users_report = None if PLAN["only"] else config.option.xmlpath
        if self.users_report:
            self.users_report = os.path.abspath(os.path.expanduser(os.path.expandvars(self.users_report)))
        else:
            config.option.xmlpath = f"{self.stem}.xml"

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed and not hasattr(report, "wasxfail"):
            self.failures += 1
        if str(report.when) == "???":
            self.faults.append(f"a worker crashed in {report.nodeid}")

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, Any, None]:
        """Ends before the other plugins' wrappers, so what they add to the count still fails the run."""
        outcome = yield
        error = outcome.excinfo[1] if outcome.excinfo else None
        if isinstance(error, pytest.exit.Exception):
            self.faults.append(f"pytest was told to exit: {error}")
        elif error is None and PLAN["keepGoing"]:
            session.testsfailed -= min(self.failures, session.testsfailed)

    def pytest_sessionfinish(self) -> None:
        self.finished = True

    def pytest_unconfigure(self, config: pytest.Config) -> None:
        if self.users_report and self.finished and os.path.isfile(self.users_report):
            shutil.copyfile(self.users_report, f"{self.stem}.xml")
        coverage = config.pluginmanager.hasplugin("pytest_cov")
        account = {"faults": self.faults, "failures": self.failures, "coverage": coverage}
        Path(f"{self.stem}.json").write_text(json.dumps(account), encoding="utf-8")
