"""The half of a domain that decides. It ships in the student kit, so it holds no solver."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from grader.contract.convention import Convention, Source
from grader.core.case import Case, Run, Trace
from grader.core.results import Concern, Finding, Picture
from grader.core.scoring import EveryCase
from grader.core.verdicts import PASS, Lesson, Verdict

C = TypeVar("C", bound=Convention[Any])

# For each aspect of a run, such as its value or its move, something to compare with a model's.
Behaviour = Mapping[str, Any]

_MOST_OBSERVED = 500


class Control(NamedTuple):
    """The same cases, run without the student's code: on the instructor's solution if there is
    one, and otherwise on `Judge.stand_in_files`. They are run only if `runs` is called."""

    is_solution: bool
    runs: Callable[[], Sequence[Run]]


class Review(NamedTuple):
    """A task's runs and points as they are to be scored, with notes for the student."""

    runs: Sequence[Run]
    points: Mapping[str, float]
    notes: Sequence[str] = ()
    concerns: Sequence[Concern] = ()


class Judge(ABC, Generic[C]):
    """A domain writes the methods from `marks` down. Those above it are the engine's."""

    lessons: Mapping[str, Lesson] = MappingProxyType({})
    # By criterion, and for any that is not listed.
    scoring: Mapping[str, EveryCase] = MappingProxyType({})
    usual_scoring = EveryCase()
    # What `fitted` found out about the student's code, on which verdicts then depend.
    style: Hashable = None
    # What `behaviour` tells of, if not the task's criteria.
    aspects: Sequence[str] = ()

    def __init__(self, convention: C) -> None:
        self.convention, self.task = convention, convention.task

    def answer(self, case: Case, run: Run) -> Any:
        """A run that did not return is read as if it had returned None."""
        return self.convention.decode(run.answer, case)

    def verdict(self, case: Case, run: Run) -> Verdict:
        """On one run by itself, however it ended."""
        if run.fingerprint is None:
            return self._verdict(case, run)
        key = self.style, run.fingerprint
        return case.remembered("verdicts", key, lambda: self._verdict(case, run))

    def _verdict(self, case: Case, run: Run) -> Verdict:
        if run.returned:
            return self.marks(case, self.answer(case, run), run.trace)
        at_stake = self.stakes(case, run)
        lost = {c: m._replace(passed=False, reason=run.ending) for c, m in at_stake.marks.items()}
        return at_stake._replace(marks=lost)

    def observe(self, case: Case, run: Run) -> Behaviour:
        """The run's behaviour, and under "failed" the criteria that it fails."""
        if run.returned:
            behaviour = self.behaviour(case, self.answer(case, run), run.trace)
        else:
            behaviour = dict.fromkeys(self.aspects or self.task.points, run.ending)
        marks = self.verdict(case, run).marks
        return {**behaviour, "failed": tuple(c for c, mark in marks.items() if not mark.passed)}

    def observe_model(self, case: Case, run: Run) -> Behaviour:
        """The same, for one of many models that mostly act alike."""
        seen: dict[str, Behaviour] = case.memo.setdefault("observed", {})
        key = f"{self.style} {run.ending} {run.answer!r} {run.trace} {run.opened}"
        if key not in seen:
            if len(seen) >= _MOST_OBSERVED:
                seen.clear()
            seen[key] = self.observe(case, run)
        return seen[key]

    @abstractmethod
    def marks(self, case: Case, answer: Any, trace: Trace) -> Verdict:
        """For a run that returned, however odd its answer."""

    def fitted(self, cases: Sequence[Case], runs: Sequence[Run]) -> Judge[C]:
        """The judge for code that made these runs, where a rule depends on a style that only all
        the cases together show. It gives the score, and finds the examples too."""
        return self

    def stakes(self, case: Case, run: Run) -> Verdict:
        """Which marks a run loses by not returning."""
        return Verdict(dict.fromkeys(self.task.points, PASS))

    def subject(self, case: Case) -> str:
        """What is said to have raised an exception or run out of time."""
        return self.task.function

    def is_constant(self, cases: Sequence[Case], answers: Iterable[Any]) -> bool:
        """Whether these answers ignore the case. Unless all are right, they then earn nothing."""
        return False

    @abstractmethod
    def describe(self, case: Case) -> dict[str, Any]:
        """The case as people write it, for `counterexample` in results.json."""

    @abstractmethod
    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        """The problem and the evidence, for a run that returned and failed `criterion`."""

    def picture(self, case: Case, run: Run) -> Picture | None:
        return None

    def checks(self, case: Case, run: Run, criterion: str) -> Sequence[str]:
        """For a snippet: conditions on `answer` that this run breaks and a right one meets."""
        return ()

    def replay(self, case: Case, run: Run, criterion: str) -> Source:
        """The call that shows this failure."""
        return self.convention.call_source(case)._replace(checks=self.checks(case, run, criterion))

    def own_snippet(self, cases: Sequence[Case]) -> str | None:
        """A whole snippet that makes these calls, in place of the engine's. "" for none at all."""
        return None

    def behaviour(self, case: Case, answer: Any, trace: Trace) -> Behaviour:
        """Hashable plain data, for a run that returned."""
        return dict.fromkeys(self.task.points, (repr(answer),))

    def recognise(self, cases: Sequence[Case], runs: Sequence[Run]) -> str | None:
        """Name a mistake that is plain from the runs alone, without models. They may be any of
        the ladder's, or a single one."""
        return None

    def ruled_out(self, case: Case, run: Run) -> Collection[str]:
        """Of mistakes that look alike from outside, those that the run's `clues` speak against."""
        return ()

    def stand_in_files(self) -> Mapping[str, bytes]:
        """Where the convention `runs_course_code`: a submission that does nothing of its own."""
        return {}

    def review(self, cases: Sequence[Case], runs: Sequence[Run], control: Control) -> Review:
        """Where the convention `runs_course_code`: tells what the student caused from what the
        course's code did. Raises `ScriptError` if that cannot work here."""
        return Review(runs, self.task.points)

    def doubt(self, cases: Sequence[Case], runs: Sequence[Run]) -> str:
        """For staff: a sign that the code was written to other rules, and may be right by them."""
        return ""

    def unchecked(self, cases: Sequence[Case], runs: Sequence[Run]) -> str:
        """Why some cases that passed were not really checked, to follow the function's name.
        Any points that the task earned are then left for staff."""
        return ""
