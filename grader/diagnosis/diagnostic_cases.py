"""Making a task's diagnostic cases and behaviour table from its models, when first needed."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from grader.contract.diagnostics import BehaviourTable, Column, Pair, Shrinker
from grader.contract.kind import Kind, public_dice
from grader.contract.models import Model, Models
from grader.contract.scoring import verdicts_on
from grader.core.cache import Cache
from grader.core.case import Case, Run
from grader.core.dice import Dice
from grader.diagnosis.shrinking import Failure, first_failure, shrink

_UNKNOWN = -1


class ModelDiagnostics:
    """`own_cases` are the instructor's public ones."""

    def __init__(self, kind: Kind[Any], own_cases: Sequence[Case] = ()) -> None:
        self.kind, self._own_cases = kind, own_cases
        self.judge = kind.judge()

    @cached_property
    def cache(self) -> Cache:
        """Points and caps are left out of the key, as they do not decide what fails."""
        task = self.kind.task
        rules = replace(task, points=dict.fromkeys(task.points, 1), caps={})
        key = type(self.kind), rules, self.kind.materials
        return Cache(repr(key) if self.kind.is_self_contained else None)

    @cached_property
    def _generated(self) -> Sequence[Case]:
        dice = public_dice(self.kind.task)
        return self.cache.get_or_make("public cases", lambda: self.kind.public_cases(dice))

    @cached_property
    def public_cases(self) -> Sequence[Case]:
        return [*self._generated, *self._own_cases]

    @cached_property
    def spare_cases(self) -> Sequence[Case]:
        """None from an instructor's own script, which may give its hidden cases for any dice."""
        if not self.kind.is_self_contained:
            return ()
        dice = public_dice(self.kind.task).split("spare")
        return self.cache.get_or_make("spare cases", lambda: self.kind.cases(dice))

    def graded_cases(self, dice: Dice) -> Sequence[Case]:
        """The public and hidden cases, without the instructor's own."""
        return self.kind.graded_cases(dice, self._generated)

    @cached_property
    def shrinker(self) -> Shrinker[Any]:
        return self.kind.shrinker()

    @cached_property
    def models(self) -> Models[Any]:
        return self.kind.models()

    @cached_property
    def wrong_models(self) -> Sequence[Model]:
        """The table's rows."""
        return self.models.wrong()

    @cached_property
    def cases(self) -> Sequence[Case]:
        """Each known mistake's smallest failure, and the probes that tell mistakes apart."""
        return self.cache.get_or_make("diagnostic cases", self._make_cases)

    def _make_cases(self) -> Sequence[Case]:
        probes = sorted(self.kind.probes(self._generated), key=self.shrinker.size)
        failures = (self._smallest_failure(m, probes) for m in self.wrong_models if m.usual)
        cases = [*(failure.case for failure in failures if failure), *probes]
        distinct = {repr(self.judge.describe(case)): case for case in cases}
        return sorted(map(self.kind.disclosed, distinct.values()), key=self.shrinker.size)

    def _smallest_failure(self, model: Model, probes: Sequence[Case]) -> Failure | None:
        assessments = [self.judge.assess(case, model.run(case)) for case in probes]
        failure = first_failure(assessments, list(self.kind.task.points))
        return failure and shrink(self.shrinker, failure, model.run)

    @cached_property
    def table(self) -> LazyTable:
        names = self.cache.get_or_make("names", lambda: [each.name for each in self.wrong_models])
        return LazyTable(self.cases, names, diagnostics=self)

    def run_row(self, row: int, case: Case) -> Run | None:
        return self.wrong_models[row].run(case)

    def pairs_with(self, rows: Iterable[int], count: int) -> Iterator[Pair]:
        models = self.wrong_models
        if all(model.form is None for model in models):
            return  # Before `rows` is read, as that may fill in the whole table.
        rows_by_form: dict[Any, list[int]] = {}
        for row in rows:
            if len(rows_by_form) < count or models[row].form in rows_by_form:
                rows_by_form.setdefault(models[row].form, []).append(row)
        for alike in rows_by_form.values():
            for partners in self._rows_by_style:
                for first in alike:
                    second = partners.get(models[first].style)
                    if second is None or models[first].name == models[second].name:
                        continue
                    if (run := self.models.combined(models[first], models[second])) is None:
                        break
                    yield Pair((first, second), run)

    @cached_property
    def _rows_by_style(self) -> list[dict[Any, int]]:
        """For each form of each mistake, its row in each style."""
        forms: dict[Any, dict[Any, int]] = {}
        for row, model in enumerate(self.wrong_models):
            forms.setdefault((model.name, model.form), {})[model.style] = row
        return list(forms.values())

    def losses_of(self, cases: Sequence[Case], mistake: str) -> frozenset[tuple[str, str]]:
        """Each (criterion, family) that some model of this mistake loses on these cases."""
        losses = set[tuple[str, str]]()
        for model in (each for each in self.wrong_models if each.name == mistake):
            _, verdicts = verdicts_on(self.judge, cases, self.judge.run_all(cases, model.run_each))
            for case, verdict in zip(cases, verdicts, strict=True):
                losses |= {(criterion, case.family) for criterion in verdict.failed}
        unknown = self.models.unmodelled_families
        return frozenset(losses | {(name, family) for name, _ in losses for family in unknown})


@dataclass(frozen=True, kw_only=True)
class LazyTable(BehaviourTable):
    """Runs a model on a case only when asked, since the first failing case rules out nearly every
    model. Each column is cached for other runs and workers."""

    diagnostics: ModelDiagnostics
    _columns: dict[int, Column] = field(default_factory=dict)

    def column(self, index: int, rows: Collection[int] | None = None) -> Column:
        column = self._columns.get(index)
        if column is None or _unknown_rows(column, rows):
            column = self._latest(index)
            if missing := _unknown_rows(column, rows):
                self._fill(column, self.cases[index], missing)
                self.diagnostics.cache.put(f"column {index}", column)
        return column

    def is_whole(self, index: int) -> bool:
        return _UNKNOWN not in self._latest(index).choices

    def _latest(self, index: int) -> Column:
        column = self.diagnostics.cache.get(f"column {index}") or self._columns.get(index)
        self._columns[index] = column or Column([], array("h", [_UNKNOWN]) * len(self.names))
        return self._columns[index]

    def _fill(self, column: Column, case: Case, rows: Sequence[int]) -> None:
        models, judge = self.diagnostics.wrong_models, self.diagnostics.judge
        positions = {repr(behaviour): at for at, behaviour in enumerate(column.behaviours)}
        # Models often return the very same object. Keeping it here stops its `id` being reused.
        by_identity: dict[int, tuple[Run, int]] = {}
        for row in rows:
            run = models[row].run(case)
            if id(run) not in by_identity:
                behaviour = judge.observe_model(case, run)
                key = repr(behaviour)
                if key not in positions:
                    positions[key] = len(column.behaviours)
                    column.behaviours.append(behaviour)
                by_identity[id(run)] = run, positions[key]
            column.choices[row] = by_identity[id(run)][1]


def _unknown_rows(column: Column, rows: Collection[int] | None) -> list[int]:
    if rows is None:
        if _UNKNOWN not in column.choices:
            return []
        rows = range(len(column.choices))
    return sorted(row for row in rows if column.choices[row] == _UNKNOWN)
