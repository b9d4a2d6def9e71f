"""A pytest plugin that runs tests in a given order and reports every attempt as it ends.

pytest's own XML hides the failures that a retry plugin repeats, and is lost in a hang.
"""

from __future__ import annotations

import os
import re
from collections.abc import Generator
from copy import copy
from json import dumps, loads
from pathlib import Path
from typing import Any, cast

import neuroflake_clock
import pytest

# A test that starts pytest again must not hand it our plan.
PLAN: dict[str, Any] = loads(Path(os.environ.pop("NEUROFLAKE_PLAN")).read_bytes())
# Tests replace files and modules with mocks, so reporting holds on to the real ones.
EVENTS = os.open(PLAN["events"], os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
WRITE = os.write
MAX_TEXT = 64 << 10
CLOCK = neuroflake_clock.install(PLAN["clock"], PLAN["root"]) if PLAN["clock"] else None

# The step of each item, by its identity, and what the phases of the running test have reported.
STEPS: dict[int, int] = {}
PHASES: list[dict[str, Any]] = []
# The dotted name of each file that is not the one in its node ids.
MODULES: dict[str, str] = {}
# The node id and the event of each collector that failed or was skipped.
UNCOLLECTED: list[tuple[str, dict[str, Any]]] = []


def write(event: dict[str, Any]) -> None:
    WRITE(EVENTS, (dumps(event) + "\n").encode())


def address(nodeid: str) -> tuple[str, list[str], str]:
    """Split a node id into the dotted name of its file, the names within it, and its parameter case."""
    path, separator, rest = nodeid.partition("::")
    names, bracket, parameters = rest.partition("[")
    module = MODULES.get(path) or re.sub(r"\.py$", "", path).replace("/", ".")
    return module, names.split("::") if separator else [], bracket + parameters


def identify(nodeid: str) -> dict[str, Any]:
    """Return the id that pytest's XML gives a test, and its parameter case."""
    module, names, case = address(nodeid)
    return {"id": ".".join([module, *names[:-1]]) + "#" + "".join(names[-1:]), "case": case}


def container_of(nodeid: str) -> str:
    module, names, _ = address(nodeid)
    return ".".join([module, *names])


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
    for file, module in PLAN["modules"].items():
        MODULES[Path(os.path.relpath(Path(file).resolve(), config.rootpath.resolve())).as_posix()] = module


def pytest_collectreport(report: pytest.CollectReport) -> None:
    write({})  # A long collection is no hang.
    if report.failed:
        text = str(report.longrepr)[-MAX_TEXT:]
        event = {"status": "failed", "unloaded": True, "message": "collection failure", "text": text}
        UNCOLLECTED.append((report.nodeid, event))
    elif report.skipped:
        UNCOLLECTED.append((report.nodeid, {"status": "skipped", "message": skip_reason(report)}))


def report_uncollected() -> None:
    """Give the fate of a file or folder to each step that asked for something in it."""
    for nodeid, event in UNCOLLECTED:
        scope = container_of(nodeid)
        if not PLAN["steps"]:
            write({"id": scope + "#", **event})
        for number, step in enumerate(PLAN["steps"]):
            for container in {name.partition("#")[0] for name in step}:
                if scope in ("", ".") or (container + ".").startswith(scope + "."):
                    write({"id": container + "#", "round": number, **event})


def fresh_copy(item: pytest.Item) -> pytest.Item:
    """Copy an item that has not run yet, since a run leaves its fixtures and the instance of its class in it.

    Collecting it again would be simpler, but defines its file's fixtures a second time.
    """
    twin: Any = copy(item)
    twin.user_properties, twin._report_sections = [], []
    if getattr(twin, "cls", None):
        for cached in ("_obj", "_instance"):
            vars(twin).pop(cached, None)
    if hasattr(twin, "dtest"):
        twin.dtest = copy(twin.dtest)
        twin.dtest.globs = dict(twin.dtest.globs)
    if hasattr(twin, "_initrequest"):
        twin._initrequest()
    return cast(pytest.Item, twin)


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> Generator[None, None, None]:
    yield
    if not PLAN["steps"]:
        return
    by_name: dict[str, list[pytest.Item]] = {}
    for item in items:
        test = identify(item.nodeid)
        module, _, _ = address(item.nodeid)
        for name in {test["id"], test["id"] + test["case"], test["id"].partition("#")[0] + "#", module + "#"}:
            by_name.setdefault(name, []).append(item)
    items.clear()
    for number, step in enumerate(PLAN["steps"]):
        for item in {id(item): item for name in step for item in by_name.get(name, [])}.values():
            items.append(fresh_copy(item) if id(item) in STEPS else item)
            STEPS[id(items[-1])] = number


def fresh_starts(items: list[pytest.Item]) -> set[int]:
    """Return the positions before which every fixture is torn down.

    A test must not meet a shared fixture that its own earlier run has used, or that looks like a leak.
    The cut comes before the step that precedes the repeat, so that the test still meets what that step leaves.
    """
    cuts: set[int] = set()
    last_run: dict[str, int] = {}
    latest_cut = step_start = previous_start = 0
    for position, item in enumerate(items):
        if position and STEPS[id(item)] != STEPS[id(items[position - 1])]:
            previous_start, step_start = step_start, position
        earlier = last_run.get(item.nodeid, -1)
        if earlier >= latest_cut:
            latest_cut = previous_start if earlier < previous_start else max(step_start, earlier + 1)
            cuts.add(latest_cut)
        last_run[item.nodeid] = position
    return cuts


@pytest.hookimpl(tryfirst=True)
def pytest_runtestloop(session: pytest.Session) -> bool | None:
    if PLAN["list"]:
        write_listing(session)
        return True
    report_uncollected()
    if not PLAN["steps"]:
        return None
    items = session.items
    cuts = fresh_starts(items) | {len(items)}
    for position, item in enumerate(items, 1):
        item.ihook.pytest_runtest_protocol(item=item, nextitem=None if position in cuts else items[position])
    return True


def write_listing(session: pytest.Session) -> None:
    nodes = [(identify(item.nodeid)["id"], item.nodeid) for item in session.items]
    nodes += [(container_of(nodeid) + "#", nodeid) for nodeid, event in UNCOLLECTED if event["status"] == "failed"]
    tests = []
    for test, nodeid in nodes:
        path, _, names = nodeid.partition("::")
        tests.append({"id": test, "file": str(session.config.rootpath / path), "names": names.partition("[")[0]})
    listing = {"tests": tests, "clocks": neuroflake_clock.obstacle() is None}
    Path(PLAN["list"]).write_text(dumps(listing), encoding="utf-8")


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None, None, None]:
    PHASES.clear()
    write({**identify(item.nodeid), "status": "started", "round": STEPS.get(id(item), 0)})
    if CLOCK:
        CLOCK.restart()
    yield


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Report an attempt once it is torn down, so that a hang in its teardown is its own."""
    report: pytest.TestReport = (yield).get_result()
    phase: dict[str, Any] = {"status": report.outcome, "seconds": report.duration}
    if report.failed:
        phase.update(failure_of(report))
    elif report.skipped:
        phase["message"] = skip_reason(report)
    PHASES.append(phase)
    if report.when == "teardown":
        worst = max(PHASES, key=lambda phase: (phase["status"] == "failed", phase["status"] == "skipped"))
        seconds = sum(phase["seconds"] for phase in PHASES)
        write({**identify(item.nodeid), **worst, "round": STEPS.get(id(item), 0), "seconds": seconds})


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    # A failed subtest leaves its test's own report passed.
    if report.failed and hasattr(report, "context"):
        PHASES.append({"status": "failed", "seconds": 0, **failure_of(report)})


def skip_reason(report: pytest.TestReport | pytest.CollectReport) -> str:
    if hasattr(report, "wasxfail"):
        return "expected to fail"
    return report.longrepr[2].replace("Skipped: ", "", 1) if isinstance(report.longrepr, tuple) else ""


def failure_of(report: pytest.TestReport) -> dict[str, str]:
    """Word a failure as pytest's XML does, so that both have one signature."""
    text = str(report.longrepr)
    message = getattr(getattr(report.longrepr, "reprcrash", None), "message", text)
    if report.when != "call":
        message = f'failed on {report.when} with "{message}"'
    return {"message": message[:MAX_TEXT], "text": text[-MAX_TEXT:]}
