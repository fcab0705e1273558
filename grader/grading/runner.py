"""The one runner. Batch grading, self-checks, the kit and every LMS package call `grade`, so
they cannot disagree. Standard library only."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib.util import find_spec

from grader.contract.suite import Attempt, Suite, needs_of
from grader.core.errors import GraderFault
from grader.core.faults import fault_result, logged_in
from grader.core.program import Program
from grader.core.results import Note, Result
from grader.core.scoring import total
from grader.core.text import listing
from grader.diagnosis import findings
from grader.diagnosis.examples import Explainer
from grader.diagnosis.load_notes import load_notes
from grader.diagnosis.staff import concerns_of, staff_evidence
from grader.grading.attempts import Attempter
from grader.grading.course_code import framework_concerns, reviewed
from grader.grading.follow_through import attempt_all
from grader.sandbox import scratch
from grader.sandbox.launcher import Server, discard_server, server_for, sharing_a_core
from grader.sandbox.session import OutOfTime, Session
from grader.sandbox.watch import Deadline
from grader.submission.items import Refused
from grader.submission.selection import select_program


def grade(
    suite: Suite,
    files: Mapping[str, bytes],
    clock_seconds: float | None = None,
    *,
    explain: bool = True,
) -> Result:
    """Grade one submission, given as its files by relative path. A fault of the grader's is
    never raised and never a zero: after a second try, it is a result with status `error`.
    With `clock_seconds`, the result is what has been earned by then. Without `explain` it has the
    same scores, but no names or examples."""
    deadline = Deadline(suite.submission_seconds, clock_seconds)
    for last_try in (False, True):
        try:
            program = select_program(suite, files)
            if absent := absent_requirements(suite):
                raise GraderFault(absent)
            server = server_for(needs_of(suite))
            with sharing_a_core(server):
                return _grade(suite, files, program, server, deadline, last_try, explain)
        except Refused as refusal:
            return Result("missing", None, suite.about.max_score, reason=str(refusal))
        except Exception as error:
            discard_server()
            fault = fault_result(suite.about.max_score, error)
            deadline.refund()
    return fault


def absent_requirements(suite: Suite) -> str:
    """A message about the packages that the course's tests need and this Python lacks, or ""."""
    absent = [known_as for name, known_as in suite.requires.items() if find_spec(name) is None]
    if not absent:
        return ""
    command = f"python -m pip install {' '.join(absent)}"
    return f"the course's tests need {listing(absent)}, which this Python lacks; run `{command}`"


def _grade(
    suite: Suite,
    files: Mapping[str, bytes],
    program: Program,
    server: Server,
    deadline: Deadline,
    last_try: bool,
    explain: bool,
) -> Result:
    faults: list[str] = []
    with Session(server, program, deadline) as session:
        attempts = attempt_all(Attempter(session, program), suite.tasks, deadline)
        session.restart()
        if not all(each.result.passed for each in attempts):
            _require_a_working_disk(session, server, attempts, last_try)
            _require_promised_packages(suite, server, attempts)
        attempts = [reviewed(suite, server, each) for each in attempts]
        explainers = [
            (each, Explainer(session, each, program, faults))
            for each in attempts
            if each.needs_explaining
        ]
        # A cap is part of the score, so it gets the time first, and a fault in it is an error.
        for attempt, explainer in explainers:
            with contextlib.suppress(OutOfTime):
                attempt.result = explainer.capped(attempt.result)
        if explain:
            for attempt, explainer in explainers:
                _explain(session, attempt, explainer, faults)
    concerns = [concern for each in attempts for concern in each.concerns]
    with logged_in(faults):
        concerns += framework_concerns(suite, files, program, attempts, server, deadline)
    tasks = tuple(each.result for each in attempts)
    notes = [*program.notes, *(note for each in attempts for note in each.notes)]
    staff = staff_evidence(program, attempts, faults)
    return Result(
        "graded",
        total(task.score for task in tasks),
        suite.about.max_score,
        tasks,
        (*map(Note, notes), *load_notes(program, attempts), *map(Note, suite.remarks)),
        sandbox=server.layers.active,
        staff=staff,
        concerns=(*concerns, *concerns_of(suite, program, attempts, staff)),
    )


def _explain(session: Session, attempt: Attempt, explainer: Explainer, faults: list[str]) -> None:
    """A fault here is logged, and costs the student only the explanation."""
    attempt.result = replace(attempt.result, finding=findings.NOT_EXPLAINED)
    with logged_in(faults):
        try:
            attempt.result = explainer.explain(attempt.result)
        except OutOfTime:
            attempt.result = replace(attempt.result, finding=findings.NO_TIME_TO_EXPLAIN)
        except Exception:
            session.restart()  # It may be in the middle of a hidden case.
            raise


def _require_a_working_disk(
    session: Session, server: Server, attempts: Sequence[Attempt], last_try: bool
) -> None:
    """Code that reports a full disk is given a second try, and then believed only if it is so."""
    errors = [run.error_text for each in attempts for run in each.runs]
    errors += [p.error_text for each in attempts if each.loaded for p in each.loaded.problems]
    signs = tuple(f"[Errno {number}]" for number in scratch.NO_ROOM)
    reported = any(error.startswith(signs) for error in errors)
    if session.disk_was_full or (
        reported and not (last_try and scratch.has_promised_room(server.scratch))
    ):
        raise GraderFault(scratch.FULL)


def _require_promised_packages(suite: Suite, server: Server, attempts: Sequence[Attempt]) -> None:
    """If a package that the handout promises cannot be imported here, the fault is ours. The
    student's word is not taken for it: the import is tried without their code."""
    suspects = {p.imports for each in attempts if each.loaded for p in each.loaded.problems}
    errors = {run.error_type for each in attempts for run in each.runs}
    for package in suite.packages:
        if package in suspects or errors & {"ImportError", "ModuleNotFoundError"}:
            part = suite.tasks[0]
            probe = Program({"_probe.py": f"import {package}".encode()})
            with Session(server, probe) as session:
                loaded = session.load(replace(part.task, file="_probe.py"))
            for problem in loaded.problems:
                raise GraderFault(
                    f"the assignment allows `{package}`, which cannot be imported here "
                    f"({problem.error_text}); install it beside the grader"
                )
