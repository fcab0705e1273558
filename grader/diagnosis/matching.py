"""Finding the models that behave on the diagnostic cases as the student's code did.

There are three ways, from the surest down:

1. One model matches on every case.
2. Two models combined do.
3. One model matches on nearly all the cases that it fails, fails none that the student passes,
   and tells most of the student's failures from the passes.

A model is given by its row in the behaviour table, and a case by its index.
"""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import islice
from random import Random
from typing import NamedTuple

from grader.contract.diagnostics import Pair
from grader.contract.judge import Behaviour
from grader.contract.suite import TaskSuite

# Counts, not seconds, so that a student gets the same names on every machine.
_FORMS_PAIRED, _MOST_PAIRS = 12, 30_000
_FEWEST_MATCHES, _LEAST_SHARE_MATCHED = 3, 0.85
# Code that fails nearly everywhere matches some mistake by chance. So the mistake must explain most
# of the failures, and the code must pass most of the cases that the mistake leaves alone.
LEAST_SHARE_EXPLAINED, _LEAST_SHARE_PASSED = 0.6, 0.5
# A rival that matches on this share of the same cases leaves the name in doubt.
_RIVALS_SHARE = 0.8


class _Comparison(NamedTuple):
    """How a model compares with the student, on the cases that the model fails.

    failed   how many those are
    matched  those that the student fails in the very same way
    passed   how many of them the student does not fail
    """

    row: int
    failed: int
    matched: frozenset[int]
    passed: int

    @property
    def share_matched(self) -> float:
        return len(self.matched) / self.failed if self.failed else 0


class Matcher:
    """`seen` is the student's behaviour, on each case that is to be compared."""

    def __init__(self, part: TaskSuite, seen: Mapping[int, Behaviour]) -> None:
        self._part, self._table, self._seen = part, part.diagnostics.table, seen

    def single_models(self, aspects: Sequence[str]) -> list[int]:
        """The rows that match in these aspects. Other aspects decide between different names."""
        rows = self._matching(range(len(self._table.names)), aspects)
        for aspect in next(iter(self._seen.values())):
            if len({self._table.names[row] for row in rows}) > 1:
                rows = self._matching(rows, [aspect]) or rows
        return rows

    def _matching(self, candidates: Collection[int], aspects: Sequence[str]) -> list[int]:
        rows = list(candidates)
        for index in self._failing_first:
            seen = self._seen[index]
            rows = self._filter(rows, index, lambda b, s=seen: all(b[a] == s[a] for a in aspects))
        return rows

    def _filter(self, rows: list[int], index: int, test: Callable[..., bool]) -> list[int]:
        """The rows whose behaviour on this case passes the test."""
        if not rows:
            return rows
        behaviours, choices = self._table.column(index, rows)
        kept = {choice for choice in {choices[row] for row in rows} if test(behaviours[choice])}
        return [row for row in rows if choices[row] in kept]

    @cached_property
    def _failing_first(self) -> list[int]:
        """Few models fail a small case as the student did, so starting there saves runs."""
        return sorted(self._seen, key=lambda index: not self._seen[index]["failed"])

    def unexplained_by(self, rows: Collection[int]) -> list[int]:
        """The cases on which the student fails something that the best of these rows does not."""
        failing = [index for index, seen in self._seen.items() if seen["failed"]]
        explaining = {index: set(self._explaining(rows, index)) for index in failing}
        counts = Counter(row for each in explaining.values() for row in each)
        if not counts:
            return failing
        best, _ = counts.most_common(1)[0]
        return [index for index in failing if best not in explaining[index]]

    def _explaining(self, rows: Collection[int], index: int) -> list[int]:
        failed = set(self._seen[index]["failed"])
        return self._filter(list(rows), index, lambda model: failed <= set(model["failed"]))

    def pairs_of_models(self) -> list[tuple[int, int]]:
        """The pairs of rows that fail where and as the student does, and are closest otherwise."""
        pairs = self._part.diagnostics.pairs_with(self._likeliest_first(), _FORMS_PAIRED)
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
        every_row, alike = list(range(len(self._table.names))), set[int]()
        for index in self._shuffled:
            if (seen := self._seen[index])["failed"]:
                alike.update(self._filter(every_row, index, partial(fails_alike, seen=seen)))
        matching = self._comparisons(sorted(alike))
        matching.sort(key=lambda each: 2 * each.passed - len(each.matched) * each.share_matched)
        yield from (each.row for each in matching)

    def _likeness(self, pair: Pair, order: list[int]) -> int | None:
        """How many aspects are the same, or None if the pair fails differently on some case."""
        judge, same = self._part.judge, 0
        for place, index in enumerate(order):
            case, seen = self._table.cases[index], self._seen[index]
            behaviour = judge.observe_model(case, pair.run(case))
            same_criteria = behaviour["failed"] == seen["failed"]
            if not same_criteria or (seen["failed"] and not fails_alike(behaviour, seen)):
                # The next pair is much like this one, so try this case on it first.
                order.insert(0, order.pop(place))
                return None
            same += sum(behaviour[aspect] == seen[aspect] for aspect in seen)
        return same

    def partial_matches(self) -> list[list[int]]:
        """The rows of each known mistake that shows beside some unknown one."""
        passing = [index for index, seen in self._seen.items() if not seen["failed"]]
        passes, failures = len(passing), len(self._seen) - len(passing)
        rows = list(range(len(self._table.names)))
        for index in passing:
            rows = self._filter(rows, index, lambda model: not model["failed"])
        candidates = [
            each
            for each in self._comparisons(rows)
            if each.share_matched >= _LEAST_SHARE_MATCHED
            and passes > _LEAST_SHARE_PASSED * (len(self._seen) - each.failed)
        ]
        found, explained, names = [], frozenset[int](), self._table.names
        while candidates := [
            e for e in candidates if len(e.matched - explained) >= _FEWEST_MATCHES
        ]:
            best = max(candidates, key=lambda e: (len(e.matched - explained), e.share_matched))
            own = best.matched - explained
            found.append(
                [e.row for e in candidates if len(e.matched & own) >= _RIVALS_SHARE * len(own)]
            )
            explained |= own
            candidates = [each for each in candidates if names[each.row] != names[best.row]]
        return found if len(explained) >= LEAST_SHARE_EXPLAINED * failures else []

    @property
    def _shuffled(self) -> list[int]:
        """The cases, in such an order that parallel workers fill different columns of the cache."""
        return Random().sample(list(self._seen), len(self._seen))

    def _comparisons(self, rows: Sequence[int]) -> list[_Comparison]:
        failed, passed = Counter[int](), Counter[int]()
        matched: dict[int, set[int]] = {row: set() for row in rows}
        for index in self._shuffled:
            seen = self._seen[index]
            failing = self._filter(list(rows), index, lambda model: model["failed"])
            failed.update(failing)
            if not seen["failed"]:
                passed.update(failing)
            for row in self._filter(failing, index, partial(fails_alike, seen=seen)):
                matched[row].add(index)
        return [_Comparison(row, failed[row], frozenset(matched[row]), passed[row]) for row in rows]


def fails_alike(model: Behaviour, seen: Behaviour) -> bool:
    """Only the first criterion that the model fails counts, as the rest may follow from it."""
    if not model["failed"]:
        return False
    criterion = model["failed"][0]
    return criterion in seen["failed"] and model[criterion] == seen[criterion]
