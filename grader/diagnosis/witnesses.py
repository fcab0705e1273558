"""Finding a failure that shows a named mistake, so that the hint explains the example above it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from grader.contract.judge import Behaviour
from grader.contract.suite import TaskSuite
from grader.core.case import Case, Run
from grader.diagnosis.diagnosis import Diagnosis, Suspect
from grader.diagnosis.matching import fails_alike
from grader.diagnosis.shrinking import Failure, failure_of

_ROWS_TRIED = 6


class Witness(NamedTuple):
    """
    shows      whether a smaller failure still shows the mistake
    is_masked  the mistake alone would fail this case, but another decides how it does
    """

    failure: Failure
    shows: Callable[[Case, Run], bool] | None = None
    is_masked: bool = False


class Witnesses:
    def __init__(self, part: TaskSuite, diagnosis: Diagnosis, suspect: Suspect) -> None:
        self._judge, self._ladder, self._table = part.judge, part.ladder, part.ladder.table
        self._diagnosis, self._suspect, self._seen = diagnosis, suspect, diagnosis.seen
        self._others = [
            each.rows[0] for each in diagnosis.suspects if each != suspect and each.rows
        ]

    def best(self) -> Witness | None:
        """Any, if there is no other mistake. Else one where a model acts as the student does, or
        where the judge knows the mistake by sight, or that a model fails."""
        rows, table, diagnosis = self._suspect.rows, self._table, self._diagnosis
        if diagnosis.is_complete and (only := diagnosis.first_failure(self._seen)):
            return Witness(only)
        if found := self._first(self._failed_alike):
            rung, failure = found
            alike = [r for r in rows if fails_alike(table.behaviour(r, rung), self._seen[rung])]
            unlike = () if self._is_shared(rung) else self._others
            return Witness(failure, partial(self._acts_like, alike, unlike))
        if found := self._first(self._recognised):
            return Witness(found[1], self._is_recognised)
        if found := self._first(self._failed_by_a_model):
            failing = [row for row in rows if table.behaviour(row, found[0])["failed"]]
            is_masked = self._is_shared(found[0])
            return Witness(found[1], lambda case, _: self._fail(failing, case), is_masked)
        returned = [rung for rung in self._seen if diagnosis.runs[rung].returned]
        anywhere = diagnosis.first_failure(returned) or diagnosis.first_failure(self._seen)
        return Witness(anywhere) if anywhere else None

    def _first(self, criteria: Callable[[int], Collection[str]]) -> tuple[int, Failure] | None:
        """Best of all is a rung where no other mistake interferes, and the answer is wrong."""
        runs, rungs = self._diagnosis.runs, self._table.rungs
        shown_by = {rung: criteria(rung) for rung, seen in self._seen.items() if seen["failed"]}
        found = [
            (rung, failure)
            for criterion in self._diagnosis.criteria
            for rung in shown_by
            if criterion in shown_by[rung]
            and (failure := failure_of(self._judge, rungs[rung], runs[rung], criterion))
        ]
        return min(
            found, key=lambda f: (self._is_shared(f[0]), not f[1].mark.conclusive), default=None
        )

    def _is_shared(self, rung: int) -> bool:
        return any(each["failed"] for each in self._table.behaviours(rung, self._others))

    def _on(self, rung: int) -> list[Behaviour]:
        return self._table.behaviours(rung, self._suspect.rows)

    def _failed_alike(self, rung: int) -> set[str]:
        seen = self._seen[rung]
        alike = (each for each in self._on(rung) if fails_alike(each, seen))
        return {name for each in alike for name in each["failed"] if each[name] == seen[name]}

    def _failed_by_a_model(self, rung: int) -> set[str]:
        return {name for each in self._on(rung) for name in each["failed"]}

    def _recognised(self, rung: int) -> Collection[str]:
        is_known = self._is_recognised(self._table.rungs[rung], self._diagnosis.runs[rung])
        return self._diagnosis.criteria if is_known else ()

    def _is_recognised(self, case: Case, run: Run) -> bool:
        return self._judge.recognise([case], [run]) in self._suspect.names

    def _behaviours(self, rows: Sequence[int], case: Case) -> Iterator[Behaviour]:
        # Neighbours are one form in several styles, and mostly act alike.
        tried = rows[:: -(-len(rows) // _ROWS_TRIED) or 1]
        runs = (self._ladder.run_row(row, case) for row in tried)
        return (self._judge.observe(case, run) for run in runs if run)

    def _fail(self, rows: Sequence[int], case: Case) -> bool:
        return any(behaviour["failed"] for behaviour in self._behaviours(rows, case))

    def _acts_like(self, rows: Sequence[int], unlike: Sequence[int], case: Case, run: Run) -> bool:
        seen = self._judge.observe(case, run)
        alike = any(fails_alike(behaviour, seen) for behaviour in self._behaviours(rows, case))
        return alike and not self._fail(unlike, case)
