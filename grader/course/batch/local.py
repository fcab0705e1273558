"""Running jobs on this machine's cores."""

from __future__ import annotations

import multiprocessing
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import TypeVar

from grader.core.results import Result
from grader.core.workers import MOST_WORKERS, worker_pool
from grader.course.batch.jobs import Job, run_job

Key = TypeVar("Key")

_QUEUED_PER_WORKER = 3


def run_locally(jobs: Iterable[tuple[Key, Job]], workers: int) -> Iterator[tuple[Key, Result]]:
    """Each result as soon as it is ready. Only a few jobs are held at a time."""
    jobs, workers = iter(jobs), min(workers, MOST_WORKERS)
    if workers == 1:
        yield from ((key, run_job(job)) for key, job in jobs)
        return
    while lost := (yield from _until_a_worker_dies(jobs, workers)):
        # Alone, so that whichever job killed the worker takes no other with it.
        for key, job in lost:
            if (yield from _until_a_worker_dies(iter([(key, job)]), 1)):
                reason = "the grader's worker process died, twice"
                yield key, Result("error", None, job.assignment.about.max_score, reason=reason)


def _until_a_worker_dies(
    jobs: Iterator[tuple[Key, Job]], workers: int
) -> Generator[tuple[Key, Result], None, list[tuple[Key, Job]]]:
    """Returns the jobs that were lost with it."""
    pool = worker_pool(workers)
    others = set(multiprocessing.active_children())
    running: dict[Future[Result], tuple[Key, Job]] = {}
    submitting: list[tuple[Key, Job]] = []
    try:
        while True:
            for item in islice(jobs, workers * _QUEUED_PER_WORKER - len(running)):
                submitting = [item]
                running[pool.submit(run_job, item[1])] = item
                submitting = []
            if not running:
                return []
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                result = future.result()
                yield running.pop(future)[0], result
    except BrokenProcessPool:
        return [*running.values(), *submitting]
    finally:
        if running:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
        pool.shutdown(cancel_futures=True)
