"""A task's ladder, made from its models of mistakes as each part is first needed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from grader.dice import Dice
from grader.explain.diagnosis import observe
from grader.explain.shrinking import Failure, first_failure, shrink
from grader.kinds.maker import Maker, Model
from grader.suite import Behaviour, Case, Run


class ModelLadder:
    def __init__(self, maker: Maker) -> None:
        self.maker = maker
        self.judge = maker.judge()
        self._behaviours: dict[tuple[int, int], Behaviour] = {}

    @cached_property
    def public_cases(self) -> Sequence[Case]:
        return self.maker.cases(Dice("public").split(self.maker.task.name))

    @cached_property
    def _models(self) -> Sequence[Model]:
        return self.maker.mistakes()

    @cached_property
    def model_names(self) -> Sequence[str]:
        return [model.name for model in self._models]

    @cached_property
    def rungs(self) -> Sequence[Case]:
        """Each known mistake's smallest failure, and the probes that tell mistakes apart."""
        probes = sorted(self.maker.probes(self.public_cases), key=self.maker.size)
        failures = (self._smallest_failure(m, probes) for m in self._models if m.usual)
        cases = [*(failure.case for failure in failures if failure), *probes]
        distinct = {repr(self.judge.describe(case)): case for case in cases}
        return sorted(distinct.values(), key=self.maker.size)

    def model_behaviour(self, model: int, rung: int) -> Behaviour:
        key = model, rung
        if key not in self._behaviours:
            case = self.rungs[rung]
            self._behaviours[key] = observe(self.judge, case, self._models[model].run(case))
        return self._behaviours[key]

    def simpler(self, case: Case) -> Iterator[Case]:
        return self.maker.simpler(case)

    def sharpened(self, case: Case, run: Run) -> Iterator[Case]:
        return self.maker.sharpened(case, run)

    def _smallest_failure(self, model: Model, probes: Sequence[Case]) -> Failure | None:
        runs = [model.run(case) for case in probes]
        failure = first_failure(self.judge, probes, runs, list(self.maker.task.points))
        return failure and shrink(self.judge, self, failure, model.run)
