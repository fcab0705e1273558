"""Jobs for any worker, such as one submission's grading, and running them on this machine."""

from __future__ import annotations

import hashlib
import multiprocessing
import os
import threading
from collections.abc import Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Protocol, TypeVar

from grader.assignment.building import build_suite
from grader.assignment.loading import Assignment
from grader.contract.suite import Suite, needs_of
from grader.core.results import Result
from grader.core.workers import MOST_WORKERS, worker_pool
from grader.grading.runner import grade
from grader.sandbox.launcher import Needs

Key = TypeVar("Key")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)

_QUEUED_PER_WORKER = 3
_NOT_THE_GRADER = {"__pycache__", "_assignments", "_samples"}

_latest: dict[tuple[str, str], Suite] = {}
_building = threading.Lock()


class Work(Protocol[R_co]):
    """A job carries all that it needs."""

    def needs(self) -> Needs:
        """What its sandbox must offer. Whatever this makes is shared with later jobs."""

    def run(self) -> R_co: ...

    def failure(self, reason: str) -> R_co:
        """The result if no worker could run it."""


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    seed: str
    files: Mapping[str, bytes]

    def needs(self) -> Needs:
        return needs_of(suite_for(self.assignment, self.seed))

    def run(self) -> Result:
        return grade(suite_for(self.assignment, self.seed), self.files)

    def failure(self, reason: str) -> Result:
        return Result("error", None, self.assignment.about.max_score, reason=reason)


class Executor(Protocol):
    def __call__(self, jobs: Iterable[tuple[Key, Work[R]]]) -> Iterator[tuple[Key, R]]:
        """Runs jobs somewhere, and gives back each one's key exactly once, with its result."""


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


def on_this_machine(workers: int) -> Executor:
    def execute(jobs: Iterable[tuple[Key, Work[R]]]) -> Iterator[tuple[Key, R]]:
        jobs = iter(jobs)
        if first := list(islice(jobs, workers)):
            # Make the cases before the workers fork, so that they share them.
            first[0][1].needs()
            yield from run_locally(chain(first, jobs), len(first))

    return execute


def run_locally(jobs: Iterable[tuple[Key, Work[R]]], workers: int) -> Iterator[tuple[Key, R]]:
    """Each result as soon as it is ready. Only a few jobs are held at a time."""
    jobs, workers = iter(jobs), min(workers, MOST_WORKERS)
    if workers == 1:
        yield from ((key, job.run()) for key, job in jobs)
        return
    while lost := (yield from _until_a_worker_dies(jobs, workers)):
        # Retry each alone, so that the job that killed the worker takes no other with it.
        for key, job in lost:
            if (yield from _until_a_worker_dies(iter([(key, job)]), 1)):
                yield key, job.failure("the grader's worker process died, twice")


def _until_a_worker_dies(
    jobs: Iterator[tuple[Key, Work[R]]], workers: int
) -> Generator[tuple[Key, R], None, list[tuple[Key, Work[R]]]]:
    """Yields results, and returns the jobs that were lost if a worker died."""
    pool = worker_pool(workers)
    others = set(multiprocessing.active_children())
    running: dict[Future[R], tuple[Key, Work[R]]] = {}
    submitting: list[tuple[Key, Work[R]]] = []
    try:
        while True:
            for item in islice(jobs, workers * _QUEUED_PER_WORKER - len(running)):
                submitting = [item]
                running[pool.submit(item[1].run)] = item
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
