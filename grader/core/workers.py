"""A pool of worker processes, one for each core."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from typing import Any

# A process pool on Windows cannot wait for more.
MOST_WORKERS = 61 if sys.platform == "win32" else sys.maxsize


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, MOST_WORKERS)


def worker_pool(workers: int) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    # With one worker per core, pin each to its own: the scheduler often puts two on one.
    started = context.Value("i", 0) if workers == available_cores() else None
    return ProcessPoolExecutor(workers, context, start_worker, (started,))


def start_worker(started: Any) -> None:
    """Ctrl-C is the coordinator's to handle, and a worker must not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # Collecting among inherited objects finds nothing, and copies their pages.
    if started is not None and sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        with started.get_lock():
            os.sched_setaffinity(0, {cores[started.value % len(cores)]})
            started.value += 1

    def follow_the_coordinator() -> None:
        if (coordinator := multiprocessing.parent_process()) is not None:
            coordinator.join()
            os._exit(1)

    threading.Thread(target=follow_the_coordinator, daemon=True).start()
