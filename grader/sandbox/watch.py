"""The worker's backstop: deciding when a child that has not answered must be stopped.

Only CPU time and time spent asleep count against a student. Waiting for a busy machine does not.
"""

from __future__ import annotations

import os
import time
from enum import Enum
from typing import NamedTuple

from grader.sandbox import scratch
from grader.sandbox.pipes import TICK_SECONDS

# The child's own timer should fire first, as it knows when each case began.
_CPU_MARGIN_SECONDS = 0.1
_WALL_FACTOR = 20
_WALL_MARGIN_SECONDS = 10
_MOST_THREADS = 64


class Stop(Enum):
    CPU = "used more than its CPU time"
    ASLEEP = "slept or waited for longer than its time limit"
    MEMORY = "used more than its memory"
    THREADS = f"started more than {_MOST_THREADS} threads"
    SCRATCH = "wrote more to its folder than is allowed"
    GARBLED = "interfered with its connection to the grader"
    STARVED = "was given no CPU time by this machine"


class Usage(NamedTuple):
    cpu_seconds: float
    runnable: bool
    resident_mb: float
    threads: int


def usage(pid: int) -> Usage | None:
    """None where the system cannot say."""
    try:
        return _from_proc(pid) if os.path.exists("/proc/self/stat") else _from_psutil(pid)
    except Exception:
        return None


def _stat(path: str) -> list[bytes]:
    with open(path, "rb") as file:
        return file.read().rpartition(b") ")[2].split()


def _from_proc(pid: int) -> Usage:
    fields = _stat(f"/proc/{pid}/stat")
    threads = int(fields[17])
    states = [fields[0]]
    if 1 < threads <= _MOST_THREADS:
        states = [_stat(f"/proc/{pid}/task/{t}/stat")[0] for t in os.listdir(f"/proc/{pid}/task")]
    return Usage(
        (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"),
        any(state in (b"R", b"D") for state in states),
        int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20,
        threads,
    )


def _from_psutil(pid: int) -> Usage:
    import psutil

    process = psutil.Process(pid)
    times = process.cpu_times()
    # These systems call every live process running, so time without CPU use counts as sleep.
    return Usage(times.user + times.system, False, process.memory_info().rss / 2**20, 1)


class Watch:
    """Watches one case, or one top-level statement."""

    def __init__(self, pid: int, folder: str, cpu_seconds: float, memory_mb: int) -> None:
        self._pid, self._folder = pid, folder
        self._cpu_seconds, self._memory_mb = cpu_seconds, memory_mb
        self._started = time.monotonic()
        self.next_check = self._started + TICK_SECONDS
        self._first_cpu: float | None = None
        self._last_cpu = self._asleep_seconds = 0.0
        self._checks = self._runnable_checks = 0

    def check(self, silent: bool) -> Stop | None:
        """`silent` means that the child said nothing, and was owed nothing, for a whole tick."""
        now = time.monotonic()
        self.next_check = now + TICK_SECONDS
        if scratch.overflows(self._folder):
            return Stop.SCRATCH
        elapsed = now - self._started
        used = usage(self._pid)
        if used is None:
            return Stop.CPU if elapsed > 3 * self._cpu_seconds + 1 else None
        if self._first_cpu is None:
            self._first_cpu = self._last_cpu = used.cpu_seconds
        if silent and not used.runnable and used.cpu_seconds == self._last_cpu:
            self._asleep_seconds += TICK_SECONDS
        self._last_cpu = used.cpu_seconds
        self._checks += 1
        self._runnable_checks += used.runnable
        if used.resident_mb > self._memory_mb:
            return Stop.MEMORY
        if used.threads > _MOST_THREADS:
            return Stop.THREADS
        if used.cpu_seconds - self._first_cpu > self._cpu_seconds + _CPU_MARGIN_SECONDS:
            return Stop.CPU
        if self._asleep_seconds > self._cpu_seconds:
            return Stop.ASLEEP
        if elapsed > _WALL_FACTOR * self._cpu_seconds + _WALL_MARGIN_SECONDS:
            napping = self._runnable_checks * 2 < self._checks and self._checks > _WALL_FACTOR
            return Stop.ASLEEP if napping else Stop.STARVED
        return None
