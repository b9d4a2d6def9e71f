"""Sets the wall clock that a project's own code sees. pytest and its plugins keep the real one.

The classes of datetime stay the real ones, since code checks their types and pickles them.
Only their methods that read the clock are replaced.
"""

from __future__ import annotations

import datetime
import gc
import importlib.util
import os
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType
from typing import Any

REAL_TIME_NS = time.time_ns
MONOTONIC_NS = time.monotonic_ns
BILLION = 1_000_000_000
# What may lie within a project's folder and is not its code: installed packages, an interpreter, and this plugin.
FOREIGN = ("-packages" + os.sep, os.path.dirname(os.__file__) + os.sep, os.path.dirname(__file__) + os.sep)
# A loop that waits for the clock without sleeping would never end. No real clock stands still for this many reads.
MOST_HELD_READS = 10_000


def obstacle() -> str | None:
    """Say why the clock cannot be set here."""
    if sys.implementation.name != "cpython" or sys.platform == "win32":
        return "the clock can be set only in CPython on Unix"
    if importlib.util.find_spec("time_machine"):
        return "time-machine is installed, and patches the same functions from C"
    return None


def times_blocked() -> int:
    import resource  # Windows has none.

    return resource.getrusage(resource.RUSAGE_SELF).ru_nvcsw


class Clock:
    """A clock that starts each test at a given time, may stand still for some reads, and may then tick faster."""

    def __init__(self, setting: dict[str, int], root: str) -> None:
        self.setting = setting
        self.roots = (root + os.sep, os.path.realpath(root) + os.sep)
        self.lock = threading.RLock()
        self.now = 0
        self.restart()

    def restart(self) -> None:
        self.now = self.setting["at"] or max(self.now, REAL_TIME_NS())
        self.reads = self.read_at = self.blocked = 0

    def is_asked_by_project(self) -> bool:
        frame: FrameType | None = sys._getframe(1)
        while frame:
            file = frame.f_code.co_filename
            # A log record's time is no part of a test, and must not use up the reads that stand still.
            if frame.f_globals.get("__name__") in ("logging", "_pytest.timing"):
                return False
            if file.startswith(self.roots) and file.endswith(".py") and not any(part in file for part in FOREIGN):
                return True
            frame = frame.f_back
        return False

    def time_ns(self) -> int:
        if not self.is_asked_by_project():
            return REAL_TIME_NS()
        with self.lock:
            read_at, blocked = MONOTONIC_NS(), times_blocked()
            held = self.reads < (MOST_HELD_READS if self.setting["hold"] < 0 else self.setting["hold"])
            # Whatever has slept or waited since the last read has let time pass.
            if self.reads and (not held or blocked != self.blocked):
                self.now += read_at - self.read_at
            if not held:
                self.now += self.setting["step"]
            self.reads, self.read_at, self.blocked = self.reads + 1, read_at, blocked
            return self.now


class Function:
    """Stands in for a built-in function. Unlike one written in Python, it does not become a method in a class."""

    def __init__(self, name: str, call: Callable[..., Any]) -> None:
        self.__name__, self.__qualname__, self.__module__, self.call = name, name, "time", call

    def __call__(self, *args: Any) -> Any:
        return self.call(*args)

    def __reduce__(self) -> str:
        return self.__name__


def replace_method(owner: type, name: str, method: Callable[..., Any]) -> None:
    import ctypes  # Only CPython has its API.

    gc.get_referents(owner.__dict__)[0][name] = classmethod(method)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


def install(setting: dict[str, int], root: str) -> Clock:
    """Replace the functions that read the clock, before any test can import them by name."""
    if reason := obstacle():
        raise SystemExit("neuroflake cannot set the clock: " + reason)
    clock = Clock(setting, root)

    def seconds() -> float:
        return clock.time_ns() / BILLION

    def moment(cls: type[datetime.datetime], tz: datetime.tzinfo | None = None) -> datetime.datetime:
        whole, nanoseconds = divmod(clock.time_ns(), BILLION)
        return cls.fromtimestamp(whole, tz).replace(microsecond=nanoseconds // 1000)

    def defaulting(convert: Callable[[float], Any]) -> Callable[..., Any]:
        return lambda at=None: convert(seconds() if at is None else at)

    localtime, strftime, asctime = defaulting(time.localtime), time.strftime, time.asctime
    replacements: dict[str, Callable[..., Any]] = {
        "time": seconds,
        "time_ns": clock.time_ns,
        "localtime": localtime,
        "gmtime": defaulting(time.gmtime),
        "ctime": defaulting(time.ctime),
        "strftime": lambda layout, at=None: strftime(layout, at or localtime()),
        "asctime": lambda at=None: asctime(at or localtime()),
    }
    for name, call in replacements.items():
        setattr(time, name, Function(name, call))
    replace_method(datetime.datetime, "now", moment)
    replace_method(datetime.datetime, "utcnow", lambda cls: moment(cls, datetime.timezone.utc).replace(tzinfo=None))
    replace_method(datetime.date, "today", lambda cls: cls.fromtimestamp(seconds()))
    return clock
