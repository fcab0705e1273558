"""What the benchmarks that time whole commands share."""

from __future__ import annotations

import os
import platform
import time
from collections.abc import Callable

from grader.core.workers import available_cores

SEED = "benchmark"


def workers() -> int:
    return min(2, available_cores())


def seconds_for(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def begin_table() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Users have bytecode.
    print(f"Python {platform.python_version()}, {platform.machine()}, {workers()} cores\n")
    print("| Measure | Result | Target |\n|---|---|---|")


def report(what: str, figure: str, target: str = "") -> None:
    print(f"| {what} | {figure} | {target} |", flush=True)
