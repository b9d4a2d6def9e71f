"""A pytest plugin that runs tests in a given order and reports every attempt.

pytest's own XML hides the failures that a retry plugin repeats, and is lost in a hang.
"""

from __future__ import annotations

import json
import os
import re
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

PLAN: dict[str, Any] = json.loads(Path(os.environ["RERUN_PLAN"]).read_bytes())
MAX_TEXT = 64 << 10
ROUNDS: dict[int, int] = {}
ALIASES: dict[str, str] = {}


def identify(nodeid: str) -> tuple[str, str]:
    """Return the id that pytest's XML gives a test, and its parameter case."""
    address, bracket, parameters = nodeid.partition("[")
    path, *names = address.split("::")
    module = re.sub(r"\.py$", "", path).replace("/", ".")
    return ".".join([module, *names[:-1]]) + "#" + "".join(names[-1:]), bracket + parameters


def write(nodeid: str, status: str, **details: object) -> None:
    test, case = identify(nodeid)
    # The root of pytest's ids is its own choice, so the requested test may be spelled otherwise here.
    event = {"id": ALIASES.get(test, test), "case": case, "status": status, **details}
    with Path(PLAN["events"]).open("a", encoding="utf-8") as events:
        events.write(json.dumps(event) + "\n")


def names_of(item: pytest.Item) -> set[str]:
    test, case = identify(item.nodeid)
    test = ALIASES.get(test, test)
    return {test, test + case}


def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    # Workers would scatter the tests, and coverage would overwrite the build's reports.
    for plugin, flag in (("xdist", "-n0"), ("pytest_cov", "--no-cov")):
        if early_config.pluginmanager.hasplugin(plugin):
            args.append(flag)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    for report in ("xmlpath", "htmlpath", "report_log", "json_report"):
        setattr(config.option, report, None)
    config.option.maxfail = 0
    config.option.continue_on_collection_errors = True
    path = Path(os.path.relpath(Path(PLAN["file"]).resolve(), config.rootpath.resolve()))
    own, _ = identify(path.as_posix() + "::" + PLAN["names"])
    ALIASES[own] = PLAN["id"]


def fresh_copy(item: pytest.Item) -> pytest.Item:
    """Collect a test again, since an item keeps the instance of its class."""
    if isinstance(item.parent, pytest.Collector):
        for twin in item.parent.collect():
            if isinstance(twin, pytest.Item) and twin.nodeid == item.nodeid:
                return twin
    return item


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> Generator[None, None, None]:
    yield
    if not PLAN["order"]:
        items[:] = [item for item in items if names_of(item).isdisjoint(PLAN["without"])]
        return
    by_name: dict[str, list[pytest.Item]] = {}
    for item in items:
        for name in names_of(item):
            by_name.setdefault(name, []).append(item)
    items.clear()
    round_number = 0
    for name in PLAN["order"]:
        for item in by_name.get(name, []):
            items.append(fresh_copy(item) if id(item) in ROUNDS else item)
            ROUNDS[id(items[-1])] = round_number
        round_number += name == PLAN["order"][-1]


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool | None:
    """Tear every fixture down between repeats, or one that is meant to be shared looks like a leak."""
    if not PLAN["repeats"]:
        return None
    for item, following in zip(session.items, [*session.items[1:], None]):
        same_round = following is not None and ROUNDS[id(following)] == ROUNDS[id(item)]
        item.ihook.pytest_runtest_protocol(item=item, nextitem=following if same_round else None)
    return True


def pytest_collectreport(report: pytest.CollectReport) -> None:
    if report.failed:
        details = {"message": "collection failure", "text": str(report.longrepr)[-MAX_TEXT:]}
        write(report.nodeid, "missing", **details)
    elif report.skipped:
        write(report.nodeid, "skipped")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> None:
    write(item.nodeid, "started", round=ROUNDS.get(id(item), 0))


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    report: pytest.TestReport = (yield).get_result()
    if report.passed and report.when != "call":
        return
    details: dict[str, object] = {"round": ROUNDS.get(id(item), 0), "seconds": report.duration}
    if report.failed:
        details.update(failure_of(report))
    elif hasattr(report, "wasxfail") and report.skipped:
        details["message"] = "expected to fail"
    elif isinstance(report.longrepr, tuple):
        details["message"] = report.longrepr[2].replace("Skipped: ", "", 1)
    write(item.nodeid, "failed" if report.failed else report.outcome, **details)


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    # A failed subtest leaves its test's own report passed.
    if report.failed and hasattr(report, "context"):
        write(report.nodeid, "failed", **failure_of(report))


def failure_of(report: pytest.TestReport) -> dict[str, str]:
    """Word a failure as pytest's XML does, so that both have one signature."""
    text = str(report.longrepr)
    message = getattr(getattr(report.longrepr, "reprcrash", None), "message", text)
    if report.when != "call":
        message = f'failed on {report.when} with "{message}"'
    return {"message": message[:MAX_TEXT], "text": text[-MAX_TEXT:]}
