"""Making a student pay for a fault once, in the function that has it.

A task that failed is run again, with lookups that the grader serves in place of the student's
other faulty functions. It keeps the better of its two results.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from grader.core.program import Program
from grader.core.results import Concern
from grader.grading.attempts import Attempt, Attempter
from grader.sandbox.session import StandIn
from grader.submission import source


def followed_through(attempter: Attempter, first_attempts: Sequence[Attempt]) -> list[Attempt]:
    """A function that has been excused is not stood in for. So of two that call each other, the
    second meets the first as it is, and one of them pays."""
    attempts = list(first_attempts)
    for position, first in enumerate(attempts):
        if first.result.passed or not (first.part.follows_through and first.loaded):
            continue
        if first.loaded.attempted and (
            stand_ins := list(_stand_ins(attempts, position, attempter.program))
        ):
            second = _again(attempter, first, stand_ins)
            if second.consulted and second.result.score >= first.result.score:
                attempts[position] = second
            kept = attempts[position]
            if not kept.result.passed:
                kept.concerns = [*kept.concerns, *_perhaps_paid_twice(second, stand_ins)]
    return attempts


def _perhaps_paid_twice(second: Attempt, stand_ins: Sequence[StandIn]) -> Iterator[Concern]:
    """The task needs a faulty function, whose stand-in could not take its place."""
    needed = second.part.judge.convention.builds_on
    if any(each.function == needed and each.task not in second.consulted for each in stand_ins):
        cause = f"lost points, perhaps only for the fault in `{needed}`"
        step = "`grader show` has the code. If it is right, adjust the score in `grader review`."
        yield Concern(second.part.task.name, cause, step)


def _again(attempter: Attempter, first: Attempt, stand_ins: Sequence[StandIn]) -> Attempt:
    """Mostly a fault is the task's own, which the failed cases alone show. But a point is gained
    only by a run of every case."""
    if any(run.died for run in first.runs):
        return attempter.attempt(first.part, stand_ins)  # A hang is not waited for a third time.
    passed = {
        index: run
        for index, (run, verdict) in enumerate(zip(first.runs, first.verdicts, strict=True))
        if all(mark.passed for mark in verdict.marks.values())
    }
    trial = attempter.attempt(first.part, stand_ins, passed)
    gains = trial.consulted and trial.result.score > first.result.score
    return attempter.attempt(first.part, stand_ins) if passed and gains else trial


def _stand_ins(attempts: Sequence[Attempt], position: int, program: Program) -> Iterator[StandIn]:
    """For the faulty functions of the same file, or of one that it imports. One that was never
    written counts only if it comes earlier, or a task could be passed by calling the unwritten one
    that builds on it."""
    task = attempts[position].part.task
    imports = source.imports(source.bare(source.python_text(program.files[task.file])))
    in_reach = {task.file, *(f"{each.module}.py" for each in imports)}
    for index, other in enumerate(attempts):
        oracle, theirs = other.part.stand_in, other.part.task
        if oracle is None or theirs.file not in in_reach or theirs.function == task.function:
            continue
        # An adapter cannot be run backwards, to make our function look like theirs.
        if theirs.adapter is None and not other.result.passed and (other.runs or index < position):
            spelling = other.loaded.spelling if other.loaded and other.loaded.attempted else ""
            yield StandIn(spelling or theirs.function, theirs.name, oracle)
