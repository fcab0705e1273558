"""The desk's slow work, which runs in other processes so that pages stay quick."""

from __future__ import annotations

import multiprocessing
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, TypeVar

from grader.core.errors import InputError
from grader.core.text import printable
from grader.core.workers import start_worker
from grader.course.publishing import catch_up
from grader.course.store.folder import OutputFolder

T = TypeVar("T")

_SHORTEST_PAUSE_SECONDS, _RETRY_SECONDS = 0.2, 5


class Worker:
    """One process, started when first needed. It is not forked, so it holds no socket."""

    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None
        self._starting = threading.Lock()

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        with self._starting:
            if self._pool is None:
                context = multiprocessing.get_context("spawn")
                self._pool = ProcessPoolExecutor(1, context, start_worker, (None,))
            pool = self._pool
        try:
            return pool.submit(function, *arguments).result()
        except BrokenProcessPool:
            self._pool = None
            raise InputError("the desk's worker process died; try again") from None

    def run_in_background(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """The process ends afterwards, which frees its memory."""
        future: Future[T] = Future()

        def run() -> None:
            try:
                future.set_result(self.run(function, *arguments))
            except Exception as error:
                future.set_exception(error)
            finally:
                self.close()

        threading.Thread(target=run, daemon=True).start()
        return future

    def close(self) -> None:
        """The next `run` starts another process."""
        pool, self._pool = self._pool, None
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)


class Publisher:
    """Writes the reports again soon after each save. `problem` is why the last try failed."""

    def __init__(self, path: Path) -> None:
        self.problem = ""
        self._path, self._worker = path, Worker()
        self._wanted, self._closed = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._keep_up, daemon=True)

    def start(self) -> None:
        self._thread.start()
        self.wake()

    def wake(self) -> None:
        self._wanted.set()

    def close(self) -> None:
        """Returns once the reports hold every decision, or writing them has failed."""
        self._closed.set()
        self.wake()
        self._thread.join()
        self._publish()
        self._worker.close()

    def _keep_up(self) -> None:
        while self._wanted.wait() and not self._closed.is_set():
            self._wanted.clear()
            started = time.monotonic()
            self._publish()
            # A large class takes seconds, and must leave `grader grade` its turn at the folder.
            pause = max(_SHORTEST_PAUSE_SECONDS, 2 * (time.monotonic() - started))
            if self.problem:
                pause = max(pause, _RETRY_SECONDS)
                self.wake()
            if self._closed.wait(pause):
                return

    def _publish(self) -> None:
        warnings = []
        try:
            folder = OutputFolder(self._path)
            if folder.published().action != folder.ledger.latest():
                warnings = self._worker.run(catch_up, folder, _RETRY_SECONDS)
            self.problem = ""
        except Exception as error:
            problem = f"The decisions are saved, but the reports are not up to date: {error}."
            if problem != self.problem:
                warnings = [problem]
            self.problem = problem
        for warning in warnings:
            print(f"Note: {printable(warning)}", file=sys.stderr, flush=True)
