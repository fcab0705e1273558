"""Naming the mistakes in a search from what it does on the ladder.

A wrong name is worse than none, so where differently named models fit equally well, none is
singled out.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from grader.contract.behaviours import BehaviourTable
from grader.contract.suite import Ladder, TaskSuite
from grader.core.case import Run
from grader.diagnosis.matching import Matcher
from grader.diagnosis.shrinking import Failure, first_failure

# Classmates make the same mistakes.
_known: WeakKeyDictionary[Ladder, dict[Any, list[Suspect]]] = WeakKeyDictionary()
_MOST_KNOWN = 500
_MOST_SUSPECTS = 2
# Once the rungs that crashed are set aside, one failure is too little to go on.
_FEWEST_FAILURES = 2


class Suspect(NamedTuple):
    """One mistake. It has several `names` if they look alike, and `rows` are their models."""

    names: tuple[str, ...]
    rows: tuple[int, ...]


class Diagnosis:
    """`runs` are the student's on the ladder, and `criteria` those that lost points."""

    def __init__(self, part: TaskSuite, runs: Sequence[Run], criteria: Sequence[str]) -> None:
        self._part, self._judge, self._rungs = part, part.judge, part.ladder.rungs
        self.runs, self.criteria = runs, criteria
        self.seen = {
            rung: part.judge.observe(case, run)
            for rung, (case, run) in enumerate(zip(self._rungs, runs, strict=True))
            if not run.died
        }

    @property
    def _table(self) -> BehaviourTable:
        return self._part.ladder.table

    def _failures_among(self, rungs: Collection[int]) -> int:
        return sum(bool(self.seen[rung]["failed"]) for rung in rungs)

    def first_failure(self, rungs: Collection[int]) -> Failure | None:
        cases, runs = [self._rungs[rung] for rung in rungs], [self.runs[rung] for rung in rungs]
        return first_failure(self._judge, cases, runs, self.criteria)

    @cached_property
    def of_every_rung(self) -> Suspect | None:
        return self._alone(self.seen) if len(self.seen) == len(self.runs) else None

    @cached_property
    def is_complete(self) -> bool:
        """Whether one mistake accounts for every failure."""
        suspect = self.of_every_rung
        return suspect is not None and not self._matcher(self.seen).unexplained_by(suspect.rows)

    @cached_property
    def suspects(self) -> list[Suspect]:
        if self.is_complete and self.of_every_rung:
            return [self.of_every_rung]
        if not self._failures_among(self.seen):
            return []
        returned = [rung for rung in self.seen if self.runs[rung].returned]
        found = [self.of_every_rung]
        if len(returned) < len(self.runs) and self._failures_among(returned) >= _FEWEST_FAILURES:
            found.append(self._alone(returned))
        alone = list({each.names: each for each in found if each}.values())
        known = _known.setdefault(self._part.ladder, {})
        key = tuple(alone), tuple((rung, *each.values()) for rung, each in self.seen.items())
        if key not in known:
            if len(known) >= _MOST_KNOWN:
                known.clear()
            known[key] = self._beside(alone)[:_MOST_SUSPECTS]
        return known[key]

    def _matcher(self, rungs: Collection[int]) -> Matcher:
        return Matcher(self._part, {rung: self.seen[rung] for rung in rungs})

    def _alone(self, rungs: Collection[int]) -> Suspect | None:
        if (failure := self.first_failure(rungs)) is None:
            return None
        runs, names = [self.runs[rung] for rung in rungs], self._table.names
        if name := self._judge.recognise([self._rungs[rung] for rung in rungs], runs):
            rows = [row for row, each in enumerate(names) if each == name]
            rivals = self._rivals(rows, rungs) if len(rungs) < len(self.runs) else []
            return Suspect(tuple(sorted({name, *(names[r] for r in rivals)})), (*rows, *rivals))
        # Some model gives almost any one answer every time, so that alone is no evidence.
        first, *others = (self.seen[rung] for rung in rungs)
        varies = any(each[failure.criterion] != first[failure.criterion] for each in others)
        return self._suspect(
            self._matcher(rungs).alone([failure.criterion] if varies else [*first])
        )

    def _rivals(self, rows: Sequence[int], rungs: Collection[int]) -> list[int]:
        """Code may crash on just the rungs that would tell these rows from some others."""
        if not (alike := rows and self._matcher(rungs).alone([*self.seen[next(iter(rungs))]])):
            return []
        crashed = set(range(len(self.runs))).difference(rungs)
        others = [self._table.column(rung, [*rows, *alike]) for rung in crashed]
        own = {tuple(column.choices[row] for column in others) for row in rows}
        return [row for row in alike if tuple(c.choices[row] for c in others) not in own]

    def _suspect(self, rows: Collection[int]) -> Suspect | None:
        names = {self._table.names[row] for row in rows}
        return Suspect(tuple(sorted(names)), tuple(rows)) if rows else None

    def _beside(self, alone: Sequence[Suspect]) -> list[Suspect]:
        """The suspects that were found `alone`, and any that account for what they do not."""
        # An exception that no model raises, where it first shows, says nothing about the search.
        firsts = {self.runs[rung].ending: rung for rung in reversed(self.seen)}
        every_row = range(len(self._table.names))
        modelled = {
            ending
            for ending, rung in firsts.items()
            if self.runs[rung].returned
            or self.seen[rung] in self._table.behaviours(rung, every_row)
        }
        rungs = [rung for rung in self.seen if self.runs[rung].ending in modelled]
        matcher = self._matcher(rungs)
        left = set(rungs).intersection(*(matcher.unexplained_by(each.rows) for each in alone))
        answers = {repr(self.runs[rung].answer) for rung in rungs}
        if self._failures_among(left) < _FEWEST_FAILURES or len(answers) == 1:
            return list(alone)
        if both := list(self._in_pairs(matcher.together())):
            return both if both[1:] else [*both, *(e for e in alone if e.names != both[0].names)]
        return list(alone) or [
            e for e in map(self._suspect, matcher.in_part()) if e and not e.names[1:]
        ]

    def _in_pairs(self, pairs: Sequence[tuple[int, int]]) -> Iterator[Suspect]:
        """A name that every pair has is sure. Those that stand beside it look alike."""
        names = self._table.names
        named = [{names[row] for row in pair} for pair in pairs]
        sure = set.intersection(*named) if pairs else set()
        rows = list(dict.fromkeys(row for pair in pairs for row in pair))
        groups = [[row for row in rows if names[row] == name] for name in sorted(sure)]
        groups += [[row for row in rows if names[row] not in sure]] * bool(sure)
        return filter(None, map(self._suspect, groups))

    def is_accounted_for(self, rung: int) -> bool:
        """For a rung that raised an exception: whether a suspect's mistake raises it."""
        case, run = self._rungs[rung], self.runs[rung]
        return any(
            self._judge.recognise([case], [run]) in suspect.names
            or self.seen[rung] in self._table.behaviours(rung, suspect.rows)
            for suspect in self.suspects
        )
