"""One submission's grading, as a piece of work that can be sent to any worker."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from dataclasses import dataclass

from grader.assignment.building import build_suite
from grader.assignment.loading import Assignment
from grader.contract.suite import Suite
from grader.core.results import Result
from grader.grading.runner import grade

_latest: dict[tuple[str, str], Suite] = {}
_building = threading.Lock()


@dataclass(frozen=True)
class Job:
    assignment: Assignment
    seed: str
    files: Mapping[str, bytes]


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
