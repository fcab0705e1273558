"""Running jobs on a Dask cluster. A job carries all that it needs, so no disk is shared."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.core.errors import GraderFault, InputError
from grader.course.batch.jobs import Executor, Key, R, Work, grader_digest
from grader.sandbox.launcher import UNCONFINED_FLAG, server_for

if TYPE_CHECKING:
    from distributed import Client

_CONNECT_SECONDS = 10
_WITHOUT_WORKERS_SECONDS = 60
_CHECK_SECONDS = 2
_QUEUED_PER_THREAD = 4


class Refusal(NamedTuple):
    worker: str
    reason: str


@contextlib.contextmanager
def connect(address: str, allow_unconfined: bool) -> Iterator[Executor]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; install the `cluster` extra: pip install '.[cluster]'"
        ) from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"no Dask scheduler could be reached at {address}: {error}") from None
    with client:
        yield _Cluster(client, allow_unconfined).run


def work(job: Work[R], version: str, allow_unconfined: bool) -> R | Refusal:
    """What a worker does with a job."""
    from distributed import get_worker

    reason = ""
    if grader_digest() != version:
        reason = "it has another version of search-grader; install the same one everywhere"
    elif not allow_unconfined:
        server = server_for(job.needs())
        if why_not := server.layers.off.get("landlock"):
            reason = f"it cannot protect files (Landlock: {why_not}); see {UNCONFINED_FLAG}"
    return Refusal(get_worker().address, reason) if reason else job.run()


class _Cluster:
    def __init__(self, client: Client, allow_unconfined: bool) -> None:
        self._client, self._allow_unconfined = client, allow_unconfined
        self._refusals: dict[str, str] = {}
        self._threads: dict[str, int] = {}
        self._checked_at = self._had_workers_at = time.monotonic()

    def run(self, jobs: Iterable[tuple[Key, Work[R]]]) -> Iterator[tuple[Key, R]]:
        """Dask reruns the jobs of a worker that dies. Each is still answered exactly once."""
        from distributed import wait

        jobs = iter(jobs)
        running: dict[Any, tuple[Key, Work[R]]] = {}
        while True:
            room = _QUEUED_PER_THREAD * max(1, sum(self._threads.values())) - len(running)
            for item in islice(jobs, max(0, room)):
                running[self._submit(item[1])] = item
            if not running:
                return
            if not self._threads or time.monotonic() > self._checked_at + _CHECK_SECONDS:
                self._check_workers()
            with contextlib.suppress(TimeoutError, asyncio.TimeoutError, CancelledError):
                wait(list(running), _CHECK_SECONDS, "FIRST_COMPLETED")
            for future in [future for future in running if future.done()]:
                key, job = running.pop(future)
                answer = self._answer(future, job)
                if isinstance(answer, Refusal):
                    self._refusals[answer.worker] = answer.reason
                    self._check_workers()
                    running[self._submit(job)] = key, job
                else:
                    yield key, answer

    def _submit(self, job: Work[Any]) -> Any:
        willing = {"workers": list(self._threads), "allow_other_workers": True}
        return self._client.submit(
            work,
            job,
            grader_digest(),
            self._allow_unconfined,
            pure=False,
            **(willing if self._refusals and self._threads else {}),
        )

    def _answer(self, future: Any, job: Work[R]) -> R | Refusal:
        try:
            answer: R | Refusal = future.result(_WITHOUT_WORKERS_SECONDS)
        except (Exception, CancelledError) as error:
            self._check_workers()
            return job.failure(f"the cluster could not run it: {error!r}"[:300])
        return answer

    def _check_workers(self) -> None:
        """Learn which workers there are, and give up if none will do the work."""
        try:
            threads: dict[str, int] = self._client.nthreads()
        except Exception as error:
            raise GraderFault(_resumable(f"the scheduler was lost ({error!r})")) from None
        self._threads = {worker: n for worker, n in threads.items() if worker not in self._refusals}
        self._checked_at = time.monotonic()
        if self._threads:
            self._had_workers_at = self._checked_at
        elif threads:
            reasons = "\n".join(f"  {worker}: {self._refusals[worker]}" for worker in threads)
            raise InputError(f"every worker refuses the work:\n{reasons}")
        elif self._checked_at > self._had_workers_at + _WITHOUT_WORKERS_SECONDS:
            raise GraderFault(_resumable("the scheduler has had no workers for a minute"))


def _resumable(problem: str) -> str:
    return f"{problem}. Finished results are kept: run the same command to go on."
