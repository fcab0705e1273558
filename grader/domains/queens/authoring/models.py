"""Running the reference's right and wrong searches on N-Queens boards."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from grader.contract.models import Model, Models, both_changes, forms_of
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.domains.queens.authoring.cases import LARGEST_SMALL_BOARD, by_local_search
from grader.domains.queens.settings import (
    LocalSearchSettings,
    QueensSettings,
)
from reference import queens
from reference.min_conflicts import min_conflicts
from reference.mistakes.queens import Backtracking, Search, mistakes
from reference.programs import program


class BacktrackingModels(Models[QueensSettings]):
    @property
    def _criterion(self) -> str:
        return next(iter(self.task.points))

    def right_program(self) -> str:
        return program("queens", criterion=self._criterion, answer=self.settings.answer)

    def right(self) -> Sequence[Model]:
        styles = {
            "backtracking": Backtracking(),
            "backtracking, right to left": Backtracking(right_to_left=True),
        }
        return [Model(name, partial(self._right, style)) for name, style in styles.items()]

    def wrong(self) -> Sequence[Model]:
        harmless = set()
        if not self.settings.fixed:
            harmless.add("ignores-fixed-queens")
        if self._criterion == "board":
            harmless.add("stops-at-first")
        forms = (form for form in mistakes() if form[0] not in harmless)
        models = forms_of(forms, self._wrong, unseen=["column-past-the-edge"])
        if self.settings.answer != "returned" or self.task.call.script:
            return models
        return [*models, Model("prints-only", lambda case: Run(Outcome.RETURNED, output="Q"))]

    def combined(self, first: Model, second: Model) -> Callable[[Case], Run] | None:
        if first.form is None or second.form is None:
            return None
        return partial(self._wrong, both_changes(first, second))

    def _run(self, search: Search, case: Case) -> Run:
        found = search(*case.visible)
        if self._criterion == "count":
            return Run(Outcome.RETURNED, sum(1 for _ in found))
        return Run(Outcome.RETURNED, next(found, None) if self._criterion == "board" else [*found])

    def _right(self, search: Search, case: Case) -> Run:
        """The models are written to be varied, and are too slow for a large empty board."""
        n, fixed = case.visible
        if case.expected.solutions is None:
            return Run(Outcome.RETURNED, by_local_search(n, fixed))
        return self._run(search if fixed or n <= LARGEST_SMALL_BOARD else queens.solutions, case)

    def _wrong(self, search: Search, case: Case) -> Run:
        """A search with a check missing can take hours on a large board, as the student's would."""
        is_small = case.visible[0] <= LARGEST_SMALL_BOARD
        return self._run(search, case) if is_small else Run(Outcome.TIMEOUT)


class LocalSearchModels(Models[LocalSearchSettings]):
    def right_program(self) -> str:
        return program("queens", criterion="board", answer=self.settings.answer)

    def right(self) -> Sequence[Model]:
        return [Model("min-conflicts", partial(_run, by_local_search))]

    def wrong(self) -> Sequence[Model]:
        ignoring = partial(_run, lambda n, fixed: by_local_search(n, ()))
        models = [Model("ignores-fixed-queens", ignoring, self.settings.fixed)]
        if self.settings.counts_successes:
            return models
        return [Model("local-optimum-as-solution", _stopping_short), *models]


def _run(search: Any, case: Case) -> Run:
    return Run(Outcome.RETURNED, search(*case.visible[:2]))


def _stopping_short(case: Case) -> Run:
    n, fixed, seed = case.visible
    return Run(Outcome.RETURNED, min_conflicts(n, fixed, Dice(repr(seed)).pick, 1)[0])
