"""Running and scoring one task of a submission."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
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
            return Attempt(
                part,
                _zero(part, "not loaded" if broken else "not attempted"),
                loaded,
                stand_ins=stand_ins,
            )
        runs = self._run(part, kept or {})
        loaded = replace(
            loaded, problems=tuple(dict.fromkeys((*loaded.problems, *self.session.skipped)))
        )
        if _is_unwritten(part, runs):
            return Attempt(part, _zero(part, "not attempted"), loaded, stand_ins=stand_ins)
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
