"""Compares the tests that `neuroflake scan` finds in Python checkouts with those that pytest collects.

    python bench/discovery/python.py NEUROFLAKE CHECKOUT...

Run it with an interpreter that has pytest and what the checkouts import. PYTEST_ADDOPTS reaches pytest.
"""

import inspect
import json
import os
import re
import socket
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from subprocess import check_output
from types import ModuleType

import pytest


def dotted(node: str) -> str:
    """Spells the id of a module or a class as pytest's JUnit report does."""
    return re.sub(r"\.py\b", "", node).replace("/", ".").replace("::", ".")


@cache
def words_of(module: ModuleType | None) -> frozenset[str]:
    """Returns the words of a module of the checkout, and none for an installed one."""
    path = Path(getattr(module, "__file__", None) or "/")
    if not path.is_relative_to(Path.cwd()) or "site-packages" in path.parts:
        return frozenset()
    return frozenset(re.findall(r"\w+", path.read_text(errors="replace")))


@dataclass(eq=False)
class Listing:
    """A plugin that notes what pytest collects, before any mark deselects it."""

    ids: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)  # Those of them that are not made at run time.
    files: set[str] = field(default_factory=set)  # Those that it could import.
    refused: set[str] = field(default_factory=set)  # What failed to load, or skipped itself.

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        if isinstance(item, pytest.Function):
            container, name = item.nodeid.split("[")[0].rsplit("::", 1)
            test, classes = dotted(container) + "#" + name, container.split("::")[1:]
            self.ids.add(test)
            holder = next((base for base in getattr(item.cls, "__mro__", ()) if name in vars(base)), item.module)
            if name in words_of(inspect.getmodule(holder)) and words_of(item.module).issuperset(classes):
                self.named.add(test)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        (self.files if report.passed else self.refused).add(report.nodeid)


def stay_offline(event: str, _: tuple[object, ...]) -> None:
    """Some modules look for a server or a name when they are imported, and a listing must not depend on the answer."""
    if event in (
        "socket.connect",
        "socket.sendto",
        "socket.getaddrinfo",
        "socket.gethostbyname",
        "socket.gethostbyaddr",
    ):
        raise socket.gaierror("the listing is made offline")


def collect(checkout: Path) -> Listing:
    sys.addaudithook(stay_offline)
    os.chdir(checkout)
    sys.path.insert(0, str(checkout))
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    listing = Listing()
    pytest.main(["--collect-only", "--assert=plain", "-qq", "-p", "no:cacheprovider"], plugins=[listing])
    return listing


def compare(program: str, checkout: Path) -> None:
    with ProcessPoolExecutor(1) as process:  # Each checkout needs imports of its own.
        listing = process.submit(collect, checkout).result()
    if not listing.ids:
        sys.exit(f"{checkout}: pytest collected nothing; run it there to see why")
    scan = json.loads(check_output([program, "scan", ".", "--no-cache", "--format", "json"], cwd=checkout))
    found = {test["id"]: test["file"] for test in scan["tests"] if test["language"] == "python"}
    named = listing.named
    missed = named - found.keys()
    broken = tuple(dotted(node) + "#" for node in listing.refused)
    invented = {one for one in found.keys() - listing.ids if found[one] in listing.files and not one.startswith(broken)}
    unchecked = found.keys() - listing.ids - invented
    print(
        f"{checkout.name}: {len(listing.ids)} collected, {len(named)} statically named, {len(named - missed)} of those found, "
        f"{len(invented)} invented, {len(unchecked)} in what pytest did not load"
    )
    not_visited = {found[one] for one in unchecked} - listing.refused - listing.files
    for kind, entries in ("missed", missed), ("invented", invented), ("not visited", not_visited):
        for entry in sorted(entries):
            print(f"  {kind}: {entry}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    for argument in sys.argv[2:]:
        compare(os.path.abspath(sys.argv[1]), Path(argument).resolve())
