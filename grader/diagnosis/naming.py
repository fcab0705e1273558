"""Naming the mistakes in a student's code, and finding a failure that shows each.

A wrong name is worse than none, so where differently named models fit equally well, none is
singled out. A model is given by its row in the behaviour table, and a case by its index.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, partial
from math import ceil
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from grader.contract.diagnostics import BehaviourTable, Diagnostics
from grader.contract.judge import AnyAssessment, Behaviour
from grader.contract.suite import TaskSuite
from grader.core.case import Case
from grader.diagnosis.matching import LEAST_SHARE_EXPLAINED, Matcher, fails_alike
from grader.diagnosis.shrinking import Failure, failure_of, first_failure

# The suspects for each behaviour that was met, as classmates make the same mistakes.
_known: WeakKeyDictionary[Diagnostics, dict[Any, list[Suspect]]] = WeakKeyDictionary()
_MOST_KNOWN = 500
_MOST_SUSPECTS = 2
# Once the cases that crashed are set aside, one failure is too little to go on.
_FEWEST_FAILURES = 2
_ROWS_TRIED = 6


class Suspect(NamedTuple):
    """One mistake. It has several `names` if they behave alike, and `rows` are their models."""

    names: tuple[str, ...]
    rows: tuple[int, ...]


class Diagnosis:
    """`assessments` are of the diagnostic cases, and `criteria` those that lost points."""

    def __init__(
        self, part: TaskSuite, assessments: Sequence[AnyAssessment], criteria: Sequence[str]
    ) -> None:
        self._part, self._judge = part, part.judge
        self.assessments, self.criteria = assessments, criteria
        self.runs = [each.run for each in assessments]
        self.seen = {i: each.observed for i, each in enumerate(assessments) if not each.run.died}

    @property
    def _table(self) -> BehaviourTable:
        return self._part.diagnostics.table

    def _matcher(self, indexes: Collection[int]) -> Matcher:
        return Matcher(self._part, {index: self.seen[index] for index in indexes})

    def _count_failures(self, indexes: Collection[int]) -> int:
        return sum(bool(self.seen[index]["failed"]) for index in indexes)

    def first_failure(self, indexes: Collection[int]) -> Failure | None:
        return first_failure([self.assessments[index] for index in indexes], self.criteria)

    @cached_property
    def overall_suspect(self) -> Suspect | None:
        """The one mistake that matches on every case."""
        return self._single_suspect(self.seen) if len(self.seen) == len(self.runs) else None

    @cached_property
    def is_complete(self) -> bool:
        """Whether one mistake accounts for every failure."""
        suspect = self.overall_suspect
        return suspect is not None and not self._matcher(self.seen).unexplained_by(suspect.rows)

    @cached_property
    def suspects(self) -> list[Suspect]:
        if self.is_complete and self.overall_suspect:
            return [self.overall_suspect]
        if not self._count_failures(self.seen):
            return []
        returned = [index for index in self.seen if self.runs[index].returned]
        found = [self.overall_suspect]
        if len(returned) < len(self.runs) and self._count_failures(returned) >= _FEWEST_FAILURES:
            found.append(self._single_suspect(returned))
        singles = list({each.names: each for each in found if each}.values())
        known = _known.setdefault(self._part.diagnostics, {})
        key = tuple(singles), tuple((index, *each.values()) for index, each in self.seen.items())
        if key not in known:
            if len(known) >= _MOST_KNOWN:
                known.clear()
            known[key] = self._with_further_suspects(singles)[:_MOST_SUSPECTS]
        return known[key]

    def _single_suspect(self, indexes: Collection[int]) -> Suspect | None:
        if (failure := self.first_failure(indexes)) is None:
            return None
        names = self._table.names
        if name := self._judge.recognise([self.assessments[index] for index in indexes]):
            rows = [row for row, each in enumerate(names) if each == name]
            rivals = self._rivals(rows, indexes) if len(indexes) < len(self.runs) else []
            return Suspect(tuple(sorted({name, *(names[r] for r in rivals)})), (*rows, *rivals))
        # A constant answer matches some model by chance, so then compare every aspect.
        first, *others = (self.seen[index] for index in indexes)
        varies = any(each[failure.criterion] != first[failure.criterion] for each in others)
        aspects = [failure.criterion] if varies else list(first)
        return self._suspect(self._matcher(indexes).single_models(aspects))

    def _rivals(self, rows: Sequence[int], indexes: Collection[int]) -> list[int]:
        """Other models that match too, and differ from `rows` only where the code crashed."""
        if not rows:
            return []
        aspects = list(self.seen[next(iter(indexes))])
        if not (alike := self._matcher(indexes).single_models(aspects)):
            return []
        crashed = set(range(len(self.runs))).difference(indexes)
        columns = [self._table.column(index, [*rows, *alike]) for index in crashed]
        own = {tuple(column.choices[row] for column in columns) for row in rows}
        return [row for row in alike if tuple(c.choices[row] for c in columns) not in own]

    def _suspect(self, rows: Collection[int]) -> Suspect | None:
        names = {self._table.names[row] for row in rows}
        return Suspect(tuple(sorted(names)), tuple(rows)) if rows else None

    def _with_further_suspects(self, singles: Sequence[Suspect]) -> list[Suspect]:
        """Adds any mistakes that account for the failures which `singles` leave unexplained."""
        indexes = self._comparable_cases()
        matcher = self._matcher(indexes)
        left = set(indexes).intersection(*(matcher.unexplained_by(each.rows) for each in singles))
        answers = {repr(self.runs[index].answer) for index in indexes}
        if self._count_failures(left) < _FEWEST_FAILURES or len(answers) == 1:
            return list(singles)
        paired = self._suspects_in(matcher.pairs_of_models())
        if len(paired) > 1:
            return paired
        if paired:
            return [*paired, *(each for each in singles if each.names != paired[0].names)]
        return list(singles) or self._partial_suspects(matcher, indexes)

    def _partial_suspects(self, matcher: Matcher, indexes: Collection[int]) -> list[Suspect]:
        """Only those with one name are reported, so those alone must explain enough."""
        found = map(self._suspect, matcher.partial_matches())
        named = [each for each in found if each and len(each.names) == 1]
        left = set(indexes).intersection(*(matcher.unexplained_by(each.rows) for each in named))
        failures = self._count_failures(indexes)
        explained = failures - self._count_failures(left)
        return named if explained >= LEAST_SHARE_EXPLAINED * failures else []

    def _comparable_cases(self) -> list[int]:
        """Leaves out each exception that no model raises on the case where it first shows. It says
        nothing about the algorithm."""
        first_cases = {self.runs[index].ending: index for index in reversed(self.seen)}
        every_row = range(len(self._table.names))
        modelled = {
            ending
            for ending, index in first_cases.items()
            if self.runs[index].returned
            or self.seen[index] in self._table.behaviours(index, every_row)
        }
        return [index for index in self.seen if self.runs[index].ending in modelled]

    def _suspects_in(self, pairs: Sequence[tuple[int, int]]) -> list[Suspect]:
        """Reports a mistake found in every matching pair, and lists the rest as alternatives."""
        names = self._table.names
        named = [{names[row] for row in pair} for pair in pairs]
        certain = set.intersection(*named) if pairs else set()
        if not certain:
            return []
        rows = list(dict.fromkeys(row for pair in pairs for row in pair))
        groups = [[row for row in rows if names[row] == name] for name in sorted(certain)]
        groups.append([row for row in rows if names[row] not in certain])
        return list(filter(None, map(self._suspect, groups)))

    def failed_by_a_model_of(self, names: Collection[str]) -> list[AnyAssessment]:
        """The assessments of the cases that a suspect with one of these names fails too."""
        rows = [row for each in self.suspects if set(names) & set(each.names) for row in each.rows]
        return [
            self.assessments[index]
            for index, seen in self.seen.items()
            if seen["failed"] and any(b["failed"] for b in self._table.behaviours(index, rows))
        ]

    def is_accounted_for(self, index: int) -> bool:
        """For a case that raised an exception: whether a suspect's mistake raises it."""
        return any(
            self._judge.recognise([self.assessments[index]]) in suspect.names
            or self.seen[index] in self._table.behaviours(index, suspect.rows)
            for suspect in self.suspects
        )


class Witness(NamedTuple):
    """A failure that shows a mistake, so that the hint explains the example above it.

    shows_mistake  whether a smaller failure still shows it
    is_masked      the mistake alone would fail this case, but another decides how it does
    """

    failure: Failure
    shows_mistake: Callable[[AnyAssessment], bool] | None = None
    is_masked: bool = False


class WitnessSearch:
    def __init__(self, part: TaskSuite, diagnosis: Diagnosis, suspect: Suspect) -> None:
        self._judge, self._diagnostics = part.judge, part.diagnostics
        self._table = part.diagnostics.table
        self._diagnosis, self._suspect, self._seen = diagnosis, suspect, diagnosis.seen
        self._other_rows = [
            each.rows[0] for each in diagnosis.suspects if each != suspect and each.rows
        ]

    def best(self) -> Witness | None:
        """With one mistake, any failure will do. With more, prefer a case where a model fails as
        the student does, then one where the judge recognises it, then one that a model fails."""
        rows, table, diagnosis = self._suspect.rows, self._table, self._diagnosis
        if diagnosis.is_complete and (only := diagnosis.first_failure(self._seen)):
            return Witness(only)
        if found := self._first(self._failed_alike):
            index, failure = found
            alike = [r for r in rows if fails_alike(table.behaviour(r, index), self._seen[index])]
            unlike = () if self._fails_other_suspect(index) else self._other_rows
            return Witness(failure, partial(self._acts_like, alike, unlike))
        if found := self._first(self._recognised):
            return Witness(found[1], self._is_recognised)
        if found := self._first(self._failed_by_a_model):
            index, failure = found
            failing = [row for row in rows if table.behaviour(row, index)["failed"]]
            is_masked = self._fails_other_suspect(index)
            return Witness(failure, lambda each: self._any_fails(failing, each.case), is_masked)
        returned = [index for index in self._seen if diagnosis.runs[index].returned]
        anywhere = diagnosis.first_failure(returned) or diagnosis.first_failure(self._seen)
        return Witness(anywhere) if anywhere else None

    def _first(self, criteria: Callable[[int], Collection[str]]) -> tuple[int, Failure] | None:
        """Prefers a case where no other mistake interferes, and then one with a wrong answer."""
        shown_by = {index: criteria(index) for index, seen in self._seen.items() if seen["failed"]}
        found = [
            (index, failure)
            for criterion in self._diagnosis.criteria
            for index in shown_by
            if criterion in shown_by[index]
            and (failure := failure_of(self._diagnosis.assessments[index], criterion))
        ]

        def preference(each: tuple[int, Failure]) -> tuple[bool, bool]:
            index, failure = each
            return self._fails_other_suspect(index), not failure.mark.conclusive

        return min(found, key=preference, default=None)

    def _fails_other_suspect(self, index: int) -> bool:
        return any(each["failed"] for each in self._table.behaviours(index, self._other_rows))

    def _models_on(self, index: int) -> list[Behaviour]:
        return self._table.behaviours(index, self._suspect.rows)

    def _failed_alike(self, index: int) -> set[str]:
        seen = self._seen[index]
        alike = (each for each in self._models_on(index) if fails_alike(each, seen))
        return {name for each in alike for name in each["failed"] if each[name] == seen[name]}

    def _failed_by_a_model(self, index: int) -> set[str]:
        return {name for each in self._models_on(index) for name in each["failed"]}

    def _recognised(self, index: int) -> Collection[str]:
        is_known = self._is_recognised(self._diagnosis.assessments[index])
        return self._diagnosis.criteria if is_known else ()

    def _is_recognised(self, assessment: AnyAssessment) -> bool:
        return self._judge.recognise([assessment]) in self._suspect.names

    def _behaviours(self, rows: Sequence[int], case: Case) -> Iterator[Behaviour]:
        # Neighbouring rows are one form in several styles and mostly act alike, so sample them.
        step = ceil(len(rows) / _ROWS_TRIED) or 1
        runs = (self._diagnostics.run_row(row, case) for row in rows[::step])
        return (self._judge.assess(case, run).observed for run in runs if run)

    def _any_fails(self, rows: Sequence[int], case: Case) -> bool:
        return any(behaviour["failed"] for behaviour in self._behaviours(rows, case))

    def _acts_like(
        self, rows: Sequence[int], unlike: Sequence[int], assessment: AnyAssessment
    ) -> bool:
        models = self._behaviours(rows, assessment.case)
        alike = any(fails_alike(model, assessment.observed) for model in models)
        return alike and not self._any_fails(unlike, assessment.case)
