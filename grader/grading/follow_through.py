"""Attempting every task, with stand-ins for faulty functions so that each fault costs points once.

A task that fails is run both ways, and the better result counts.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from grader.contract.suite import Attempt, TaskSuite
from grader.core.case import Outcome, Run
from grader.core.program import Program
from grader.core.results import Concern
from grader.grading.attempts import Attempter
from grader.sandbox.session import StandIn
from grader.sandbox.watch import Deadline
from grader.submission import source

# This share of the deadline is divided among the tasks, and reserved for each until its turn.
_RESERVED_SHARE = 0.5
_SHARE_TRIED_FIRST = 0.1


def attempt_all(
    attempter: Attempter, parts: Sequence[TaskSuite], deadline: Deadline
) -> list[Attempt]:
    """A function that passes with stand-ins is not itself replaced. So of two that call each other,
    the second meets the first as it is, and one of them pays."""
    last = parts[-1]
    # If no other task's stand-ins depend on the last one, it can wait until its own are known.
    waits = last.uses_stand_ins and last.stand_in is None
    attempts = []
    for done, part in enumerate(parts[:-1] if waits else parts, 1):
        deadline.reserve(_RESERVED_SHARE * (1 - done / len(parts)))
        attempts.append(attempter.attempt(part))
    for position, own in enumerate(attempts):
        if own.part.uses_stand_ins and not own.result.passed:
            stand_ins = list(_stand_ins(own.part, attempts, position, attempter.program))
            attempts[position] = _with_stand_ins_next(attempter, own, stand_ins)
    if waits:
        deadline.reserve(0)
        stand_ins = list(_stand_ins(last, attempts, len(attempts), attempter.program))
        if stand_ins and _needs_them(attempter, last, stand_ins):
            attempts.append(_with_stand_ins_first(attempter, last, stand_ins))
        else:
            attempts.append(_with_stand_ins_next(attempter, attempter.attempt(last), stand_ins))
    return attempts


def _with_stand_ins_next(
    attempter: Attempter, own: Attempt, stand_ins: Sequence[StandIn]
) -> Attempt:
    if own.result.passed or not (stand_ins and own.loaded and own.loaded.attempted):
        return own
    return _better(own, _again(attempter, own, stand_ins))


def _with_stand_ins_first(
    attempter: Attempter, part: TaskSuite, stand_ins: Sequence[StandIn]
) -> Attempt:
    helped = attempter.attempt(part, stand_ins)
    if helped.consulted:
        return helped if helped.result.passed else _better(_again(attempter, helped, ()), helped)
    # No stand-in was called, so both are the student's own. After a hang, the second has less time.
    both = replace(helped, stand_ins=()), attempter.attempt(part)
    return _better(max(both, key=lambda each: each.result.score), helped)


def _needs_them(attempter: Attempter, part: TaskSuite, stand_ins: Sequence[StandIn]) -> bool:
    """Whether one of the first few cases hangs without stand-ins, or passes only with them. Faulty
    helpers can make a search very slow, and it is then not worth finishing."""

    def failing(positions: Collection[int], with_these: Sequence[StandIn]) -> dict[int, Run]:
        skipped = {n: Run(Outcome.SKIPPED) for n in range(len(part.cases)) if n not in positions}
        made = enumerate(attempter.attempt(part, with_these, skipped).assessments)
        return {n: each.run for n, each in made if n in positions and each.failed}

    if not (failed := failing(range(int(_SHARE_TRIED_FIRST * len(part.cases))), ())):
        return False
    return any(run.died for run in failed.values()) or len(failing(failed, stand_ins)) < len(failed)


def _better(own: Attempt, helped: Attempt) -> Attempt:
    kept = helped if helped.consulted and helped.result.score >= own.result.score else own
    if not kept.result.passed:
        kept.concerns = [*kept.concerns, *_perhaps_paid_twice(helped)]
    return kept


def _perhaps_paid_twice(helped: Attempt) -> Iterator[Concern]:
    """The task needs a faulty function, whose stand-in could not take its place."""
    needed = helped.part.judge.convention.builds_on
    if any(s.function == needed and s.task not in helped.consulted for s in helped.stand_ins):
        cause = f"lost points, perhaps only for the fault in `{needed}`"
        step = "`grader show` has the code. If it is right, adjust the score in `grader review`."
        yield Concern(helped.part.task.name, cause, step)


def _again(attempter: Attempter, first: Attempt, stand_ins: Sequence[StandIn]) -> Attempt:
    """Tries only the failed cases first, since the fault is mostly the task's own. If that would
    gain points, every case is run again."""
    if any(run.died for run in first.runs):
        return attempter.attempt(first.part, stand_ins)  # A hang is not waited for a third time.
    passed = {
        index: run
        for index, (run, verdict) in enumerate(zip(first.runs, first.verdicts, strict=True))
        if not verdict.failed
    }
    trial = attempter.attempt(first.part, stand_ins, passed)
    gains = trial.result.score > first.result.score and (trial.consulted or not stand_ins)
    return attempter.attempt(first.part, stand_ins) if passed and gains else trial


def _stand_ins(
    part: TaskSuite, attempts: Sequence[Attempt], position: int, program: Program
) -> Iterator[StandIn]:
    """For the faulty functions of the same file, or of one that it imports. One that was never
    written counts only if it comes earlier, or a task could be passed by calling the unwritten one
    that builds on it."""
    task = part.task
    if task.file not in program.files:
        return
    imports = source.imports(source.bare(source.python_text(program.files[task.file])))
    in_reach = {task.file, *(f"{each.module}.py" for each in imports)}
    for index, other in enumerate(attempts):
        oracle, theirs = other.part.stand_in, other.part.task
        if oracle is None or theirs.file not in in_reach or theirs.function == task.function:
            continue
        # An adapter or a task's own call cannot be undone, to make our function look like theirs.
        is_plain = not (theirs.adapter or other.part.judge.convention.has_own_call)
        if is_plain and not other.result.passed and (other.runs or index < position):
            spelling = other.loaded.spelling if other.loaded and other.loaded.attempted else ""
            yield StandIn(spelling or theirs.function, theirs.name, oracle)
