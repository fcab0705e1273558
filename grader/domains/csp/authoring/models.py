"""Running the reference's right and wrong steps, as a student's would be run."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from inspect import getsource
from types import SimpleNamespace
from typing import Any

from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.domains.csp.convention import StepConvention
from grader.domains.csp.settings import StepSettings
from grader.sandbox.child.plain import plain
from grader.sandbox.child.world import World
from reference import csp as reference
from reference.mistakes import csp as models
from reference.programs import program

_FLAG_MISTAKES = ("flag-from-last-value", "flag-means-something-else", "wipe-out-not-reported")


class StepModels(Models[StepSettings]):
    def __init__(self, convention: StepConvention) -> None:
        super().__init__(convention.task)
        self._convention, self._step = convention, self.settings.step
        self._crossword = convention.all_different
        by_degree = self.settings.tie_break == "degree"
        self.rules = {"crossword": self._crossword, "by_degree": by_degree}
        # For each reading of the handout, whether neighbours must have different values.
        has_two = self._crossword and self._step in ("revise", "ac3", "order_values")
        self.readings = (False, True) if has_two else (False,)

    def right_program(self) -> str:
        if self._crossword:
            return f"{program('crossword')}right.{self.task.method} = right.{self.settings.role}\n"
        name = "check_ahead" if self._step == "forward_check" else self._step
        return f"{getsource(reference)}right = {name}\n"

    def right(self) -> Sequence[Model]:
        return [
            Model(
                f"{name}, with no word twice" if distinct else name,
                partial(self._run, step, distinct),
            )
            for name, step in models.right_styles(self._step, **self.rules)
            for distinct in self.readings
        ]

    def wrong(self) -> Sequence[Model]:
        points = self.task.points
        common = list(models.mistakes(self._step, **self.rules))
        found = [
            Model(name, partial(self._run, step, distinct), (name, step) in common and not distinct)
            for name, step in (*common, *models.rare_mistakes(self._step))
            for distinct in self.readings
            if points.keys() & ({"flag"} if name in _FLAG_MISTAKES else {"domains", "answer"})
        ]
        slow = Model("no-inference", partial(self._run, models.plain_backtracking, False))
        return [*found, slow] if "effort" in points else found

    def _run(self, step: models.Function, distinct: bool, case: Case) -> Run:
        convention = self._convention
        function = convention.as_written(step, distinct=distinct)
        if convention.builds_class:
            members = {"__init__": _keep_crossword, convention.method: function}
            function = type("Creator", (), members)
        try:
            raw = convention.call(function, World(None, case.visible | {"watch": False}))
        except TimeoutError:
            return Run(Outcome.TIMEOUT)
        except (IndexError, RuntimeError, TypeError) as error:
            return Run(Outcome.RAISED, error_type=type(error).__name__, error_text=str(error))
        return Run(Outcome.RETURNED, plain(raw))


def _keep_crossword(creator: SimpleNamespace, crossword: Any) -> None:
    creator.crossword = crossword
