"""Asking the system what a process has used, with nothing but the standard library.

Linux's meter is here. Those of macOS and Windows need `ctypes`, and are in `native_meters`.
"""

from __future__ import annotations

import contextlib
import os
import time
from collections.abc import Callable
from typing import NamedTuple

_MOST_THREADS_READ = 100


class Usage(NamedTuple):
    """`runnable` is whether it would run if the machine let it, and None if that is not known."""

    cpu_seconds: float
    runnable: bool | None
    resident_mb: float
    threads: int


class Meter(NamedTuple):
    """One system's way to measure a process.

    read           takes a process id, and may raise
    pause_seconds  the time between readings, where a reading is costly
    grace_seconds  a process that stands still for no longer than this is not counted as asleep
    """

    read: Callable[[int], Usage]
    pause_seconds: float = 0.0
    grace_seconds: float = 0.0


def checked_meter(make: Callable[[], Meter]) -> Meter | None:
    """The meter, if it measures this very process rightly: a wrong unit would fail right code."""
    with contextlib.suppress(Exception):
        meter = make()
        before, own, after = time.process_time(), meter.read(os.getpid()), time.process_time()
        if 0.9 * before - 0.1 < own.cpu_seconds < 1.1 * after + 0.1 and own.runnable is not False:
            return meter
    return None


def linux_usage(pid: int) -> Usage:
    fields = stat_fields(pid)
    threads = int(fields[17])
    states = [fields[0]]
    if 1 < threads <= _MOST_THREADS_READ:
        states = [stat_fields(f"{pid}/task/{each}")[0] for each in os.listdir(f"/proc/{pid}/task")]
    return Usage(
        (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"),
        # A thread that waits for the disk (D) or is stopped (T) did not choose to sleep.
        any(state in (b"R", b"D", b"T") for state in states),
        int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20,
        threads,
    )


def stat_fields(process: int | str) -> list[bytes]:
    """The fields of Linux's /proc/PROCESS/stat that follow the program's name."""
    with open(f"/proc/{process}/stat", "rb") as file:
        return file.read().rpartition(b") ")[2].split()
