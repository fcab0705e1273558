"""One submission's grading as a job for any worker, and running jobs on this machine's cores."""

from __future__ import annotations

import hashlib
import multiprocessing
import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from grader.assignment.building import build_suite
from grader.assignment.loading import Assignment
from grader.contract.suite import Suite
from grader.core.results import Result
from grader.core.workers import MOST_WORKERS, worker_pool
from grader.course.store.records import PendingRecord
from grader.grading.runner import grade

Key = TypeVar("Key")

_QUEUED_PER_WORKER = 3
_NOT_THE_GRADER = {"__pycache__", "_assignments", "_samples"}

_latest: dict[tuple[str, str], Suite] = {}
_building = threading.Lock()


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    seed: str
    files: Mapping[str, bytes]


# Runs jobs somewhere, and gives back each one's pending record exactly once, with its result.
Executor = Callable[[Iterable[tuple[PendingRecord, Job]]], Iterator[tuple[PendingRecord, Result]]]


@cache
def grader_digest() -> str:
    """A digest of the code and templates: installs from Git can differ under one version number."""
    digest = hashlib.sha256()
    for package in ("grader", "reference"):
        for parent, folders, names in os.walk(Path(__file__).parents[3] / package):
            folders[:] = sorted(set(folders) - _NOT_THE_GRADER)
            for name in sorted(names):
                if name.endswith((".py", ".html", ".css", ".js", ".svg", ".j2", ".jinja")):
                    digest.update(Path(parent, name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def job_for(assignment: Assignment, seed: str, student_id: str, files: Mapping[str, bytes]) -> Job:
    return Job(assignment, f"{seed}/{student_id}" if assignment.cases_per_student else seed, files)


def suite_for(assignment: Assignment, seed: str) -> Suite:
    """A class shares its cases, so each process makes them once."""
    key = assignment.digest(), seed
    with _building:
        if key not in _latest:
            _latest.clear()
            _latest[key] = build_suite(assignment, seed)
        return _latest[key]


def run_job(job: Job) -> Result:
    return grade(suite_for(job.assignment, job.seed), job.files)


def on_this_machine(workers: int) -> Executor:
    def execute(jobs: Iterable[tuple[Key, Job]]) -> Iterator[tuple[Key, Result]]:
        jobs = iter(jobs)
        if first := list(islice(jobs, workers)):
            # Make the cases before the workers fork, so that they share them.
            _, job = first[0]
            suite_for(job.assignment, job.seed)
            yield from run_locally(chain(first, jobs), len(first))

    return execute


def run_locally(jobs: Iterable[tuple[Key, Job]], workers: int) -> Iterator[tuple[Key, Result]]:
    """Each result as soon as it is ready. Only a few jobs are held at a time."""
    jobs, workers = iter(jobs), min(workers, MOST_WORKERS)
    if workers == 1:
        yield from ((key, run_job(job)) for key, job in jobs)
        return
    while lost := (yield from _until_a_worker_dies(jobs, workers)):
        # Retry each alone, so that the job that killed the worker takes no other with it.
        for key, job in lost:
            if (yield from _until_a_worker_dies(iter([(key, job)]), 1)):
                reason = "the grader's worker process died, twice"
                yield key, Result("error", None, job.assignment.about.max_score, reason=reason)


def _until_a_worker_dies(
    jobs: Iterator[tuple[Key, Job]], workers: int
) -> Generator[tuple[Key, Result], None, list[tuple[Key, Job]]]:
    """Yields results, and returns the jobs that were lost if a worker died."""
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
