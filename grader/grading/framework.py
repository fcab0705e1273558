"""Finding the points that a student lost because the course's files replaced theirs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from grader.contract.suite import Suite
from grader.core.program import Program
from grader.core.results import Concern
from grader.core.text import number
from grader.grading.attempts import Attempt, Attempter
from grader.grading.course_code import reviewed
from grader.sandbox.deadline import Deadline
from grader.sandbox.launcher import Server
from grader.sandbox.session import Session
from grader.submission.reading import quoted_list
from grader.submission.selection import select_program

_NEXT_STEP = (
    "See what they changed. If students may change it, list it under `editable` and grade again."
)


def framework_concerns(
    suite: Suite,
    files: Mapping[str, bytes],
    program: Program,
    attempts: Sequence[Attempt],
    server: Server,
    deadline: Deadline,
) -> list[Concern]:
    """Each task that lost points is tried again with the student's own copies."""
    suspects = [
        each
        for each in attempts
        if each.result.score < each.result.max_score
        # For a project's files, the convention has modules of its own whatever the folder holds.
        and set(program.displaced) - set(each.part.judge.convention.project_files)
    ]
    if not suspects:
        return []
    locked = {name: text for name, text in suite.locked.items() if name not in program.displaced}
    theirs = select_program(replace(suite, locked=locked), files)
    cause = f"lost points as the course's {quoted_list(program.displaced)} replaced their own"
    concerns = []
    with Session(server, theirs, deadline) as session:
        attempter = Attempter(session, theirs)
        for attempt in suspects:
            result = reviewed(suite, server, attempter.attempt(attempt.part)).result
            if result.score > attempt.result.score:
                detail = f"with their own it earns {number(result.score)}"
                concerns.append(Concern(result.name, cause, _NEXT_STEP, detail))
            elif deadline.has_passed():
                detail = "or so it seems, as no time was left to try their own"
                concerns.append(Concern(result.name, cause, _NEXT_STEP, detail))
    return concerns
