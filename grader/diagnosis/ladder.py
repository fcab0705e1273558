"""A task's ladder, made from its models of mistakes when it is first needed, and then kept."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from grader.contract.behaviours import BehaviourTable, Column
from grader.contract.domain import Domain, Model
from grader.contract.scoring import settled_verdicts
from grader.contract.suite import Pair
from grader.core.cache import Shelf
from grader.core.case import Case, Run
from grader.core.dice import Dice
from grader.diagnosis.shrinking import Failure, first_failure, shrink

_UNKNOWN = -1


class ModelLadder:
    """`own_cases` are the instructor's public ones."""

    def __init__(self, domain: Domain[Any], own_cases: Sequence[Case] = ()) -> None:
        self.domain, self._own_cases = domain, own_cases
        self.judge = domain.judge()

    @cached_property
    def shelf(self) -> Shelf:
        """Points weigh a failure, and do not decide what one is."""
        task = self.domain.task
        rules = replace(task, points=dict.fromkeys(task.points, 1), caps={})
        return Shelf(repr((type(self.domain), rules)) if self.domain.is_self_contained else None)

    @cached_property
    def _generated(self) -> Sequence[Case]:
        dice = self.domain.public_dice()
        return self.shelf.kept("public cases", lambda: self.domain.public_cases(dice))

    @cached_property
    def public_cases(self) -> Sequence[Case]:
        return [*self._generated, *self._own_cases]

    def graded_cases(self, dice: Dice) -> Sequence[Case]:
        """The public and hidden cases, without the instructor's own."""
        return self.domain.graded_cases(dice, self._generated)

    @cached_property
    def models(self) -> Sequence[Model]:
        return self.domain.mistakes()

    @cached_property
    def rungs(self) -> Sequence[Case]:
        """Each known mistake's smallest failure, and the probes that tell mistakes apart."""
        return self.shelf.kept("rungs", self._make_rungs)

    def _make_rungs(self) -> Sequence[Case]:
        probes = sorted(self.domain.probes(self._generated), key=self.domain.size)
        failures = (self._smallest_failure(m, probes) for m in self.models if m.usual)
        cases = [*(failure.case for failure in failures if failure), *probes]
        distinct = {repr(self.judge.describe(case)): case for case in cases}
        return sorted(distinct.values(), key=self.domain.size)

    @cached_property
    def table(self) -> GrowingTable:
        names = self.shelf.kept("names", lambda: [model.name for model in self.models])
        return GrowingTable(self.rungs, names, ladder=self)

    def run_row(self, row: int, case: Case) -> Run | None:
        return self.models[row].run(case)

    def pairs_with(self, rows: Iterable[int], forms: int) -> Iterator[Pair]:
        models = self.models
        if all(model.form is None for model in models):
            return  # Before `rows` is read, which may take the whole table.
        anchors: dict[Any, list[int]] = {}
        for row in rows:
            if len(anchors) < forms or models[row].form in anchors:
                anchors.setdefault(models[row].form, []).append(row)
        for alike in anchors.values():
            for partners in self._by_form_and_style:
                for first in alike:
                    second = partners.get(models[first].style)
                    if second is None or models[first].name == models[second].name:
                        continue
                    if (run := self.domain.together(models[first], models[second])) is None:
                        break
                    yield Pair((first, second), run)

    @cached_property
    def _by_form_and_style(self) -> list[dict[Any, int]]:
        forms: dict[Any, dict[Any, int]] = {}
        for position, model in enumerate(self.models):
            forms.setdefault((model.name, model.form), {})[model.style] = position
        return list(forms.values())

    def losses_of(self, cases: Sequence[Case], mistake: str) -> frozenset[tuple[str, str]]:
        """Each (criterion, family) that some model of this mistake loses on these cases."""
        losses = {
            (criterion, case.family)
            for model in self.models
            if model.name == mistake
            for case, verdict in zip(
                cases, settled_verdicts(self.judge, cases, list(map(model.run, cases))), strict=True
            )
            for criterion, mark in verdict.marks.items()
            if not mark.passed
        }
        unknown = self.domain.unmodelled_families
        return frozenset(losses | {(name, family) for name, _ in losses for family in unknown})

    def simpler(self, case: Case) -> Iterator[Case]:
        return self.domain.simpler(case)

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        return self.domain.sharpened(case, run)

    def _smallest_failure(self, model: Model, probes: Sequence[Case]) -> Failure | None:
        runs = [model.run(case) for case in probes]
        failure = first_failure(self.judge, probes, runs, list(self.domain.task.points))
        return failure and shrink(self.judge, self, failure, model.run)


@dataclass(frozen=True, kw_only=True)
class GrowingTable(BehaviourTable):
    """Most failures rule out nearly every model on their first rung. So a model is run on a rung
    only when that is asked for, and then the column is shelved for other runs and workers."""

    ladder: ModelLadder
    _columns: dict[int, Column] = field(default_factory=dict)

    def column(self, rung: int, rows: Collection[int] | None = None) -> Column:
        column = self._columns.get(rung)
        if column is None or _unknown(column, rows):
            column = self._latest(rung)
            if missing := _unknown(column, rows):
                self._fill(column, self.rungs[rung], missing)
                self.ladder.shelf.keep(f"column {rung}", column)
        return column

    def is_whole(self, rung: int) -> bool:
        return not _unknown(self._latest(rung), None)

    def _latest(self, rung: int) -> Column:
        column = self.ladder.shelf.look_up(f"column {rung}") or self._columns.get(rung)
        self._columns[rung] = column or Column([], array("h", [_UNKNOWN]) * len(self.names))
        return self._columns[rung]

    def _fill(self, column: Column, case: Case, rows: Sequence[int]) -> None:
        models, (behaviours, choices) = self.ladder.models, column
        distinct = {repr(behaviour): choice for choice, behaviour in enumerate(behaviours)}
        latest: dict[int, tuple[Run, int]] = {}  # By `id`, so each run is kept alive here.
        for row in rows:
            if id(run := models[row].run(case)) not in latest:
                behaviour = self.ladder.judge.observe_model(case, run)
                if (choice := distinct.setdefault(repr(behaviour), len(behaviours))) == len(
                    behaviours
                ):
                    behaviours.append(behaviour)
                latest[id(run)] = run, choice
            choices[row] = latest[id(run)][1]


def _unknown(column: Column, rows: Collection[int] | None) -> list[int]:
    choices = column.choices
    if rows is None:
        rows = range(len(choices) * (_UNKNOWN in choices))
    return sorted(row for row in rows if choices[row] == _UNKNOWN)
