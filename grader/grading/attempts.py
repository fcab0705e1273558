"""Running and scoring the tasks of a submission, so that each fault costs points once."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from grader.contract.judge import Doubt
from grader.contract.scoring import score_task, settled_verdicts
from grader.contract.suite import Attempt, TaskSuite
from grader.core.case import Case, Referee, Run
from grader.core.program import Program
from grader.core.results import Concern, CriterionScore, TaskResult
from grader.core.scoring import total
from grader.sandbox.child import lookup
from grader.sandbox.messages import Loaded, LoadProblem
from grader.sandbox.session import OUT_OF_TIME, OutOfTime, Session, StandIn
from grader.submission import source

_NOT_IMPORTED_AFRESH = Doubt(
    "its file is too slow to import afresh, so a right cache that outlasts a call would fail"
)


@dataclass
class Attempter:
    """A child that has run hidden cases could leak one in its messages about loading. So students
    are shown only `first_loads`: each file's messages from a child that had run no case."""

    session: Session
    program: Program
    first_loads: dict[str, Loaded] = field(default_factory=dict)

    def attempt(
        self,
        part: TaskSuite,
        stand_ins: Sequence[StandIn] = (),
        kept: Mapping[int, Run] | None = None,
    ) -> Attempt:
        """`kept` are runs, by position, that are not to be made again."""
        if part.task.file not in self.program.files:
            return Attempt(part, _zero(part, "not attempted"))
        loaded = self._load(part, stand_ins)
        if not loaded.attempted:
            broken = loaded.function == lookup.BROKEN
            return Attempt(part, _zero(part, "not loaded" if broken else "not attempted"), loaded)
        runs = self._run(part, kept or {})
        loaded = replace(
            loaded, problems=tuple(dict.fromkeys((*loaded.problems, *self.session.skipped)))
        )
        if _is_unwritten(part, runs):
            return Attempt(part, _zero(part, "not attempted"), loaded)
        part = replace(part, judge=part.judge.fitted(part.cases, runs))
        assessments = part.judge.assess_all(part.cases, runs)
        verdicts = settled_verdicts(part.judge, assessments)
        result = score_task(part, verdicts)
        consulted, doubt = self.session.consulted, part.judge.doubt(assessments)
        if loaded.is_kept and not result.passed and any(map(_needs_fresh_imports, part.cases)):
            doubt = doubt or _NOT_IMPORTED_AFRESH
        attempt = Attempt(
            part, result, loaded, assessments, verdicts, stand_ins, consulted, doubt=doubt
        )
        if doubt and doubt.holds_points and result.score:
            return _left_for_staff(attempt, doubt.cause)
        return attempt

    def _load(self, part: TaskSuite, stand_ins: Sequence[StandIn]) -> Loaded:
        task, session = part.task, self.session
        first = self.first_loads.get(task.file)
        if first is None or stand_ins:
            session.restart()
        elif first.unreadable:
            return first
        try:
            loaded = session.load(task, stand_ins)
            if first and (loaded.unreadable or loaded.spelling or loaded.line):
                # An earlier task may have left the child unfit, or chosen what is to be shown.
                session.restart()
                loaded = session.load(task, stand_ins)
        except OutOfTime:
            return Loaded(unreadable=LoadProblem(task.file, 0, "", OUT_OF_TIME.error_text))
        first = self.first_loads.setdefault(task.file, loaded)
        problems = tuple(dict.fromkeys((*first.problems, *session.skipped)))
        return replace(loaded, problems=problems, repairs=first.repairs)

    def _run(self, part: TaskSuite, kept: Mapping[int, Run]) -> list[Run]:
        cases = [case for index, case in enumerate(part.cases) if index not in kept]
        made = iter(part.judge.run_all(cases, self._run_in_time))
        return [kept[index] if index in kept else next(made) for index in range(len(part.cases))]

    def _run_in_time(self, cases: Sequence[Case]) -> list[Run]:
        try:
            return self.session.run(cases)
        except OutOfTime as late:
            return [late.runs.get(index, OUT_OF_TIME) for index in range(len(cases))]


def _needs_fresh_imports(case: Case) -> bool:
    return bool(case.subjects) or isinstance(case.oracle, Referee)


def _left_for_staff(attempt: Attempt, cause: str) -> Attempt:
    task = attempt.part.task
    step = (
        "Raise `cpu_seconds` and `submission_seconds` under [limits] and grade again. Or read the "
        "code, and keep the score or set another in `grader review`."
    )
    note = (
        f"`{task.function}` {cause}. Its points count only once staff have confirmed them, or "
        "once you hand in a faster one."
    )
    concern = Concern(task.name, cause, step, holds=True, unconfirmed=True)
    return replace(attempt, notes=[note], concerns=[concern])


def _is_unwritten(part: TaskSuite, runs: Sequence[Run]) -> bool:
    """Cases that bear on no criterion do not count."""
    if not any(run.error_type == "NotImplementedError" for run in runs):
        return False
    return all(
        run.error_type == "NotImplementedError"
        or not part.judge.assess(case, run).marks_at_risk().marks
        for case, run in zip(part.cases, runs, strict=True)
    )


def _zero(part: TaskSuite, state: Literal["not attempted", "not loaded"]) -> TaskResult:
    points = part.task.points
    return TaskResult(
        part.task.name,
        0.0,
        total(points.values()),
        len(part.cases),
        {criterion: CriterionScore(0.0, most) for criterion, most in points.items()},
        state=state,
    )


def with_stand_ins(attempter: Attempter, first_attempts: Sequence[Attempt]) -> list[Attempt]:
    """Runs each failed task again, with right versions in place of the student's other faulty
    functions, and keeps the better result.

    A function that then passes is not itself replaced. So of two that call each other, the second
    meets the first as it is, and one of them pays."""
    attempts = list(first_attempts)
    for position, first in enumerate(attempts):
        if first.result.passed or not (first.part.uses_stand_ins and first.loaded):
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
        # An adapter or a task's own call cannot be undone, to make our function look like theirs.
        is_plain = not (theirs.adapter or other.part.judge.convention.has_own_call)
        if is_plain and not other.result.passed and (other.runs or index < position):
            spelling = other.loaded.spelling if other.loaded and other.loaded.attempted else ""
            yield StandIn(spelling or theirs.function, theirs.name, oracle)
