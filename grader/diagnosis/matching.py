"""Finding the models that behave on a ladder as the student's code did.

There are three ways, from the surest down: one model matches on every rung; two models put
together do; or one matches on most of the rungs that it fails, and fails none that the student
passes.
"""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from random import Random
from typing import NamedTuple

from grader.contract.judge import Behaviour
from grader.contract.suite import Pair, TaskSuite

# Counts, not seconds, so that a student gets the same names on every machine.
_FORMS_PAIRED, _MOST_PAIRS = 12, 30_000
_FEWEST_MATCHES, _LEAST_SHARE_MATCHED = 3, 0.6
# Code that fails nearly everywhere matches some mistake on a few rungs by chance.
_LEAST_SHARE_EXPLAINED = 0.4
# A rival that matches on this share of the same rungs leaves the name in doubt.
_RIVALS_SHARE = 0.8


class _Record(NamedTuple):
    """How a row compares with the student, on the rungs that the row fails.

    matched  the student fails in the very same way
    passed   the student does not fail there
    """

    row: int
    failed: int
    matched: frozenset[int]
    passed: int


class Matcher:
    """`seen` is the student's behaviour, on each rung that is to be compared."""

    def __init__(self, part: TaskSuite, seen: Mapping[int, Behaviour]) -> None:
        self._part, self._table, self._seen = part, part.ladder.table, seen

    def names_of(self, rows: Collection[int]) -> list[str]:
        return sorted({self._table.names[row] for row in rows})

    def alone(self, aspects: Sequence[str]) -> list[int]:
        """The rows that match in these aspects. Others decide between different names."""
        rows = self._matching(range(len(self._table.names)), aspects)
        for aspect in next(iter(self._seen.values())):
            if self.names_of(rows)[1:]:
                rows = self._matching(rows, [aspect]) or rows
        return rows

    def _matching(self, candidates: Collection[int], aspects: Sequence[str]) -> list[int]:
        rows = list(candidates)
        for rung in self._failing_first:
            seen = self._seen[rung]
            rows = self._keeping(rows, rung, lambda b, s=seen: all(b[a] == s[a] for a in aspects))
        return rows

    def _keeping(self, rows: list[int], rung: int, test: Callable[..., bool]) -> list[int]:
        if not rows:
            return rows
        behaviours, choices = self._table.column(rung, rows)
        kept = {choice for choice in {choices[row] for row in rows} if test(behaviours[choice])}
        return [row for row in rows if choices[row] in kept]

    @cached_property
    def _failing_first(self) -> list[int]:
        """Few models fail as the student did on a small rung, so starting there spares runs."""
        return sorted(self._seen, key=lambda rung: not self._seen[rung]["failed"])

    def unexplained_by(self, rows: Collection[int]) -> list[int]:
        """The rungs on which the student fails something that the best of these rows does not."""
        failing = [rung for rung, seen in self._seen.items() if seen["failed"]]
        explaining = {rung: {*self._explaining(rows, rung)} for rung in failing}
        best = Counter(row for each in explaining.values() for row in each).most_common(1)
        return [rung for rung in failing if not best or best[0][0] not in explaining[rung]]

    def _explaining(self, rows: Collection[int], rung: int) -> list[int]:
        failed = {*self._seen[rung]["failed"]}
        return self._keeping([*rows], rung, lambda behaviour: failed <= {*behaviour["failed"]})

    def together(self) -> list[tuple[int, int]]:
        """The pairs of rows that fail where and as the student does, and are closest otherwise."""
        pairs = self._part.ladder.pairs_with(self._likeliest_first(), _FORMS_PAIRED)
        order = self._failing_first.copy()
        found: dict[tuple[int, int], int] = {}
        for pair in islice(pairs, _MOST_PAIRS):
            # Two mistakes may make no sense together, and then raise anything.
            with contextlib.suppress(Exception):
                if (likeness := self._likeness(pair, order)) is not None:
                    found[pair.rows] = max(likeness, found.get(pair.rows, 0))
        best = max(found.values(), default=0)
        return [rows for rows, likeness in found.items() if likeness == best]

    def _likeliest_first(self) -> Iterator[int]:
        records = [each for each in self._records if each.matched]
        records.sort(key=lambda each: 2 * each.passed - len(each.matched) * self._share(each))
        yield from (each.row for each in records)

    def _likeness(self, pair: Pair, order: list[int]) -> int | None:
        """How many aspects are the same, or None if a failure is not."""
        judge, same = self._part.judge, 0
        for place, rung in enumerate(order):
            case, seen = self._table.rungs[rung], self._seen[rung]
            behaviour = judge.observe_model(case, pair.run(case))
            if behaviour["failed"] != seen["failed"] or not (
                not seen["failed"] or fails_alike(behaviour, seen)
            ):
                # The next pair is much like this one, so it will probably part here too.
                order.insert(0, order.pop(place))
                return None
            same += sum(behaviour[aspect] == seen[aspect] for aspect in seen)
        return same

    def in_part(self) -> list[list[int]]:
        """For each mistake that shows beside something unknown, its rows."""
        records = [
            each
            for each in self._records
            if not each.passed and self._share(each) >= _LEAST_SHARE_MATCHED
        ]
        found, used, names = [], frozenset[int](), self._table.names
        while records := [each for each in records if len(each.matched - used) >= _FEWEST_MATCHES]:
            best = max(records, key=lambda each: (len(each.matched - used), self._share(each)))
            own = best.matched - used
            found.append(
                [e.row for e in records if len(e.matched & own) >= _RIVALS_SHARE * len(own)]
            )
            used |= own
            records = [each for each in records if names[each.row] != names[best.row]]
        failures = sum(bool(seen["failed"]) for seen in self._seen.values())
        return found if len(used) >= _LEAST_SHARE_EXPLAINED * failures else []

    @staticmethod
    def _share(record: _Record) -> float:
        return record.failed and len(record.matched) / record.failed

    @cached_property
    def _records(self) -> list[_Record]:
        count = len(self._table.names)
        failed, passed = [0] * count, [0] * count
        matched: list[set[int]] = [set() for _ in range(count)]
        # In an order of its own, so that workers which need the whole table share the making of it.
        for rung in Random().sample([*self._seen], len(self._seen)) if count else ():
            seen, (behaviours, choices) = self._seen[rung], self._table.column(rung)
            alike = [fails_alike(behaviour, seen) for behaviour in behaviours]
            for row, choice in enumerate(choices):
                if behaviours[choice]["failed"]:
                    failed[row] += 1
                    passed[row] += not seen["failed"]
                    if alike[choice]:
                        matched[row].add(rung)
        return list(map(_Record, range(count), failed, map(frozenset, matched), passed))


def fails_alike(model: Behaviour, seen: Behaviour) -> bool:
    """Only the first criterion that the model fails counts, as the rest may follow from it."""
    return any(c in seen["failed"] and model[c] == seen[c] for c in model["failed"][:1])
