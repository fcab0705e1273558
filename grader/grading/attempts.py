"""Running and scoring one task of a submission. Standard library only."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from grader.contract.scoring import score_task, settled_verdicts
from grader.contract.suite import TaskSuite
from grader.core.case import Run
from grader.core.program import Program
from grader.core.results import Concern, CriterionScore, TaskResult
from grader.core.scoring import total
from grader.core.text import listing
from grader.core.verdicts import Verdict
from grader.sandbox.child import lookup
from grader.sandbox.messages import Loaded, LoadProblem
from grader.sandbox.session import OUT_OF_TIME, OutOfTime, Session, StandIn


@dataclass
class Attempt:
    """
    loaded     None if the task's file was not handed in
    stand_ins  those that took the place of the student's other functions
    consulted  the tasks of those that were really called
    notes, concerns  see `Review`
    """

    part: TaskSuite
    result: TaskResult
    loaded: Loaded | None = None
    runs: Sequence[Run] = ()
    verdicts: Sequence[Verdict] = ()
    stand_ins: Sequence[StandIn] = ()
    consulted: Collection[str] = ()
    notes: Sequence[str] = ()
    concerns: Sequence[Concern] = ()

    @property
    def replaced_functions(self) -> str:
        """For a sentence; empty if there are none."""
        return listing([f"`{s.function}`" for s in self.stand_ins if s.task in self.consulted])

    @property
    def failed_a_case(self) -> bool:
        return bool(self.runs) and not self.result.passed

    @property
    def ran_out_of_time(self) -> bool:
        return OUT_OF_TIME in self.runs


@dataclass
class Attempter:
    """A child that has run hidden cases could smuggle one out in what it says while loading. So
    `first_loads` has what each file said in a child that had run none."""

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
        verdicts = settled_verdicts(part.judge, part.cases, runs)
        result = score_task(part, verdicts)
        attempt = Attempt(part, result, loaded, runs, verdicts, stand_ins, self.session.consulted)
        cause = part.judge.unchecked(part.cases, runs)
        return _left_for_staff(attempt, cause) if cause and result.score else attempt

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
        return replace(loaded, problems=problems, mends=first.mends)

    def _run(self, part: TaskSuite, kept: Mapping[int, Run]) -> list[Run]:
        cases = [case for index, case in enumerate(part.cases) if index not in kept]
        try:
            made = iter(self.session.run(cases))
        except OutOfTime as late:
            made = iter([late.runs.get(index, OUT_OF_TIME) for index in range(len(cases))])
        return [kept[index] if index in kept else next(made) for index in range(len(part.cases))]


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
        run.error_type == "NotImplementedError" or not part.judge.stakes(case, run).marks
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
