"""The part of a kind of task that decides. It ships in the student kit, so it holds no solver."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeVar

from grader.contract.convention import Convention, Source
from grader.core.case import Case, Run
from grader.core.recording import CALL, LOOP, RAISE, Stop, Traced
from grader.core.results import CriterionScore, Finding, Lesson, Picture
from grader.core.scoring import PASS, EveryCase, Verdict

C = TypeVar("C", bound=Convention[Any])
K = TypeVar("K", bound=Case)

# For each aspect of a run, such as its value or its move, something to compare with a model's.
Behaviour = Mapping[str, Any]

_MOST_BEHAVIOURS_KEPT = 500


class Assessment(ABC, Generic[C, K]):
    """One run of one case, analysed once.

    A kind writes `marks` and `finding`, and keeps the analysis that they share, such as the typed
    answer, in cached properties. Only `marks` and `marks_at_risk` bear on a score. The rest is
    asked for when a failure has to be explained.
    """

    # The keys of `behaviour`, if they are not the task's criteria.
    aspects: Sequence[str] = ()
    # Whether a run's criteria fail in different places, as in a batch. Each then gets an example of
    # its own, for which `picture` and `stops` are told the criterion.
    has_separate_faults, criterion_shown = False, ""
    _verdict: Verdict | None = None

    def __init__(self, judge: Judge[C], case: K, run: Run) -> None:
        self.judge, self.case, self.run = judge, case, run
        self.convention, self.task = judge.convention, judge.task

    @abstractmethod
    def marks(self) -> Verdict:
        """For a run that returned, however odd its answer."""

    @abstractmethod
    def finding(self, criterion: str) -> Finding:
        """The problem and the evidence, for a run that returned and failed `criterion`."""

    def marks_at_risk(self) -> Verdict:
        """For a run that did not return: it fails each of these."""
        return Verdict(dict.fromkeys(self.task.points, PASS))

    def reworded(self, finding: Finding) -> Finding:
        """For a run that did not return: the grader's own finding, in this kind's terms."""
        return finding

    def picture(self) -> Picture | None:
        return None

    def stops(self) -> Sequence[Stop]:
        """For a traced run: where a page stops in the student's code. By default that is at each
        call and each pass of a loop, and only the end is known to be wrong."""
        recording = self.run.recording
        ending, is_one_call = recording.ending, self.run.made.number == 1
        passes = [each for each in recording.of_kind(CALL, LOOP) if each.stack[-1].variables]
        if ending and (is_one_call or ending.kind == RAISE):
            earlier = map(Stop.at, passes if is_one_call else ())
            return recording.in_order([*earlier, Stop.at(ending)._replace(wrong=True)])
        # Of several calls from outside, any may be the wrong one. A script has no such call.
        returns = [end for end in recording.outermost_returns() if end.stack[-1].variables]
        return list(map(Stop.at, returns or passes))

    def about(self, criterion: str) -> Assessment[Any, Any]:
        """The assessment to explain this criterion with. See `has_separate_faults`."""
        if not self.has_separate_faults:
            return self
        other = copy(self)
        other.criterion_shown = criterion
        return other

    def case_to_trace(self) -> K:
        """Where a case is many calls: one with only those that the finding speaks of."""
        return self.case

    def snippet(self, criterion: str) -> Source | None:
        """The call that shows this failure, with the checks that a right answer passes."""
        return self.convention.call_source(self.case)

    def behaviour(self) -> Behaviour:
        """For a run that returned: hashable plain data, equal for runs that share a mistake."""
        return dict.fromkeys(self.task.points, (repr(self.run.answer),))

    def refined(self, names: Sequence[str], others: Callable[[], Sequence[Any]]) -> Sequence[str]:
        """For a traced example: the names that behaviour gave, as its `recording` narrows or
        corrects them. `others` traces a few more failures, and gives their assessments."""
        return names

    @property
    def verdict(self) -> Verdict:
        """On this run by itself, however it ended. Identical runs share it across a class."""
        # Not a `cached_property`, whose lock costs more than the rest for most runs.
        if self._verdict is None:
            if self.run.fingerprint is None:
                self._verdict = self._decide()
            else:
                key = self.judge.style, self.run.fingerprint
                self._verdict = self.case.remembered("verdicts", key, self._decide)
        return self._verdict

    def _decide(self) -> Verdict:
        if self.run.returned:
            return self.marks()
        at_risk = self.marks_at_risk()
        lost = {
            criterion: mark._replace(passed=False, reason=self.run.ending)
            for criterion, mark in at_risk.marks.items()
        }
        return at_risk._replace(marks=lost)

    @property
    def failed(self) -> tuple[str, ...]:
        """The criteria that this run fails."""
        return self.verdict.failed

    @cached_property
    def observed(self) -> Behaviour:
        """The run's behaviour however it ended, and under "failed" the criteria that it fails."""
        if self.run.returned:
            behaviour = self.behaviour()
        else:
            behaviour = dict.fromkeys(self.aspects or self.task.points, self.run.ending)
        return {**behaviour, "failed": self.failed}


class Mistake(NamedTuple):
    """A named mistake, with the words for a student who made it. Backticks mark identifiers.

    A student's code gets the name if it behaves as a `Model` of that name does, or if `is_shown_by`
    is true of its assessments. Those may be of any of the diagnostic cases, or of a single one.
    """

    name: str
    title: str
    explanation: str
    hint: str
    is_shown_by: Callable[[Sequence[Any]], bool] | None = None

    @property
    def lesson(self) -> Lesson:
        return Lesson(self.title, self.explanation, self.hint)


class Doubt(NamedTuple):
    """A reason for staff to look at a task's score.

    cause         a phrase that follows the function's name
    holds_points  True if passes went unchecked, so that the points count only once staff confirm
                  them. False if the code may be right by other rules than the task's
    """

    cause: str
    holds_points: bool = False


class Judge(Generic[C]):
    """Assesses a task's runs, and holds the rules that look across them. A kind needs a subclass
    only to change one of these defaults."""

    # The scoring rule of each criterion, and of any that is not listed.
    scoring: Mapping[str, EveryCase] = MappingProxyType({})
    default_scoring = EveryCase()
    # What `fitted` found out about the student's code, on which verdicts then depend.
    style: Hashable = None
    # Whether the same code can be expected to do the same on a case again. If not, it is explained
    # by `examples` of its graded runs, and one failure says little about the instructor's solution.
    repeats = True

    def __init__(
        self,
        convention: C,
        assessment_class: type[Assessment[Any, Any]],
        mistakes: Sequence[Mistake] = (),
    ) -> None:
        """`mistakes` are those that apply to the task. Where several are shown, the first wins."""
        self.convention, self.task, self.mistakes = convention, convention.task, mistakes
        self._assessment_class = assessment_class

    def describe(self, case: Case) -> dict[str, Any]:
        """The case as people write it, for `counterexample` in results.json."""
        return {"arguments": [repr(argument) for argument in case.visible]}

    def run_all(
        self, cases: Sequence[Case], run: Callable[[Sequence[Case]], list[Run]]
    ) -> list[Run]:
        """A run for each case. A judge that stops once it is sure leaves the rest `SKIPPED`."""
        return run(cases)

    def tracing_for(self, case: Case) -> Traced:
        """How to trace a diagnostic case, if some mistake's `is_shown_by` reads its `recording`."""
        return False

    def fitted(self, cases: Sequence[Case], runs: Sequence[Run]) -> Judge[C]:
        """The judge for code that made these runs, where a rule depends on a style that only all
        the cases together show."""
        return self

    def is_constant(self, assessments: Sequence[Any]) -> bool:
        """Whether the answers ignore the case. Unless all are right, they then earn nothing."""
        return False

    def doubt(self, assessments: Sequence[Any]) -> Doubt | None:
        return None

    def detailed(self, criterion: str, score: CriterionScore) -> CriterionScore:
        """The score, with whatever else there is to report of it."""
        return score

    def examples(self, assessments: Sequence[Any]) -> Iterable[tuple[AnyAssessment, str]]:
        """Where runs do not `repeat`: those to show, each with the criterion that it fails."""
        return ()

    def whole_snippet(self, cases: Sequence[Case]) -> str | None:
        """A script that makes these calls, in place of `Assessment.snippet`. "" for none at all."""
        return None

    def assess(self, case: Case, run: Run) -> Assessment[Any, Any]:
        return self._assessment_class(self, case, run)

    def assess_all(self, cases: Sequence[Case], runs: Sequence[Run]) -> list[Assessment[Any, Any]]:
        return [self.assess(case, run) for case, run in zip(cases, runs, strict=True)]

    def observe_model(self, case: Case, run: Run) -> Behaviour:
        """`Assessment.observed`, cached because a task's many models mostly act alike."""
        seen: dict[str, Behaviour] = case.memo.setdefault("observed", {})
        key = f"{self.style} {run.ending} {run.answer!r} {run.trace} {run.opened}"
        if key not in seen:
            if len(seen) >= _MOST_BEHAVIOURS_KEPT:
                seen.clear()
            seen[key] = self.assess(case, run).observed
        return seen[key]

    def recognise(self, assessments: Sequence[Assessment[Any, Any]]) -> str | None:
        """The first mistake that is plain from these runs alone, without models."""
        for mistake in self.mistakes:
            if mistake.is_shown_by and mistake.is_shown_by(assessments):
                return mistake.name
        return None

    @property
    def lessons(self) -> dict[str, Lesson]:
        return {mistake.name: mistake.lesson for mistake in self.mistakes}


AnyAssessment = Assessment[Any, Any]
